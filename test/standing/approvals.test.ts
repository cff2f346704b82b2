import { describe, expect, test, vi } from "vitest";
import { agent, composite } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing/scripted-model.ts";
import { blocking, calls, eventsOf, manualClock, open, spy, tempStore } from "../support/runs.ts";

/** A runtime whose `pay` and `shell` ask. `status` makes one call, in a run of its own. */
async function desk({ tools = {}, script = [], ...options } = {}) {
  const pay = spy();
  const opened = await open(script, { tools: { pay, shell: spy(), ...tools }, ...options });
  const { runtime } = opened;
  const status = async (tool, input = {}, rest = {}) => (await runtime.call("desk", tool, input, rest)).status;
  const approve = async (tool, input, how, rest = {}) =>
    runtime.approve((await runtime.call("desk", tool, input, rest)).id, how);
  return { ...opened, pay, status, approve };
}

describe("scope", () => {
  test("an approval is for one call unless it says otherwise", async () => {
    const { runtime, approve, status } = await desk();
    await approve("pay", {}, {});
    expect([await status("pay"), await runtime.approvals.list()]).toEqual(["waiting", []]);
  });

  test("for a run, it covers that run's open waits and later calls, and no other run", async () => {
    const script = [calls(["pay", { n: 1 }], ["pay", { n: 2 }]), calls(["pay", { n: 3 }]), "Paid."];
    const { runtime, start, pay, status } = await desk({ script });
    const { id, waits } = await start();
    expect(waits).toHaveLength(2);
    expect(await runtime.approve(waits[1].id, { for: "run", by: "ann" })).toMatchObject({ status: "done" });
    expect(pay.inputs).toEqual([{ n: 1 }, { n: 2 }, { n: 3 }]);
    const [approval] = await runtime.approvals.list();
    expect(approval).toMatchObject({ covers: "pay", run: id, by: "ann", agent: "desk" });
    expect((await eventsOf(runtime, "call.granted")).map(({ grant }) => grant)).toContain(approval.id);
    expect(await status("pay")).toBe("waiting");
  });

  test("open waits go on too while the run is still at work", async () => {
    const slow = blocking({ effect: "read" });
    const script = [calls("slow", ["pay", { n: 1 }], ["pay", { n: 2 }]), "Paid."];
    const { runtime, start, pay } = await desk({ script, tools: { slow } });
    const running = start();
    await slow.started;
    await vi.waitUntil(async () => (await runtime.get("last")).waits.length === 2);
    const approving = runtime.approve((await runtime.get("last")).waits[0].id, { for: "run" });
    await vi.waitUntil(async () => (await runtime.approvals.list()).length === 1);
    slow.finish("read");
    expect([(await running).status, (await approving).status, pay.inputs.length]).toEqual(["done", "done", 2]);
  });

  test("always outlives the process, and a revocation elsewhere holds for the very next call", async () => {
    const store = tempStore();
    const first = await desk({ store });
    await first.approve("pay", {}, { for: "always" });
    const [{ id }] = await first.runtime.approvals.list();
    const revoke = spy({ effect: "read", execute: () => first.runtime.approvals.revoke(id.slice(9, 15)) });
    const second = await desk({ store, tools: { revoke }, script: [calls("pay"), calls("revoke"), calls("pay")] });
    expect([(await second.start()).status, second.pay.inputs.length]).toEqual(["waiting", 1]);
    await expect(first.runtime.approvals.revoke(id)).rejects.toMatchObject({ code: "not_found" });
  });

  test("it expires", async () => {
    const clock = manualClock();
    const { runtime, approve, status } = await desk({ runtime: { clock } });
    await approve("pay", {}, { for: "always", expiresInMs: 1000 });
    await clock.advance(999);
    expect(await status("pay")).toBe("done");
    await clock.advance(1);
    expect([await status("pay"), await runtime.approvals.list()]).toEqual(["waiting", []]);
  });

  test("an answer that loses a race leaves nothing behind", async () => {
    const store = tempStore();
    const [a, b] = [await desk({ store }), await desk({ store })];
    const { waits } = await a.runtime.call("desk", "pay");
    const [denied, approved] = await Promise.allSettled([
      a.runtime.deny(waits[0].id),
      b.runtime.approve(waits[0].id, { for: "always" }),
    ]);
    expect([denied.status, approved.reason?.code]).toEqual(["fulfilled", "conflict"]);
    expect(await b.runtime.approvals.list()).toEqual([]);
    expect(await b.runtime.toolStats()).toMatchObject([{ approved: 0, denied: 1 }]);
  });
});

describe("reach", () => {
  test("conditions narrow it, and one that has no answer does not cover", async () => {
    const { approve, status } = await desk();
    await approve("pay", { usd: 5 }, { for: "always", when: { usd: { lte: 50 } } });
    const statuses = await Promise.all(
      [{ usd: 50 }, { usd: 51 }, { usd: "lots" }, {}].map((input) => status("pay", input)),
    );
    expect(statuses).toEqual(["done", "waiting", "waiting", "waiting"]);
  });

  test.each([
    [
      undefined,
      ["git commit --amend"],
      ["git push", "git commit -m x && rm -r .", 'git commit -m "$(id)"', "git commit > f"],
    ],
    [["shell(git *)", "shell(ls)"], ["ls; git push"], ["ls -l"]],
    ["shell", ["rm -r build"], []],
  ])("the pattern %j", async (pattern, covered, others) => {
    const { approve, status } = await desk();
    await approve("shell", { command: "git commit -m fix" }, { for: "always", pattern });
    for (const command of covered) expect(await status("shell", { command })).toBe("done");
    for (const command of others) expect(await status("shell", { command })).toBe("waiting");
  });

  test("approving a call with no command does not approve commands", async () => {
    const { approve, status } = await desk();
    await approve("shell", { restart: true }, { for: "always" });
    expect([await status("shell", { restart: true }), await status("shell", { command: "ls" })]).toEqual([
      "done",
      "waiting",
    ]);
  });

  test.each([
    [{ for: "ever" }, /must be "once"/],
    [{ pattern: "shell" }, /Say what it is for/],
    [{ for: "run" }, /No narrow pattern/],
    [{ for: "run", pattern: "shell(git *)" }, /does not cover/],
    [{ for: "run", pattern: "shell(rm *)", input: { command: "ls" } }, /does not cover/],
    [{ for: "run", pattern: "*" }, /must be `shell`/],
    [{ for: "run", pattern: [] }, /must be text/],
    [{ for: "run", pattern: "shell(rm * | sh)" }, /joins commands/],
    [{ for: "run", pattern: `shell(${"a".repeat(30_000)})` }, /over the limit/],
    [{ for: "run", pattern: ["shell(rm *)", "shell(login hunter2hunter2)"] }, /holds a secret/],
    [{ for: "run", pattern: "shell", when: { n: { lt: 1 } } }, /does not cover/],
    [{ for: "run", pattern: "shell", when: { n: { less: 1 } } }, /less/],
    [{ for: "run", pattern: "shell", when: { command: { matches: /rm/ } } }, /plain JSON/],
    [{ for: "run", pattern: "shell", expiresInMs: NaN }, /above 0/],
  ])("bad request %#: the wait stays open", async (how, message) => {
    const { runtime, approve } = await desk({ runtime: { secrets: ["hunter2hunter2"] } });
    await expect(approve("shell", { command: "rm $FILE" }, how)).rejects.toThrow(message);
    expect([(await runtime.get("last")).status, await runtime.approvals.list()]).toEqual(["waiting", []]);
  });
});

describe("bounds", () => {
  test("it is for one principal, or for none", async () => {
    const { approve, status } = await desk();
    const [ann, bob] = [{ principal: { id: "ann" } }, { principal: { id: "bob" } }];
    await approve("pay", {}, { for: "always" }, ann);
    expect([await status("pay", {}, ann), await status("pay", {}, bob), await status("pay")]).toEqual([
      "done",
      "waiting",
      "waiting",
    ]);
    await approve("pay", {}, { for: "always" });
    expect(await status("pay", {}, bob)).toBe("waiting");
  });

  test("it is for one agent, and a child's covers the child throughout the tree", async () => {
    const helper = agent({ name: "helper", model: scriptedModel([calls("pay"), "Paid."]), tools: { pay: spy() } });
    const delegate = composite({
      description: "Asks the helper twice",
      inputSchema: { type: "object" },
      execute: async (_, context) => [
        (await context.run("helper", "Pay")).text,
        (await context.run("helper", "Pay")).text,
      ],
    });
    const { runtime, start } = await desk({
      others: [helper],
      tools: { delegate },
      script: [calls("delegate"), calls("pay")],
    });
    const run = await runtime.approve((await start()).waits[0].id, { for: "run" });
    expect(run.waits).toMatchObject([{ tool: "pay", origin: ["desk"] }]);
  });

  test("a changed definition ends it, even if the change is taken back", async () => {
    const store = tempStore();
    const before = await desk({ store });
    await before.approve("pay", {}, { for: "always" });
    const after = await desk({ store, tools: { pay: spy({ description: "Pays twice" }) } });
    expect([await after.status("pay"), await before.status("pay")]).toEqual(["waiting", "waiting"]);
    expect(await before.runtime.approvals.list()).toEqual([]);
  });

  test("it counts only while its giver may approve, and never against a deny rule", async () => {
    const store = tempStore();
    await (await desk({ store })).approve("pay", {}, { for: "always", by: "ann" });
    const under = async (policy) => (await desk({ store, policy })).status("pay");
    expect(await under({ ask: [{ tool: "pay", approvers: ["ann", "bob"] }] })).toBe("done");
    expect(await under({ ask: [{ tool: "pay", approvers: ["bob"] }] })).toBe("waiting");
    expect(await under({ deny: ["pay"] })).toBe("failed");
  });

  test("it does not lift the guard on private data", async () => {
    const tools = { inbox: spy({ effect: "read", private: true }) };
    const { runtime, start, approve } = await desk({ tools, script: [calls("inbox"), calls("pay"), calls("pay")] });
    await approve("pay", {}, { for: "always" });
    const { waits } = await start();
    expect((await runtime.approve(waits[0].id, { for: "run" })).waits).toMatchObject([{ outward: {} }]);
  });
});
