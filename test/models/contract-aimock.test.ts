import { createAnthropic } from "@ai-sdk/anthropic";
import { LLMock } from "@copilotkit/aimock";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { ModelRequest } from "../../src/index.ts";
import { loadModel, type ProviderConfig } from "../../src/models/providers.ts";
import { ask, failureOf, HELLO, recorder, runOn } from "./harness.ts";

// Its streams were written by others, so it shows where our adapters and our fakes share a mistake. It is no judge of requests.
const mock = new LLMock({ host: "127.0.0.1", port: 0, chunkSize: 3, logLevel: "silent" });

const TEXT = 'Grüße, "world".\nA second line.';
const INPUTS = [{ city: "Zürich", days: [1, 2] }, { city: 'a "quoted" }' }];
const toolCalls = INPUTS.map((input) => ({ name: "weather", arguments: JSON.stringify(input) }));
const saying = (text: string): ModelRequest => ({ ...HELLO, messages: [{ role: "user", text }] });

beforeAll(async () => {
  const usage = {
    prompt_tokens: 12,
    completion_tokens: 5,
    input_tokens: 12,
    output_tokens: 5,
    promptTokenCount: 12,
    candidatesTokenCount: 5,
  };
  mock.addFixtures([
    { match: { hasToolResult: true }, response: { content: "Sunny." } },
    // Left to itself it ends Gemini's calls with FUNCTION_CALL, a reason that Google's API does not have.
    {
      match: { userMessage: "Go", model: /gemini/ },
      response: { content: "Looking.", toolCalls, finishReason: "stop" },
    },
    { match: { userMessage: "Go" }, response: { content: "Looking.", reasoning: "my plan", toolCalls } },
    { match: { userMessage: "Talk" }, response: { content: TEXT, reasoning: "my plan", usage } },
    { match: { userMessage: "Ramble" }, response: { content: TEXT, finishReason: "length" } },
    { match: { userMessage: "Break" }, response: { content: TEXT }, truncateAfterChunks: 6, latency: 5 },
    {
      match: { userMessage: "Hurry" },
      response: { error: { message: "Slow down.", type: "rate_limit_error" }, status: 429 },
    },
  ]);
  await mock.start();
});
afterAll(() => mock.stop());

const direct = (api: ProviderConfig["api"], path: string, name: string) => () =>
  loadModel(`mock/${name}`, { mock: { api, baseUrl: mock.url + path, apiKey: "k" } }, {});

describe.each([
  { name: "anthropic", load: direct("anthropic", "", "claude-sonnet-5-5") },
  { name: "openai-chat", load: direct("openai-chat", "/v1", "deepseek-reasoner") },
  { name: "openai-responses", load: direct("openai-responses", "/v1", "gpt-5") },
  { name: "google", load: direct("google", "/v1beta", "gemini-3.8-flash") },
  {
    name: "ai-sdk",
    load: () => loadModel(createAnthropic({ baseURL: `${mock.url}/v1`, apiKey: "k" })("claude-sonnet-5-5"), {}, {}),
  },
])("$name", ({ load }) => {
  test("text, reasoning and usage arrive as they were sent", async () => {
    const { chunks, ...reply } = await ask(await load(), saying("Talk"));
    const streamed = (type: string) =>
      chunks.map((chunk) => (chunk.type === type && "text" in chunk ? chunk.text : "")).join("");
    expect([streamed("text"), streamed("reasoning")]).toEqual([TEXT, "my plan"]);
    expect(reply).toMatchObject({ text: TEXT, finish: "stop", usage: { inputTokens: 12, outputTokens: 5 } });
  });

  test("parallel calls run, and the run goes on from their results", async () => {
    const weather = recorder();
    const run = await runOn(
      { provider: { baseUrl: mock.url } },
      { model: await load(), tools: { weather: weather.tool } },
    );
    expect([run.status, run.text, weather.inputs]).toEqual(["done", "Sunny.", INPUTS]);
  });

  test("a reply that hit the limit says so", async () => {
    expect((await ask(await load(), saying("Ramble"))).finish).toBe("length");
  });

  test("a broken stream and a rate limit may pass", async () => {
    expect(await failureOf(await load(), saying("Break"))).toMatchObject({ transient: true, unbilled: false });
    expect(await failureOf(await load(), saying("Hurry"))).toMatchObject({ transient: true, unbilled: true });
  });
});
