import { expect, test } from "vitest";
import { z } from "zod";
import { agent, createRuntime, ModelError, tool } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing/scripted-model.ts";
import { blocking, calls, eventsOf, manualClock, open, results, spy, tempStore, userTexts } from "../support/runs.ts";

const allow = { default: "allow" };

test("chains calls, feeding each result to the next step", async () => {
  const double = tool({
    description: "Double",
    inputSchema: z.object({ n: z.number() }),
    effect: "read",
    execute: ({ n }) => n * 2,
  });
  const script = ({ step, results: [last = "3"] }) =>
    step < 2 ? calls(["double", { n: Number(last) }]) : `It is ${last}.`;
  const { start } = await open(script, { tools: { double } });
  expect(await start()).toMatchObject({
    status: "done",
    text: "It is 12.",
    waits: [],
    unsettled: [],
    usage: { inputTokens: 300, cacheReadTokens: 0, cacheWriteTokens: 0, outputTokens: 30, usd: null },
  });
});

test("runs reads together, at most eight, and returns results in the model's order", async () => {
  let [running, peak] = [0, 0];
  const look = spy({
    effect: "read",
    async execute({ n }) {
      peak = Math.max(peak, ++running);
      for (let turn = 0; turn < 40 - n; turn++) await new Promise(setImmediate);
      running--;
      return `result ${n}`;
    },
  });
  const numbers = Array.from({ length: 20 }, (_, n) => n);
  const { start, model } = await open([calls(...numbers.map((n) => ["look", { n }])), "done"], { tools: { look } });
  await start();
  expect(peak).toBe(8);
  expect(results(model)).toEqual(numbers.map((n) => `result ${n}`));
});

test("keeps writes in order, and a read sees the write before it", async () => {
  const log = [];
  const step = (name, options) =>
    spy({
      ...options,
      async execute() {
        log.push(`${name} starts`);
        for (let turn = 0; turn < 10; turn++) await new Promise(setImmediate);
        log.push(`${name} ends`);
      },
    });
  const tools = {
    a: step("a", { effect: "read" }),
    b: step("b", {}),
    c: step("c", { effect: "local" }),
    d: step("d", { effect: "read" }),
  };
  await (await open([calls("a", "b", "c", "d"), "done"], { tools, policy: allow })).start();
  expect(log).toEqual(["a", "b", "c", "d"].flatMap((name) => [`${name} starts`, `${name} ends`]));
});

test("writes that say they are safe beside others run together", async () => {
  const [a, b] = [blocking({ concurrent: true }), blocking({ concurrent: true })];
  const running = (await open([calls("a", "b"), "done"], { tools: { a, b }, policy: allow })).start();
  await Promise.all([a.started, b.started]);
  b.finish();
  a.finish();
  expect((await running).status).toBe("done");
});

test("a follow-up continues a run in a new process", async () => {
  const store = tempStore();
  const script = ({ lastUserText }) => `You said ${lastUserText}`;
  const { id } = await (await open(script, { store })).start();
  const { runtime, model } = await open(script, { store });
  expect(await runtime.send(id, "more")).toMatchObject({ id, status: "done", text: "You said more" });
  expect(model.requests[0].messages.map(({ role }) => role)).toEqual(["user", "assistant", "user"]);
});

test.each(["the same process", "another process"])(
  "a message sent mid-run from %s steers the next step",
  async (where) => {
    const store = tempStore();
    const slow = blocking({ effect: "read" });
    const script = [calls("slow"), "steered"];
    const { start, runtime, model } = await open(script, { store, tools: { slow } });
    const sender = where === "the same process" ? runtime : (await open(script, { store })).runtime;
    const running = start();
    const { runId } = await slow.started;
    const sent = sender.send(runId, "change of plan", { onEvent: () => slow.finish("ok") });
    expect((await Promise.all([running, sent])).map(({ text }) => text)).toEqual(["steered", "steered"]);
    expect(model.requests[1].messages.map(({ role }) => role)).toEqual(["user", "assistant", "results", "user"]);
    expect(userTexts(model)).toEqual(["go", "change of plan"]);
  },
);

test("a message that arrives during the last reply is answered too", async () => {
  const stored = Promise.withResolvers();
  const { start, runtime } = await open(async ({ step, lastUserText }) => {
    if (step > 0) return `Also: ${lastUserText}`;
    void runtime.send("last", "one more thing", { onEvent: stored.resolve });
    await stored.promise;
    return "Finished.";
  });
  expect((await start()).text).toBe("Also: one more thing");
});

test("the step limit stops with the partial result, and a higher one resumes", async () => {
  const look = spy({ effect: "read" });
  const script = ({ step }) => (step < 4 ? { text: `Step ${step + 1}`, ...calls(["look", { step }]) } : "All done");
  const { start, runtime, model } = await open(script, { tools: { look }, limits: { steps: 2 } });
  const stopped = await start();
  expect(stopped).toMatchObject({
    status: "stopped",
    cause: "steps",
    text: "Step 2",
    reason: "The limit of 2 steps was reached.",
  });
  expect(stopped.report.finished).toHaveLength(2);
  expect((await runtime.resume(stopped.id)).status).toBe("stopped");
  expect(model.requests).toHaveLength(2);
  expect(await runtime.resume(stopped.id, { limits: { steps: 5 } })).toMatchObject({
    status: "done",
    text: "All done",
  });
});

test("a follow-up can bring higher limits", async () => {
  const { start, runtime } = await open(["one", "two"], { limits: { steps: 1 } });
  await start();
  expect((await runtime.send("last", "more", { limits: { steps: 2 } })).text).toBe("two");
});

test("a run with no step limit still ends", async () => {
  const { start, model } = await open(({ step }) => calls(["look", { step }]), {
    tools: { look: spy({ effect: "read" }) },
  });
  expect(await start()).toMatchObject({ status: "stopped", cause: "steps" });
  expect(model.requests).toHaveLength(200);
});

test("the time limit aborts the work in flight, and does not count time spent waiting", async () => {
  const clock = manualClock();
  const slow = blocking({ effect: "read" });
  const script = [calls("send"), { text: "Looking", ...calls("slow") }];
  const { start, runtime } = await open(script, {
    tools: { send: spy(), slow },
    limits: { seconds: 10 },
    runtime: { clock },
  });
  const waiting = await start();
  await clock.advance(3_600_000);
  const running = runtime.approve(waiting.waits[0].id);
  const { signal } = await slow.started;
  await clock.advance(9_999);
  expect(signal.aborted).toBe(false);
  await clock.advance(1);
  expect(await running).toMatchObject({ status: "stopped", cause: "seconds", text: "Looking" });
  expect(signal.aborted).toBe(true);
});

test("an interrupt during a reply keeps the text so far, and the run resumes", async () => {
  const controller = new AbortController();
  const rest = scriptedModel(["The whole answer"]);
  const model = {
    id: "test/stalls",
    async *stream(request, signal) {
      if (controller.signal.aborted) return yield* rest.stream(request, signal);
      yield { type: "text", text: "The who" };
      controller.abort();
      await new Promise(() => {});
    },
  };
  await using runtime = await createRuntime({ store: ":memory:" });
  const stopped = await runtime.run(agent({ name: "a", model }), "go", { signal: controller.signal });
  expect(stopped).toMatchObject({ status: "stopped", cause: "interrupted", text: "The who" });
  expect((await runtime.resume(stopped.id)).text).toBe("The whole answer");
});

test("a reply cut off by the output limit is not passed off as done", async () => {
  const { start, runtime, model } = await open([{ text: "First half", finish: "length" }, "second half"]);
  expect(await start()).toMatchObject({ status: "stopped", cause: "output", text: "First half" });
  expect(await runtime.resume("last")).toMatchObject({ status: "done", text: "second half" });
  expect(userTexts(model).at(-1)).toMatch(/cut off/);
});

test("a model's transient failures are retried, a bounded number of times, and take no steps", async () => {
  let failures = 2;
  const script = () => {
    if (failures-- > 0) throw new ModelError("overloaded", { transient: true, unbilled: true });
    return "fine";
  };
  const { start, runtime } = await open(script, { limits: { steps: 1 } });
  expect((await start()).text).toBe("fine");
  failures = 4;
  expect(await start()).toMatchObject({
    status: "failed",
    cause: "model",
    reason: "scripted/model failed 4 times: overloaded",
  });
  expect((await runtime.resume("last")).text).toBe("fine");
});

test("tools get the run's context and principal, also after a restart", async () => {
  const store = tempStore();
  const whoami = spy({ execute: (_, { context, principal }) => ({ context, principal }) });
  const options = {
    store,
    tools: { whoami },
    context: z.object({ tenant: z.string(), tier: z.string().default("free") }),
  };
  const script = [calls("whoami"), "done"];
  const first = await open(script, options);
  await expect(first.start({ context: { tenant: 7 } })).rejects.toThrow(/context is invalid: `tenant`/);
  await first.start({ context: { tenant: "acme" }, principal: { id: "dana" } });
  const { runtime, model } = await open(script, options);
  await runtime.approve("last");
  expect(JSON.parse(results(model)[0])).toEqual({
    context: { tenant: "acme", tier: "free" },
    principal: { id: "dana" },
  });
});

test("a run with no model passes the same gate, and waits across a restart", async () => {
  const store = tempStore();
  const refund = spy({ inputSchema: z.object({ order: z.string() }), execute: ({ order }) => ({ refunded: order }) });
  const agents = [agent({ name: "gateway", tools: { refund, wipe: spy() }, policy: { deny: ["wipe"] } })];
  await using first = await createRuntime({ store, agents });
  expect((await first.call("gateway", "refund", { order: 7 })).reason).toMatch(/invalid arguments/);
  expect(await first.call("gateway", "wipe")).toMatchObject({
    status: "failed",
    reason: expect.stringMatching(/policy denies/),
  });
  await expect(first.run("gateway", "hello")).rejects.toThrow(/has no model/);
  const waiting = await first.call("gateway", "refund", { order: "1042" });
  expect(refund.inputs).toEqual([]);
  await first.close();

  await using second = await createRuntime({ store, agents });
  expect(await second.approve(waiting.waits[0].id)).toMatchObject({
    status: "done",
    output: { refunded: "1042" },
    usage: { usd: 0 },
  });
  expect(await eventsOf(second, "model.requested")).toEqual([]);
  await expect(second.send("last", "hello")).rejects.toThrow(/no model/);
});

test("a step reads nothing back from the store, and validates only its own call", async () => {
  const { openSqliteStore } = await import("../../src/stores/sqlite/store.ts");
  const store = await openSqliteStore(":memory:");
  const counts = { read: 0, appends: 0, validations: 0 };
  const [read, append] = [store.read.bind(store), store.append.bind(store)];
  store.read = async (...args) => read(...args).then((events) => ((counts.read += events.length), events));
  store.append = (...args) => (counts.appends++, append(...args));
  const send = spy({ inputSchema: z.object({ step: z.number() }).refine(() => ++counts.validations) });
  const { start } = await open(({ step }) => (step < 50 ? calls(["send", { step }]) : "done"), {
    store,
    tools: { send },
    policy: allow,
  });
  await start();
  expect(counts).toMatchObject({ read: 0, validations: 50 });
  expect(counts.appends).toBeLessThanOrEqual(2 * 50 + 5);
});
