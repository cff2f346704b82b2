// What pi's two drivers share. It imports nothing of pi's, since each of them has its own version.
import assert from "node:assert/strict";
import type { BenchTool } from "../worker/tools.ts";
import { API_KEY, CONTEXT_WINDOW, MAX_OUTPUT_TOKENS } from "./driver.ts";

/** The options of `createProvider`, all but `api`. */
export function providerAt(baseUrl: string) {
  const model = {
    provider: "mock",
    id: "mock",
    name: "mock",
    baseUrl,
    api: "openai-completions" as const,
    input: ["text" as const],
    reasoning: false,
    contextWindow: CONTEXT_WINDOW,
    maxTokens: MAX_OUTPUT_TOKENS,
    cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
  };
  const apiKey = { name: "mock", resolve: async () => ({ auth: { apiKey: API_KEY } }) };
  return { id: "mock", name: "mock", baseUrl, auth: { apiKey }, models: [model] };
}

export const textOf = (parts: readonly { type: string; text?: string }[]) =>
  parts.map(({ text }) => text ?? "").join("");

/** pi has validated the input, but gives no type to a schema that its own builder did not make. */
export async function call(execute: BenchTool["execute"], input: unknown) {
  assert(input && typeof input === "object" && "text" in input && typeof input.text === "string");
  return [{ type: "text" as const, text: await execute({ text: input.text }) }];
}
