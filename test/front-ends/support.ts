import { HttpAgent } from "@ag-ui/client";
import { MessageSchema } from "@ag-ui/core/schemas";
import {
  AbstractChat,
  DefaultChatTransport,
  lastAssistantMessageIsCompleteWithApprovalResponses,
  validateUIMessages,
} from "ai";
import { expect, vi } from "vitest";
import { agent, delegate, ModelError } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing/scripted-model.ts";
import { deskTools } from "../server/api-support.ts";
import { startServer } from "../server/support.ts";
import { blocking, calls, open } from "../support/runs.ts";

export const until = (check) => vi.waitFor(check, { interval: 5, timeout: 10_000 });

/** A prompt in lower case names the tools to call, and any other is said back. */
function obey({ lastUserText, results }) {
  if (results.length > 0) return `Got ${results.length}.`;
  if (!/^[a-z ]+$/.test(lastUserText)) return { reasoning: "Hm.", text: `You said: ${lastUserText}` };
  const inputOf = (name) => (name === "helper" ? { task: "refund" } : { order: "1" });
  return { text: "On it.", ...calls(...lastUserText.split(" ").map((name) => [name, inputOf(name)])) };
}

/** A server whose agent has the desk's tools, `slow`, which runs until it is finished, and a child that refunds. */
export async function scene({ script = obey, serve, tools: more, ...options } = {}) {
  const tools = { ...deskTools(), slow: blocking({ effect: "read" }), ...more };
  const clerk = agent({ name: "clerk", model: scriptedModel(obey), tools: { refund: tools.refund } });
  const helper = delegate({ agent: clerk });
  const { runtime, model } = await open(script, {
    tools: { ...tools, helper },
    policy: { allow: ["lose"] },
    ...options,
  });
  const made = await startServer({ runtime, serve });
  const [ann, root] = [await made.key("ann"), await made.key("root", "admin")];
  return { ...made, model, tools, ann, root };
}

/** Has the model's next reply break off after some words. */
export function breakOnce(model) {
  vi.spyOn(model, "stream").mockImplementationOnce(async function* () {
    yield { type: "text", text: "Half a wrong " };
    throw new ModelError("The line dropped.", { transient: true });
  });
}

class Chat extends AbstractChat {}

/** What `useChat` makes, with its state in a plain object. */
export function chatOf({ url, request }, token, { id = "t1", messages = [] } = {}) {
  const state = {
    status: "ready",
    messages,
    pushMessage: (message) => void (state.messages = [...state.messages, structuredClone(message)]),
    popMessage: () => void (state.messages = state.messages.slice(0, -1)),
    replaceMessage: (index, message) => void (state.messages = state.messages.with(index, structuredClone(message))),
    snapshot: (value) => structuredClone(value),
  };
  let ends = 0;
  const chat = new Chat({
    id,
    state,
    transport: new DefaultChatTransport({ api: `${url}/ui/desk`, headers: { authorization: `Bearer ${token}` } }),
    sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithApprovalResponses,
    onFinish: () => ends++,
    onToolCall: () => expect.unreachable("The client was asked to run a call."),
  });
  const history = async () => (await request(`GET /ui/desk/${id}/messages`, { token })).json();
  const asked = () => chat.lastMessage.parts.filter(({ state: each }) => each === "approval-requested");
  return Object.assign(chat, {
    history,
    asked,
    lines: () => chat.messages.map(({ parts }) => parts.flatMap(lineOf).join(" | ")),
    /** Answers every open approval, and waits for the request that the SDK then sends by itself. */
    async decide(approved, reason) {
      const before = ends;
      for (const { approval } of asked()) await chat.addToolApprovalResponse({ id: approval.id, approved, reason });
      await until(() => expect(ends).toBe(before + 1));
    },
    /** What was streamed is what the journal gives, but for reasoning, and the SDK takes it as valid. */
    async expectStored() {
      const stored = (await history()).messages;
      await validateUIMessages({ messages: stored });
      const streamed = chat.messages.map((message) => ({
        ...message,
        parts: message.parts.filter(({ type }) => type !== "reasoning"),
      }));
      expect(streamed).toEqual(stored);
    },
  });
}

function lineOf(part) {
  if (part.type === "step-start" || part.type === "reasoning") return [];
  if (part.type === "dynamic-tool") return `${part.toolName}:${part.state}`;
  return part.text ?? part.type;
}

export function httpAgentOf({ url, request }, token, options = {}) {
  const made = new HttpAgent({
    url: `${url}/ag-ui/desk`,
    headers: { authorization: `Bearer ${token}` },
    threadId: "t1",
    ...options,
  });
  const events = [];
  made.subscribe({ onEvent: ({ event }) => void events.push(event) });
  const history = async () => (await request(`GET /ag-ui/desk/${made.threadId}/messages`, { token })).json();
  const spoken = () => made.messages.filter(({ role }) => role !== "reasoning");
  return Object.assign(made, {
    events,
    history,
    lines: () => spoken().flatMap(({ content, toolCalls = [] }) => [content ?? [], toolCalls.map(nameOf)].flat()),
    say(content, parameters) {
      made.addMessage({ id: crypto.randomUUID(), role: "user", content });
      return made.runAgent(parameters);
    },
    answers: (payload, status = "resolved") => ({
      resume: made.pendingInterrupts.map(({ id }) => ({ interruptId: id, status, payload })),
    }),
    expectStored: async () => expect(spoken()).toEqual(MessageSchema.array().parse((await history()).messages)),
  });
}

const nameOf = (call) => `${call.function.name}()`;
