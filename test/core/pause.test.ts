import { expect, test } from "vitest";
import { composite, ToolError, ToolPause } from "../../src/index.ts";
import { calls, eventsOf, manualClock, open, results, spy, tempStore } from "../support/runs.ts";

const policy = { default: "allow" };
const task = (state = "t1") =>
  new ToolPause({ state, underway: true, repeatable: true, ms: 3_600_000, reason: "Busy." });

test("a question outlasts a restart, and the call goes on from its state, approved and paid for once", async () => {
  const store = tempStore();
  const book = spy({
    usd: 1,
    execute: (_, { resumed }) =>
      resumed ?? new ToolPause({ state: { step: 1 }, question: "Which seat?", schema: { type: "string" } }),
  });
  const later = spy();
  const options = { store, tools: { book, later }, policy: { allow: ["later"] } };
  const script = [calls("book", "later"), "Booked."];
  const first = await open(script, options);
  const waiting = await first.runtime.approve((await first.start()).waits[0].id);
  expect(waiting).toMatchObject({ waits: [{ kind: "question", question: "Which seat?" }], unsettled: [] });
  expect(later.inputs).toEqual([]);
  await first.runtime.close();

  const { runtime, model } = await open(script, options);
  await expect(runtime.answer(waiting.waits[0].id, 7)).rejects.toThrow("string");
  expect(await runtime.answer(waiting.waits[0].id, "12A")).toMatchObject({ status: "done" });
  expect(JSON.parse(results(model)[0])).toEqual({
    state: { step: 1 },
    harmless: false,
    answer: { decision: "answered", value: "12A" },
  });
  expect(new Set(book.keys).size).toBe(1);
  expect((await eventsOf(runtime, "call.started")).flatMap(({ spent }) => spent.usd ?? [])).toEqual([1]);
});

test.each([
  [false, 0],
  [true, 1],
])("a cancel abandons a paused write, which is in doubt only if it was underway (%s)", async (underway, doubts) => {
  const abandoned = [];
  const job = spy({
    execute: () => new ToolPause({ state: "t1", underway, question: "Go on?" }),
    abandon: (state) => abandoned.push(state),
  });
  const { runtime, start } = await open([calls("job")], { tools: { job }, policy });
  const { id } = await start();
  expect((await runtime.cancel(id)).unsettled).toHaveLength(doubts);
  expect(abandoned).toEqual(["t1"]);
});

test("a paused call that its composite drops is abandoned once, and one that finished is not", async () => {
  const abandoned = [];
  const job = spy({
    effect: "read",
    execute: ({ name }, { resumed }) => (resumed ? "ended" : new ToolPause({ state: name, question: `${name}?` })),
    abandon: (state) => abandoned.push(state),
  });
  const race = composite({
    description: "Takes the first",
    inputSchema: { type: "object" },
    execute: (_, context) => Promise.race(["fast", "slow"].map((name) => context.call("job", { name }))),
  });
  const { runtime, start } = await open([calls("race"), "Done.", "Again."], { tools: { job, race }, policy });
  const { id, waits } = await start();
  await runtime.answer(waits.find(({ question }) => question === "fast?").id, "go");
  expect(abandoned).toEqual(["slow"]);
  await runtime.send(id, "More");
  expect(abandoned).toEqual(["slow"]);
});

test.each([
  ["its own report of failure is a refusal", new ToolError("It failed.", { kind: "logic" }), 0],
  ["a lost login says nothing about it", new ToolError("Sign in.", { kind: "permission" }), 1],
  ["being out of reach says nothing about it", new ToolError("No connection.", { kind: "transient" }), 1],
])("of a task that is underway, %s", async (_, error, doubts) => {
  const clock = manualClock();
  const job = spy({
    execute(_input, { resumed }) {
      if (resumed) throw error;
      return task();
    },
  });
  const { runtime, start } = await open([calls("job"), "Over."], { tools: { job }, policy, runtime: { clock } });
  const waiting = await start();
  expect(waiting).toMatchObject({ waits: [{ kind: "timer" }], unsettled: [] });
  await clock.advance(3_700_000);
  const run = await runtime.get(waiting.id);
  expect([run.status, run.unsettled.length]).toEqual(["done", doubts]);
});

test("asking after a task is tried again, and the task is started once", async () => {
  const clock = manualClock();
  const seen = [];
  const job = spy({
    execute(_, { resumed }, count) {
      seen.push(resumed?.state);
      if (count === 2) throw new ToolError("Dropped.", { kind: "transient", uncertain: true });
      return resumed ? "finished" : task();
    },
  });
  const { model, start } = await open([calls("job"), "Over."], { tools: { job }, policy, runtime: { clock } });
  await start();
  await clock.advance(3_700_000);
  expect([seen, results(model)]).toEqual([[undefined, "t1", "t1"], ["finished"]]);
});

test.each([
  [2500, "finished"],
  [9000, "timed out after 4 s"],
])("progress extends a call up to its cap, and the journaled deadline keeps ahead (%i ms)", async (ms, result) => {
  const clock = manualClock();
  const slow = spy({
    timeoutMs: 1000,
    maxTimeoutMs: 4000,
    async execute(_, { progress }) {
      for (let spent = 0; spent < ms; spent += 500) {
        await new Promise((resolve) => clock.after(500, resolve));
        progress(`${spent} ms`);
      }
      return "finished";
    },
  });
  const { runtime, model, start } = await open([calls("slow"), "Over."], {
    tools: { slow },
    policy,
    runtime: { clock },
  });
  const [began, said] = [clock.now(), []];
  const running = start({ onEvent: ({ type, text }) => type === "progress.delta" && said.push(text) });
  await clock.advance(10_000);
  await running;
  expect(results(model)[0]).toContain(result);
  expect(said[0]).toBe("0 ms");
  expect((await eventsOf(runtime, "call.extended")).at(-1).deadline).toBe(began + 4000);
});

test("a composite's clock is the same on replay, and what it holds keeps the run from resting", async () => {
  const store = tempStore();
  const clock = manualClock();
  const times = [];
  const [look, pay] = [spy({ effect: "read" }), spy()];
  const flow = composite({
    description: "A flow",
    inputSchema: { type: "object" },
    async execute(_, context) {
      times.push(context.now());
      const paid = context.call("pay");
      context.hold(new Promise((resolve) => setTimeout(resolve, 30)).then(() => void context.call("look")));
      await paid;
    },
  });
  const options = { store, tools: { flow, look, pay }, runtime: { clock } };
  const first = await open([calls("flow"), "Over."], options);
  const { waits } = await first.start();
  expect(look.inputs).toHaveLength(1);
  await first.runtime.close();
  await clock.advance(5000);
  const { runtime } = await open([calls("flow"), "Over."], options);
  expect(await runtime.approve(waits[0].id)).toMatchObject({ status: "done" });
  expect(times).toEqual([clock.now() - 5000, clock.now() - 5000]);
});
