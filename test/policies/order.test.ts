import { describe, expect, test } from "vitest";
import { agent, composite, ToolError } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing/scripted-model.ts";
import { calls, eventsOf, open, results, spy, tempStore } from "../support/runs.ts";

const secret = () => spy({ effect: "read", private: true });
const leak = [calls("look"), calls("send"), "Over."];

function delegateTo(child) {
  const execute = async (_, context) => (await context.run(child, "Go")).text;
  return composite({ description: "Delegates", inputSchema: { type: "object" }, execute });
}

describe("a guard only tightens", () => {
  test("it does not turn the default's denial into a question", async () => {
    const tools = { look: secret(), send: spy() };
    const { start, model } = await open(leak, { tools, policy: { default: "deny", allow: ["look"] } });
    expect([(await start()).status, results(model)[0]]).toEqual([
      "done",
      expect.stringContaining("default is to deny"),
    ]);
  });

  test("it names each destination, and the sources once", async () => {
    const tools = { look: secret(), send: spy({ destination: () => ["a@x.org", "b@x.org"] }) };
    const { waits } = await (await open(leak, { tools })).start();
    expect(waits[0].reason.match(/.@x\.org|private data/g)).toEqual(["a@x.org", "b@x.org", "private data"]);
  });

  test.each([
    ["an ask rule's", { ask: [{ tool: "send", reason: "Legal must see it." }] }, {}],
    ["the tool's", {}, { needsApproval: () => "Legal must see it." }],
  ])("it does not hide %s reason", async (_, policy, options) => {
    const { waits } = await (await open(leak, { tools: { look: secret(), send: spy(options) }, policy })).start();
    expect(waits[0].reason).toMatch(/private data.*Legal must see it/);
  });
});

test("a child's standing approval gives it nothing that its parent denies by default", async () => {
  const send = spy();
  const child = agent({ name: "child", model: scriptedModel([calls("send"), "Over."]), tools: { send } });
  const { runtime, start } = await open([calls("delegate"), "Over."], {
    tools: { delegate: delegateTo(child) },
    policy: { default: "deny", allow: ["delegate"] },
    others: [child],
  });
  await runtime.run(child, "Go");
  await runtime.approve("last", { for: "always" });
  expect([(await start()).status, send.inputs.length]).toEqual(["done", 1]);
});

test("a denial that is stored as its wait is being withdrawn still holds", async () => {
  const [store, send] = [tempStore(), spy()];
  const script = [calls("send"), "Over."];
  const { waits } = await (await open(script, { store, tools: { send } })).start();
  const bystander = await open([], { store, name: "other" });
  // The owner has yet to notice the answer when its new rule allows the call.
  const when = async () => {
    await new Promise((resolve) => {
      const onEvent = ({ type }) => type === "wait.answered" && resolve();
      void bystander.runtime.deny(waits[0].id, { onEvent }).catch(resolve);
    });
    return true;
  };
  const { runtime } = await open(script, { store, tools: { send }, policy: { allow: [{ tool: "send", when }] } });
  await runtime.resume("last");
  expect([(await eventsOf(runtime, "wait.answered")).length, send.inputs]).toEqual([1, []]);
});

describe("a reversal", () => {
  const undo = { tool: "send", input: ({ input }) => input };

  test.each([
    ["lee", "waiting", 0],
    ["dana", "done", 1],
  ])("that needs Dana, and that %s asks for, is %s", async (by, status, sent) => {
    const tools = { book: spy({ undo }), send: spy() };
    const policy = { allow: ["book"], ask: [{ tool: "send", approvers: ["dana"] }] };
    const { runtime, start } = await open([calls("book"), "Over."], { tools, policy });
    await start();
    expect([(await runtime.undo("last", { by })).status, tools.send.inputs.length]).toEqual([status, sent]);
  });

  test("that nobody saw does not send out what the model put into a call that stayed in", async () => {
    const fail = spy({ effect: "read", execute: () => Promise.reject(new ToolError("No.", { kind: "fatal" })) });
    const tools = { look: secret(), note: spy({ outward: false, undo }), send: spy(), fail };
    const script = [calls("look"), calls(["note", { text: "the list" }]), calls("fail")];
    const run = await (await open(script, { tools, rollback: true, policy: { default: "allow" } })).start();
    expect([run.waits, tools.send.inputs]).toMatchObject([[{ reason: expect.stringContaining("private data") }], []]);
  });
});
