import * as fc from "fast-check";
import { expect, test } from "vitest";
import type { JsonObject } from "../../../src/index.ts";
import { loadModel } from "../../../src/models/providers.ts";
import { fakeOpenAiResponses, type FakeTurn } from "../../../src/testing/fakes/index.ts";
import { ask, failureOf, HELLO, modelOn, recorder, runOn } from "../harness.ts";
import { call, completed, done, inputOf, kindsOf, said } from "./support.ts";

const text = fc.string({ unit: "binary" });
const written = fc
  .dictionary(text, fc.jsonValue({ maxDepth: 1 }), { maxKeys: 2 })
  .map((input) => JSON.stringify(input));

test("a reply is the same whichever events, ids and indexes a server leaves out", async () => {
  let turn: FakeTurn = {};
  await using fake = await fakeOpenAiResponses(() => turn);
  const model = await modelOn(fake);
  const reply = fc.record({
    text,
    calls: fc.array(fc.record({ name: fc.constantFrom("read", "write"), arguments: written }), { maxLength: 4 }),
  });
  const server = fc
    .record({
      sends: fc.subarray(["added", "deltas", "part.done", "done", "list"]),
      ids: fc.constantFrom("distinct", "same", "none"),
      indexes: fc.constantFrom("distinct", "same", "none"),
      interleaves: fc.boolean(),
      cut: fc.nat(8),
    })
    .filter(
      ({ sends }) =>
        ["done", "list"].some((kind) => sends.includes(kind)) || (sends.includes("added") && sends.length > 1),
    );

  const property = fc.asyncProperty(reply, server, async (wanted, { sends, ids, indexes, interleaves, cut }) => {
    const parts = [
      { item: said(wanted.text), empty: { content: [] }, name: "output_text", field: "text", whole: wanted.text },
      ...wanted.calls.map((each, index) => ({
        item: call({ ...each, call_id: `c${index}` }),
        empty: { arguments: "" },
        name: "function_call_arguments",
        field: "arguments",
        whole: each.arguments,
      })),
    ];
    const streams = parts.map(({ item: bare, empty, name, field, whole }, index) => {
      const id = ids === "none" ? undefined : `fc_${ids === "same" ? 0 : index}`;
      const at = indexes === "none" ? {} : { output_index: indexes === "same" ? 0 : index };
      const item = { ...bare, ...(id && { id }) };
      const delta = (piece: string) => ({ type: `response.${name}.delta`, delta: piece, item_id: id, ...at });
      const events = [
        ["added", { type: "response.output_item.added", item: { ...item, ...empty }, ...at }],
        ["deltas", delta(whole.slice(0, cut))],
        ["deltas", delta(whole.slice(cut))],
        ["part.done", { type: `response.${name}.done`, [field]: whole, item_id: id, ...at }],
        ["done", done(item, at)],
      ] as [string, JsonObject][];
      return { item, events: events.filter(([kind]) => sends.includes(kind)).map(([, event]) => event) };
    });
    const canInterleave = interleaves && (ids === "distinct" || indexes === "distinct");
    const events = canInterleave
      ? streams[0]!.events.flatMap((_, phase) => streams.map((stream) => stream.events[phase]!))
      : streams.flatMap((stream) => stream.events);
    turn = {
      events: [...events, completed(sends.includes("list") ? { output: streams.map(({ item }) => item) } : {})],
    };

    const got = await ask(model);
    expect(got.text).toBe(wanted.text);
    expect(got.chunks.map((chunk) => "text" in chunk && chunk.text).join("")).toBe(wanted.text);
    expect(got.calls).toEqual(wanted.calls.map((each, index) => ({ ...each, providerId: `c${index}` })));
  });
  await fc.assert(property, { seed: 6, numRuns: 400 });
});

test("a stream that ends before its last event is never a reply", async () => {
  const turn = { reasoning: "hm", text: "Hi", calls: [{ tool: "note" }] };
  const faults = Array.from({ length: 19 }, (_, after) => ({ cut: "end" as const, after }));
  await using fake = await fakeOpenAiResponses([{ ...turn, faults }]);
  const model = await modelOn(fake);
  for (const _ of faults) expect(await failureOf(model)).toMatchObject({ transient: true, unbilled: false });
  expect((await ask(model)).chunks.map(({ type }) => type)).toEqual(["reasoning", "reasoning", "text", "text"]);
});

const [a, b] = [{ arguments: '{"n":1}' }, { arguments: '{"n":2}' }];
const first = { output_index: 0 };

test.each<[string, JsonObject[], unknown[]]>([
  ["F6: one index", [done(call({ ...a, call_id: "x1" }), first), done(call({ ...b, call_id: "x2" }), first)], [1, 2]],
  ["F7: empty ids", [done(call({ ...a, call_id: "" })), done(call({ ...a, call_id: "" }))], [1, 1]],
  ["F7: no ids", [done(call(a)), done(call(b))], [1, 2]],
  ["F8: one id", [done(call({ ...a, call_id: "x" })), done(call({ ...b, call_id: "x" }))], [1, 2]],
  ["an id that is too long", [done(call({ ...a, call_id: "x".repeat(65) }))], [1]],
  ["an item sent twice", [done(call({ ...a, call_id: "x" })), done(call({ ...a, call_id: "x" }))], [1]],
  ["F11: no arguments", [done(call({ arguments: "" })), done(call({})), done(call({ arguments: {} }))], [0, 0, 0]],
])("%s", async (_, events, wanted) => {
  await using fake = await fakeOpenAiResponses([{ events: [...events, completed()] }, "ok"]);
  const note = recorder();
  expect((await runOn(fake, { tools: { note: note.tool } })).text).toBe("ok");
  const inputs = wanted.map((n) => (n ? { n } : {}));
  expect(note.inputs).toEqual(inputs);
  expect(inputOf(fake).flatMap((item) => item.arguments ?? [])).toEqual(inputs.map((input) => JSON.stringify(input)));
});

test("arguments that come as an object reach the gate as they were written", async () => {
  const exact = '{"id":12345678901234567890, "id":1}';
  const tools = '[{"parameters":{"properties":{"arguments":{"type":"string"}}}}]';
  const response = `{"tools":${tools},"output":[{"type":"function_call","name":"note","arguments":${exact}}]}`;
  await using fake = await fakeOpenAiResponses([
    { events: [`data: {"type":"response.completed","response":${response}}\n\n`] },
  ]);
  expect((await ask(await modelOn(fake))).calls[0]?.arguments).toBe(exact);
});

const whole = call({ ...a, call_id: "x" });
const incomplete = (reason: string) => ({
  type: "response.incomplete",
  response: { incomplete_details: { reason }, output: [whole] },
});

test.each<[string, JsonObject, string]>([
  ["the output limit", incomplete("max_output_tokens"), "length"],
  ["a reason that we do not know", incomplete("max_messages"), "length"],
  ["a filter", incomplete("content_filter"), "refusal"],
  ["a refusal", completed({ output: [said("", { content: [{ type: "refusal", refusal: "No." }] })] }), "refusal"],
  ["only the status", completed({ status: "incomplete", output: [whole] }), "length"],
  ["only the call's status", completed({ output: [{ ...whole, status: "incomplete" }] }), "length"],
  ["llama.cpp at the limit", completed({ output: [whole], usage: { output_tokens: 300 } }), "length"],
  ["OpenAI, done at the limit", completed({ incomplete_details: null, usage: { output_tokens: 300 } }), "stop"],
])("how a reply ends: %s", async (_, event, finish) => {
  await using fake = await fakeOpenAiResponses([{ events: [event] }]);
  expect((await ask(await modelOn(fake), { ...HELLO, maxOutputTokens: 300 })).finish).toBe(finish);
});

const failed = (code: string, message = "backend full") => ({
  type: "response.failed",
  response: { error: { code, message } },
});

test.each<[JsonObject, object]>([
  [{ type: "error", code: "server_error", message: "backend full" }, { transient: true }],
  [{ type: "error", error: { message: "backend full" } }, { transient: true }],
  [
    { type: "error", code: "insufficient_quota", message: "backend full" },
    { transient: false, isOutOfQuota: true },
  ],
  [failed("rate_limit_exceeded"), { transient: true }],
  [failed("invalid_prompt"), { transient: false }],
  [failed("misalignment_policy_violation"), { transient: false }],
  [failed("context_length_exceeded"), { transient: false, isOverflow: true }],
  [completed({ status: "failed", error: { message: "backend full" } }), { transient: true }],
])("F10: %j after some text is a failure", async (event, wanted) => {
  const events = [{ type: "response.output_text.delta", delta: "Half" }, event, completed()];
  await using fake = await fakeOpenAiResponses([{ events }]);
  const error = await failureOf(await modelOn(fake));
  expect(error).toMatchObject(wanted);
  expect(error.message).toContain("backend full");
});

test("F22: usage has buckets that do not overlap", async () => {
  const usage = { input_tokens: 10_000, input_tokens_details: { cached_tokens: 8000 }, output_tokens: 500 };
  const models = { x: { usdPerMTok: { input: 2, cacheRead: 0.5, output: 8 } } };
  await using fake = await fakeOpenAiResponses([{ events: [completed({ output: [said("ok")], usage })] }], { models });
  const run = await runOn(fake);
  expect(run.usage).toMatchObject({ inputTokens: 2000, cacheReadTokens: 8000, cacheWriteTokens: 0, outputTokens: 500 });
  expect(run.usage.usd).toBeCloseTo(0.012, 9);
});

test("the cost that OpenRouter states is taken, and no other server's", async () => {
  await using fake = await fakeOpenAiResponses([{ events: [completed({ usage: { input_tokens: 1, cost: 0.25 } })] }]);
  expect((await ask(await loadModel("openrouter/x", { openrouter: fake.provider }, {}))).usd).toBe(0.25);
  expect((await ask(await modelOn(fake))).usd).toBeUndefined();
});

test("commentary goes back with its phase, and is not part of the answer", async () => {
  const output = [said("Looking.", { phase: "commentary" }), said("42", { phase: "final_answer" })];
  const events = ["Looking.", "42"].flatMap((delta): JsonObject[] => [
    { type: "response.output_item.added", item: said("") },
    { type: "response.output_text.delta", delta },
  ]);
  await using fake = await fakeOpenAiResponses([{ events: [...events, completed({ output })] }, "ok"]);
  const model = await modelOn(fake);
  const { text: answer, native, chunks } = await ask(model);
  expect(chunks).toMatchObject([{ text: "Looking." }, { text: "\n\n" }, { text: "42" }]);
  expect(answer).toBe("42");
  const reply = { role: "assistant" as const, text: answer, calls: [], native };
  await ask(model, { ...HELLO, messages: [...HELLO.messages, reply, ...HELLO.messages] });
  expect(kindsOf(fake)).toEqual(["user", "assistant", "assistant", "user"]);
  expect(inputOf(fake).slice(1, 3)).toEqual(output);
});
