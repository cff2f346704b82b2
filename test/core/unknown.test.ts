import { createServer } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import { composite, ToolError } from "../../src/index.ts";
import { blocking, calls, eventsOf, manualClock, open, results, spy, tempStore, userTexts } from "../support/runs.ts";

const policy = { default: "allow" };
const dropped = () =>
  Promise.reject(new TypeError("fetch failed", { cause: Object.assign(new Error("reset"), { code: "ECONNRESET" }) }));
const dropsOnce = (_, __, attempt) => (attempt === 1 ? dropped() : "charged");
const charge1 = ["charge", { order: 1 }];

/** Ends a process while `charge` is in flight, and gives a new one in which the tool works. */
async function dieInCharge(script, toolOptions = {}, { tools: others = {}, later = {}, ...options } = {}) {
  const store = tempStore();
  const dying = blocking(toolOptions);
  const first = await open(script, { store, policy, tools: { charge: dying, ...others }, ...options });
  void first.start();
  const { callId } = await dying.started;
  await first.runtime.close();
  const charge = spy(toolOptions);
  return {
    callId,
    charge,
    ...(await open(script, { store, policy, tools: { charge, ...others }, ...options, ...later })),
  };
}

describe("after a process dies in a call", () => {
  test("a write is not repeated, the model is told, and calls that never started still run", async () => {
    const mail = spy();
    const { runtime, model, charge, callId } = await dieInCharge(
      [calls(charge1, "mail"), "done"],
      {},
      { tools: { mail } },
    );
    expect(await runtime.recover()).toMatchObject([
      { status: "done", unsettled: [{ id: callId, tool: "charge", input: { order: 1 } }] },
    ]);
    expect(results(model)).toEqual([expect.stringMatching(/may have taken effect/), "ok"]);
    expect([charge.inputs.length, mail.inputs.length]).toEqual([0, 1]);
    expect(await runtime.recover()).toEqual([]);
  });

  test("a later call to the same tool in the same turn was not proposed afterwards, so it runs", async () => {
    const { runtime, charge } = await dieInCharge([calls(charge1, ["charge", { order: 2 }]), "done"]);
    expect((await runtime.resume("last")).status).toBe("done");
    expect(charge.inputs).toEqual([{ order: 2 }]);
  });

  test.each([{ effect: "read" }, { idempotent: true }])("%j runs again, under the same key", async (options) => {
    const { runtime, charge, callId } = await dieInCharge([calls(charge1), "done"], {
      ...options,
      retry: { attempts: 1 },
    });
    expect(await runtime.resume("last")).toMatchObject({ status: "done", unsettled: [] });
    expect(charge.keys).toEqual([callId]);
  });

  test("a write that only now claims to be idempotent is not repeated", async () => {
    const store = tempStore();
    const [dying, charge] = [blocking(), spy({ idempotent: true })];
    const first = await open([calls(charge1), "done"], { store, policy, tools: { charge: dying } });
    void first.start();
    await dying.started;
    await first.runtime.close();
    await (await open([calls(charge1), "done"], { store, policy, tools: { charge } })).runtime.resume("last");
    expect(charge.inputs).toEqual([]);
  });

  test("a local call is reported, is not rerun, and blocks nothing", async () => {
    const { runtime, model, charge } = await dieInCharge([calls(charge1), calls(charge1), "done"], { effect: "local" });
    expect(await runtime.resume("last")).toMatchObject({ status: "done", unsettled: [] });
    expect(results(model, 0)[0]).toMatch(/interrupted.*partly done/);
    expect(charge.inputs).toHaveLength(1);
  });

  test.each([
    [true, 0],
    [false, 1],
  ])("a person may settle it before the run resumes (happened: %s)", async (happened, runs) => {
    const { runtime, model, charge, callId } = await dieInCharge([calls(charge1), "done"]);
    expect(await runtime.settle(callId, { happened })).toMatchObject({ status: "stopped", unsettled: [] });
    await runtime.resume("last");
    expect(charge.inputs).toHaveLength(runs);
    expect(results(model)[0]).toMatch(happened ? /took effect/ : /^ok$/);
  });
});

describe("a repeat of an unknown write", () => {
  const script = [calls(charge1), calls(charge1), "done"];

  test("asks even where a rule allows it, showing the unsettled call", async () => {
    const charge = spy({ execute: dropsOnce });
    const { start, runtime } = await open(script, { tools: { charge }, policy });
    const { waits, unsettled } = await start();
    expect(waits).toMatchObject([{ tool: "charge", unsettled, reason: expect.stringContaining(unsettled[0].id) }]);
    expect(charge.inputs).toHaveLength(1);
    expect(await runtime.approve(waits[0].id)).toMatchObject({ status: "done", unsettled });
    expect(new Set(charge.keys).size).toBe(2);
  });

  test("goes ahead once the first is settled as not happened, and the model is told", async () => {
    const charge = spy({ execute: dropsOnce });
    const { start, runtime, model } = await open(script, { tools: { charge }, policy });
    const { unsettled } = await start();
    expect(await runtime.settle(unsettled[0].id, { happened: false })).toMatchObject({ status: "done", unsettled: [] });
    expect(userTexts(model).at(-1)).toMatch(/did not take effect/);
    await expect(runtime.settle(unsettled[0].id, { happened: true })).rejects.toThrow(/already settled/);
  });

  test("still asks when the first is settled as happened, until the model has heard so", async () => {
    const charge = spy({ execute: dropsOnce });
    const { start, runtime } = await open([...script.slice(0, 2), calls(["charge", { order: 2 }]), "done"], {
      tools: { charge },
      policy,
    });
    const { waits } = await start();
    expect(await runtime.settle("last", { happened: true })).toMatchObject({
      status: "waiting",
      unsettled: [],
      waits: [{ id: waits[0].id }],
    });
    expect((await runtime.deny("last")).status).toBe("done");
    expect(charge.inputs).toEqual([{ order: 1 }, { order: 2 }]);
  });

  test("still asks when the model hears of the doubt and of its settlement at once", async () => {
    const tools = { charge: spy({ execute: dropsOnce }), mail: spy() };
    const { start, runtime } = await open([calls(charge1, "mail"), calls(charge1)], {
      tools,
      policy: { allow: ["charge"] },
    });
    await start();
    await runtime.settle("last", { happened: true });
    expect((await runtime.approve("last")).waits).toMatchObject([
      { tool: "charge", reason: expect.stringMatching(/took effect/) },
    ]);
  });

  test("asks only for the same target, where the tool names one, and an edit cannot slip onto it", async () => {
    const charge = spy({ execute: dropsOnce, target: ({ order }) => `order ${order}` });
    const turns = [calls(charge1), calls(["charge", { order: 2 }]), calls(["charge", { order: 3 }]), "done"];
    const ask = [{ tool: "charge", when: { order: 3 } }];
    const { start, runtime } = await open(turns, { tools: { charge }, policy: { ...policy, ask } });
    expect((await start()).waits).toMatchObject([{ input: { order: 3 } }]);
    expect((await runtime.approve("last", { input: { order: 1 } })).waits).toMatchObject([
      { input: { order: 1 }, unsettled: [{}] },
    ]);
    expect(charge.inputs).toEqual([{ order: 1 }, { order: 2 }]);
  });

  test("asks when a composite's own retry loop makes it", async () => {
    const charge = spy({ execute: dropsOnce });
    const retrying = composite({
      description: "",
      inputSchema: {},
      execute: (_, ctx) => ctx.call("charge").catch(() => ctx.call("charge")),
    });
    expect((await (await open([calls("retrying")], { tools: { charge, retrying }, policy })).start()).status).toBe(
      "waiting",
    );
    expect(charge.inputs).toHaveLength(1);
  });
});

describe("a write that throws", () => {
  async function server(handle) {
    const http = createServer(handle);
    await new Promise((resolve) => http.listen(0, "127.0.0.1", resolve));
    const close = () => new Promise((resolve) => http.close(resolve).closeAllConnections());
    onTestFinished(close);
    return { url: `http://127.0.0.1:${http.address().port}`, close };
  }
  const post =
    (url) =>
    async (_, { signal }) => {
      const response = await fetch(url, { method: "POST", signal });
      throw Object.assign(new Error(`HTTP ${response.status}`), { response });
    };
  async function outcome(options) {
    const charge = spy(options);
    const { unsettled } = await (await open([calls("charge"), "done"], { tools: { charge }, policy })).start();
    return { unknown: unsettled.length === 1, attempts: charge.inputs.length };
  }

  test.each([
    [404, { unknown: false, attempts: 1 }],
    [403, { unknown: false, attempts: 1 }],
    [429, { unknown: false, attempts: 4 }],
    [500, { unknown: true, attempts: 1 }],
    [504, { unknown: true, attempts: 1 }],
  ])("on HTTP %i", async (status, wanted) => {
    const { url } = await server((_, response) => response.writeHead(status).end());
    expect(await outcome({ execute: post(url) })).toEqual(wanted);
  });

  test("is unknown after a dropped connection, a timeout or a plain error", async () => {
    const unknown = { unknown: true, attempts: 1 };
    expect(await outcome({ execute: post((await server((request) => request.destroy())).url) })).toEqual(unknown);
    expect(await outcome({ execute: post((await server(() => {})).url), timeoutMs: 100 })).toEqual(unknown);
    expect(await outcome({ execute: () => JSON.parse("{") })).toEqual(unknown);
  });

  test("is a plain failure after a ToolError, and is retried when no connection was made", async () => {
    expect(await outcome({ execute: () => Promise.reject(new ToolError("No such order")) })).toEqual({
      unknown: false,
      attempts: 1,
    });
    const closed = await server(() => {});
    await closed.close();
    expect(await outcome({ execute: post(closed.url) })).toEqual({ unknown: false, attempts: 4 });
  });

  test("is retried if idempotent, and is unknown if no attempt clears the doubt of the first", async () => {
    expect(await outcome({ execute: dropsOnce, idempotent: true })).toEqual({ unknown: false, attempts: 2 });
    expect(await outcome({ execute: dropped, idempotent: true })).toEqual({ unknown: true, attempts: 4 });
    const thenRefused = (_, __, attempt) => (attempt === 1 ? dropped() : Promise.reject(new ToolError("Card expired")));
    expect(await outcome({ execute: thenRefused, idempotent: true })).toEqual({ unknown: true, attempts: 2 });
  });
});

describe("reconcile", () => {
  test("that finds the write gives the model its result", async () => {
    const reconcile = (input, { idempotencyKey }) => ({ status: "happened", output: { ...input, idempotencyKey } });
    const { runtime, model, charge, callId } = await dieInCharge([calls(charge1), "done"], { reconcile });
    expect(await runtime.resume("last")).toMatchObject({ status: "done", unsettled: [] });
    expect(JSON.parse(results(model)[0])).toEqual({ order: 1, idempotencyKey: callId });
    expect(charge.inputs).toEqual([]);
  });

  test.each([
    ["lands late", ["not-happened", "happened"], 0],
    ["never lands", ["not-happened", "not-happened"], 1],
  ])("is believed about a write that %s only after the deadline", async (_, answers, runs) => {
    const clock = manualClock();
    const options = { timeoutMs: 30_000, reconcile: () => ({ status: answers.shift() }) };
    const { runtime, charge } = await dieInCharge([calls(charge1), "done"], options, { runtime: { clock } });
    const resumed = runtime.resume("last");
    await clock.advance(29_999);
    expect([answers.length, charge.inputs.length]).toEqual([1, 0]);
    await clock.advance(1);
    expect(await resumed).toMatchObject({ status: "done", unsettled: [] });
    expect(charge.inputs).toHaveLength(runs);
  });

  test.each([() => ({ status: "unknown" }), () => Promise.reject(new Error("down")), () => false, () => {}])(
    "that cannot say leaves it unknown (%#)",
    async (reconcile) => {
      const { runtime, charge } = await dieInCharge([calls(charge1), "done"], { reconcile });
      expect((await runtime.resume("last")).unsettled).toHaveLength(1);
      expect(charge.inputs).toEqual([]);
    },
  );

  test("is not believed while the attempt's code, ignoring its abort, is still running", async () => {
    const clock = manualClock();
    const charge = blocking({ timeoutMs: 1000, reconcile: () => ({ status: "not-happened" }) });
    const running = (await open([calls(charge1), "done"], { tools: { charge }, policy, runtime: { clock } })).start();
    await clock.advance(10_000);
    expect((await running).unsettled).toHaveLength(1);
    expect(charge.inputs).toHaveLength(1);
  });

  test("through another tool passes the gate", async () => {
    const find = spy({ execute: () => ({ found: true }) });
    const reconcile = {
      tool: "find",
      input: ({ input }) => input,
      read: ({ found }) => ({ status: found ? "happened" : "not-happened" }),
    };
    const { runtime } = await dieInCharge(
      [calls(charge1), "done"],
      { reconcile },
      { tools: { find }, policy: { allow: ["charge"] } },
    );
    expect((await runtime.resume("last")).waits).toMatchObject([{ tool: "find", input: { order: 1 } }]);
    expect(await runtime.approve("last")).toMatchObject({ status: "done", unsettled: [] });
    expect(await eventsOf(runtime, "call.settled")).toMatchObject([{ happened: true, by: "reconcile" }]);
  });

  test("is also asked about a write that a cancel cut off, when the run goes on", async () => {
    const charge = blocking({ reconcile: () => ({ status: "happened" }) });
    const { start, runtime, model } = await open([calls(charge1), "done"], { tools: { charge }, policy });
    void start();
    await charge.started;
    expect((await runtime.cancel("last")).unsettled).toHaveLength(1);
    expect((await runtime.send("last", "go on")).unsettled).toEqual([]);
    expect(userTexts(model).at(-1)).toMatch(/did take effect/);
  });
});

test("a write settled as happened stays so, though its tool has since gone", async () => {
  const { runtime, model, callId } = await dieInCharge([calls(charge1), "done"], {}, { later: { tools: {} } });
  await runtime.settle(callId, { happened: true });
  await runtime.resume("last");
  expect(results(model)[0]).toMatch(/took effect/);
});

test("a call that is still in flight cannot be settled", async () => {
  const charge = blocking();
  const { start, runtime } = await open([calls(charge1), "done"], { tools: { charge }, policy });
  void start();
  await expect(runtime.settle((await charge.started).callId, { happened: false })).rejects.toThrow(/still in progress/);
});
