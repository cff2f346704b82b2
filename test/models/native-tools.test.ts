import { expect, test } from "vitest";
import type { ModelRequest } from "../../src/index.ts";
import { objectsOf } from "../../src/models/fields.ts";
import { loadModel } from "../../src/models/providers.ts";
import { fakeAnthropic, fakeOpenAiChat } from "../../src/testing/fakes/index.ts";
import { spy } from "../support/runs.ts";
import { ask, HELLO, historyOf, messageBlocks, messagesOf, runOn, runtimeOn, storeFile } from "./harness.ts";

const EDITOR = "str_replace_based_edit_tool";
const model = "fake/claude-x";
const ours = () => ({
  shell: spy({ shape: "shell" }),
  read: spy({ shape: "read-file" }),
  write: spy({ shape: "write-file" }),
  edit: spy({ shape: "edit-file" }),
});
const declared = (fake) => objectsOf(fake.requests[0].body.tools).map(({ type, name }) => type ?? name);

/** A reply with one call, whose input is exactly this text. */
const rawCall = (name, input) => ({ events: messageBlocks([{ type: "tool_use", id: "a", name, input }], "tool_use") });

test.each([
  ["Claude", model, {}, ["text_editor_20250728", "bash_20250124"]],
  ["another model", "fake/x", {}, ["edit", "read", "shell", "write"]],
  ["nativeTools: false", "fake/claude-plain", {}, ["edit", "read", "shell", "write"]],
  ["a file shape missing", model, { write: spy() }, ["edit", "read", "bash_20250124", "write"]],
  ["a name taken", model, { bash: spy() }, ["bash", "text_editor_20250728", "shell"]],
  ["two shells", model, { other: spy({ shape: "shell" }) }, ["text_editor_20250728", "other", "shell"]],
])("what is declared: %s", async (_, id, more, wanted) => {
  await using fake = await fakeAnthropic(["ok"], { models: { "claude-plain": { nativeTools: false } } });
  expect((await runOn(fake, { model: id, tools: { ...ours(), ...more } })).status).toBe("done");
  expect(declared(fake)).toEqual(wanted);
});

const path = "a.txt";
const text = '\t"é😀"\r\n\\n $& ';

test.each([
  ["bash", { command: text }, "shell", { command: text }],
  ["bash", { restart: true }, "shell", { restart: true }],
  [EDITOR, { command: "view", path, view_range: null }, "read", { path }],
  [EDITOR, { command: "view", path, view_range: [3, 5] }, "read", { path, offset: 3, limit: 3 }],
  [EDITOR, { command: "view", path, view_range: [3, -1] }, "read", { path, offset: 3 }],
  [EDITOR, { command: "create", path, file_text: text }, "write", { path, content: text }],
  [
    EDITOR,
    { command: "str_replace", path, old_str: text, new_str: "b" },
    "edit",
    { path, oldText: text, newText: "b" },
  ],
  [EDITOR, { command: "str_replace", path, old_str: "a" }, "edit", { path, oldText: "a", newText: "" }],
  [
    EDITOR,
    { command: "insert", path, insert_line: 0, insert_text: text },
    "edit",
    { path, afterLine: 0, newText: text },
  ],
  ["read", { path, offset: 2 }, "read", { path, offset: 2 }],
])("%s %j reaches our tool, and is replayed as written", async (name, input, own, wanted) => {
  const written = JSON.stringify(input, null, 1);
  await using fake = await fakeAnthropic([rawCall(name, written), "ok"]);
  const tools = ours();
  await using runtime = await runtimeOn(fake, { model, tools });
  expect((await runtime.run("a", "Go")).status).toBe("done");
  expect(tools[own].inputs).toEqual([wanted]);
  expect(fake.requests[1]?.text).toContain(`"name":"${name}","input":${written}}`);
});

test.each([
  ['{"command":"undo_edit","path":"a"}', "command must be one of view, create"],
  ['{"command":"create","path":"a"}', "create needs file_text"],
  ['{"command":"view","path":"a","old_str":"b"}', "view takes only path, view_range"],
  ['{"command":"view","path":"a","view_range":[5,2]}', "view_range must be"],
  ['{"command":"insert","path":"a","insert_text":"","insert_line":9007199254740993}', "cannot be carried exactly"],
  ['{"command":"view","path":"a","path":"b"}', "appears twice"],
  ['{"command":"view"', "cut short"],
])("%s runs nothing, and the model is told why", async (input, why) => {
  await using fake = await fakeAnthropic([rawCall(EDITOR, input), "ok"]);
  const tools = ours();
  expect((await runOn(fake, { model, tools })).status).toBe("done");
  expect(Object.values(tools).flatMap(({ inputs }) => inputs)).toEqual([]);
  expect(historyOf(fake).results[0]?.content).toContain(why);
});

test("the approver sees our tool; after a restart Claude gets its own block, and another provider ours", async () => {
  const call = { tool: EDITOR, input: { path, command: "create", file_text: "x" } };
  await using fake = await fakeAnthropic([{ reasoning: "plan", calls: [call] }, "ok"]);
  const parts = { model, tools: ours(), store: storeFile(), policy: { ask: ["write"] } };
  const { id, waits } = await runOn(fake, parts);
  expect(waits).toMatchObject([{ tool: "write", input: { path, content: "x" } }]);
  {
    await using runtime = await runtimeOn(fake, parts);
    expect((await runtime.approve(waits[0]!.id)).status).toBe("done");
    expect(messagesOf(fake)[1]?.content).toMatchObject([{ type: "thinking" }, { name: EDITOR, input: call.input }]);
    expect((await runtime.audit.request(id, 2)).body).toBe(fake.requests[1]?.text);
  }
  await using other = await fakeOpenAiChat(() => "ok");
  await using runtime = await runtimeOn(other, parts);
  await runtime.send(id, "Again");
  expect(messagesOf(other)[1]?.tool_calls).toMatchObject([
    { function: { name: "write", arguments: '{"path":"a.txt","content":"x"}' } },
  ]);
});

test("a change of tools after signed thinking is appended under the native names", async () => {
  await using fake = await fakeAnthropic([{ reasoning: "plan", text: "a" }, "ok"]);
  const claude = await loadModel(model, { fake: fake.provider }, {});
  const inputSchema = { type: "object", properties: {} };
  const define = (...shapes) => shapes.map((shape) => ({ name: shape, description: "", inputSchema, shape }));
  const [before, after] = [define("shell"), define("read-file", "write-file", "edit-file")];
  const { native } = await ask(claude, { ...HELLO, tools: before });
  const messages: ModelRequest["messages"] = [
    ...HELLO.messages,
    { role: "assistant", text: "a", calls: [], native },
    { role: "user", text: "More" },
    { role: "tools", before, after },
  ];
  await ask(claude, { ...HELLO, messages, tools: after });
  expect(messagesOf(fake).at(-1)?.content).toMatchObject([
    { type: "tool_removal", tool: { name: "bash" } },
    { type: "tool_addition", tool: { definition: { name: EDITOR } } },
  ]);
});

test.each([
  ['"name":"bash"', '"name":"shell"', "must be named"],
  ['"name":"bash"', '"name":"bash","description":"Runs"', "takes no description"],
  ["bash_20250124", "bash_1", "is unknown"],
])("the fake refuses a native declaration with %s as %s", async (from, to, reason) => {
  await using fake = await fakeAnthropic(["ok"]);
  await runOn(fake, { model, tools: ours() });
  const body = fake.requests[0]!.text.replace(from, to);
  const headers = { "anthropic-version": "any" };
  await (await fetch(`${fake.url}/v1/messages`, { method: "POST", body, headers })).text();
  expect(fake.refusals).toEqual([expect.stringContaining(reason)]);
});
