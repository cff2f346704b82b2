import { describe, expect, test } from "vitest";
import { fakeOpenAiChat } from "../../src/testing/fakes/index.ts";
import { failureOf, modelOn } from "./harness.ts";

const OVERFLOW = { isOverflow: true, isOutOfQuota: false, transient: false };
const QUOTA = { isOverflow: false, isOutOfQuota: true, transient: false };
const THROTTLED = { isOverflow: false, isOutOfQuota: false, transient: true };

describe.each<[string, number, string, object]>([
  ["Anthropic", 400, "prompt is too long: 210000 tokens > 200000 maximum", OVERFLOW],
  ["Anthropic", 400, "input length and `max_tokens` exceed context limit: 199000 + 8192 > 200000", OVERFLOW],
  ["OpenAI", 400, "Your input exceeds the context window of this model.", OVERFLOW],
  ["Gemini", 400, "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).", OVERFLOW],
  ["llama.cpp", 400, "the request exceeds the available context size, try increasing it", OVERFLOW],
  ["llama.cpp", 500, "Context size has been exceeded.", OVERFLOW],
  ["vLLM", 400, "The decoder prompt (length 5000) is longer than the maximum model length of 4096.", OVERFLOW],
  ["Ollama", 400, "the input length exceeds the context length", OVERFLOW],
  ["OpenRouter", 400, "This endpoint's maximum context length is 8192 tokens.", OVERFLOW],
  ["Bedrock", 400, "Input is too long for requested model.", OVERFLOW],
  ["a proxy", 413, "Request Entity Too Large", OVERFLOW],
  ["Anthropic", 400, "Your credit balance is too low to access the Anthropic API.", QUOTA],
  ["OpenAI", 429, "insufficient_quota", QUOTA],
  ["Gemini", 429, "Quota exceeded: GenerateRequestsPerDayPerProjectPerModel", QUOTA],
  ["OpenRouter", 402, "This request requires more credits, or fewer max_tokens.", QUOTA],
  ["Bedrock", 429, "Too many tokens per day, please wait before trying again.", QUOTA],
  ["Bedrock", 429, "Too many tokens, please wait before trying again.", THROTTLED],
  ["Gemini", 429, "You exceeded your current quota: GenerateRequestsPerMinutePerProjectPerModel", THROTTLED],
])("%s, %i: %s", (_, status, message, expected) => {
  test("as a status, and inside a stream", async () => {
    await using fake = await fakeOpenAiChat([
      { faults: [{ status, message }, { events: [{ error: { code: status, message } }] }] },
    ]);
    const model = await modelOn(fake);
    expect([await failureOf(model), await failureOf(model)]).toMatchObject([expected, expected]);
  });
});
