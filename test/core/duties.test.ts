import { describe, expect, test, vi } from "vitest";
import { createRuntime, ToolError } from "../../src/index.ts";
import { blocking, calls, eventsOf, manualClock, open, results, spy, tempStore, userTexts } from "../support/runs.ts";

const failing = (times) => (_, __, attempt) =>
  attempt <= times ? Promise.reject(new ToolError("2 tests failed")) : "ok";

describe("duties", () => {
  test("a setup runs once, before the first step, and the model can neither see nor call it", async () => {
    const prepare = spy({ duty: "setup" });
    const { start, runtime, model } = await open([calls("prepare"), "done", "again"], { tools: { prepare } });
    await start();
    await runtime.send("last", "more");
    expect([prepare.inputs.length, model.requests[0].tools, results(model)]).toEqual([
      1,
      [],
      ["No tool named `prepare`."],
    ]);
  });

  test("a failed setup fails the run, and a resume tries it again", async () => {
    const { start, runtime, model } = await open(["done"], {
      tools: { prepare: spy({ duty: "setup", execute: failing(1) }) },
    });
    expect(await start()).toMatchObject({ status: "failed", reason: "The setup failed: 2 tests failed" });
    expect(model.requests).toEqual([]);
    expect((await runtime.resume("last")).status).toBe("done");
  });

  test("a failed check goes back to the model, a bounded number of times", async () => {
    const { start, runtime, model } = await open(() => "done", {
      tools: { tests: spy({ duty: "check", execute: failing(4) }) },
      limits: { corrections: 2 },
    });
    expect(await start()).toMatchObject({ status: "stopped", cause: "corrections" });
    expect(userTexts(model)).toEqual(["go", ...Array(2).fill(expect.stringMatching(/not done.*\n2 tests failed$/))]);
    expect((await runtime.resume("last")).status).toBe("done");
    expect(model.requests).toHaveLength(4);
  });

  test("pass the gate: ask and deny rules hold", async () => {
    const tests = spy({ duty: "check" });
    const asking = await open(["done"], { tools: { tests }, policy: { ask: ["tests"] } });
    expect((await asking.start()).status).toBe("waiting");
    expect((await asking.runtime.approve("last")).status).toBe("done");
    expect((await (await open(() => "done", { tools: { tests }, policy: { deny: ["tests"] } })).start()).status).toBe(
      "stopped",
    );
    expect(tests.inputs).toHaveLength(1);
  });
});

test("facts are redacted and durable, and a later process reads them", async () => {
  const store = tempStore();
  const tools = {
    note: spy({
      effect: "read",
      execute: (_, { record }) => record({ type: "state", key: "k", value: "my-long-secret" }),
    }),
    recall: spy({ execute: (_, { facts }) => facts("state").map(({ value }) => value) }),
  };
  const options = { store, tools, runtime: { secrets: ["my-long-secret"] } };
  await (await open([calls("note", "recall"), "done"], options)).start();
  const { runtime, model } = await open([calls("note", "recall"), "done"], options);
  await runtime.approve("last");
  expect(results(model)[1]).toBe('["[redacted]"]');
});

test("denials by policy stop the run, and those by a person do not", async () => {
  const options = { tools: { wipe: spy(), send: spy() }, policy: { deny: ["wipe"] }, limits: { denials: 2 } };
  const denied = await open(({ step }) => calls(["wipe", { step }]), options);
  expect(await denied.start()).toMatchObject({ status: "stopped", cause: "denials" });
  expect(denied.model.requests).toHaveLength(2);
  const { start, runtime } = await open([calls("send"), calls("send"), "done"], options);
  await start();
  await runtime.deny("last");
  expect((await runtime.deny("last")).status).toBe("done");
});

describe("resources", () => {
  async function waitingWith(outlastsWaits, options = {}) {
    const log = [];
    const opener = async () => (log.push("open"), { outlastsWaits, close: async () => void log.push("close") });
    const use = spy({ effect: "read", execute: (_, { resource }) => resource(opener, opener).then(() => null) });
    const script = [calls("use", "use", "send"), calls("use"), "done"];
    const settings = { store: tempStore(), tools: { use, send: spy() }, ...options };
    const opened = await open(script, settings);
    await opened.start();
    return { ...opened, log, store: settings.store };
  }

  test.each([
    [true, ["open", "close"]],
    [false, ["open", "close", "open", "close"]],
  ])("are shared, and closed at the end (outlasts waits: %s)", async (outlasts, wanted) => {
    const { runtime, log } = await waitingWith(outlasts);
    await runtime.approve("last");
    expect(log).toEqual(wanted);
  });

  test("are closed after a while, when the runtime closes, and when another process cancels", async () => {
    const clock = manualClock();
    const [timed, closed, cancelled] = [
      await waitingWith(true, { runtime: { clock } }),
      await waitingWith(true),
      await waitingWith(true),
    ];
    await clock.advance(599_999);
    expect([timed.log, closed.log, cancelled.log]).toEqual([["open"], ["open"], ["open"]]);
    await clock.advance(1);
    await closed.runtime.close();
    await using other = await createRuntime({ store: cancelled.store });
    await other.cancelAll();
    await vi.waitFor(() =>
      expect([timed, closed, cancelled].map(({ log }) => log.at(-1))).toEqual(["close", "close", "close"]),
    );
  });

  test("a fact that comes after the run has rested is dropped", async () => {
    const slow = blocking({ effect: "read" });
    const { start, runtime } = await open([calls("slow"), "done"], { tools: { slow } });
    slow.finish();
    await start();
    await (await slow.started).record({ type: "state", key: "late", value: 1 });
    expect(await eventsOf(runtime, "call.recorded")).toEqual([]);
  });
});
