import { describe, expect, test } from "vitest";
import type { JsonObject, Tool } from "../../src/index.ts";
import { objectsOf } from "../../src/models/fields.ts";
import { fakeAnthropic, fakeOpenAiChat, type FakeTurn } from "../../src/testing/fakes/index.ts";
import {
  MESSAGE_ADAPTERS,
  chatCalls,
  chatChunk,
  historyOf,
  messageBlocks,
  messagesOf,
  recorder,
  runOn,
  runtimeOn,
  storeFile,
} from "./harness.ts";

const SIGNED = { extra_content: { google: { thought_signature: "c2ln" } } };
const THOUGHTFUL: FakeTurn = {
  reasoning: "my plan",
  redactedReasoning: true,
  fields: { vendor_state: { blob: "b3BhcXVl" } },
  calls: [{ tool: "write", id: "issued_1", fields: SIGNED }],
};
const NATIVE_MARKS = /my plan|signature|redacted|vendor_state|issued_1/;

describe.each(MESSAGE_ADAPTERS)("$api", ({ api, start }) => {
  const fault = api === "anthropic" ? "F4" : "F5";
  const expected =
    api === "anthropic"
      ? {
          content: [
            { type: "thinking", thinking: "my plan", signature: expect.stringMatching(/.{32}/) },
            { type: "redacted_thinking" },
            { type: "tool_use", id: "issued_1" },
          ],
        }
      : {
          reasoning_content: "my plan",
          vendor_state: { blob: "b3BhcXVl" },
          tool_calls: [{ id: "issued_1", ...SIGNED }],
        };

  test.each([
    { other: "another model at the same endpoint", startOther: undefined },
    { other: "the same model name at an Anthropic endpoint", startOther: fakeAnthropic },
    { other: "the same model name at a Chat Completions endpoint", startOther: fakeOpenAiChat },
  ])(`${fault}: reasoning survives restarts and is kept from $other`, async ({ startOther }) => {
    const script = [THOUGHTFUL, "first", { text: "second", reasoning: "other thoughts" }, "third"];
    const parts = { store: storeFile(), tools: { write: recorder().tool }, policy: { ask: ["write"] } };
    await using x = await start(script);
    await using elsewhere = await startOther?.(script);
    const y = elsewhere ?? x;

    const { id, waits } = await runOn(x, parts);
    {
      await using restarted = await runtimeOn(x, parts);
      expect(await restarted.approve(waits[0]!.id)).toMatchObject({ status: "done", text: "first" });
      expect(messagesOf(x)[1]).toMatchObject(expected);
    }
    {
      await using switched = await runtimeOn(y, { ...parts, model: elsewhere ? "fake/x" : "fake/y" });
      expect(await switched.send(id, "More")).toMatchObject({ status: "done", text: "second" });
      expect(y.requests.at(-1)?.text).not.toMatch(NATIVE_MARKS);
      expect(historyOf(y).results).toMatchObject([{ content: "result 1" }]);
    }
    await using back = await runtimeOn(x, parts);
    expect(await back.send(id, "Again")).toMatchObject({ status: "done", text: "third" });
    expect(messagesOf(x)[1]).toMatchObject(expected);
    expect(x.requests.at(-1)?.text).not.toContain("other thoughts");
    expect(x.requests.at(-1)?.text).toContain(x.requests[1]!.text.slice(0, -2));
    expect([...x.refusals, ...y.refusals]).toEqual([]);
  });

  test("a reply of reasoning alone can be followed up", async () => {
    await using fake = await start([{ reasoning: "hmm" }, "ok"]);
    await using runtime = await runtimeOn(fake);
    expect(await runtime.send((await runtime.run("a", "Go")).id, "Well?")).toMatchObject({
      status: "done",
      text: "ok",
    });
    expect(fake.requests[1]?.text).toContain("hmm");
  });
});

test("F5: streamed reasoning_details go back as whole blocks, and repeated fields are not doubled", async () => {
  const details: JsonObject[] = [
    { type: "reasoning.text", index: 0, text: "one ", signature: null },
    { type: "reasoning.text", index: 0, text: "two", signature: "" },
    { type: "reasoning.text", index: 0, signature: "c2ln" },
    { type: "reasoning.encrypted", index: 1, data: "AAA" },
    { type: "reasoning.encrypted", index: 1, data: "BBB" },
  ];
  const events = [
    ...details.map((detail) =>
      chatChunk({ reasoning: "ha", reasoning_opaque: "tok", reasoning_details: [detail], audio: null }),
    ),
    ...chatCalls([{ index: 0, id: "x", function: { name: "write", arguments: "{}", thought_signature: "Zm4" } }]),
  ];
  await using fake = await fakeOpenAiChat([{ events }, "ok"]);
  await runOn(fake, { tools: { write: recorder().tool } });
  expect(messagesOf(fake)[1]).toEqual({
    role: "assistant",
    content: null,
    reasoning: "hahahahaha",
    reasoning_opaque: "tok",
    reasoning_details: [{ type: "reasoning.text", index: 0, text: "one two", signature: "c2ln" }, ...details.slice(3)],
    tool_calls: [{ id: "x", type: "function", function: { name: "write", arguments: "{}", thought_signature: "Zm4" } }],
  });
});

test("F4: thinking that was cut off before its signature is not sent back", async () => {
  await using fake = await fakeAnthropic([
    { events: messageBlocks([{ type: "thinking", thinking: "unsigned" }], "max_tokens") },
    "ok",
  ]);
  await using runtime = await runtimeOn(fake);
  expect(await runtime.resume((await runtime.run("a", "Go")).id)).toMatchObject({ status: "done", text: "ok" });
  expect(fake.requests[1]?.text).not.toContain("unsigned");
});

describe("tools that change during a run", () => {
  const [kept, dropped, added] = [recorder().tool, recorder().tool, recorder().tool];
  const redefined = recorder({ type: "object", properties: { n: { type: "number" } } }).tool;

  /** Each list is on offer for one step. */
  async function runThrough(fake: Parameters<typeof runtimeOn>[0], lists: Record<string, Tool>[]) {
    let current = lists[0]!;
    await using runtime = await runtimeOn(fake, { tools: { list: () => current } });
    let run = await runtime.run("a", "Go");
    for (current of lists.slice(1)) run = await runtime.send(run.id, "Next");
    return run;
  }

  test.each(MESSAGE_ADAPTERS)("$api sends the current tools when nothing is signed", async ({ start }) => {
    await using fake = await start(() => "ok");
    expect((await runThrough(fake, [{ dropped }, { added }])).status).toBe("done");
    expect(fake.requests[1]?.text).toContain('"name":"added"');
    expect(fake.requests[1]?.text).not.toMatch(/dropped|tool_addition/);
    expect(fake.requests[1]?.headers["anthropic-beta"]).toBeUndefined();
  });

  test("Anthropic appends each change that comes after a signature", async () => {
    await using fake = await fakeAnthropic(({ step }) => ({ text: "ok", ...(step > 0 && { reasoning: "signed" }) }));
    const provider = { ...fake.provider, headers: { "Anthropic-Beta": "mine" } };
    const run = await runThrough({ provider }, [{ kept }, { kept, dropped }, { kept: redefined, added }, {}]);
    expect(fake.refusals).toEqual([]);
    expect(run.status).toBe("done");
    const { body, headers } = fake.requests[3]!;
    expect(objectsOf(body.tools).map(({ name }) => name)).toEqual(["dropped", "kept"]);
    expect(headers["anthropic-beta"]).toMatch(/^mine,/);
    const removal = (name: string) => ({ type: "tool_removal", tool: { name } });
    const addition = (name: string) => ({ type: "tool_addition", tool: { definition: { name } } });
    expect(messagesOf(fake).filter(({ role }) => role === "system")).toMatchObject([
      { content: [removal("dropped"), addition("added"), addition("kept")] },
      { content: [removal("added"), removal("kept")] },
    ]);
  });

  test("a change whose request failed stays in order when the user speaks again", async () => {
    const signed = { text: "ok", reasoning: "signed" };
    await using fake = await fakeAnthropic([signed, { ...signed, faults: [{ status: 400 }] }, "end"]);
    const last = { kept, added };
    expect(await runThrough(fake, [{ kept }, { kept, dropped }, last, last])).toMatchObject({ text: "end" });
    expect(fake.refusals).toEqual([]);
    expect(fake.requests.at(-1)?.text).not.toContain("dropped");
  });
});
