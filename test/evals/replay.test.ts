import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { formatRecording } from "../../src/evals/replay/recording.ts";
import { agent, codeTools, composite, delegate, ModelError, ToolError, ToolPause, workflow } from "../../src/index.ts";
import { replay, ReplayError, scriptedModel } from "../../src/testing/index.ts";
import { isFull } from "../support/mode.ts";
import { blocking, calls, manualClock, open, spy, tempFolder } from "../support/runs.ts";

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Records a run. `again` replays it with changes to the agent, and checks that no tool ran and no model was asked. */
async function recorded(script, options = {}, drive = (_runtime, run) => run) {
  const { runtime, model, start } = await open(script, options);
  const run = await drive(runtime, await start());
  const events = await runtime.audit.events(run.id);
  const { others = [], runtime: _runtime, model: _model, ...settings } = options;
  const used = () => [model.requests.length, ...Object.values(settings.tools ?? {}).map((each) => each.inputs?.length)];
  async function again(changes = {}) {
    const before = used();
    try {
      return await replay(events, { agents: [agent({ name: "desk", model, ...settings, ...changes }), ...others] });
    } finally {
      expect(used()).toEqual(before);
    }
  }
  return { run, events, again };
}

const approve = (runtime, run) => runtime.approve(run.waits[0].id);
const REFUND = [calls(["refund", { order: "1042" }]), "Refunded."];

describe("a refund that was approved", () => {
  const record = () => recorded(REFUND, { tools: { refund: spy() } }, approve);

  test("replays to the same answer, from events or from a file, even with no key for its model", async () => {
    const { events, again } = await record();
    expect(await again()).toMatchObject({ status: "done", text: "Refunded." });
    const file = join(tempFolder(), "refund.jsonl");
    writeFileSync(file, Buffer.from(`\uFEFF${formatRecording(events).replaceAll("\n", "\r\n")}`, "utf16le"));
    const agents = [agent({ name: "desk", model: "anthropic/claude-sonnet-5-5", tools: { refund: spy() } })];
    expect(await replay(file, { agents })).toMatchObject({ status: "done" });
  });

  test.each([
    [
      "the policy allows it",
      { policy: { allow: ["refund"] } },
      /recorded: it asked for approval.*\n.*replayed: it ran/,
    ],
    ["the policy denies it", { policy: { deny: ["refund"] } }, /replayed: it was denied.*The rule `refund`/],
    ["its tool is gone", { tools: { refunds: spy() } }, /No tool named `refund`/],
    [
      "its schema refuses it",
      { tools: { refund: spy({ inputSchema: z.object({ order: z.number() }) }) } },
      /invalid arguments/,
    ],
    ["its approver may not approve", { policy: { approvers: ["dana"] } }, /asks again.*not from one of its approvers/],
    [
      "a check blocks its result",
      { tools: { refund: spy({ checks: [{ action: "block", test: () => "no" }] }) } },
      /blocked by a check/,
    ],
    ["it has too few steps", { limits: { steps: 1 } }, /replayed: it stopped/],
    ["its answer must now be JSON", { output: z.object({ ok: z.boolean() }) }, /asks its model for reply 3/],
  ])("diverges when %s", async (_, changes, message) => {
    const error = await (await record()).again(changes).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ReplayError);
    expect(error.message).toMatch(message);
  });

  test("the error has the recorded event", async () => {
    const { events, again } = await record();
    const { cursor } = await again({ policy: { deny: ["refund"] } }).catch((error) => error);
    expect(events[cursor - 1].type).toBe("wait.opened");
  });

  test("a recording that is cut, doubled or of another agent is refused", async () => {
    const { events } = await record();
    const agents = [agent({ name: "desk" })];
    await expect(replay(events.toSpliced(4, 1), { agents })).rejects.toThrow("event 5 is missing");
    await expect(replay([...events, ...events], { agents })).rejects.toThrow("more than one run");
    await expect(replay([], { agents })).rejects.toThrow("holds no run");
    await expect(replay(events, { agents: [agent({ name: "other" })] })).rejects.toThrow("the agent `desk`");
  });
});

test("denials, edits, standing approvals and a wait that is still open", async () => {
  const script = [...[1, 2, 3, 4].map((n) => calls(["refund", { n }])), calls("wipe")];
  const { again } = await recorded(script, { tools: { refund: spy(), wipe: spy() } }, async (runtime, run) => {
    run = await runtime.deny(run.waits[0].id, "no");
    run = await runtime.approve(run.waits[0].id, { input: { n: 20 } });
    return runtime.approve(run.waits[0].id, { for: "always" });
  });
  expect(await again()).toMatchObject({ waits: [{ tool: "wipe" }] });
  await expect(again({ policy: { allow: ["wipe"] } })).rejects.toThrow(/`wipe`[^]*it ran/);
});

test("no hook runs: previews, fingerprints, look-ups, postconditions and a rollback's undo", async () => {
  const ran = [];
  const hook = (name, result) => () => (ran.push(name), result);
  const tools = {
    look: spy({ effect: "read" }),
    pay: spy({
      preview: hook("preview", "30 dollars"),
      fingerprint: { tool: "look", input: () => ({}), read: (result) => result },
      inspect: hook("inspect", { on: { page: "shop" } }),
      verify: hook("verify", true),
      undo: hook("undo"),
    }),
    lost: spy({
      execute: () => Promise.reject(new Error("reset")),
      reconcile: hook("reconcile", { status: "happened" }),
    }),
    wrong: spy({ effect: "read", verify: hook("verify", "it is not there") }),
  };
  const options = { tools, rollback: true, policy: { allow: ["lost"] } };
  const { run, again } = await recorded(
    ["pay", "lost", "wrong"].map((name) => calls(name)),
    options,
    approve,
  );
  expect(new Set(ran).size).toBe(5);
  ran.length = 0;
  expect(await again()).toMatchObject({
    status: "failed",
    cause: "model",
    reason: run.reason,
    undo: { reversed: [{ tool: "pay" }] },
  });
  expect(ran).toEqual([]);
});

test("retries, fallbacks, pauses, unknown outcomes and miswritten calls end as they did", async () => {
  const failing = (kind) => () => Promise.reject(new ToolError("down", { kind }));
  const tools = {
    flaky: spy({ effect: "read", execute: (_, __, n) => (n < 3 ? failing("transient")() : "ok") }),
    main: spy({ effect: "read", fallback: "spare", execute: failing("logic") }),
    spare: spy({ effect: "read" }),
    asks: spy({
      effect: "read",
      execute: (_, { resumed }) => (resumed ? "ok" : new ToolPause({ state: 1, question: "Which?" })),
    }),
    send: spy({ execute: () => Promise.reject(new Error("reset")) }),
  };
  const script = [
    calls("flaky", "main", "nothing"),
    { calls: [{ tool: "spare", arguments: "{" }] },
    calls("asks"),
    calls("send"),
    calls("send"),
    "Done.",
  ];
  const { again } = await recorded(script, { tools, policy: { allow: ["send"] } }, async (runtime, run) => {
    run = await runtime.answer(run.waits[0].id, "this");
    return runtime.deny(run.waits[0].id);
  });
  expect(await again()).toMatchObject({ status: "done", unsettled: [{ tool: "send" }] });
});

test("what a run has read still guards what it sends", async () => {
  const tools = { page: spy({ effect: "read" }), vault: spy({ effect: "read", private: true }), send: spy() };
  const { again } = await recorded(
    [calls("page", "vault"), calls("send"), "Sent."],
    { tools, policy: { allow: ["send"] } },
    approve,
  );
  expect((await again()).status).toBe("done");
  await expect(again({ tools: { ...tools, vault: spy({ effect: "read" }) } })).rejects.toThrow(
    /asked for approval[^]*it ran/,
  );
});

test("a recorded score is held to the present threshold, and the classifier is not asked", async () => {
  const model = scriptedModel(['{"risk":0.3,"reason":"small"}']);
  const { again } = await recorded(REFUND, { tools: { refund: spy() }, policy: { classifier: { model, askAt: 0.5 } } });
  expect((await again()).status).toBe("done");
  await expect(again({ policy: { classifier: { model, askAt: 0.2 } } })).rejects.toThrow(/it ran[^]*risk at 0.3/);
  expect(model.requests).toHaveLength(1);
});

test("a script runs again with the same order of results, times and random numbers", async () => {
  const code = `const winner = await Promise.race([tools.slow({}), tools.fast({})]);
    await tools.refund({ winner, at: Date.now(), dice: Math.random() });
    return winner;`;
  const own = {
    slow: spy({ effect: "read", execute: () => sleep(60).then(() => "slow") }),
    fast: spy({ effect: "read", execute: () => sleep(10).then(() => "fast") }),
    refund: spy(),
  };
  const { again } = await recorded([calls(["run_code", { code }]), "Done."], { tools: [own, codeTools()] }, approve);
  expect((await again()).status).toBe("done");
  expect(own.refund.inputs).toMatchObject([{ winner: "fast" }]);
  await expect(again({ policy: { deny: ["fast"] } })).rejects.toThrow(/`fast`[^]*was denied/);
});

test("a composite whose code changed diverges at its first other request, or at its result", async () => {
  const make = (amount, result) =>
    composite({
      description: "Settle",
      inputSchema: {},
      execute: async (_, ctx) => (await ctx.call("refund", { amount }), result),
    });
  const refund = spy();
  const { again } = await recorded([calls("settle"), "Done."], { tools: { refund, settle: make(1, "a") } }, approve);
  await expect(again({ tools: { refund, settle: make(2, "a") } })).rejects.toThrow(
    /by `settle`[^]*"amount":1[^]*"amount":2/,
  );
  await expect(again({ tools: { refund, settle: make(1, "b") } })).rejects.toThrow(/gave "a"[^]*gave "b"/);
});

test("children that ran side by side each get their own replies", async () => {
  const refund = spy();
  const model = scriptedModel(async ({ step, lastUserText }) => {
    await sleep(lastUserText.includes("first") ? 30 : 1);
    return step === 0 ? calls(["refund", { for: lastUserText.includes("first") }]) : `Did ${lastUserText}`;
  });
  const team = (policy) => ({
    clerk: delegate({ agent: agent({ name: "clerk", model, tools: { refund }, policy }), description: "A clerk" }),
  });
  const script = [calls(["clerk", { task: "first" }], ["clerk", { task: "second" }]), "Both."];
  const { again } = await recorded(script, { tools: team() }, async (runtime, run) => {
    while (run.status === "waiting") run = await runtime.approve(run.waits.at(-1).id);
    return run;
  });
  expect((await again()).text).toBe("Both.");
  await expect(again({ tools: team({ deny: ["refund"] }) })).rejects.toThrow("was denied");
  expect([refund.inputs.length, model.requests.length]).toEqual([2, 4]);
});

test("a day's timer, a signal, a question and an approval that expired take no time", async () => {
  const clock = manualClock();
  const DAY = 86_400_000;
  const flow = composite({
    description: "Wait",
    inputSchema: {},
    async execute(_, ctx) {
      await ctx.wait({ ms: DAY });
      const heard = await ctx.wait({ signal: "paid", ms: DAY });
      return [heard, await ctx.wait({ question: "Sure?" }), await ctx.call("refund").catch(({ status }) => status)];
    },
  });
  const options = { tools: { flow, refund: spy() }, policy: { expiresInMs: DAY }, runtime: { clock } };
  const { run, again } = await recorded([calls("flow"), { text: "Over." }], options, async (runtime, { id }) => {
    await clock.advance(DAY);
    await runtime.answer((await runtime.signal(id, "paid", 5)).waits[0].id, true);
    await clock.advance(DAY);
    return runtime.get(id);
  });
  expect([run.text, (await again()).text]).toEqual(["Over.", "Over."]);
});

test("a workflow that takes the place of the model", async () => {
  const tools = {
    look: spy({ effect: "read" }),
    flow: workflow({
      description: "Flow",
      inputSchema: z.object({ task: z.string() }),
      run: async (_, steps) => ({ saw: await steps.tool("look", { run: steps.runId }) }),
    }),
  };
  const { again } = await recorded([], { tools, handOver: "flow" });
  expect(await again()).toMatchObject({ status: "done", output: { saw: "ok" } });
});

test("a conversation with an outage, an interruption and a cancel", async () => {
  const hang = blocking({ effect: "read" });
  const [interrupt, asked] = [new AbortController(), Promise.withResolvers()];
  let outages = 1;
  const script = ({ lastUserText }) => {
    if (outages-- > 0) throw new ModelError("down");
    if (lastUserText === "think") return (interrupt.abort(), asked.promise);
    return lastUserText === "hang" ? calls("hang") : `Heard ${lastUserText}`;
  };
  const { again } = await recorded(script, { tools: { hang } }, async (runtime, { id }) => {
    await runtime.resume(id);
    await runtime.send(id, "think", { signal: interrupt.signal });
    await runtime.send(id, "never mind");
    await runtime.send(id, "hang", { waitMs: 0 });
    await hang.started;
    return runtime.cancel(id);
  });
  expect(await again()).toMatchObject({ status: "stopped", cause: "cancelled" });
});

test("any run of reads and writes, however answered, replays as it was", async () => {
  const turn = fc.array(fc.constantFrom("read", "write", "bad", "free"), { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(
    fc.array(turn, { maxLength: 3 }),
    fc.array(fc.boolean(), { minLength: 9 }),
    async (turns, answers) => {
      const tools = {
        read: spy({ effect: "read" }),
        write: spy(),
        free: spy(),
        bad: spy({ effect: "read", execute: () => Promise.reject(new ToolError("no")) }),
      };
      const { run, again } = await recorded(
        [...turns.map((names) => calls(...names)), "End."],
        { tools, policy: { allow: ["free"] } },
        async (runtime, now) => {
          while (now.status === "waiting") now = await runtime[answers.pop() ? "approve" : "deny"](now.waits.at(-1).id);
          return now;
        },
      );
      expect(await again()).toMatchObject({
        status: run.status,
        text: run.text,
        usage: { inputTokens: run.usage.inputTokens },
      });
    },
  );
  await fc.assert(property, { seed: 14, numRuns: isFull ? 100 : 6 });
});

describe("a call that was left without a score", () => {
  const price = (input) => ({ usdPerMTok: { input, output: 0 } });
  const record = (drive, usd = 1, score = () => '{"risk":0,"reason":"small"}') => {
    const policy = { classifier: { model: scriptedModel(score, price(1e6)) } };
    return recorded(REFUND, { model: price(0), tools: { refund: spy() }, policy, limits: { usd } }, drive);
  };

  test("by a budget replays to that stop, and on from it", async () => {
    const stopped = await record();
    expect(stopped.run).toMatchObject({ status: "stopped", cause: "usd" });
    await expect(stopped.again()).resolves.toMatchObject({ text: "" });
    const raised = await record((runtime, { id }) => runtime.resume(id, { limits: { usd: 1e6 } }));
    expect((await raised.again()).text).toBe("Refunded.");
    const cancelled = await record((runtime, { id }) => runtime.cancel(id));
    expect((await cancelled.again()).cause).toBe("cancelled");
  });

  test("by a cancel replays to that", async () => {
    const asked = Promise.withResolvers();
    const drive = async (runtime, { id }) => {
      await runtime.resume(id, { limits: { usd: 1e6 }, waitMs: 0 });
      await asked.promise;
      return runtime.cancel(id);
    };
    const { again } = await record(drive, 1, () => (asked.resolve(), new Promise(() => {})));
    expect((await again()).cause).toBe("cancelled");
  });
});

test("a cancel that crosses with a reply replays, whichever was stored first", async () => {
  const after = async (ticks) => {
    for (let tick = 0; tick < ticks; tick++) await Promise.resolve();
  };
  const orders = new Set();
  for (const reply of ["Done.", calls("look"), calls("send")]) {
    for (const lead of isFull ? Array.from({ length: 80 }, (_, index) => index - 40) : [-10, 28]) {
      const [asked, replied] = [Promise.withResolvers(), Promise.withResolvers()];
      const script = ({ lastUserText }) => (lastUserText === "think" ? (asked.resolve(), replied.promise) : "Hello.");
      const options = { tools: { look: spy({ effect: "read" }), send: spy() }, policy: { allow: ["send"] } };
      const { events, again } = await recorded(script, options, async (runtime, { id }) => {
        await runtime.send(id, "think", { waitMs: 0 });
        await asked.promise;
        void after(-lead).then(() => replied.resolve(reply));
        await after(lead).then(() => runtime.cancel(id));
        return runtime.send(id, "again");
      });
      const types = events.map(({ type }) => type).join(" ");
      orders.add(/cancel.requested model.replied|model.replied cancel.requested/.exec(types)?.[0]);
      await expect(again(), types).resolves.toMatchObject({ status: "done", text: "Hello." });
    }
  }
  expect([...orders].filter(Boolean)).toHaveLength(2);
});
