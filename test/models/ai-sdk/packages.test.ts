import { describe, expect, test } from "vitest";
import type { ModelRequest } from "../../../src/index.ts";
import { fakeAnthropic, fakeOpenAiResponses, type Fault } from "../../../src/testing/fakes/index.ts";
import { PDF, PNG } from "../gemini/support.ts";
import { ask, failureOf, HELLO, recorder, storeFile } from "../harness.ts";
import { bridged, claude, gpt, PACKAGES, say } from "./support.ts";

const SIGNATURE = /"(signature|encrypted_content|thoughtSignature)":"(?!skip_)/;

describe.each(PACKAGES)("$name", ({ name, start, on, other }) => {
  // This package does not read `reasoning_content`, which OpenAI never sends.
  const reasoning = name === "openai chat" ? undefined : "plan";

  test("F4: reasoning returns to its model after a restart, and goes to no other model or server", async () => {
    const look = recorder();
    const calls = [1, 2].map((n) => ({ tool: "look", input: { n } }));
    await using fake = await start([
      { reasoning, redactedReasoning: true, text: "Looking", calls },
      { reasoning, text: "Found" },
      "Again",
      "Other",
    ]);
    await using elsewhere = await start(() => "Elsewhere");
    const parts = { tools: { look: look.tool }, store: storeFile() };
    const { id, text } = await say(on(fake), parts);
    expect([text, look.inputs]).toEqual(["Found", [{ n: 1 }, { n: 2 }]]);

    expect((await say(on(fake), parts, id)).text).toBe("Again");
    expect(SIGNATURE.test(fake.requests.at(-1)!.text)).toBe(reasoning !== undefined);
    expect((await say(on(fake, other), parts, id)).text).toBe("Other");
    expect((await say(on(elsewhere), parts, id)).text).toBe("Elsewhere");
    expect(fake.requests.at(-1)!.text + elsewhere.requests[0]!.text).not.toMatch(SIGNATURE);
    expect([...fake.refusals, ...elsewhere.refusals]).toEqual([]);
  });

  test("F2: a run goes on through compactions", async () => {
    let steps = 0;
    await using fake = await start(({ lastUserText }) => {
      if (lastUserText.includes("Write the summary")) return "A summary";
      return ++steps < 15
        ? { reasoning, text: "word ".repeat(150), calls: [{ tool: "look", input: { steps } }] }
        : "Done";
    });
    const run = await say(on(fake), { tools: { look: recorder().tool }, compaction: { atTokens: 1500 } });
    expect([run.text, fake.refusals]).toEqual(["Done", []]);
    expect(fake.requests.at(-1)?.text).toContain("A summary");
  });

  test("F3: a call that is cut short does not run, and the run goes on", async () => {
    const write = recorder();
    const cut = { calls: [{ tool: "write", arguments: '{"path":"a.txt","text":"hel' }], finish: "length" as const };
    let requests = 0;
    await using fake = await start(() => (requests++ === 0 ? cut : "Done"));
    expect((await say(on(fake), { tools: { write: write.tool } })).text).toBe("Done");
    expect([write.inputs, fake.refusals]).toEqual([[], []]);
  });

  test("F22: the buckets do not overlap, and the config's prices win over the list's", async () => {
    const usage = { inputTokens: 2000, cacheReadTokens: 8000, cacheWriteTokens: 0, outputTokens: 500 };
    await using fake = await start([{ reasoning, text: "ok", usage }]);
    const listed = await bridged(on(fake));
    expect((await ask(listed)).usage).toEqual(usage);
    expect(listed.price?.(usage)).toBeGreaterThan(0);
    const own = await bridged(on(fake), { usdPerMTok: { input: 2, cacheRead: 0.5, output: 8 }, contextWindow: 9 });
    expect([own.price?.(usage), own.contextWindow]).toEqual([0.012, 9]);
    expect((await bridged(on(fake, "unlisted"))).price?.(usage)).toBeUndefined();
  });

  test("images and PDFs go in and come back from tools, and never as text", async () => {
    await using fake = await start(() => "Seen");
    const to = { role: "assistant" as const, text: "", calls: [{ id: "a", name: "shot", arguments: "{}" }] };
    const media = { images: [PNG], files: [PDF] };
    const messages: ModelRequest["messages"] = [
      { role: "user", text: "Read", ...media },
      to,
      { role: "results", to, results: [{ text: "shot", isError: false, ...media }] },
    ];
    await ask(await bridged(on(fake)), { ...HELLO, messages });
    for (const { data } of [PNG, PDF]) expect(fake.requests[0]?.text.split(`${data}"`)).toHaveLength(3);
  });

  test("effort and the output limit reach the provider", async () => {
    await using fake = await start(["ok"]);
    await ask(await bridged(on(fake)), { ...HELLO, effort: "low", maxOutputTokens: 777 });
    expect(fake.requests[0]?.text).toMatch(/(effort|Level)":"low"/);
    expect(fake.requests[0]?.text).toMatch(/okens":777/);
  });

  test.each<[string, Fault, object]>([
    ["a rate limit", { status: 429, retryAfterSeconds: 7 }, { transient: true, retryAfterMs: 7000, unbilled: true }],
    [
      "a refusal",
      { status: 400, message: "Bad field" },
      { transient: false, message: expect.stringContaining("400 Bad field") },
    ],
    ["no credit", { status: 402 }, { transient: false, isOutOfQuota: true }],
    ["a stream that ends early", { cut: "end", after: 2 }, { transient: true, unbilled: false }],
    ["a lost connection", { cut: "reset", after: 2 }, { transient: true, unbilled: false }],
    ["an empty stream", { events: [] }, { transient: true, unbilled: false }],
  ])("%s is reported after one attempt", async (_, fault, expected) => {
    await using fake = await start([{ text: "Some words", faults: [fault] }]);
    expect(await failureOf(await bridged(on(fake)))).toMatchObject(expected);
    expect(fake.requests).toHaveLength(1);
  });

  test("an overflow is known for one, and a server that is down bills nothing", async () => {
    await using fake = await start(["ok"], { contextWindow: 5 });
    expect(await failureOf(await bridged(on(fake)))).toMatchObject({ isOverflow: true, transient: false });
    const gone = await start([]);
    await gone.close();
    expect(await failureOf(await bridged(on(gone)))).toMatchObject({ transient: true, unbilled: true });
  });
});

test("F10: an error inside a stream is no reply", async () => {
  const error = { type: "error", error: { type: "overloaded_error", message: "backend full" } };
  const start = { type: "message_start", message: { id: "m", model: "m", usage: { input_tokens: 1 } } };
  await using fake = await fakeAnthropic([{ events: [start, error] }]);
  expect(await failureOf(await bridged(claude(fake)))).toMatchObject({
    transient: true,
    message: expect.stringContaining("backend full"),
  });
});

test("Claude caches by default, and its signed replies are bound", async () => {
  await using fake = await fakeAnthropic([{ reasoning: "plan", text: "ok", usage: { cacheWriteTokens: 50 } }]);
  expect(await ask(await bridged(claude(fake)))).toMatchObject({
    native: { isBound: true },
    usage: { inputTokens: 100, cacheWriteTokens: 50 },
  });
  await ask(await bridged(claude(fake), { options: { providerOptions: { anthropic: { cacheControl: null } } } }));
  expect(fake.requests.map(({ body }) => body.cache_control)).toEqual([{ type: "ephemeral" }, undefined]);
});

test("Claude carries on when the tools change under its signed thinking", async () => {
  await using fake = await fakeAnthropic(() => ({ reasoning: "plan", text: "ok" }));
  const store = storeFile();
  const { id } = await say(claude(fake), { store });
  const parts = { store, tools: { look: recorder().tool } };
  await say(claude(fake), parts, id);
  await say(claude(fake), parts, id);
  expect(fake.refusals).toEqual([]);
  expect(fake.requests.at(-1)?.text.match(/"signature"/g)).toHaveLength(1);
});

test("a provider's own tool is reported, priced and sent back", async () => {
  const providerCalls = [{ tool: "web_search", input: { query: "tides" } }];
  await using fake = await fakeAnthropic([{ text: "Found", providerCalls }, "Again"]);
  const definition = { id: "anthropic.web_search_20250305", name: "web_search" };
  const model = await bridged(claude(fake), { providerTools: [{ definition, usdPerCall: 0.01 }] });
  const { native, text, ...reply } = await ask(model);
  expect(reply).toMatchObject({ calls: [], providerCalls: [{ ...providerCalls[0], usd: 0.01 }] });
  const messages = [...HELLO.messages, { role: "assistant" as const, text, calls: [], native }, ...HELLO.messages];
  await ask(model, { ...HELLO, messages });
  expect(fake.requests[1]?.text).toContain("web_search_tool_result");
});

test("OpenAI stores nothing, enforces an output schema, and takes options", async () => {
  await using fake = await fakeOpenAiResponses(["{}"]);
  const outputSchema = { type: "object", properties: { a: { type: "string" } }, required: ["a"] };
  const options = { providerOptions: { openai: { serviceTier: "flex" } } };
  await ask(await bridged(gpt(fake), { options }), { ...HELLO, outputSchema });
  expect(fake.requests[0]?.body).toMatchObject({
    store: false,
    service_tier: "flex",
    text: { format: { schema: outputSchema } },
  });
});
