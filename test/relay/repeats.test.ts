import * as fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { composite } from "../../src/index.ts";
import { systemClock } from "../../src/runtime/system-clock.ts";
import { blocking, spy, tempStore } from "../support/runs.ts";
import { ann, dropped, IDLE_MS, openRelay, WINDOW_MS } from "./support.ts";

const allow = { default: "allow" };
const counting = (options = {}) => spy({ execute: (_, __, count) => count, ...options });
const waitOf = ({ run }) => run.waits[0];

/** The system's clock, which `skip` moves on. */
function skippingClock() {
  let skipped = 0;
  return { ...systemClock, now: () => Date.now() + skipped, skip: (ms) => (skipped += ms) };
}

describe("a call that asks", () => {
  test("is joined by its repeats, and once approved runs at the next one, after a restart", async () => {
    const [store, pay] = [tempStore(), counting()];
    const first = await openRelay({ store, tools: { pay } });
    const pending = await Promise.all([first.call("pay", { a: 1, b: 2 }), first.call("pay", { b: 2, a: 1 })]);
    expect(waitOf(pending[0]).id).toBe(waitOf(pending[1]).id);
    expect(waitOf(await first.call("pay", { a: 1, b: 2 })).id).toBe(waitOf(pending[0]).id);

    const approved = await first.runtime.approve(waitOf(pending[0]).id);
    expect(approved).toMatchObject({ status: "waiting", waits: [{ kind: "caller", tool: "pay" }] });
    await expect(first.runtime.answer(approved.waits[0].id, null)).rejects.toThrow(/when its client repeats it/);
    await first.runtime.resume(approved.id);
    await first.runtime.close();
    expect(pay.inputs).toEqual([]);

    const others = await Promise.all([1, 2].map(() => openRelay({ store, tools: { pay } })));
    const replies = await Promise.all(others.map(({ call }) => call("pay", { a: 1, b: 2 })));
    expect(replies.map(({ outcome }) => outcome.output)).toEqual([1, 1]);
    expect(await others[0].runtime.list()).toHaveLength(1);
  });

  test("is another call for other arguments or another principal", async () => {
    const { call, runtime } = await openRelay({ tools: { pay: spy() } });
    await Promise.all([
      call("pay", { a: 1 }),
      call("pay", { a: 2 }),
      call("pay", { a: 1 }, { principal: { id: "bob" } }),
    ]);
    expect(await runtime.list({ hasOpenWait: true })).toHaveLength(3);
  });

  test.each(["write", "read"])("a %s runs at once if it is approved while its client is held", async (effect) => {
    const store = tempStore();
    const options = { store, tools: { pay: counting({ effect }) }, policy: { ask: ["pay"] } };
    const [gateway, approver] = [await openRelay(options), await openRelay(options)];
    const held = gateway.call("pay", {}, { holdMs: 50_000 });
    await vi.waitFor(() => approver.runtime.approve("last"), { timeout: 20_000 });
    expect((await held).outcome).toMatchObject({ status: "ok", output: 1 });
  });

  test("runs on approval if it is a task, which only its principal can follow", async () => {
    const { call, runtime, relay } = await openRelay({ tools: { pay: counting() } });
    const { run } = await call("pay", {}, { isTask: true });
    expect((await runtime.approve(run.id)).status).toBe("done");
    expect((await relay.follow(run.id, ann, { holdMs: 0 })).outcome.output).toBe(1);
    await expect(relay.follow(run.id, { id: "bob" }, { holdMs: 0 })).rejects.toMatchObject({ code: "not_found" });
  });

  test("can be denied after its approval, and the client is told once", async () => {
    const pay = spy();
    const { call, runtime } = await openRelay({ tools: { pay } });
    await call("pay");
    await runtime.approve("last");
    await runtime.deny("last", "Too late");
    expect((await call("pay")).outcome).toMatchObject({ status: "denied", message: expect.stringMatching(/Too late/) });
    expect(waitOf(await call("pay")).kind).toBe("approval");
    expect(pay.inputs).toEqual([]);
  });

  test("is judged again when its client comes back", async () => {
    const [store, pay] = [tempStore(), spy()];
    const before = await openRelay({ store, tools: { pay } });
    await before.call("pay");
    await before.runtime.approve("last");
    const after = await openRelay({ store, tools: { pay }, policy: { deny: ["pay"] } });
    expect((await after.call("pay")).outcome.status).toBe("denied");
    expect(pay.inputs).toEqual([]);
  });

  test("inside a composite waits for the client too, and is undone without one", async () => {
    const undo = vi.fn<() => void>();
    const pay = spy({ undo });
    const script = composite({ description: "", inputSchema: {}, execute: (_, context) => context.call("pay") });
    const { call, runtime } = await openRelay({ tools: { pay, script } });
    await call("script");
    expect((await runtime.approve("last")).waits).toMatchObject([{ kind: "caller", tool: "pay" }]);
    expect((await call("script")).outcome.status).toBe("ok");
    await runtime.undo("last");
    expect(undo).toHaveBeenCalledOnce();
    expect(waitOf(await call("script")).kind).toBe("approval");
  });
});

describe("the same call again", () => {
  test.each(["read", "write"])("is a new %s once the reply has arrived", async (effect) => {
    const { call } = await openRelay({ tools: { add: counting({ effect }) }, policy: allow });
    for (const count of [1, 2, 3])
      expect(await call("add")).toMatchObject({ isRepeat: false, outcome: { output: count } });
  });

  test("gets the stored result of a write whose reply was lost, within the window", async () => {
    const clock = skippingClock();
    const { call } = await openRelay({ tools: { add: counting() }, policy: allow, runtime: { clock } });
    await call("add", {}, { losesReply: true });
    expect(await call("add", {}, { losesReply: true })).toMatchObject({ isRepeat: true, outcome: { output: 1 } });
    clock.skip(WINDOW_MS + 1);
    expect((await call("add")).outcome.output).toBe(2);
  });

  test("gets the stored result of an approved write within the window, and asks after it", async () => {
    const clock = skippingClock();
    const { call, runtime } = await openRelay({ tools: { pay: counting() }, runtime: { clock } });
    await call("pay");
    await runtime.approve("last");
    clock.skip(100 * WINDOW_MS);
    for (const _ of [1, 2]) expect((await call("pay")).outcome.output).toBe(1);
    clock.skip(WINDOW_MS + 1);
    expect(waitOf(await call("pay")).kind).toBe("approval");
  });

  test("joins a write that went on after its client left, where a read is cancelled", async () => {
    const [pay, look] = [blocking(), blocking({ effect: "read" })];
    const { call } = await openRelay({ tools: { pay, look }, policy: allow });
    const client = new AbortController();
    const left = ["pay", "look"].map((tool) => call(tool, {}, { signal: client.signal, losesReply: true }));
    const contexts = await Promise.all([pay.started, look.started]);
    client.abort();
    expect((await Promise.all(left)).map(({ run }) => run.status)).toEqual(["running", "stopped"]);
    expect(contexts.map(({ signal }) => signal.aborted)).toEqual([false, true]);
    const repeat = call("pay");
    pay.finish("paid");
    expect((await repeat).outcome.output).toBe("paid");
    expect(pay.inputs).toHaveLength(1);
  });

  test("is told by the client's own key, if it gives one", async () => {
    const { call } = await openRelay({ tools: { add: counting() }, policy: allow });
    const outputs = [];
    for (const idempotencyKey of ["a", "b", "a"])
      outputs.push((await call("add", {}, { idempotencyKey })).outcome.output);
    expect(outputs).toEqual([1, 2, 1]);
    await expect(call("add", { n: 1 }, { idempotencyKey: "a" })).rejects.toMatchObject({ code: "conflict" });
  });

  test("is a new call after the first has been pruned", async () => {
    const { call, runtime } = await openRelay({ tools: { add: counting() }, policy: allow });
    await call("add", {}, { losesReply: true });
    await runtime.audit.prune({ olderThanMs: 0 });
    expect((await call("add")).outcome.output).toBe(2);
  });
});

describe("after a write whose outcome is unknown", () => {
  async function withUnknown(options = {}) {
    const pay = spy({ execute: (_, __, count) => (count === 1 ? dropped() : "paid"), ...options });
    const opened = await openRelay({ tools: { pay }, policy: allow });
    const { run, outcome } = await opened.call("pay", { order: 1 });
    expect(outcome.status).toBe("unknown");
    return { ...opened, pay, unknown: run.unsettled[0] };
  }

  test("that principal's calls to the tool ask, and another's do not", async () => {
    const { call, unknown } = await withUnknown();
    for (const order of [1, 2]) expect(waitOf(await call("pay", { order })).unsettled).toEqual([unknown]);
    expect((await call("pay", { order: 1 }, { principal: { id: "bob" } })).outcome.status).toBe("ok");
  });

  test("only those on the same target, if the tool names one", async () => {
    const { call } = await withUnknown({ target: ({ order }) => `${order}` });
    expect((await call("pay", { order: 2 })).outcome.status).toBe("ok");
    expect((await call("pay", { order: 1, again: true })).run.status).toBe("waiting");
  });

  test.each([
    { happened: false, status: "done", count: 2 },
    { happened: true, status: "waiting", count: 1 },
  ])("a repeat that asks, once happened is $happened, is $status", async ({ happened, status, count }) => {
    const { call, runtime, pay, unknown } = await withUnknown();
    await call("pay", { order: 1 });
    await runtime.settle(unknown.id, { happened });
    expect((await call("pay", { order: 1 })).run.status).toBe(status);
    expect(pay.inputs).toHaveLength(count);
  });

  test("a first repeat after it is found to have happened is told so", async () => {
    const { call, runtime, pay, unknown } = await withUnknown();
    await runtime.settle(unknown.id, { happened: true });
    expect((await call("pay", { order: 1 })).outcome).toMatchObject({
      status: "ok",
      text: expect.stringMatching(/took effect/),
    });
    expect(pay.inputs).toHaveLength(1);
  });

  test.each([1, 2])("a call for order %i asks when the process died in the write", async (order) => {
    const [store, dying, pay] = [tempStore(), blocking(), spy()];
    const first = await openRelay({ store, tools: { pay: dying }, policy: allow });
    const cut = first.call("pay", { order: 1 });
    const { callId } = await dying.started;
    await Promise.all([first.runtime.close(), cut]);
    const { call } = await openRelay({ store, tools: { pay }, policy: allow });
    expect(waitOf(await call("pay", { order })).unsettled).toMatchObject([{ id: callId }]);
    expect(pay.inputs).toEqual([]);
  });
});

test("a principal keeps the labels of what it was shown until it has been idle", async () => {
  const clock = skippingClock();
  const tools = {
    ticket: spy({ effect: "read" }),
    customer: spy({ effect: "read", untrusted: false, private: true }),
    time: spy({ effect: "read", untrusted: false }),
    mail: spy({ untrusted: false }),
  };
  const { call } = await openRelay({ tools, policy: allow, runtime: { clock } });
  let count = 0;
  const mail = async (options) => (await call("mail", { count: count++ }, options)).run;
  await call("ticket");
  await call("customer", {}, { isUnlabelled: true });
  expect((await mail()).status).toBe("done");
  await call("customer");
  for (const _ of [1, 2]) {
    clock.skip(IDLE_MS / 1.5);
    await call("time");
  }
  expect((await mail()).waits[0].reason).toMatch(/private data from `customer`, and untrusted text from `ticket`/);
  expect((await mail({ principal: { id: "bob" } })).status).toBe("done");
  clock.skip(IDLE_MS + 1);
  expect((await mail()).status).toBe("done");
});

test("whatever is repeated, lost, dropped or restarted, a write runs at most once for each approval", async () => {
  const step = fc.constantFrom("call", "call twice", "lose", "approve", "deny", "drop", "restart", "skip", "recover");
  const property = fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 20 }), async (steps) => {
    const clock = skippingClock();
    let [approvals, drops, clients] = [0, false, 0];
    const attended = [];
    const pay = spy({ execute: () => (attended.push(clients > 0), drops ? dropped() : "paid") });
    const options = { store: tempStore(), tools: { pay }, runtime: { clock } };
    let { call, runtime } = await openRelay(options);
    const client = (losesReply) => (clients++, call("pay", {}, { losesReply }).finally(() => clients--));
    for (const each of steps) {
      const waits = (await runtime.list({ hasOpenWait: true })).flatMap((run) => run.waits);
      expect(waits.length).toBeLessThanOrEqual(1);
      if (each === "call" || each === "lose") await client(each === "lose");
      if (each === "call twice") await Promise.all([client(false), client(true)]);
      if (each === "approve" && waits[0]?.kind === "approval")
        await runtime.approve(waits[0].id).then(() => approvals++);
      if (each === "deny" && waits[0]) await runtime.deny(waits[0].id);
      if (each === "drop") drops = !drops;
      if (each === "skip") clock.skip(WINDOW_MS + 1);
      if (each === "recover") await runtime.recover();
      if (each === "restart") ({ call, runtime } = await runtime.close().then(() => openRelay(options)));
      expect(pay.inputs.length).toBeLessThanOrEqual(approvals);
    }
    expect(attended).not.toContain(false);
    await runtime.close();
  });
  await fc.assert(property, { seed: 8, numRuns: 40 });
});
