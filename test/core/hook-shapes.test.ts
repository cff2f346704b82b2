import { expect, test } from "vitest";
import { calls, open, results, spy } from "../support/runs.ts";

async function runWith(options) {
  const pay = spy({ retry: { attempts: 1 }, ...options });
  const { start, model } = await open([calls("pay"), "ok"], { tools: { pay }, policy: { allow: ["pay"] } });
  return { run: await start(), told: results(model)[0], pay };
}

const execute = () => Promise.reject(new Error("The line dropped."));

test.each([[{ happened: true }], ["happened"], [{ status: "not_happened" }], [true], [null], [undefined]])(
  "a reconcile that gives %j settles nothing, and is told the shape",
  async (answer) => {
    const { run, pay } = await runWith({ execute, reconcile: () => answer });
    expect(run.warnings).toEqual([expect.stringContaining('must give { status: "happened", output }')]);
    expect([run.unsettled.length, pay.inputs.length]).toEqual([1, 1]);
  },
);

test("a reconcile that does not know is no mistake", async () => {
  const { run } = await runWith({ execute, reconcile: () => ({ status: "unknown" }) });
  expect([run.unsettled.length, run.warnings]).toEqual([1, undefined]);
});

test.each([
  ["verify", { verify: () => ({ ok: true }) }, "must give `true`, or text"],
  ["check", { checks: [{ action: "block", test() {} }] }, "must give `true`, or text"],
  ["failure", { failure: () => true }, "`failure` must give a message"],
  ["async failure", { failure: async () => undefined }, "cannot be async"],
])("a %s of the wrong shape leaves the write unknown, and names the right one", async (_, hook, advice) => {
  const { run, told } = await runWith(hook);
  expect(told).toContain(advice);
  expect(run.unsettled).toHaveLength(1);
});
