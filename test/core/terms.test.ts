import { describe, expect, test } from "vitest";
import { ToolError } from "../../src/index.ts";
import { calls, manualClock, open, results, spy, tempStore } from "../support/runs.ts";

const script = [calls(["merge", { amount: 500 }]), "Over."];

test("only those whom the policy and the matching rules all name may approve, and anyone may deny", async () => {
  const policy = {
    approvers: ["dana", "lee"],
    ask: [
      { tool: "merge", when: { amount: { gt: 100 } }, approvers: ["dana", "eve"] },
      { tool: "merge", when: { amount: { gt: 1000 } }, approvers: ["nobody"] },
    ],
  };
  const { runtime, start } = await open(script, { tools: { merge: spy() }, policy });
  expect((await start()).waits).toMatchObject([{ approvers: ["dana"] }]);
  for (const by of ["lee", "eve", undefined])
    await expect(runtime.approve("last", { by })).rejects.toThrow("Only dana");
  expect((await runtime.approve("last", { by: "dana" })).status).toBe("done");
  await start();
  expect((await runtime.deny("last", { by: "eve" })).status).toBe("done");
});

test("an edit that falls under a stricter rule needs that rule's approver", async () => {
  const merge = spy();
  const policy = { ask: [{ tool: "merge", when: { amount: { gt: 1000 } }, approvers: ["dana"] }] };
  const { runtime, start } = await open(script, { tools: { merge }, policy });
  await start();
  const run = await runtime.approve("last", { by: "lee", input: { amount: 5000 } });
  expect([run.waits, merge.inputs]).toMatchObject([[{ approvers: ["dana"], input: { amount: 5000 } }], []]);
});

describe("an approval that expires", () => {
  const policy = { expiresInMs: 3_600_000 };

  test("denies its call by itself", async () => {
    const [clock, merge] = [manualClock(), spy()];
    const { runtime, start, model } = await open(script, { tools: { merge }, policy, runtime: { clock } });
    expect((await start()).waits).toMatchObject([{ expiresAt: "2030-01-01T13:00:00.000Z" }]);
    await clock.advance(3_600_000);
    expect([(await runtime.get("last")).status, merge.inputs]).toEqual(["done", []]);
    expect(results(model)[0]).toContain("nobody approved it in time");
  });

  test("cannot be given late, and is picked up by a later process", async () => {
    const [clock, store] = [manualClock(), tempStore()];
    const options = { store, tools: { merge: spy() }, policy, runtime: { clock } };
    const first = await open(script, options);
    await first.start();
    await first.runtime.close();
    await clock.advance(4_000_000);
    const { runtime } = await open(script, options);
    await expect(runtime.approve("last")).rejects.toThrow("has expired");
    expect(await runtime.recover()).toMatchObject([{ status: "done" }]);
  });

  test("asks again if it was given in time and not used in time", async () => {
    const [clock, store, merge] = [manualClock(), tempStore(), spy()];
    const options = { store, tools: { merge }, policy, runtime: { clock } };
    const first = await open(script, options);
    await first.start();
    await first.runtime.close();
    await (await open([], { store, name: "other", runtime: { clock } })).runtime.approve("last");
    await clock.advance(4_000_000);
    const { waits } = await (await open(script, options)).runtime.resume("last");
    expect([waits[0].reason, merge.inputs]).toEqual([expect.stringContaining("expired before it was used"), []]);
  });
});

describe.each(["function", "look-up"])("a fingerprint that is a %s", (form) => {
  async function setUp() {
    const [store, pr] = [tempStore(), { head: "aaa" }];
    const head = () => pr.head ?? Promise.reject(new ToolError("Gone."));
    const lookUp = { tool: "head", input: () => ({}), read: (result) => result };
    const hook = form === "function" ? head : lookUp;
    const tools = { merge: spy({ fingerprint: hook, preview: hook }), head: spy({ effect: "read", execute: head }) };
    const first = await (await open(script, { store, tools })).start();
    return { ...(await open(script, { store, tools })), pr, first, merged: tools.merge.inputs };
  }

  test("lets the call run if its target is as it was shown", async () => {
    const { runtime, first, merged } = await setUp();
    expect(first.waits).toMatchObject([{ preview: "aaa" }]);
    expect([(await runtime.approve("last")).status, merged.length]).toEqual(["done", 1]);
  });

  test.each([["bbb"], [undefined]])("asks again, once, if its target is now %s", async (head) => {
    const { runtime, pr, merged } = await setUp();
    pr.head = head;
    const { waits } = await runtime.approve("last");
    expect(waits).toMatchObject([{ reason: expect.stringContaining("target changed"), preview: head ?? /Gone/ }]);
    expect(merged).toEqual([]);
    expect([(await runtime.approve("last")).status, merged.length]).toEqual(["done", 1]);
  });
});

test("a fingerprint is looked at again before a refused attempt is repeated", async () => {
  let head = "aaa";
  const execute = () => {
    head = "bbb";
    throw new ToolError("Busy.", { kind: "transient" });
  };
  const merge = spy({ fingerprint: () => head, execute });
  const { runtime, start } = await open(script, { tools: { merge } });
  await start();
  expect((await runtime.approve("last")).waits).toMatchObject([{ reason: expect.stringContaining("target changed") }]);
  expect(merge.inputs).toHaveLength(1);
});

test.each(["preview", "fingerprint"])("a look-up that asks is not given a %s of its own, without end", async (key) => {
  const hook = { [key]: { tool: "get", input: () => ({}), read: (result) => result } };
  const { start } = await open(script, { tools: { merge: spy(hook), get: spy(hook) } });
  expect((await start()).waits).toMatchObject([{ tool: "get" }]);
});

test("a preview or a fingerprint need not be text", async () => {
  const merge = spy({ fingerprint: () => 7n, preview: () => ({ files: 2 }) });
  const { runtime, start } = await open(script, { tools: { merge } });
  expect((await start()).waits).toMatchObject([{ preview: expect.stringContaining('"files": 2') }]);
  expect((await runtime.approve("last")).status).toBe("done");
});

test.each([
  ["high", { verify: spy({ duty: "check", effect: "read" }), merge: spy() }, ["1 check passed"]],
  ["medium", { merge: spy() }, ["nothing confirmed the answer"]],
  [
    "medium",
    {
      verify: spy({ duty: "check", effect: "read" }),
      merge: spy({ checks: [{ action: "warn", test: () => "Odd." }] }),
    },
    ["1 warning", "1 check passed"],
  ],
  [
    "low",
    { merge: spy({ execute: () => Promise.reject(new Error("hung up")) }) },
    expect.arrayContaining(["1 call unsettled"]),
  ],
])("confidence is %s by the record", async (level, tools, reasons) => {
  const { start } = await open(script, { tools, policy: { default: "allow" } });
  expect((await start()).confidence).toEqual({ level, reasons });
});

test.each([
  ["go on past one that fails", new ToolError("Down."), "ok", 1],
  ["stop at one that may have landed", new Error("hung up"), "may have taken effect", 0],
])("several fallbacks %s", async (_, error, result, thirds) => {
  const failing = (thrown, options) => spy({ execute: () => Promise.reject(thrown), ...options });
  const tools = {
    merge: failing(new ToolError("Down."), { fallback: ["second", "third"] }),
    second: failing(error),
    third: spy(),
  };
  const { start, model } = await open(script, { tools, policy: { default: "allow" } });
  await start();
  expect([results(model)[0], tools.third.inputs.length]).toEqual([expect.stringContaining(result), thirds]);
});
