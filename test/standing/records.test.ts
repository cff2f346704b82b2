import { describe, expect, test } from "vitest";
import { ToolError } from "../../src/index.ts";
import { calls, manualClock, open, spy } from "../support/runs.ts";

/** Fails as its input says. */
const obedient = (options = {}) =>
  spy({
    retry: { attempts: 1 },
    undo: () => {},
    execute({ kind, crash }) {
      if (crash) throw new Error("The line dropped.");
      if (kind) throw new ToolError("No.", { kind });
      return "ok";
    },
    ...options,
  });

async function times(count, action) {
  for (let index = 0; index < count; index++) await action(index);
}

describe("a tool's record", () => {
  test("counts each ending and decision once, and outlives its runs", async () => {
    const policy = { deny: [{ tool: "pay", when: { usd: 999 } }] };
    const { runtime } = await open([], { tools: { pay: obedient() }, policy });
    const ask = async (input = {}) => (await runtime.call("desk", "pay", input)).id;
    await runtime.deny(await ask());
    await ask({ usd: 999 });
    await runtime.undo((await runtime.approve(await ask(), { input: { usd: 1 } })).id);
    await runtime.approve(await ask({ kind: "permission" }), { for: "always" });
    await ask();
    await runtime.settle(await ask({ crash: true }), { happened: false });
    await runtime.call("desk", "invented");
    expect((await runtime.audit.prune({ olderThanMs: 0 })).removed).toHaveLength(7);
    expect(await runtime.toolStats()).toEqual([
      {
        tool: "pay",
        calls: 4,
        succeeded: 2,
        errors: { permission: 1 },
        unknown: 1,
        cancelled: 0,
        latency: expect.anything(),
        approved: 2,
        edited: 1,
        denied: 1,
        blocked: 1,
        granted: 2,
        undone: 1,
      },
    ]);
  });

  test("its latency leaves out the wait for approval", async () => {
    const clock = manualClock();
    let extraMs = 0;
    const pay = spy({ execute: ({ ms }) => void (extraMs += ms) });
    const { runtime } = await open([], {
      tools: { pay },
      runtime: { clock: { ...clock, now: () => clock.now() + extraMs } },
    });
    for (const ms of [100, 100, 100, 3000]) {
      const { id } = await runtime.call("desk", "pay", { ms });
      extraMs += 50_000;
      await runtime.approve(id);
    }
    expect((await runtime.toolStats())[0].latency).toEqual({ p50Ms: 107, p95Ms: 3444 });
  });

  test("orders fallbacks once there are enough calls, and credits each with its own result", async () => {
    const read = { effect: "read" };
    const down = spy({ ...read, fallback: ["a", "b"], execute: () => Promise.reject(new ToolError("Down.")) });
    const [a, b] = [obedient(read), obedient({ ...read, execute: () => "from b" })];
    const { runtime } = await open([], { tools: { down, a, b } });
    await times(12, () => runtime.call("desk", "a", { kind: "input" }));
    await times(12, () => runtime.call("desk", "down", { kind: "logic" }));
    expect(await runtime.toolStats()).toMatchObject([
      { tool: "a", errors: { input: 12, logic: 10 } },
      { tool: "b", succeeded: 12 },
      { tool: "down", succeeded: 0, errors: { logic: 12 } },
    ]);
  });
});

describe("earned autonomy", () => {
  async function desk({ script = [], ...options } = {}) {
    const tools = { pay: obedient(), shell: spy(), inbox: spy({ effect: "read", private: true }) };
    const { runtime, start } = await open(script, { tools, ...options });
    const ask = async (input = {}, tool = "pay") => (await runtime.call("desk", tool, input)).id;
    const approve = async (input = {}, how = {}, tool = "pay") =>
      runtime.approve(await ask(input, tool), { by: "ann", ...how });
    const asks = async (...call) => (await runtime.get(await ask(...call))).status === "waiting";
    return { runtime, approvals: runtime.approvals, start, ask, approve, asks };
  }

  test("ten clean approvals bring a proposal, which allows nothing until someone who may approve accepts it", async () => {
    const { approvals, approve, asks } = await desk({ policy: { approvers: ["ann"] } });
    await times(9, () => approve());
    expect(await approvals.proposals()).toEqual([]);
    await approve();
    const [proposal] = await approvals.proposals();
    expect([proposal, await asks()]).toMatchObject([{ covers: "pay", streak: 10 }, true]);
    await expect(approvals.accept(proposal.id, { by: "bob" })).rejects.toThrow(/Only ann/);
    const approval = await approvals.accept(proposal.id, { by: "ann" });
    expect([approval.isEarned, await asks(), await approvals.proposals()]).toEqual([true, false, []]);
    await approvals.revoke(approval.id);
    expect([await asks(), await approvals.proposals()]).toEqual([true, []]);
  });

  test.each([
    ["a denial", async ({ runtime, ask }) => runtime.deny(await ask())],
    ["an edit", ({ approve }) => approve({}, { input: { usd: 1 } })],
    ["a failure", ({ approve }) => approve({ kind: "logic" })],
    ["an unknown outcome", ({ approve }) => approve({ crash: true })],
    ["an undo", ({ runtime }) => runtime.undo("last")],
  ])("%s starts the count again", async (_, setback) => {
    const opened = await desk();
    await times(10, () => opened.approve());
    await setback(opened);
    await times(9, () => opened.approve());
    expect(await opened.approvals.proposals()).toEqual([]);
    await opened.approve();
    expect(await opened.approvals.proposals()).toMatchObject([{ streak: 10 }]);
  });

  test.each([
    ["a denial", ({ runtime }, waiting) => runtime.deny(waiting)],
    ["an undo", ({ runtime }) => runtime.undo("last")],
  ])("it lapses after %s, and one given by hand does not", async (_, setback) => {
    const opened = await desk();
    const { approvals, approve, ask, asks } = opened;
    const waiting = await ask();
    await approve({ usd: 1 }, { for: "always", when: { usd: 1 } });
    await times(10, () => approve());
    await approvals.accept((await approvals.proposals())[0].id);
    expect(await asks()).toBe(false);
    await setback(opened, waiting);
    expect([await asks(), await asks({ usd: 1 })]).toEqual([true, false]);
  });

  test("commands earn trust only for their like", async () => {
    const { approvals, approve, asks } = await desk();
    await times(10, async (index) => {
      for (const command of [`git commit -m ${index}`, `rm ${index}`, "rm $FILE"])
        await approve({ command }, {}, "shell");
    });
    const proposals = await approvals.proposals();
    expect(proposals).toMatchObject([{ covers: "shell(git commit *)" }]);
    await approvals.accept(proposals[0].id);
    expect([await asks({ command: "git commit" }, "shell"), await asks({ command: "rm 1" }, "shell")]).toEqual([
      false,
      true,
    ]);
  });

  test("answers to a guard earn nothing", async () => {
    const { runtime, approvals, start } = await desk({ script: [calls("inbox"), calls("pay"), "Paid."] });
    await times(10, async () => runtime.approve((await start()).id));
    expect([(await runtime.toolStats())[1].approved, await approvals.proposals()]).toEqual([10, []]);
  });

  test("what has been given by hand is not proposed", async () => {
    const { approvals, approve } = await desk();
    await times(10, () => approve());
    await approve({}, { for: "always" });
    expect(await approvals.proposals()).toEqual([]);
  });
});
