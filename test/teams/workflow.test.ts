import { expect, test } from "vitest";
import { z } from "zod";
import { codeTools, workflow } from "../../src/index.ts";
import { blocking, calls, eventsOf, manualClock, open, results, spy, tempStore } from "../support/runs.ts";
import { member } from "./support.ts";

const flowOf = (run, more = {}) =>
  workflow({ description: "A workflow", inputSchema: { type: "object" }, run, ...more });
const DAY_MS = 86_400_000;

async function onboarding(store, clock, account = "acme") {
  const [create, mail] = [spy({ execute: () => ({ id: 7 }) }), spy()];
  const writer = member("writer", ['{"text":"Welcome"}'], { output: z.object({ text: z.string() }) });
  const flow = flowOf(async (_, step) => {
    const { id } = await step.tool("create", { account });
    const draft = await step.agent(writer, `Welcome account ${id}`);
    const review = await step.review("The welcome mail", draft);
    if (!review.approved) return `Not sent: ${review.reason}`;
    await step.sleep(DAY_MS);
    const paid = await step.event("paid", { schema: z.object({ usd: z.number() }), timeoutMs: 7 * DAY_MS });
    await step.tool("mail", { ...review.value, usd: paid?.usd ?? 0 });
    return "Sent";
  });
  const { runtime } = await open([], {
    store,
    runtime: { clock },
    tools: { flow, create, mail },
    policy: { default: "allow" },
  });
  return { runtime, create, mail, writer };
}

test("every kind of step is journaled, and each is taken once across a new process for every wait", async () => {
  const [store, clock] = [tempStore(), manualClock()];
  const processes = [];
  const fresh = async () => {
    await processes.at(-1)?.runtime.close();
    return processes[processes.push(await onboarding(store, clock)) - 1].runtime;
  };
  const { waits } = await (await fresh()).call("desk", "flow");
  expect(waits).toMatchObject([{ kind: "approval", input: { title: "The welcome mail", value: { text: "Welcome" } } }]);
  const input = { ...waits[0].input, value: { text: "Hello" } };
  expect((await (await fresh()).approve(waits[0].id, { input })).waits).toMatchObject([{ kind: "timer" }]);

  const woken = await fresh();
  await clock.advance(DAY_MS);
  expect((await woken.resume("last")).waits).toMatchObject([{ kind: "timer", signal: "paid" }]);
  expect((await (await fresh()).signal("last", "other")).status).toBe("waiting");
  expect(await (await fresh()).signal("last", "paid", { usd: 9 })).toMatchObject({ status: "done", output: "Sent" });
  expect(processes.flatMap(({ create, mail }) => [...create.inputs, ...mail.inputs])).toEqual([
    { account: "acme" },
    { text: "Hello", usd: 9 },
  ]);
  expect(processes.flatMap(({ writer }) => writer.model.requests)).toHaveLength(1);
  await expect(processes.at(-1).runtime.signal("last", "paid")).rejects.toThrow(/has ended/);
});

test("a review that is denied gives its reason, and an event that never comes gives nothing", async () => {
  const clock = manualClock();
  const { runtime, mail } = await onboarding(":memory:", clock);
  expect((await runtime.deny((await runtime.call("desk", "flow")).waits[0].id, "Too cold")).output).toBe(
    "Not sent: Too cold",
  );
  await runtime.approve((await runtime.call("desk", "flow")).waits[0].id);
  await clock.advance(8 * DAY_MS);
  await expect.poll(() => mail.inputs).toEqual([{ text: "Welcome", usd: 0 }]);
});

test("code that no longer matches its journal stops, says where, and the old code can finish", async () => {
  const [store, clock] = [tempStore(), manualClock()];
  const { waits } = await (await onboarding(store, clock)).runtime.call("desk", "flow");
  const changed = await onboarding(store, clock, "other");
  expect(await changed.runtime.deny(waits[0].id, "No")).toMatchObject({
    status: "stopped",
    cause: "mismatch",
    reason: expect.stringContaining(
      'request number 1 is not the one recorded, a call to `create` with {"account":"acme"}',
    ),
  });
  expect(changed.create.inputs).toEqual([]);
  expect((await (await onboarding(store, clock)).runtime.resume("last")).output).toBe("Not sent: No");
});

test("code that awaits in turn what it once ran side by side stops, where it would wait for ever", async () => {
  const [store, clock] = [tempStore(), manualClock()];
  const define = (run) =>
    open([], { store, runtime: { clock }, tools: { flow: flowOf(run), look: spy({ effect: "read" }) } });
  await (await define((_, step) => Promise.all([step.event("go"), step.tool("look")]))).runtime.call("desk", "flow");
  const { runtime } = await define(async (_, step) => [await step.event("go"), await step.tool("look")]);
  const running = runtime.signal("last", "go");
  await clock.advance(1000);
  expect(await running).toMatchObject({
    cause: "mismatch",
    reason: expect.stringContaining("does not make its request number 2, which was a call to `look`"),
  });
});

test("a signal after the timeout is late, though no process saw the time pass, and is left for the next wait", async () => {
  const store = tempStore();
  const flow = flowOf(async (_, step) => [
    (await step.event("paid", { timeoutMs: DAY_MS })) ?? "late",
    await step.event("paid"),
  ]);
  const at = async (now) => (await open([], { store, runtime: { clock: manualClock(now) }, tools: { flow } })).runtime;
  await (await at(DAY_MS)).call("desk", "flow");
  expect((await (await at(3 * DAY_MS)).signal("last", "paid", 9)).output).toEqual(["late", 9]);
});

test("a run does not rest while a schema is still checking a signal or an answer", async () => {
  const schema = z.number().refine(() => new Promise((resolve) => setTimeout(resolve, 20, true)));
  const look = spy({ effect: "read" });
  const flow = flowOf((_, step) =>
    Promise.all([
      step.event("n", { schema }).then((n) => step.tool("look", { n })),
      step.ask("How many?", schema).then((n) => step.tool("look", { n })),
      step.event("never", { timeoutMs: Infinity }),
    ]),
  );
  const { runtime } = await open([], { tools: { flow, look } });
  const { waits } = await runtime.call("desk", "flow");
  await runtime.signal("last", "n", 1);
  expect(look.inputs).toEqual([{ n: 1 }]);
  await runtime.answer(waits.find(({ kind }) => kind === "question").id, 2);
  expect(look.inputs).toEqual([{ n: 1 }, { n: 2 }]);
});

test.each([
  [(step) => step.sleep("1h"), "step.sleep() needs a number"],
  [(step) => step.event(""), "needs the name of a signal"],
  [(step) => step.event("paid", { timeout: 5 }), "Closest: `timeoutMs`"],
  [(step) => step.agent("desk", "Go", { worktree: "w" }), "has no option `worktree`"],
])("a step that is misused says how: %s", async (take, reason) => {
  const { runtime } = await open([], { tools: { flow: flowOf(async (_, step) => take(step)) } });
  expect((await runtime.call("desk", "flow")).reason).toContain(reason);
});

test("a tool with the name of the review's helper cannot answer for the reviewer", async () => {
  const flow = flowOf((_, step) => step.review("The mail"));
  const { runtime } = await open([], { tools: { workflow_review: spy({ effect: "read" }), flow } });
  expect((await runtime.call("desk", "flow")).waits).toMatchObject([{ kind: "approval" }]);
});

test("signals that come early are kept in order, a repeated key counts once, and their values are untrusted", async () => {
  const [vault, send] = [spy({ effect: "read", private: true, untrusted: false }), spy()];
  const flow = flowOf(async (_, step) => {
    await step.ask("Ready?", z.boolean());
    const values = await Promise.all([step.event("item"), step.event("item"), step.event("item", { timeoutMs: 1 })]);
    await step.tool("vault");
    await step.tool("send", { values: values.map((value) => value ?? null) });
  });
  const { runtime } = await open([], { tools: { flow, vault, send }, policy: { allow: ["send"] } });
  const { waits } = await runtime.call("desk", "flow");
  for (const [value, key] of [
    [1, "a"],
    [1, "a"],
    [2, "b"],
  ])
    await runtime.signal("last", "item", value, { key });
  expect((await runtime.answer(waits[0].id, true)).waits).toMatchObject([
    { input: { values: [1, 2, null] }, reason: expect.stringContaining("`signal item`") },
  ]);
});

test("steps run side by side, and one that waits for a person holds up no other", async () => {
  const [slow, ship] = [blocking(), spy()];
  const flow = flowOf((_, step) =>
    Promise.all([step.tool("ship"), step.tool("slow", { n: 1 }), step.tool("slow", { n: 2 })]),
  );
  const { runtime } = await open([], { tools: { flow, slow, ship }, policy: { allow: ["slow"] } });
  const running = runtime.call("desk", "flow");
  await expect.poll(() => slow.inputs.length).toBe(2);
  slow.finish("ok");
  expect((await running).waits).toMatchObject([{ tool: "ship" }]);
});

test("a rollback reverses the workflow's own effects and its children's, newest first and once, across an approval", async () => {
  const store = tempStore();
  const log = [];
  const define = () => {
    const book = spy({ undo: ({ what }) => void log.push(what) });
    const [charge, refund] = [
      spy({ undo: { tool: "refund", input: () => ({}) } }),
      spy({ execute: () => void log.push("charge") }),
    ];
    const helper = member("helper", [calls(["book", { what: "car" }]), "Booked"], {
      tools: { book },
      policy: { default: "allow" },
    });
    const flow = flowOf(
      async (_, step) => {
        await step.tool("book", { what: "hotel" });
        await step.tool("charge");
        await step.tool("mail");
        await step.agent(helper, "A car");
        return step.rollback();
      },
      { agents: [helper] },
    );
    return open([calls(["book", { what: "flight" }], "flow"), "Done"], {
      store,
      tools: { flow, book, charge, refund, mail: spy() },
      policy: { default: "allow", ask: ["refund"] },
    });
  };
  const { waits } = await (await define()).start();
  expect([waits[0].tool, log]).toEqual(["refund", ["car"]]);
  const { runtime, model } = await define();
  await runtime.approve(waits[0].id);
  expect(log).toEqual(["car", "charge", "hotel"]);
  expect(JSON.parse(results(model)[1]).notReversed).toMatchObject([{ tool: "mail" }]);
  await runtime.undo("last");
  expect(log).toEqual(["car", "charge", "hotel", "flight"]);
});

test("a workflow's helper is out of the reach of a model, a script and a call by hand", async () => {
  const input = { title: "Approve me" };
  const script = ["run_code", { code: `return await tools.workflow_review(${JSON.stringify(input)})` }];
  const { runtime, model, start } = await open([calls(["workflow_review", input], script), "Done"], {
    tools: [{ flow: flowOf(async () => 1) }, codeTools()],
  });
  await start();
  expect(model.requests[0].tools.map(({ name }) => name)).toEqual(["flow", "run_code"]);
  expect(await eventsOf(runtime, "wait.opened")).toEqual([]);
  expect((await runtime.call("desk", "workflow_review", input)).reason).toContain("No tool named");
});
