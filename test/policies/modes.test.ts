import { expect, test } from "vitest";
import { agent, composite } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing/scripted-model.ts";
import { calls, open, results, spy, tempStore } from "../support/runs.ts";

function toolsWithChild(childScript) {
  const tools = { look: spy({ effect: "read" }), edit: spy({ effect: "local" }), pay: spy() };
  const child = agent({ name: "child", model: scriptedModel(childScript), tools, policy: { default: "allow" } });
  const execute = async (_, context) => (await context.run(child, "Pay")).text;
  return { ...tools, delegate: composite({ description: "Delegates", inputSchema: { type: "object" }, execute }) };
}

test("read-only refuses every change, whatever allows it, and in children too", async () => {
  const tools = toolsWithChild(({ step, results: [result] }) => (step === 0 ? calls("pay") : result));
  const { start, model } = await open([calls("look", "edit", "pay", "delegate"), "No."], {
    tools,
    policy: { mode: "read-only", allow: ["*"] },
  });
  await start();
  expect(results(model)).toEqual(["ok", ...Array(3).fill(expect.stringContaining("read-only"))]);
  expect([tools.edit.inputs, tools.pay.inputs]).toEqual([[], []]);
});

test("read-only also stops a call that was approved before it was set", async () => {
  const [store, pay, script] = [tempStore(), spy(), [calls("pay"), "No."]];
  const { waits } = await (await open(script, { store, tools: { pay } })).start();
  await (await open(script, { store, tools: { pay }, policy: { mode: "read-only" } })).runtime.approve(waits[0].id);
  expect(pay.inputs).toEqual([]);
});

test("plan-first changes nothing until a person approves a plan, which lasts a restart and approves no call", async () => {
  const [store, tools] = [tempStore(), toolsWithChild([])];
  const plan = (text) => ["propose_plan", { plan: text }];
  const script = [calls("edit"), calls(plan("Pay all"), "edit"), calls(plan("Pay one")), calls("edit", "pay"), "Paid."];
  const options = { store, tools, policy: { mode: "plan-first", allow: ["propose_plan"] } };
  const first = await open(script, options);
  const rejected = await first.start();
  expect(rejected.waits).toMatchObject([{ tool: "propose_plan", preview: "Pay all" }]);
  const { waits } = await first.runtime.deny(rejected.waits[0].id, "Only one");
  expect(tools.edit.inputs).toEqual([]);

  const { runtime } = await open(script, options);
  expect((await runtime.approve(waits[0].id)).waits).toMatchObject([{ tool: "pay" }]);
  expect(tools.edit.inputs).toHaveLength(1);
});

test("no standing approval stands in for the reading of a plan", async () => {
  const tools = toolsWithChild([]);
  const script = [calls(["propose_plan", { plan: "Edit" }]), calls("edit"), "Done."];
  const { runtime, start } = await open(script, { tools, policy: { mode: "plan-first", default: "deny" } });
  expect((await start()).waits).toMatchObject([{ reason: "Nothing changes until this plan is approved." }]);
  await expect(runtime.approve("last", { for: "always" })).rejects.toThrow("Approve it once");
  expect((await runtime.approve("last")).status).toBe("done");
  expect(await runtime.approvals.list()).toEqual([]);
});
