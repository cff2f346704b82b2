// The names that the manual's examples use without defining. The checker reads the two forms of export below by pattern.
import type { SpanProcessor } from "@opentelemetry/sdk-trace-node";
import type { AbstractChat, ChatInit, UIMessage } from "ai";
import type { Agent, AgentOptions, Json, Runtime, Tool, Tools, Wait } from "fairlead";
import type { createClient } from "fairlead/client";
import type { Log } from "fairlead/server";
import type { Hono } from "hono";

// For blocks that show no imports.
export { agent, composite, createRuntime, delegate, tool, workflow } from "fairlead";
export { fakeAnthropic, fakeGemini, fakeOpenAiResponses } from "fairlead/testing";
export { z } from "zod";

// What the reader has made with Fairlead.
export declare const runtime: Runtime;
export declare const client: ReturnType<typeof createClient>;
export declare const wait: Wait;
export declare const support: Agent;
export declare const analyst: Agent;
export declare const senior: Agent;
export declare const writer: Agent;
export declare const get_order: Tool;
export declare const refund: Tool;
export declare const send_email: Tool;
export declare const tools: Tools;
export declare const policy: AgentOptions["policy"];
export declare const log: Log;

// The reader's own systems.
export declare const shop: {
  refund(orderId: string, options: { idempotencyKey: string; signal?: AbortSignal }): Promise<{ id: string }>;
  findRefund(idempotencyKey: string): Promise<{ id: string } | undefined>;
};
export declare const github: {
  diff(number: number): Promise<string>;
  headCommit(number: number): Promise<string>;
  merge(number: number): Promise<void>;
};
export declare const page: {
  describe(ref: string): Promise<{ origin: string; name: string }>;
  click(ref: string): Promise<void>;
};
export declare const queue: AsyncIterable<{ id: string; type: string; body: Json; ack(): Promise<void> }>;
export declare const app: Hono;
export declare const spanProcessors: SpanProcessor[];
export declare const azureADTokenProvider: () => Promise<string>;
export declare const apiVersion: string;
export declare const endpoint: string;
export declare const location: string;
export declare const project: string;
export declare const secret: string;
export declare const ticket: string;
export declare const token: string;

// A chat page. `@ai-sdk/react` is not installed, so its hook is typed by the class of `ai` that it wraps.
export declare const id: string;
export declare const approvalId: string;
export declare function useChat(options: ChatInit<UIMessage>): AbstractChat<UIMessage>;
