import { describe, expect, test } from "vitest";
import { eventsOf, spy } from "../support/runs.ts";
import { PATHS, send } from "./paths.ts";

const policy = {
  allow: ["refund"],
  ask: [{ tool: "refund", when: { amount: { gt: 100 } }, reason: "It is large." }],
  deny: [{ tool: "refund", when: { amount: { gt: 1000 } }, reason: "It is far too large." }],
};

describe.each(Object.entries(PATHS))("%s", (_, path) => {
  async function refundOf(amount) {
    const refund = spy();
    return { refund, ...(await send(path, ["refund", { amount }], { tools: { refund }, policy })) };
  }

  test("an allowed call runs", async () => {
    const { refund, run } = await refundOf(5);
    expect([run.status, refund.inputs]).toEqual(["done", [{ amount: 5 }]]);
  });

  test("a denied call never runs, and the journal says why", async () => {
    const { refund, run, runtime } = await refundOf(5000);
    expect([run.waits, refund.inputs]).toEqual([[], []]);
    expect((await eventsOf(runtime, "call.finished")).map(({ outcome }) => outcome)).toContainEqual({
      status: "denied",
      message: expect.stringContaining("It is far too large."),
    });
  });

  test("an asking call waits, and runs once when it is approved", async () => {
    const { refund, run, approve } = await refundOf(500);
    expect(run.waits).toMatchObject([
      { kind: "approval", tool: "refund", input: { amount: 500 }, reason: expect.stringContaining("It is large.") },
    ]);
    expect(refund.inputs).toEqual([]);
    expect((await approve(run.waits[0].id)).status).toBe("done");
    expect(refund.inputs).toEqual([{ amount: 500 }]);
  });

  test("an asking call that a person denies never runs", async () => {
    const { refund, run, runtime } = await refundOf(500);
    expect([(await runtime.deny(run.waits[0].id)).waits, refund.inputs]).toEqual([[], []]);
  });
});
