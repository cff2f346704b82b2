import { describe, expect, test } from "vitest";
import { z } from "zod";
import { delimit } from "../../src/core/labels.ts";
import { agent } from "../../src/index.ts";
import { plan } from "../../src/teams/plan/index.ts";
import { scriptedModel } from "../../src/testing/scripted-model.ts";
import { blocking, calls, eventsOf, open, results, spy } from "../support/runs.ts";
import { draft, openPlan, reader, step, task, told } from "./plan-support.ts";

describe("running", () => {
  test("a reference is a dependency, and a whole one keeps its type", async () => {
    const [find, pay] = [reader({ execute: () => ({ total: 12, note: "{{output.secret}}" }) }), spy()];
    const input = { amount: "{{output.order.total}}", memo: "{{{{x}} {{output.order.note}}" };
    const { start, runtime, model } = await openPlan(
      [draft([step("paid", "pay", input), step("order", "find")], "Paid {{output.order.total}}.")],
      { tools: { find, pay }, policy: { allow: ["pay"] } },
    );
    const run = await start();
    expect([run.status, run.text, run.warnings]).toEqual(["done", "Paid 12.", undefined]);
    expect(pay.inputs).toEqual([{ amount: 12, memo: "{{x}} {{output.secret}}" }]);
    expect((await eventsOf(runtime, "call.proposed")).flatMap(({ label }) => label ?? [])).toEqual(["order", "paid"]);
    expect(model.requests.map(({ tools }) => tools)).toEqual([[]]);
  });

  test("a model calls it like any tool, and cannot call its internal tools", async () => {
    const planner = scriptedModel([draft([step("a", "find")])]);
    const { start, model } = await open([calls(["plan", { task: "Find it" }], "plan_approval"), "Done"], {
      tools: { find: reader({ execute: () => ({ n: 1 }) }), plan: plan({ planner, instructions: "Be brief." }) },
    });
    await start();
    expect(results(model)).toEqual(['{"n":1}', expect.stringContaining("No tool named `plan_approval`")]);
    expect(planner.requests[0].instructions).toMatch(/"name":"find".*Be brief\./s);
    expect(planner.requests[0].instructions).not.toContain('"name":"plan');
  });

  test("a step starts when its own dependencies end, while a slower write goes on", async () => {
    const [slow, next] = [blocking(), blocking()];
    const { start } = await openPlan([draft([step("a", "slow"), step("b", "fast"), step("c", "next", {}, ["b"])])], {
      tools: { slow, next, fast: spy() },
      policy: { default: "allow" },
    });
    const running = start();
    await Promise.all([slow.started, next.started]);
    next.finish("last");
    slow.finish("slow");
    expect((await running).text).toBe("last");
  });

  test.each([
    ["read", { maxParallel: 2 }, 2],
    ["read", {}, 4],
    ["local", {}, 1],
  ])("%s steps with %o run %i at a time", async (effect, options, expected) => {
    let [now, most] = [0, 0];
    async function execute() {
      most = Math.max(most, ++now);
      await new Promise((resolve) => setTimeout(resolve, 25));
      return now--;
    }
    const steps = ["a", "b", "c", "d"].map((id) => step(id, "work"));
    const { start } = await openPlan([draft(steps)], { tools: { work: spy({ effect, execute }) }, plan: options });
    expect([(await start()).status, most]).toEqual(["done", expected]);
  });

  test("a step that waits for a person holds up no independent one", async () => {
    const [pay, edit, note] = [spy(), spy({ effect: "local" }), spy()];
    const { start } = await openPlan([draft([step("a", "pay"), step("b", "edit"), step("c", "note", {}, ["b"])])], {
      tools: { pay, edit, note },
      policy: { allow: ["note"] },
      plan: { approval: "never" },
    });
    expect((await start()).waits).toMatchObject([{ tool: "pay" }]);
    expect([pay, edit, note].map(({ inputs }) => inputs.length)).toEqual([0, 1, 1]);
  });

  test("the default worker has its own model, the plan's tools only, and outputs as data", async () => {
    const workerModel = scriptedModel(["Looks fine"]);
    const { start, runtime } = await openPlan([draft([step("a", "find"), task("b", "worker", "Judge {{output.a}}")])], {
      tools: { find: reader(), pay: spy() },
      plan: { workerModel, tools: ["find"] },
    });
    expect(await start()).toMatchObject({ status: "done", text: "Looks fine" });
    expect(told(workerModel)).toBe(`Judge ${delimit("ok")}`);
    expect(workerModel.requests[0].tools.map(({ name }) => name)).toEqual(["find"]);
    expect((await eventsOf(runtime, "run.started")).map(({ label }) => label)).toEqual([undefined, "planner", "b"]);
  });

  test("an agent's typed answer can be referred to", async () => {
    const judge = agent({
      name: "judge",
      model: scriptedModel(['{"score":7}']),
      output: z.object({ score: z.number() }),
    });
    const { start, model } = await openPlan([draft([task("a", "critic", "Rate it")], "{{output.a.score}}")], {
      plan: { agents: { critic: { agent: judge, description: "Rates things" } } },
    });
    expect((await start()).output).toBe(7);
    expect(model.requests[0].instructions).toContain("Rates things");
  });

  test("an answer that cannot be filled in fails nothing", async () => {
    const { start } = await openPlan([draft([step("a", "find")], "{{output.a.nope}}")], { tools: { find: reader() } });
    expect(await start()).toMatchObject({ status: "done", output: { a: "ok" } });
  });
});

describe("checking", () => {
  const lines = z.array(z.object({ sku: z.string(), count: z.number() })).optional();
  const inputSchema = z.strictObject({ id: z.string(), amount: z.number(), lines });
  const first = step("a", "find");
  const pay = (input) => [first, step("b", "pay", input)];
  const whole = "{{output.a}}";

  test.each([
    ["a → b → a", [step("a", "find", {}, ["b"]), step("b", "find", { x: whole })]],
    ["Two steps have the id `a`", [first, first]],
    ["cannot be an id", [step("a.b", "find")]],
    ["depends on `z`, which is not a step", [step("a", "find", { x: "{{output.z}}" })]],
    ["cannot start with `a`", [first, step("b", "find", { x: "{{a.total}}" })]],
    ["is not a reference", [step("b", "find", { x: "{{ a b" })]],
    ["no tool named `fnd`. Closest: `find`", [step("a", "fnd")]],
    ["no tool named `hidden`", [step("a", "hidden")]],
    ["no tool named `plan`", [step("a", "plan", { task: "Again" })]],
    ["no agent named `boss`", [task("a", "boss", "Do it")]],
    ["not a JSON object", [{ ...first, input: "[1]" }]],
    ["`amount`", pay({ id: "1", amount: "ten" })],
    ['required property "amount"', pay({ id: whole })],
    ["`extra`: is not allowed", pay({ id: whole, amount: 1, extra: 1 })],
    ["`amount`: type", pay({ id: whole, amount: `about ${whole}` })],
    ["`lines.0.count`", pay({ id: "1", amount: 1, lines: [{ sku: whole, count: "two" }] })],
    ["Policy denies", pay({ id: "1", amount: 5000 })],
    ["Policy denies this call", [first, step("b", "wipe", { what: whole })]],
    ["has 4 steps, and may have 3", ["a", "b", "c", "d"].map((id) => step(id, "find"))],
    ["neither steps nor an answer", []],
  ])("the planner is told: %s", async (problem, steps) => {
    const tools = { find: reader({ execute: () => 5 }), pay: spy({ inputSchema }), wipe: spy(), hidden: reader() };
    const mended = pay({ id: "1", amount: whole, lines: [{ sku: `s${whole}`, count: whole }] });
    const { start, model } = await openPlan([draft(steps), draft(mended)], {
      tools,
      policy: { allow: ["pay"], deny: ["wipe", { tool: "pay", when: { amount: { gt: 1000 } } }] },
      plan: { tools: ["find", "p*", "wipe"], maxSteps: 3 },
    });
    expect((await start()).status).toBe("done");
    expect(told(model)).toContain(problem);
    expect([tools.find.inputs.length, tools.pay.inputs.length]).toEqual([1, 1]);
  });

  test("corrections are bounded", async () => {
    const { start, model } = await openPlan(() => draft([step("a", "nope")]));
    expect(await start()).toMatchObject({ status: "failed", reason: expect.stringContaining("no tool named `nope`") });
    expect(model.requests).toHaveLength(3);
  });

  test.each([
    [{ aproval: "always" }, "Closest: `approval`"],
    [{ approval: "allways" }, "Closest: `always`"],
    [{ onFailure: "report", replans: 1 }, "nothing is planned again"],
    [{ maxSteps: 0 }, "`maxSteps`"],
    [{ tools: "find" }, "must be a list"],
    [{ agents: ["a", "a"] }, "twice"],
    [{ agents: { a: { description: "No agent" } } }, "must be an agent"],
    [{ workerLimits: { usd: -1 } }, "`usd`"],
  ])("%o is refused at once", (options, message) => {
    expect(() => plan(options)).toThrow(message);
  });
});
