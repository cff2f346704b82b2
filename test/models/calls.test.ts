import { describe, expect, test } from "vitest";
import type { JsonObject } from "../../src/index.ts";
import { fakeAnthropic, fakeOpenAiChat } from "../../src/testing/fakes/index.ts";
import {
  MESSAGE_ADAPTERS,
  ask,
  chatCalls,
  chatChunk,
  historyOf,
  messageBlocks,
  messagesOf,
  modelOn,
  recorder,
  runOn,
  runtimeOn,
} from "./harness.ts";

describe.each(MESSAGE_ADAPTERS)("$api", ({ api, start }) => {
  test.each(["length", "stop"] as const)("F3: a call cut short never runs (finish: %s)", async (finish) => {
    const write = recorder();
    await using fake = await start([
      { calls: [{ tool: "write", arguments: '{"path":"a.txt","text":"hel' }], finish },
      "ok",
    ]);
    expect(await runOn(fake, { tools: { write: write.tool } })).toMatchObject({ status: "done", text: "ok" });
    expect(write.inputs).toEqual([]);
    expect(historyOf(fake).results[0]?.content).toContain("cut short");
    expect(fake.refusals).toEqual([]);
  });

  test("F7: calls with empty ids get distinct ids, on both the calls and their results", async () => {
    const write = recorder();
    const calls = [1, 2].map((n) => ({ tool: "write", input: { n }, id: "" }));
    await using fake = await start([{ calls }, "ok"]);
    expect((await runOn(fake, { tools: { write: write.tool } })).status).toBe("done");
    expect(write.inputs).toEqual([{ n: 1 }, { n: 2 }]);
    const { callIds, results } = historyOf(fake);
    expect(new Set(callIds).size).toBe(2);
    expect(results).toEqual(callIds.map((id, n) => ({ id, content: `result ${n + 1}` })));
  });

  test("F8: an id reused in each turn reuses no result and no approval", async () => {
    const lookup = recorder();
    const turns = [1, 2, 3].map((n) => ({ calls: [{ tool: "lookup", input: { n }, id: "lookup:0" }] }));
    await using fake = await start([...turns, "ok"]);
    await using runtime = await runtimeOn(fake, { tools: { lookup: lookup.tool }, policy: { ask: ["lookup"] } });
    let run = await runtime.run("a", "Go");
    for (const n of [1, 2, 3]) {
      expect(run.waits).toMatchObject([{ input: { n } }]);
      run = await runtime.approve(run.waits[0]!.id);
    }
    expect(run.status).toBe("done");
    expect(lookup.inputs).toEqual([{ n: 1 }, { n: 2 }, { n: 3 }]);
    const { callIds, results } = historyOf(fake);
    expect(results).toEqual([0, 1, 2].map((n) => ({ id: callIds[n], content: `result ${n + 1}` })));
  });

  test("F9: calls run though the reply says that it simply stopped", async () => {
    const write = recorder();
    const events =
      api === "anthropic"
        ? messageBlocks(
            [
              { type: "text", text: "On it." },
              ...[1, 2].map((n) => ({ type: "tool_use", id: `x${n}`, name: "write", input: { n } })),
            ],
            "end_turn",
          )
        : [
            chatChunk({ content: "On it." }),
            ...chatCalls(
              [1, 2].map((n) => ({ index: n, id: `x${n}`, function: { name: "write", arguments: `{"n":${n}}` } })),
              "stop",
            ),
          ];
    await using fake = await start([{ events }, "ok"]);
    expect(await runOn(fake, { tools: { write: write.tool } })).toMatchObject({ status: "done", text: "ok" });
    expect(write.inputs).toEqual([{ n: 1 }, { n: 2 }]);
    expect(historyOf(fake).callIds).toEqual(["x1", "x2"]);
  });

  test("F9: a reply that announces calls and has none ends the run", async () => {
    const events =
      api === "anthropic"
        ? messageBlocks([{ type: "text", text: "hi" }], "tool_use")
        : [chatChunk({ content: "hi" }, "tool_calls")];
    await using fake = await start(() => ({ events }));
    expect(await runOn(fake)).toMatchObject({ status: "done", text: "hi" });
    expect(fake.requests).toHaveLength(1);
  });

  test.each<JsonObject>([{ given: "" }, {}, { given: {} }, { given: null }])(
    "F11: no arguments, sent as %j, are {}",
    async ({ given }) => {
      const ping = recorder();
      const events =
        api === "anthropic"
          ? messageBlocks([{ type: "tool_use", id: "x", name: "ping", input: given! }], "tool_use")
          : chatCalls([{ index: 0, id: "x", function: { name: "ping", arguments: given! } }]);
      await using fake = await start([{ events }, "ok"]);
      expect((await runOn(fake, { tools: { ping: ping.tool } })).status).toBe("done");
      expect(ping.inputs).toEqual([{}]);
      expect(fake.requests[1]?.text).toContain(api === "anthropic" ? '"input":{}' : '"arguments":"{}"');
    },
  );

  test("arguments reach the gate as the model wrote them, even when sent as an object", async () => {
    const exact = '{ "id": 12345678901234567890, "arguments": {"input": "}"}, "id": 1.0 }';
    const data =
      api === "anthropic"
        ? `{"type":"content_block_start","index":0,"content_block":{"type":"tool_use","id":"x","name":"t","input":${exact}}}`
        : `{"choices":[{"delta":{"tool_calls":[{"id":"x","function":{"name":"t","arguments":${exact}}}]}}]}`;
    const ending = api === "anthropic" ? messageBlocks([], "tool_use") : chatCalls([]);
    await using asObject = await start([{ events: [`data: ${data}\n\n`, ...ending] }]);
    await using asText = await start([{ calls: [{ tool: "t", arguments: exact }] }]);
    for (const fake of [asObject, asText])
      expect((await ask(await modelOn(fake))).calls).toMatchObject([{ arguments: exact }]);
  });

  test("a call to an invented, illegal name leaves a history that is accepted", async () => {
    await using fake = await start([{ calls: [{ tool: "multi_tool_use.parallel now!" }, { tool: "" }] }, "ok"]);
    expect((await runOn(fake, { tools: { write: recorder().tool } })).status).toBe("done");
    expect(historyOf(fake).results[0]?.content).toContain("No tool named");
  });
});

describe("openai-chat streams of calls", () => {
  const whole = (n: number) => ({ function: { name: "write", arguments: `{"n":${n}}` } });
  const named = { function: { name: "write", arguments: "" } };
  const part = (text: string) => ({ function: { arguments: text } });

  test.each<[string, JsonObject[]]>([
    ["F6: whole calls that share index 0", [1, 2].map((n) => ({ index: 0, id: `x${n}`, ...whole(n) }))],
    ["F6: whole calls with no index", [1, 2].map((n) => ({ id: `x${n}`, ...whole(n) }))],
    ["F6: whole calls with no index and no id", [whole(1), whole(2)]],
    ["F6: whole calls that share an index and an id", [1, 2].map((n) => ({ index: 0, id: "x", ...whole(n) }))],
    ["F6: streamed calls with no index and no id", [named, part('{"n"'), part(":1}"), named, part('{"n":2}')]],
    [
      "F7: interleaved calls with no id",
      [
        { index: 0, ...named },
        { index: 1, ...named },
        { index: 1, ...part('{"n":2}') },
        { index: 0, ...part('{"n":1}') },
      ],
    ],
    [
      "a name in pieces",
      [
        { index: 0, id: "a", function: { name: "wr" } },
        { index: 0, function: { name: "ite" } },
        { index: 0, ...part('{"n":1}') },
        { index: 1, ...whole(2) },
      ],
    ],
    [
      "a fresh id on each piece",
      [
        { index: 0, id: "a", ...named },
        { index: 0, id: "b", ...part('{"n":1}') },
        { index: 1, ...whole(2) },
      ],
    ],
    ["calls that are sent again at the end", [1, 2, 1, 2].map((n) => ({ index: n, id: `x${n}`, ...whole(n) }))],
    [
      "an empty fragment at the end",
      [{ index: 0, ...whole(1) }, { index: 1, ...whole(2) }, { index: 1, ...named }, { index: 2 }],
    ],
  ])("%s", async (_, fragments) => {
    const write = recorder();
    await using fake = await fakeOpenAiChat([{ events: chatCalls(fragments) }, "ok"]);
    expect((await runOn(fake, { tools: { write: write.tool } })).status).toBe("done");
    expect(write.inputs).toEqual([{ n: 1 }, { n: 2 }]);
    expect(historyOf(fake).results.map(({ content }) => content)).toEqual(["result 1", "result 2"]);
  });

  test("F6: the names of calls with no arguments are not glued together", async () => {
    await using fake = await fakeOpenAiChat([
      { events: chatCalls(["a", "b"].map((name) => ({ index: 0, function: { name } }))) },
    ]);
    expect((await ask(await modelOn(fake))).calls.map(({ name }) => name)).toEqual(["a", "b"]);
  });
});

test("F6: Anthropic blocks that share an index stay apart", async () => {
  const events = [1, 2].flatMap((n): JsonObject[] => [
    {
      type: "content_block_start",
      index: 0,
      content_block: { type: "tool_use", id: `x${n}`, name: "write", input: {} },
    },
    { type: "content_block_delta", index: 0, delta: { type: "input_json_delta", partial_json: `{"n":${n}}` } },
  ]);
  const write = recorder();
  await using fake = await fakeAnthropic([{ events: [...events, ...messageBlocks([], "tool_use")] }, "ok"]);
  await runOn(fake, { tools: { write: write.tool } });
  expect(write.inputs).toEqual([{ n: 1 }, { n: 2 }]);
  expect(messagesOf(fake)[1]?.content).toMatchObject([{ input: { n: 1 } }, { input: { n: 2 } }]);
});
