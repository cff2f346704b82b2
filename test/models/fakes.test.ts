import { describe, expect, test } from "vitest";
import type { JsonObject } from "../../src/index.ts";
import { fakeAnthropic, type FakeProvider } from "../../src/testing/fakes/index.ts";
import { ask, HELLO, MESSAGE_ADAPTERS, modelOn, recorder, runOn } from "./harness.ts";

/** Rewrites the text of a request that was accepted. */
type Damage = [reason: string, from: RegExp | string, to: string];

const SCHEMA: JsonObject = { type: "object", properties: { list: { type: "array", items: { type: "string" } } } };
const COMMON: Damage[] = [
  ["answers no call", /("tool_(call|use)_id":")id_2/, "$1other"],
  ["used twice", /id_2/g, "id_1"],
  ["is not legal", /id_2/g, ""],
  ["is not legal", /"write"/g, '"docs.search"'],
  ["empty", '"Go"', '" "'],
  ["ill-formed Unicode", '"Go"', String.raw`"\ud83d"`],
  ["`oneOf` at its root", '"properties"', '"oneOf":[],"properties"'],
  ["no `properties`", '"properties"', '"other"'],
  ["no `items`", '"items"', '"other"'],
  ["`$ref`", '{"type":"string"}', '{"$ref":"#"}'],
  ["missing or altered", "my plan", "my other plan"],
  ["foreign", '"model":"x"', '"model":"y"'],
];
const OWN: Record<string, Damage[]> = {
  anthropic: [
    ["what precedes it has changed", '"Go"', '"Stop"'],
    ["No result follows", /,\{"type":"tool_result"[^}]*\}/, ""],
    ["is not legal", /id_2/g, "lookup:0"],
    ["must be an object", '"input":{}', '"input":"{"'],
    ["missing or altered", /"signature":"[^"]*"/, '"signature":"c2ln"'],
    ["missing or altered", /\{"type":"thinking"[^}]*\},/, ""],
    ["what precedes it has changed", '"Records"', '"Another description"'],
    ["needs the beta", /\]\}$/, ',{"role":"system","content":[{"type":"tool_removal","tool":{"name":"write"}}]}]}'],
  ],
  "openai-chat": [
    ["No result follows", /,\{"role":"tool"[^}]*\}/, ""],
    ["not the text of a JSON object", '"arguments":"{}"', '"arguments":"{"'],
    ["missing or altered", '"reasoning_content":"my plan",', ""],
    ["missing or altered", '"extra_content":"c2ln",', ""],
  ],
};

async function post({ url, requests }: FakeProvider, body: string): Promise<number> {
  const response = await fetch(new URL(requests[0]!.path, url), {
    method: "POST",
    body,
    headers: { "anthropic-version": "any", "anthropic-beta": "compact-2026-09-04" },
  });
  await response.text();
  return response.status;
}

const CLOSED = '"input_schema":{"type":"object","properties":{},"additionalProperties":false}';

test.each<[reason: string, fields: string]>([
  ["must be closed", '"tools":[{"name":"t","strict":true,"input_schema":{"type":"object","properties":{}}}]'],
  [
    "more than 20 strict",
    `"tools":[${Array.from({ length: 21 }, (_, n) => `{"name":"t${n}","strict":true,${CLOSED}}`).join(",")}]`,
  ],
  ["cannot have `minimum`", '"output_config":{"format":{"schema":{"type":"number","minimum":1}}}'],
  ["effort is unknown", '"output_config":{"effort":"none"}'],
  ["only a thinking budget", '"model":"claude-haiku-4-5","thinking":{"type":"adaptive"}'],
  ["needs the beta", '"context_management":{}'],
  ["fields that shape a reply", '"compaction":{},"stop_sequences":["x"]'],
  [
    "not as it was issued",
    '"messages":[{"role":"assistant","content":[{"type":"compaction","signature":"x"}]},{"role":"user","content":"a"}]',
  ],
  ["must not be the assistant's", '"messages":[{"role":"user","content":"a"},{"role":"assistant","content":"b"}]'],
  [
    "PDF is not valid",
    '"messages":[{"role":"user","content":[{"type":"document","source":{"media_type":"application/pdf","data":"eA=="}}]}]',
  ],
  [
    "must begin with thinking",
    '"thinking":{"type":"enabled","budget_tokens":1024},"messages":[{"role":"user","content":"a"},' +
      '{"role":"assistant","content":[{"type":"tool_use","id":"c","name":"t","input":{}}]},' +
      '{"role":"user","content":[{"type":"tool_result","tool_use_id":"c"}]}]',
  ],
])("the Anthropic fake refuses: %s", async (reason, fields) => {
  await using fake = await fakeAnthropic(["ok"]);
  await ask(await modelOn(fake));
  expect(await post(fake, `${fake.requests[0]!.text.slice(0, -1)},${fields}}`)).toBe(400);
  expect(fake.refusals).toEqual([expect.stringContaining(reason)]);
});

test("with a window, usage follows the size of a request, and only the latest need be kept", async () => {
  await using fake = await fakeAnthropic(["ok"], { contextWindow: 1000, keepsRequests: false });
  const model = await modelOn(fake);
  await ask(model);
  const { usage } = await ask(model, { ...HELLO, instructions: "word ".repeat(400) });
  expect(fake.requests.map(({ text }) => Math.ceil(text.length / 4))).toEqual([usage?.inputTokens]);
});

describe.each(MESSAGE_ADAPTERS)("$api", ({ api, start }) => {
  test.each([...COMMON, ...OWN[api]!])("refuses: %s (%s)", async (reason, from, to) => {
    const calls = ["id_1", "id_2"].map((id) => ({ id, tool: "write", fields: { extra_content: "c2ln" } }));
    await using fake = await start([{ reasoning: "my plan", calls }, "ok"], { acceptsRefs: false });
    await runOn(fake, { tools: { write: recorder(SCHEMA).tool } });
    const { text } = fake.requests[1]!;
    expect([await post(fake, text), await post(fake, text.replace(from, to))]).toEqual([200, 400]);
    expect(fake.refusals).toEqual([expect.stringContaining(reason)]);
  });

  test("a script sees the step, the results and the user's words, and one that runs out says so", async () => {
    const views: unknown[] = [];
    await using fake = await start((view) => (views.push(view) === 1 ? { calls: [{ tool: "write" }] } : "ok"));
    await runOn(fake, { tools: { write: recorder().tool } });
    expect(views[1]).toEqual({ step: 1, results: ["result 1"], lastUserText: "Go" });
    await using empty = await start([]);
    expect((await runOn(empty)).reason).toContain("no reply for step 1");
  });
});
