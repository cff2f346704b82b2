import { describe, expect, test } from "vitest";
import { z } from "zod";
import { ModelError, ToolError } from "../../src/index.ts";
import { blocking, calls, eventsOf, manualClock, open, results, spy, tempStore, userTexts } from "../support/runs.ts";

const policy = { default: "allow" };
const throwing =
  (kind, options = {}) =>
  () =>
    Promise.reject(new ToolError(`A ${kind} error`, { kind, ...options }));
const once = [calls("act"), "done"];

test.each([
  ["transient", 4, "done"],
  ["input", 1, "done"],
  ["logic", 1, "done"],
  ["permission", 1, "done"],
  ["contract", 1, "done"],
  ["fatal", 1, "failed"],
])("a %s error makes %i attempts and leaves the run %s", async (kind, attempts, status) => {
  const tools = { act: spy({ execute: throwing(kind) }), next: spy() };
  expect((await (await open([calls("act", "next"), "done"], { tools, policy })).start()).status).toBe(status);
  expect([tools.act.inputs.length, tools.next.inputs.length]).toEqual([attempts, status === "done" ? 1 : 0]);
});

describe("backoff", () => {
  test.each([
    [0, [500, 1000, 1500, 1500]],
    [0.9999999, [1000, 2000, 3000, 3000]],
  ])("doubles up to its ceiling, with jitter %f", async (random, delays) => {
    const clock = { ...manualClock(), random: () => random };
    const times = [];
    const execute = () => (times.push(clock.now()), throwing("transient")());
    const act = spy({ execute, retry: { attempts: 5, initialDelayMs: 1000, maxDelayMs: 3000 } });
    const running = (await open(once, { tools: { act }, policy, runtime: { clock } })).start();
    await clock.advance(10_000);
    await running;
    expect(times.slice(1).map((time, index) => time - times[index])).toEqual(delays);
  });

  test.each([["7"], ["Tue, 01 Jan 2030 12:00:07 GMT"]])("honours Retry-After: %s", async (value) => {
    const clock = manualClock();
    const limited = Object.assign(new Error("Slow down"), {
      status: 429,
      headers: new Headers({ "retry-after": value }),
    });
    const act = spy({ execute: (_, __, attempt) => (attempt === 1 ? Promise.reject(limited) : "ok") });
    const running = (await open(once, { tools: { act }, policy, runtime: { clock } })).start();
    await clock.advance(6999);
    expect(act.inputs).toHaveLength(1);
    await clock.advance(1);
    expect((await running).status).toBe("done");
  });

  test.each(["tool", "model"])("a long Retry-After from a %s is a timer that outlives the process", async (source) => {
    const [store, clock] = [tempStore(), manualClock()];
    let limited = true;
    const act = spy({ execute: () => (limited ? throwing("transient", { retryAfterMs: 3_600_000 })() : "ok") });
    const script = ({ step }) => {
      if (limited && source === "model")
        throw new ModelError("Slow down", { transient: true, retryAfterMs: 3_600_000 });
      return once[step];
    };
    const restart = async () => (await open(script, { store, tools: { act }, policy, runtime: { clock } })).runtime;
    const first = await restart();
    const { waits } = await first.run("desk", "go");
    expect(waits).toMatchObject([{ kind: "timer", until: "2030-01-01T13:00:00.000Z" }]);
    limited = false;
    expect((await first.resume("last")).waits).toEqual(waits);
    await first.close();
    await clock.advance(3_600_000);
    expect(await (await restart()).recover()).toMatchObject([{ status: "done", waits: [] }]);
  });
});

test("a timeout aborts the work", async () => {
  const clock = manualClock();
  const act = blocking({ effect: "read", timeoutMs: 5000, retry: { attempts: 1 } });
  const { start, model } = await open(once, { tools: { act }, runtime: { clock } });
  const running = start();
  const { signal } = await act.started;
  await clock.advance(5000);
  await running;
  expect(signal.reason.name).toBe("TimeoutError");
  expect(results(model)[0]).toMatch(/timed out after 5 s/);
});

describe("throttles", () => {
  test("a concurrency limit holds across runs, and a queued write has not started", async () => {
    const act = blocking({ concurrency: 2 });
    const { start, runtime } = await open(once, { tools: { act }, policy });
    const runs = [start(), start(), start()];
    await manualClock().advance(0);
    expect(act.inputs).toHaveLength(2);
    expect(await runtime.cancel("last")).toMatchObject({ unsettled: [] });
    act.finish();
    await Promise.all([...runs, start()]);
    expect(act.inputs).toHaveLength(3);
  });

  test("a rate limit spaces the starts", async () => {
    const clock = manualClock(0);
    const act = spy({ effect: "read", rateLimit: { calls: 2, perMs: 1000 }, execute: () => clock.now() });
    const { start, model } = await open([calls("act", "act", "act", "act", "act"), "done"], {
      tools: { act },
      runtime: { clock },
    });
    const running = start();
    await clock.advance(2000);
    await running;
    expect(results(model)).toEqual(["0", "0", "1000", "1000", "2000"]);
  });

  test("a breaker opens after failures in a row, then lets a trial through", async () => {
    const clock = manualClock();
    let isDown = true;
    const act = spy({
      breaker: { failures: 2, cooldownMs: 30_000 },
      retry: { attempts: 1 },
      execute: () => (isDown ? throwing("transient")() : "ok"),
    });
    const { runtime } = await open([], { tools: { act }, policy, runtime: { clock } });
    const call = async () => (await runtime.call("desk", "act")).reason ?? "ok";
    expect([await call(), await call(), await call()]).toEqual(
      [/transient/, /transient/, /circuit is open/].map((text) => expect.stringMatching(text)),
    );
    await clock.advance(30_000);
    expect([await call(), await call()]).toEqual(
      [/transient/, /circuit is open/].map((text) => expect.stringMatching(text)),
    );
    isDown = false;
    await clock.advance(30_000);
    expect([await call(), await call()]).toEqual(["ok", "ok"]);
    expect(act.inputs).toHaveLength(5);
  });
});

describe("a fallback", () => {
  async function run(execute, options = {}) {
    const tools = { act: spy({ execute, fallback: "backup" }), backup: spy({ execute: () => "from the backup" }) };
    const { start, model, runtime } = await open([calls(["act", { to: "dana" }]), "done"], {
      tools,
      policy,
      ...options,
    });
    return { run: await start(), model, runtime, backup: tools.backup };
  }

  test("takes over, with the same input, when the tool definitely failed", async () => {
    const { model, backup } = await run(throwing("transient"));
    expect(results(model)).toEqual(["from the backup"]);
    expect(backup.inputs).toEqual([{ to: "dana" }]);
  });

  test.each([
    ["a write that may have landed", throwing("transient", { uncertain: true }), policy],
    ["a refusal by the service", throwing("permission"), policy],
    ["a denial", () => "ok", { ...policy, deny: ["act"] }],
  ])("never follows %s", async (_, execute, rules) => {
    expect((await run(execute, { policy: rules })).backup.inputs).toEqual([]);
  });

  test("whose outcome is unknown makes a repeat of the first tool ask", async () => {
    const tools = {
      act: spy({ execute: throwing("logic"), fallback: "backup" }),
      backup: spy({ execute: () => JSON.parse("{") }),
    };
    expect((await (await open([calls("act"), calls("act")], { tools, policy })).start()).waits).toMatchObject([
      { tool: "act", unsettled: [{ tool: "backup" }] },
    ]);
  });

  test("passes the gate itself", async () => {
    const { run: waiting, runtime, model } = await run(throwing("logic"), { policy: { allow: ["act"] } });
    expect(waiting.waits).toMatchObject([{ tool: "backup" }]);
    await runtime.approve("last");
    expect(results(model)).toEqual(["from the backup"]);
  });

  test("that leads back to itself ends", async () => {
    const tools = {
      act: spy({ execute: throwing("logic"), fallback: "backup" }),
      backup: spy({ execute: throwing("logic"), fallback: "act" }),
    };
    await (await open(once, { tools, policy })).start();
    expect([tools.act.inputs.length, tools.backup.inputs.length]).toEqual([1, 1]);
  });
});

describe("a partly failed batch", () => {
  async function run(batch) {
    const flaky = spy({ execute: (_, __, attempt) => (attempt === 1 ? throwing("logic")() : "ok") });
    const tools = { first: spy(), flaky, last: spy() };
    const { start, runtime, model } = await open([calls("first", "flaky", "last"), "done"], { tools, policy, batch });
    return { run: await start(), runtime, model, counts: Object.values(tools).map(({ inputs }) => inputs.length) };
  }

  test("goes on by default", async () =>
    expect(await run(undefined)).toMatchObject({ run: { status: "done" }, counts: [1, 1, 1] }));
  test("can retry only its failures", async () =>
    expect(await run("retry")).toMatchObject({ run: { status: "done" }, counts: [1, 2, 1] }));
  test("can abort, and every call still gets a result", async () => {
    const { runtime, model, ...outcome } = await run("abort");
    expect(outcome).toMatchObject({
      run: { status: "failed", report: { finished: [{ tool: "first" }], remaining: [{ tool: "last" }] } },
      counts: [1, 1, 0],
    });
    expect((await runtime.resume("last")).status).toBe("done");
    expect(results(model)).toEqual(["ok", "A logic error", expect.stringMatching(/^Not run/)]);
  });
});

describe("going round in circles", () => {
  test("the model gets five corrections, and a success starts the count again", async () => {
    const script = ({ step }) => calls(step === 5 ? "look" : [`nope${step}`, {}]);
    const { start, model, runtime } = await open(script, { tools: { look: spy({ effect: "read" }) } });
    expect(await start()).toMatchObject({
      status: "stopped",
      cause: "corrections",
      reason: expect.stringMatching(/6 turns in a row.*nope11/),
    });
    expect(model.requests).toHaveLength(12);
    await runtime.resume("last");
    expect(model.requests).toHaveLength(18);
  });

  test.each([[["a"]], [["a", "b"]]])(
    "a loop over %j with the same results is pointed out, then stopped",
    async (names) => {
      const tools = { a: spy({ effect: "read" }), b: spy({ effect: "read" }) };
      const { start, model } = await open(({ step }) => calls(names[step % names.length]), { tools });
      expect(await start()).toMatchObject({ status: "stopped", cause: "repeats" });
      expect(model.requests).toHaveLength(10 + names.length);
      expect(userTexts(model)).toEqual(["go", expect.stringMatching(/repeating/)]);
    },
  );

  test.each([{ polling: true }, { execute: (_, __, count) => `${count}% done` }])(
    "polling stays possible (%#)",
    async (options) => {
      const { start } = await open(({ step }) => (step < 30 ? calls("status") : "done"), {
        tools: { status: spy({ effect: "read", ...options }) },
      });
      expect((await start()).status).toBe("done");
    },
  );
});

describe("checks on results", () => {
  async function check(options, output: unknown = { id: 7 }) {
    const { start, model, runtime } = await open(once, {
      tools: { act: spy({ effect: "read", execute: () => output, ...options }) },
      policy,
    });
    return { run: await start(), told: results(model)[0], runtime };
  }

  test("an output schema", async () => {
    expect((await check({ outputSchema: z.object({ id: z.number() }) })).told).toBe('{"id":7}');
    expect((await check({ outputSchema: z.object({ id: z.string() }) })).told).toMatch(
      /does not match the tool's output schema: `id`/,
    );
  });

  test("a check that blocks withholds the result; one that warns passes it on", async () => {
    const tooHigh = ({ id }) => id < 5 || "the id is too high";
    expect((await check({ checks: [{ action: "block", test: tooHigh }] })).told).toBe(
      "The result was blocked by a check: the id is too high",
    );
    expect(await check({ checks: [{ action: "warn", test: tooHigh }] })).toMatchObject({
      told: '{"id":7}\n[Warning: the id is too high]',
      run: { warnings: ["`act`: the id is too high"] },
    });
  });

  test("an empty result, or an error inside a success, can be a failure", async () => {
    expect((await check({ failure: (rows) => (rows.length === 0 ? "No rows." : undefined) }, [])).told).toBe(
      "No rows.",
    );
    const { run, runtime } = await check(
      { effect: "write", failure: ({ error }) => new ToolError(error, { kind: "transient" }) },
      { error: "busy" },
    );
    expect(run.unsettled).toEqual([]);
    expect(await eventsOf(runtime, "call.started")).toHaveLength(4);
  });

  test.each([
    { verify: () => false },
    { verify: () => Promise.reject(new Error("down")) },
    { outputSchema: z.string() },
  ])("a write that reports success and fails a check may have happened (%#)", async (options) => {
    expect(await check({ effect: "write", ...options })).toMatchObject({
      run: { unsettled: [{}] },
      told: expect.stringMatching(/may have taken effect/),
    });
  });

  test.each(["cancelled during its check", "found by reconcile"])(
    "a result that was %s does not slip past a blocking check",
    async (how) => {
      const checking = Promise.withResolvers();
      const act = spy({
        execute: () => (how === "found by reconcile" ? JSON.parse("{") : "private"),
        reconcile: () => ({ status: "happened", output: "private" }),
        checks: [{ action: "block", test: () => (checking.resolve(), new Promise(() => {})) }],
      });
      const { start, runtime, model } = await open(once, { tools: { act }, policy });
      await Promise.race([start(), checking.promise.then(() => runtime.cancel("last"))]);
      await runtime.resume("last");
      expect(results(model)).toEqual(["The call took effect, but there is no result to show."]);
    },
  );

  test("a crash during verify neither loses the result nor repeats the write", async () => {
    const store = tempStore();
    const verifying = Promise.withResolvers();
    const act = spy({ execute: () => "receipt", verify: () => (verifying.resolve(), new Promise(() => {})) });
    const first = await open(once, { store, tools: { act }, policy });
    void first.start();
    await verifying.promise;
    await first.runtime.close();
    const again = spy({ verify: (_, output) => output === "receipt" });
    const { runtime, model } = await open(once, { store, tools: { act: again }, policy });
    expect((await runtime.resume("last")).unsettled).toEqual([]);
    expect([results(model), again.inputs]).toEqual([["receipt"], []]);
  });
});

test("a look-up that has the hook which calls it is not itself looked up", async () => {
  const look = spy({ effect: "read", verify: { tool: "look", input: () => ({}), read: () => true } });
  const { start } = await open([calls("look"), "Seen."], { tools: { look }, limits: { calls: 10 } });
  expect([(await start()).status, look.inputs.length]).toEqual(["done", 2]);
});
