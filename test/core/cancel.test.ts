import { expect, test } from "vitest";
import { createRuntime } from "../../src/index.ts";
import { blocking, calls, open, results, spy, tempStore } from "../support/runs.ts";

const policy = { default: "allow" };

test.each(["a cancel", "a cancel from another process", "an interrupt", "the end of the process"])(
  "F1: after %s, each call has one result, and the one in flight may have taken effect",
  async (how) => {
    const store = tempStore();
    const tools = { a: spy({ execute: () => "a's output" }), b: blocking() };
    const script = [calls("a", "b"), "done"];
    const controller = new AbortController();
    const first = await open(script, { store, tools, policy });
    const running = first.start({ signal: controller.signal });
    const { signal, runId, callId } = await tools.b.started;
    await using other = await createRuntime({ store });
    expect(await other.get(runId)).toMatchObject({ status: "running", unsettled: [] });
    await {
      "a cancel": () => first.runtime.cancel(runId),
      "a cancel from another process": () => other.cancel(runId),
      "an interrupt": async () => controller.abort(),
      "the end of the process": () => first.runtime.close(),
    }[how]();
    expect(await running).toMatchObject({ status: "stopped", unsettled: [{ id: callId, tool: "b" }] });
    expect(signal.aborted).toBe(true);

    const { runtime, model } = await open(script, { store, tools, policy });
    expect(await runtime.send(runId, "go on")).toMatchObject({ status: "done", unsettled: [{ id: callId }] });
    expect(results(model)).toEqual(["a's output", expect.stringMatching(/interrupted.*may have taken effect/)]);
    expect([tools.a.inputs.length, tools.b.inputs.length]).toEqual([1, 1]);
  },
);

test("a cancel ends the calls that had not started, and an interrupt keeps them", async () => {
  for (const [how, runs] of [
    ["cancel", 0],
    ["interrupt", 1],
  ]) {
    const tools = { slow: blocking({ effect: "read" }), later: spy() };
    const controller = new AbortController();
    const { start, runtime } = await open([calls("slow", "later"), "done"], { tools, policy });
    const running = start({ signal: controller.signal });
    await tools.slow.started;
    if (how === "cancel") await runtime.cancel("last");
    else controller.abort();
    expect((await running).report.remaining.map(({ tool }) => tool)).toEqual(["slow", "later"]);
    tools.slow.finish();
    expect((await runtime.resume("last")).status).toBe("done");
    expect([tools.slow.inputs.length, tools.later.inputs.length]).toEqual([1 + runs, runs]);
  }
});

test("a waiting run is cancelled without its agent, and its wait can no longer be approved", async () => {
  const store = tempStore();
  const { waits } = await (await open([calls("send")], { store, tools: { send: spy() } })).start();
  await using other = await createRuntime({ store });
  const cancelled = await other.cancel("last", { reason: "Wrong customer" });
  expect(cancelled).toMatchObject({
    status: "stopped",
    cause: "cancelled",
    reason: "The run was cancelled: Wrong customer",
    waits: [],
  });
  expect(await other.cancel("last")).toEqual(cancelled);
  await expect(other.approve(waits[0].id)).rejects.toThrow(/withdrawn/);
});

test("a cancel that is stored before a call starts keeps it from starting", async () => {
  const store = tempStore();
  await using other = await createRuntime({ store });
  const send = spy();
  const cancelFirst = () => new Promise((resolve) => void other.cancel("last", { onEvent: () => resolve(true) }));
  const { start } = await open([calls("send")], {
    store,
    tools: { send },
    policy: { allow: [{ tool: "send", when: cancelFirst }] },
  });
  expect(await start()).toMatchObject({ cause: "cancelled", unsettled: [] });
  expect(send.inputs).toEqual([]);
});

test("a cancel does not wait for a model, a toolset or a policy that never answers", async () => {
  for (const stuckIn of ["model", "toolset", "policy"]) {
    const stuck = Promise.withResolvers();
    const hang = () => (stuck.resolve(), new Promise(() => {}));
    const { start, runtime } = await open(stuckIn === "model" ? hang : [calls("send")], {
      tools: stuckIn === "toolset" ? { list: hang } : { send: spy() },
      policy: { allow: [{ tool: "*", when: hang }] },
    });
    const running = start();
    await stuck.promise;
    await runtime.cancel("last");
    expect((await running).cause).toBe("cancelled");
  }
});

test("a signal that is already aborted starts nothing", async () => {
  const { start, model, runtime } = await open(["done"]);
  expect((await start({ signal: AbortSignal.abort() })).cause).toBe("interrupted");
  expect(model.requests).toEqual([]);
  expect((await runtime.resume("last")).status).toBe("done");
});

test("a message sent just after a cancel is answered", async () => {
  const slow = blocking({ effect: "read" });
  const { start, runtime, model } = await open([calls("slow"), "Doing that instead."], { tools: { slow } });
  void start();
  await slow.started;
  const [, sent] = await Promise.all([runtime.cancel("last"), runtime.send("last", "Do this instead")]);
  expect([sent.text, results(model)]).toEqual(["Doing that instead.", [expect.stringMatching(/cancelled/)]]);
});
