import { GoogleGenAI } from "@google/genai";
import { describe, expect, test } from "vitest";
import type { JsonObject } from "../../../src/index.ts";
import { fakeGemini, type FakeProvider, type Fault } from "../../../src/testing/fakes/index.ts";
import { ask, failureOf, modelOn, recorder, runOn } from "../harness.ts";
import { chunk, partsOf } from "./support.ts";

function withClient({ url, provider }: FakeProvider, vertexai = false) {
  const httpOptions = { baseUrl: new URL(url).origin, retryOptions: { attempts: 3, initialDelay: 0 } };
  return {
    provider: { client: new GoogleGenAI({ apiKey: provider.apiKey, vertexai, httpOptions }), models: provider.models },
  };
}

const rpcError = (code: number, message: string, ...details: JsonObject[]): Fault => ({
  status: code,
  body: { error: { code, message, details } },
});

describe.each([
  { through: "our transport", on: (fake: FakeProvider) => fake },
  { through: "the user's client", on: withClient },
])("through $through", ({ on }) => {
  test("F22: cached tokens come out of the prompt, and thoughts count as output", async () => {
    const usage = { inputTokens: 2000, cacheReadTokens: 8000, outputTokens: 500 };
    const models = { x: { usdPerMTok: { input: 2, cacheRead: 0.5, output: 8 } } };
    await using fake = await fakeGemini([{ reasoning: "plan", text: "ok", usage }], { models });
    expect((await runOn(on(fake))).usage).toMatchObject({ ...usage, usd: 0.012 });
  });

  test.each([
    [chunk([{ text: "a" }], "MAX_TOKENS"), "length"],
    [chunk([{ text: "a" }], "CONTINUATION", { continuationToken: "dG9r" }), "length"],
    [{ candidates: [{ finishReason: "PROHIBITED_CONTENT" }] }, "refusal"],
    [chunk([], "RECITATION"), "refusal"],
    [{ promptFeedback: { blockReason: "OTHER" } }, "refusal"],
  ])("%j ends in %s", async (event, finish) => {
    await using fake = await fakeGemini([{ events: [event] }]);
    expect((await ask(await modelOn(on(fake)))).finish).toBe(finish);
    expect(fake.requests).toHaveLength(1);
  });

  test.each<[string, Fault, object]>([
    [
      "RetryInfo",
      rpcError(429, "Slow down", { retryDelay: "1.5s" }),
      { transient: true, retryAfterMs: 1500, unbilled: true },
    ],
    [
      "a daily quota",
      rpcError(429, "Quota", { violations: [{ quotaId: "RequestsPerDay" }] }),
      { transient: false, isOutOfQuota: true },
    ],
    [
      "a wrong key",
      rpcError(400, "Not valid", { reason: "API_KEY_INVALID" }),
      { transient: false, message: expect.stringContaining("Check the key") },
    ],
    ["an outage", { status: 503 }, { transient: true, unbilled: true }],
    [
      "an error in the stream",
      { events: [chunk([{ text: "a" }]), { error: { code: 503, message: "Overloaded" } }] },
      { transient: true, unbilled: false, message: expect.stringContaining("Overloaded") },
    ],
    ["a stream that ends early", { cut: "end", after: 1 }, { transient: true, unbilled: false }],
    ["a lost connection", { cut: "reset", after: 1 }, { transient: true, unbilled: false }],
    ["a breakdown", { events: [chunk([{ text: "a" }], "OTHER")] }, { transient: true }],
    ["a malformed call to no known tool", { events: [chunk([], "MALFORMED_FUNCTION_CALL")] }, { transient: true }],
    ["a missing signature", { events: [chunk([], "MISSING_THOUGHT_SIGNATURE")] }, { transient: false }],
  ])("%s is reported after one attempt", async (_, fault, expected) => {
    await using fake = await fakeGemini([{ text: "Some words", faults: [fault] }]);
    expect(await failureOf(await modelOn(on(fake)))).toMatchObject(expected);
    expect(fake.requests).toHaveLength(1);
  });

  test("an overflow is known for one, and a server that is down bills nothing", async () => {
    await using fake = await fakeGemini(["ok"], { contextWindow: 5 });
    expect(await failureOf(await modelOn(on(fake)))).toMatchObject({ isOverflow: true, transient: false });
    const gone = await fakeGemini([]);
    await gone.close();
    expect(await failureOf(await modelOn(on(gone)))).toMatchObject({ transient: true, unbilled: true });
  });
});

test.each([false, true])("a client sends the same body as we do (Vertex: %s)", async (vertexai) => {
  await using fake = await fakeGemini([{ reasoning: "plan", calls: [{ tool: "look", input: { a: 1 } }] }, "Done"]);
  const tools = { look: recorder().tool };
  await runOn(fake, { tools });
  expect((await runOn(withClient(fake, vertexai), { tools })).text).toBe("Done");
  expect(fake.requests[2]?.body).toEqual(fake.requests[0]?.body);
  expect(fake.requests[2]?.path.includes("/publishers/google/")).toBe(vertexai);
});

test("F3: nothing runs beside a malformed call, the model is told, and the next request is accepted", async () => {
  const write = recorder();
  const broken = { tool: "write", arguments: '{"path":"a.txt","text":"hel' };
  await using fake = await fakeGemini([{ calls: [broken] }, { calls: [{ tool: "write" }, broken] }, "Done"]);
  expect((await runOn(fake, { tools: { write: write.tool } })).text).toBe("Done");
  expect(write.inputs).toEqual([]);
  expect(JSON.stringify(partsOf(fake)[2])).toContain("malformed");
});

test("arguments reach the gate as they were written", async () => {
  const written = '{"id":12345678901234567890,"a":1,"a":2}';
  await using fake = await fakeGemini([{ calls: [{ tool: "look", arguments: written }] }]);
  expect((await ask(await modelOn(fake))).calls[0]?.arguments).toBe(written);
});
