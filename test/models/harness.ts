import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import {
  type Agent,
  agent,
  createRuntime,
  type JsonObject,
  type Model,
  type ModelChunk,
  ModelError,
  type ModelReply,
  type ModelRequest,
  tool,
} from "../../src/index.ts";
import { objectsOf } from "../../src/models/fields.ts";
import { loadModel, type ProviderConfig, type Providers, renderRequest } from "../../src/models/providers.ts";
import {
  fakeAnthropic,
  fakeGemini,
  fakeOpenAiChat,
  fakeOpenAiResponses,
  type FakeProvider,
} from "../../src/testing/fakes/index.ts";

/** Those whose requests `messagesOf` and `historyOf` can read. */
export const MESSAGE_ADAPTERS = [
  { api: "anthropic", start: fakeAnthropic },
  { api: "openai-chat", start: fakeOpenAiChat },
] as const;

export const ADAPTERS = [
  ...MESSAGE_ADAPTERS,
  { api: "openai-responses", start: fakeOpenAiResponses },
  { api: "google", start: fakeGemini },
] as const;

export const HELLO: ModelRequest = {
  instructions: "Be brief.",
  messages: [{ role: "user", text: "Hello" }],
  tools: [],
};

type AgentParts = Partial<Agent> & { store?: string };

/** A runtime whose one agent, `a`, runs on the fake and may call anything. */
export function runtimeOn(
  { provider }: { provider: ProviderConfig },
  { store = ":memory:", ...parts }: AgentParts = {},
) {
  const defaults = { name: "a", model: "fake/x", policy: { default: "allow" }, retry: { initialDelayMs: 1 } } as const;
  return createRuntime({
    store,
    env: {},
    providers: { fake: provider },
    agents: [agent({ ...defaults, ...parts })],
  });
}

export async function runOn(fake: { provider: ProviderConfig }, parts: AgentParts = {}) {
  await using runtime = await runtimeOn(fake, parts);
  return await runtime.run("a", "Go");
}

export function storeFile(): string {
  const folder = mkdtempSync(join(tmpdir(), "fairlead-models-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, "journal.db");
}

/** A tool that keeps what it was called with. */
export function recorder(inputSchema: JsonObject = { type: "object" }) {
  const inputs: unknown[] = [];
  return {
    inputs,
    tool: tool({
      description: "Records",
      untrusted: false,
      inputSchema,
      execute: (input) => `result ${inputs.push(input)}`,
    }),
  };
}

export function modelOn({ provider }: { provider: ProviderConfig }, overrides: ProviderConfig = {}): Promise<Model> {
  return loadModel("fake/x", { fake: { ...provider, ...overrides } }, {});
}

/** The body that a built-in provider would be sent. Nothing is sent. */
export async function bodyFor(id: string, providers: Providers = {}, request = HELLO): Promise<JsonObject> {
  const env = { ANTHROPIC_API_KEY: "k", OPENAI_API_KEY: "k", GEMINI_API_KEY: "k", OPENROUTER_API_KEY: "k" };
  return JSON.parse((await renderRequest((await loadModel(id, providers, env)).settings, request))!);
}

export async function ask(model: Model, request = HELLO): Promise<ModelReply & { chunks: ModelChunk[] }> {
  const chunks: ModelChunk[] = await Array.fromAsync(model.stream(request, new AbortController().signal));
  const last = chunks.pop();
  if (last?.type !== "reply") throw new Error("The stream did not end with a reply.");
  return { ...last.reply, chunks };
}

export async function failureOf(model: Model, request = HELLO): Promise<ModelError> {
  const outcome = await ask(model, request).catch((error: unknown) => error);
  if (outcome instanceof ModelError) return outcome;
  throw new Error("The request did not fail with a ModelError.", { cause: outcome });
}

export function messagesOf(fake: FakeProvider, request = -1): JsonObject[] {
  return objectsOf(fake.requests.at(request)?.body.messages);
}

/** The functions that a request declares, in any API. */
export function toolsOf(fake: FakeProvider, request = 0): JsonObject[] {
  return objectsOf(fake.requests.at(request)?.body.tools).flatMap((each) =>
    objectsOf(each.functionDeclarations ?? [each.function ?? each]),
  );
}

/** The calls and results of the last request, in either API. */
export function historyOf(fake: FakeProvider) {
  const parts = messagesOf(fake).flatMap((message) => [
    message,
    ...objectsOf(message.content),
    ...objectsOf(message.tool_calls),
  ]);
  return {
    callIds: parts.filter(({ type }) => type === "tool_use" || type === "function").map(({ id }) => id),
    results: parts.flatMap(({ tool_use_id, tool_call_id, content }) => {
      const id = tool_use_id ?? tool_call_id;
      return id === undefined ? [] : [{ id, content }];
    }),
  };
}

export function chatChunk(delta: JsonObject, finish: string | null = null): JsonObject {
  return { choices: [{ index: 0, delta, finish_reason: finish }] };
}

/** A Chat Completions stream with one chunk for each fragment of a call. */
export function chatCalls(fragments: JsonObject[], finish = "tool_calls") {
  return [
    ...fragments.map((fragment) => chatChunk({ tool_calls: [fragment] })),
    chatChunk({}, finish),
    "data: [DONE]\n\n",
  ];
}

/** A Messages stream in which each block comes whole. */
export function messageBlocks(blocks: JsonObject[], stopReason: string): JsonObject[] {
  return [
    { type: "message_start", message: { usage: { input_tokens: 1 } } },
    ...blocks.map((block, index) => ({ type: "content_block_start", index, content_block: block })),
    { type: "message_delta", delta: { stop_reason: stopReason }, usage: { output_tokens: 1 } },
    { type: "message_stop" },
  ];
}
