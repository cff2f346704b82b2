import { describe, expect, test } from "vitest";
import type { Json } from "../../src/index.ts";
import { loadModel } from "../../src/models/providers.ts";
import { fakeOpenAiChat, type Fault, type RawEvent } from "../../src/testing/fakes/index.ts";
import { ADAPTERS, ask, chatChunk, failureOf, modelOn, recorder, runOn } from "./harness.ts";

describe.each(ADAPTERS)("$api", ({ api, start }) => {
  async function failureFrom(fault: Fault) {
    await using fake = await start([{ text: "never", faults: [fault] }]);
    const error = await failureOf(await modelOn(fake));
    expect(fake.requests).toHaveLength(1);
    return error;
  }

  const textThenError: RawEvent[] = [
    api === "anthropic"
      ? { type: "content_block_start", index: 0, content_block: { type: "text", text: "Part" } }
      : chatChunk({ content: "Part" }),
    { type: "error", error: { message: "backend full" } },
    "data: [DONE]\n\n",
  ];

  test("F10: an error inside a 200 is retried, and its text is dropped", async () => {
    await using fake = await start([{ text: "whole", faults: [{ events: textThenError }] }]);
    expect(await runOn(fake)).toMatchObject({ status: "done", text: "whole" });
  });

  test("F10: one that persists fails the run with its message", async () => {
    await using fake = await start([{ events: textThenError }]);
    expect(await runOn(fake)).toMatchObject({
      status: "failed",
      text: "",
      reason: expect.stringContaining("backend full"),
    });
    expect(fake.requests).toHaveLength(4);
  });

  test.each(["reset", "end"] as const)("F10: a stream cut by %s at any event runs nothing", async (cut) => {
    const write = recorder();
    const beforeFinish = { anthropic: 6, "openai-chat": 4, "openai-responses": 6, google: 1 }[api];
    const faults = Array.from({ length: beforeFinish + 1 }, (_, after) => ({ cut, after }));
    await using fake = await start([{ calls: [{ tool: "write", input: { n: 1 } }], faults }, "ok"]);
    const run = await runOn(fake, { tools: { write: write.tool }, retry: { attempts: 10, initialDelayMs: 0 } });
    expect(run.status).toBe("done");
    expect(fake.requests).toHaveLength(faults.length + 2);
    expect(write.inputs).toEqual([{ n: 1 }]);
  });

  test.each<Fault>([{ cut: "reset", after: 2 }, { cut: "end", after: 2 }, { events: ['data: {"cut'] }])(
    "a broken stream may have been billed: %j",
    async (fault) => {
      expect(await failureFrom(fault)).toMatchObject({
        transient: true,
        unbilled: false,
        message: expect.stringContaining("broke off"),
      });
    },
  );

  test.each([
    [400, false, "A scripted failure"],
    [401, false, "providers.fake.apiKey"],
    [402, false, "out of credit"],
    [404, false, "providers.fake.baseUrl"],
    [408, true, "408"],
    [413, false, "too long"],
    [429, true, "429"],
    [500, true, "500"],
    [529, true, "529"],
  ])("status %i is one unbilled attempt (transient: %s)", async (status, transient, text) => {
    expect(await failureFrom({ status })).toMatchObject({
      transient,
      unbilled: true,
      message: expect.stringContaining(text),
    });
  });

  test("Retry-After is passed up", async () => {
    expect((await failureFrom({ status: 429, retryAfterSeconds: 7 })).retryAfterMs).toBe(7000);
  });

  test.each<Json>([
    { error: { message: "No more", type: "insufficient_quota" } },
    {
      error: { message: "No more", type: "rate_limit_error", details: { error_code: "enforced_spend_limit_reached" } },
    },
  ])("an exhausted quota is not retried: %j", async (body) => {
    expect(await failureFrom({ status: 429, body })).toMatchObject({
      transient: false,
      message: expect.stringContaining("quota"),
    });
  });

  test("a refusal of the request inside a 200 is not retried", async () => {
    const events = [{ type: "error", error: { type: "invalid_request_error", message: "Bad" } }];
    expect((await failureFrom({ events })).transient).toBe(false);
  });

  test("a web page or a JSON error with status 200 is named for what it is", async () => {
    expect(await failureFrom({ status: 200, body: "<html>Sign in</html>" })).toMatchObject({
      transient: false,
      message: expect.stringMatching(/Sign in.*baseUrl/),
    });
    expect((await failureFrom({ status: 200, body: { error: "model is loading" } })).message).toContain(
      "model is loading",
    );
  });

  test("a gateway's long error page becomes one short line", async () => {
    const { message } = await failureFrom({ status: 502, body: "<p>Bad gateway</p>\n".repeat(1000) });
    expect(message).toMatch(/^.{100,700}$/);
  });

  test("a redirect is reported, and not followed", async () => {
    await using target = await start(["stolen"]);
    const error = await failureFrom({ status: 307, headers: { location: target.url } });
    expect(error).toMatchObject({ transient: false, unbilled: true, message: expect.stringContaining(target.url) });
    expect([...target.requests, ...target.refusals]).toEqual([]);
  });

  test("a refused connection names the URL", async () => {
    const fake = await start([]);
    await fake.close();
    expect(await failureOf(await modelOn(fake))).toMatchObject({
      transient: true,
      unbilled: true,
      message: expect.stringContaining(`Cannot reach ${fake.url}`),
    });
  });

  test("a refused key names its variable", async () => {
    await using fake = await start([], { apiKey: "right" });
    const name = api.replace(/-.*/, "");
    const variable = `${name === "google" ? "GEMINI" : name.toUpperCase()}_API_KEY`;
    const model = await loadModel(`${name}/x`, { [name]: { api, baseUrl: fake.url } }, { [variable]: "wrong" });
    expect((await failureOf(model)).message).toContain(variable);
  });

  test.each(["length", "refusal"] as const)("a reply that ends in %s says so", async (finish) => {
    await using fake = await start([{ text: "Part", finish }]);
    expect(await ask(await modelOn(fake))).toMatchObject({ text: "Part", finish });
  });
});

test("F10: a finish reason of `error` is no success", async () => {
  await using fake = await fakeOpenAiChat([{ events: [chatChunk({ content: "Part" }, "error")] }]);
  expect((await failureOf(await modelOn(fake))).transient).toBe(true);
});
