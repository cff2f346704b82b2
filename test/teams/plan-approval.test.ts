import { expect, test } from "vitest";
import { agent, composite } from "../../src/index.ts";
import { eventsOf, spy, tempStore } from "../support/runs.ts";
import { broken, draft, openPlan, reader, step, task, told } from "./plan-support.ts";

const PAY = draft([step("a", "pay", { amount: 1 }), step("b", "pay", { amount: 2 }, ["a"])]);

test("it shows cost, risk and rollback, and never an unknown cost as nothing", async () => {
  const script = composite({ description: "Does things", inputSchema: { type: "object" }, execute: () => "ok" });
  const steps = [
    step("a", "find"),
    step("b", "pay", { amount: 100 }),
    step("c", "pay", { amount: "{{output.a}}" }),
    step("d", "mail"),
    step("e", "script"),
    task("f", "capped", "Go"),
    task("g", "open", "Go"),
  ];
  const { start } = await openPlan([draft(steps)], {
    tools: {
      find: reader({ usd: 0.01 }),
      pay: spy({ usd: ({ amount }) => amount / 100, undo() {} }),
      mail: spy(),
      script,
    },
    plan: { agents: [agent({ name: "capped", limits: { usd: 0.5 } }), agent({ name: "open" })] },
  });
  expect((await start()).waits[0].preview.split("\n")).toEqual([
    "7 steps · up to $1.51, plus 3 steps of unknown cost · 1 cannot be undone",
    "a: find (reads; $0.01; covered by the approval)",
    "b: pay (writes; $1.00; can be undone; covered by the approval)",
    "c: pay (writes; cost unknown; can be undone; asks by itself)",
    "d: mail (writes; no fee; cannot be undone; covered by the approval)",
    "e: script (may write; cost unknown; undone call by call, where possible; its calls are judged one by one)",
    "f: agent capped (may write; up to $0.50; undone call by call, where possible; its calls are judged one by one)",
    "g: agent open (may write; cost unknown; undone call by call, where possible; its calls are judged one by one)",
  ]);
});

test("it covers the fixed steps, and not one whose references come to the same arguments", async () => {
  const pay = spy();
  const steps = [
    step("n", "find"),
    step("late", "pay", { amount: "{{output.n}}" }),
    step("fixed", "pay", { amount: 1 }, ["late"]),
  ];
  const { start, runtime } = await openPlan([draft(steps)], { tools: { pay, find: reader({ execute: () => 1 }) } });
  let run = await runtime.approve((await start()).waits[0].id);
  expect([run.waits, pay.inputs]).toMatchObject([[{ tool: "pay" }], []]);
  run = await runtime.approve(run.waits[0].id);
  expect([run.status, pay.inputs.length]).toEqual(["done", 2]);
  const { fact } = (await eventsOf(runtime, "call.recorded")).at(-1);
  expect(fact.calls.map(({ label }) => label)).toEqual(["n", "fixed"]);
});

test.each([
  ["when-needed", { allow: ["pay"] }, []],
  ["when-needed", {}, ["plan_approval"]],
  ["always", { default: "allow" }, ["plan_approval"]],
  ["always", { default: "deny", allow: ["plan", "pay"] }, ["plan_approval"]],
  ["never", {}, ["pay"]],
])("with %s and the policy %j, what asks is %j", async (approval, policy, expected) => {
  const { start } = await openPlan([PAY], { tools: { pay: spy() }, policy, plan: { approval } });
  expect((await start()).waits.map(({ tool }) => tool)).toEqual(expected);
});

async function approveElsewhere({ pay = spy(), ...options }) {
  const store = tempStore();
  const before = await openPlan([PAY], { store, tools: { pay: spy() } });
  const { waits } = await before.start();
  await before.runtime.close();
  const { runtime, model } = await openPlan([PAY, draft([], null, "It is forbidden.")], {
    store,
    tools: { pay },
    ...options,
  });
  return { run: await runtime.approve(waits[0].id), pay, model };
}

test("it holds after a restart, and the planner is not asked again", async () => {
  const { run, pay, model } = await approveElsewhere({});
  expect([run.status, pay.inputs, model.requests]).toEqual(["done", [{ amount: 1 }, { amount: 2 }], []]);
});

test("a new deny rule beats it", async () => {
  const { run, pay, model } = await approveElsewhere({ policy: { deny: [{ tool: "pay", when: { amount: 2 } }] } });
  expect([run.status, pay.inputs]).toEqual(["failed", []]);
  expect(told(model)).toContain("Policy denies");
});

test("a changed definition makes it ask again", async () => {
  const { run, pay } = await approveElsewhere({ pay: spy({ description: "Pays twice" }) });
  expect([run.waits, pay.inputs]).toMatchObject([[{ tool: "plan_approval" }], []]);
});

test.each([
  ["deny rule", { policy: { deny: ["pay"] } }, "failed"],
  ["definition", { description: "Pays twice" }, "waiting"],
])("a new %s beats it halfway through the plan", async (_, { policy, ...changes }, status) => {
  const store = tempStore();
  const drafts = [draft([step("a", "gate", { n: "{{output.n}}" }), step("n", "find"), step("b", "pay", {}, ["a"])])];
  const tools = { gate: spy(), find: reader(), pay: spy() };
  const before = await openPlan(drafts, { store, tools, plan: { replans: 0 } });
  const { waits } = await before.runtime.approve((await before.start()).waits[0].id);
  await before.runtime.close();
  const pay = spy(changes);
  const { runtime } = await openPlan(drafts, { store, tools: { ...tools, pay }, policy, plan: { replans: 0 } });
  expect([(await runtime.approve(waits[0].id)).status, tools.gate.inputs.length, pay.inputs]).toEqual([status, 1, []]);
});

test("it does not stand in for a step's own approvers", async () => {
  const pay = spy();
  const policy = { ask: [{ tool: "pay", approvers: ["cfo"] }] };
  const { start, runtime } = await openPlan([PAY], { tools: { pay }, policy });
  const run = await runtime.approve((await start()).waits[0].id, { by: "intern" });
  expect([run.waits, pay.inputs]).toMatchObject([[{ tool: "pay", approvers: ["cfo"] }], []]);
});

test("it does not lift the guard on sending private data", async () => {
  const mail = spy();
  const { start, runtime } = await openPlan([draft([step("a", "find"), step("b", "mail", {}, ["a"])])], {
    tools: { find: reader({ private: true }), mail },
  });
  const run = await runtime.approve((await start()).waits[0].id);
  expect([run.waits, mail.inputs]).toMatchObject([[{ tool: "mail", outward: {} }], []]);
});

test("an edit is shown again before it covers anything, and then it is what runs", async () => {
  const pay = spy();
  const { start, runtime } = await openPlan([PAY], { tools: { pay } });
  const [{ id, input }] = (await start()).waits;
  input.steps[1].input.amount = 9;
  const run = await runtime.approve(id, { input });
  expect([run.waits, pay.inputs]).toMatchObject([[{ input: { steps: [{}, { input: { amount: 9 } }] } }], []]);
  expect((await runtime.approve(run.waits[0].id)).status).toBe("done");
  expect(pay.inputs).toEqual([{ amount: 1 }, { amount: 9 }]);
});

test("an edit cannot reach past the plan's tools", async () => {
  const [pay, wipe] = [spy(), spy()];
  const { start, runtime, model } = await openPlan([PAY, PAY], { tools: { pay, wipe }, plan: { tools: ["pay"] } });
  const [{ id, input }] = (await start()).waits;
  input.steps[1].tool = "wipe";
  const run = await runtime.approve(id, { input });
  expect(told(model)).toContain("no tool named `wipe`");
  expect([run.waits, pay.inputs, wipe.inputs]).toMatchObject([[{ tool: "plan_approval" }], [], []]);
});

test("a denial's reason goes to the planner, whose next plan asks though it only reads", async () => {
  const pay = spy();
  const { start, runtime, model } = await openPlan([PAY, draft([step("a", "find")])], {
    tools: { pay, find: reader() },
  });
  let run = await runtime.deny((await start()).waits[0].id, { reason: "Look first." });
  expect(told(model)).toContain("Their reason: Look first.");
  run = await runtime.deny(run.waits[0].id);
  expect([run.status, run.reason]).toEqual(["failed", expect.stringContaining("The plan was not approved")]);
  expect([model.requests.length, pay.inputs]).toEqual([2, []]);
});

test.each([
  ["the same step", { amount: 1 }, "plan_approval"],
  ["a reference that comes to the same", { amount: "{{output.n}}" }, "pay"],
])("a new plan with %s is not covered by the old approval", async (_, input, asker) => {
  const pay = spy();
  const first = [step("n", "find"), step("a", "down", {}, ["n"]), step("b", "pay", { amount: 1 }, ["a"])];
  const { start, runtime } = await openPlan([draft(first), draft([step("b", "pay", input)])], {
    tools: { pay, down: broken(), find: reader({ execute: () => 1 }) },
  });
  const run = await runtime.approve((await start()).waits[0].id);
  expect([run.waits, pay.inputs]).toMatchObject([[{ tool: asker }], []]);
});
