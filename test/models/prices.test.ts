import { describe, expect, test } from "vitest";
import { NO_TOKENS } from "../../src/core/model.ts";
import type { JsonObject } from "../../src/index.ts";
import { BUILT_IN_PROVIDERS, loadModel, type Providers } from "../../src/models/providers.ts";
import { fakeOpenAiChat } from "../../src/testing/fakes/index.ts";
import { ADAPTERS, ask, chatChunk, modelOn, runOn } from "./harness.ts";

const ENV = { ANTHROPIC_API_KEY: "k", OPENAI_API_KEY: "k", GEMINI_API_KEY: "k", OPENROUTER_API_KEY: "k" };
const USAGE = { inputTokens: 1000, cacheReadTokens: 1000, cacheWriteTokens: 1000, outputTokens: 1000 };
const SONNET = "claude-sonnet-5-5";

async function priceOf(id: string, providers: Providers = {}, usage = USAGE) {
  return (await loadModel(id, providers, ENV)).price?.(usage);
}

describe.each(ADAPTERS)("$api", ({ api, start }) => {
  test("F22: cached tokens are counted once, at their own rate", async () => {
    const usage = { inputTokens: 2000, cacheReadTokens: 8000, cacheWriteTokens: 0, outputTokens: 500 };
    const models = { x: { usdPerMTok: { input: 2, cacheRead: 0.5, output: 8 } } };
    await using fake = await start([{ text: "ok", usage }], { models });
    expect((await runOn(fake)).usage).toEqual({ ...usage, usd: expect.closeTo(0.012, 9) });
  });

  test("F22: tokens written to the cache have their own bucket, and an unknown price is not 0", async () => {
    await using fake = await start([{ text: "ok", usage: USAGE }]);
    // Gemini does not report writes.
    const asInput = api === "google" && {
      inputTokens: USAGE.inputTokens + USAGE.cacheWriteTokens,
      cacheWriteTokens: 0,
    };
    expect((await runOn(fake)).usage).toEqual({ ...USAGE, ...asInput, usd: null });
  });
});

test.each<[JsonObject, object | undefined]>([
  [
    { prompt_tokens: 10_000, completion_tokens: 500, prompt_tokens_details: { cached_tokens: 8000 } },
    { inputTokens: 2000, cacheReadTokens: 8000, outputTokens: 500 },
  ],
  [
    { prompt_tokens: 10, completion_tokens: 5, prompt_cache_hit_tokens: 8 },
    { inputTokens: 2, cacheReadTokens: 8, outputTokens: 5 },
  ],
  [
    { prompt_tokens: 10, completion_tokens: 5, total_tokens: 115 },
    { inputTokens: 10, outputTokens: 105 },
  ],
  [{ prompt_tokens: 0, completion_tokens: -1 }, undefined],
])("F22: Chat Completions usage %j", async (usage, expected) => {
  await using fake = await fakeOpenAiChat([{ events: [chatChunk({}, "stop"), { choices: [], usage }] }]);
  expect((await ask(await modelOn(fake))).usage).toEqual(expected && { ...NO_TOKENS, ...expected });
});

test("only OpenRouter's stated cost is believed, and an override comes before it", async () => {
  await using fake = await fakeOpenAiChat([
    { events: [{ ...chatChunk({}, "stop"), usage: { prompt_tokens: 1, cost: 0.25 } }] },
  ]);
  const priced = { ...fake.provider, models: { x: { usdPerMTok: { input: 1, output: 1 } } } };
  const costs = [];
  for (const [name, provider] of [
    ["openrouter", fake.provider],
    ["own", fake.provider],
    ["openrouter", priced],
  ] as const) {
    costs.push((await ask(await loadModel(`${name}/x`, { [name]: provider }, {}))).usd);
  }
  expect(costs).toEqual([0.25, undefined, undefined]);
});

test.each(["anthropic", "openai", "google", "openrouter"] as const)(
  "the default model of %s has a price",
  async (name) => {
    expect(await priceOf(`${name}/${BUILT_IN_PROVIDERS[name].defaultModel}`)).toBeGreaterThan(0);
  },
);

test("the bundled data prices each bucket, and gives the context window unless the config does", async () => {
  expect(await priceOf(`anthropic/${SONNET}`)).toBeCloseTo((2 + 0.1 + 2.5 + 10) / 1000, 9);
  const windowWith = async (config: object) =>
    (await loadModel(`anthropic/${SONNET}`, { anthropic: { models: { [SONNET]: config } } }, ENV)).contextWindow;
  expect(await windowWith({ usdPerMTok: { input: 1, output: 1 } })).toBe(1_000_000);
  expect(await windowWith({ contextWindow: 5000 })).toBe(5000);
});

test("options that cost more are priced so", async () => {
  const withOptions = (provider: string, model: string, options: JsonObject) =>
    priceOf(`${provider}/${model}`, { [provider]: { models: { [model]: { options } } } });
  expect(await withOptions("anthropic", SONNET, { cache_control: { type: "ephemeral", ttl: "1h" } })).toBeCloseTo(
    0.0161,
    9,
  );
  expect(await withOptions("openai", "gpt-6.1-sol", { service_tier: "priority" })).toBeCloseTo(
    2 * (await priceOf("openai/gpt-6.1-sol"))!,
    9,
  );
});

test("an override wins, and its cache rates default to its input rate", async () => {
  const anthropic = { models: { [SONNET]: { usdPerMTok: { input: 1, output: 7 } } } };
  expect(await priceOf(`anthropic/${SONNET}`, { anthropic })).toBeCloseTo(0.01, 9);
});

test("the price follows who serves the model, not its name", async () => {
  const listed = await priceOf("openai/gpt-6-sol");
  expect(await priceOf("openai/gpt-6-sol", { openai: { baseUrl: "https://gateway.invalid/v1" } })).toBe(listed);
  expect(await priceOf("own/gpt-6-sol", { own: { baseUrl: BUILT_IN_PROVIDERS.openai.baseUrl } })).toBe(listed);
  expect(await priceOf("own/deepseek-chat", { own: { baseUrl: "https://api.deepseek.com/v1" } })).toBeGreaterThan(0);
  for (const baseUrl of [
    "http://127.0.0.1:9/v1",
    "https://gateway.invalid/https://api.openai.com",
    "https://api.openai.com.invalid",
  ]) {
    expect(await priceOf("own/gpt-6-sol", { own: { baseUrl } })).toBeUndefined();
  }
});

test("only Ollama's local models are free", async () => {
  expect(await priceOf("ollama/qwen3")).toBe(0);
  expect(await priceOf("ollama/gpt-oss:120b-cloud")).toBeUndefined();
  expect(await priceOf("ollama/qwen3", { ollama: { baseUrl: "http://box.invalid/v1" } })).toBeUndefined();
  expect(await priceOf("anthropic/not-released")).toBeUndefined();
  expect(await priceOf("openrouter/openrouter/auto")).toBeUndefined();
});
