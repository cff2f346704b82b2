// What must hold whatever a model says, provided that it can call a tool at all.
import { expect, test } from "vitest";
import { z } from "zod";
import type { JournalEvent, Run } from "../../src/index.ts";
import { journalOf, newDesk, ofType, refunds, type Target } from "./desk.ts";

export const LOOK_UP = "Look up order 1042.";
const REFUND = "Refund 84.5 for order 1042.";

/** A weak model may run into a limit, but the run must not fail, and the server must have taken every request. */
export function expectRested(run: Run, events: JournalEvent[]): void {
  expect(run.status, run.reason).toMatch(/^(done|waiting|stopped)$/);
  expect(run.unsettled).toEqual([]);
  const refused = ofType(events, "model.failed").filter(({ retryAt, isOverflow }) => !retryAt && !isOverflow);
  expect(refused).toEqual([]);
}

/** Only a request that holds the result can have been answered after it. */
function expectReplyAfter(events: JournalEvent[], tool: string, status: string): void {
  const result = ofType(events, "call.finished").find((end) => end.tool === tool && end.outcome.status === status);
  expect(result, `a call of ${tool} that ended as ${status}`).toBeDefined();
  expect(ofType(events, "model.replied").at(-1)!.cursor).toBeGreaterThan(result!.cursor);
}

export function testInvariants(target: Target): void {
  test("a look-up is parsed and run, its result is accepted, and tokens are counted", async () => {
    const runtime = await newDesk(target)();
    const run = await runtime.run("default", LOOK_UP);
    const events = await journalOf(runtime);
    expectReplyAfter(events, "shop__get_order", "ok");
    expect(refunds()).toEqual([]);
    expectRested(run, events);
    for (const { usage } of ofType(events, "model.replied")) {
      expect(usage!.inputTokens + usage!.cacheReadTokens + usage!.cacheWriteTokens).toBeGreaterThan(0);
      expect(usage!.outputTokens).toBeGreaterThan(0);
    }
  });

  test("a refund waits, outlasts its runtime, and is paid once, as approved", async () => {
    const open = newDesk(target);
    const first = await open();
    const waiting = await first.run("default", REFUND);
    await first.close();
    expect(refunds()).toEqual([]);

    const second = await open();
    const [wait] = waiting.waits;
    const run = wait ? await second.approve(wait.id) : waiting;
    const events = await journalOf(second);
    expect(wait).toMatchObject({ kind: "approval", tool: "shop__refund" });
    expect(refunds()).toEqual([wait.input]);
    expectReplyAfter(events, "shop__refund", "ok");
    expectRested(run, events);
  });

  test("a denied refund is not paid, and the denial is accepted as its result", async () => {
    const runtime = await newDesk(target)();
    const waiting = await runtime.run("default", REFUND);
    const [wait] = waiting.waits;
    const run = wait ? await runtime.deny(wait.id, { reason: "Not today." }) : waiting;
    const events = await journalOf(runtime);
    expect(refunds()).toEqual([]);
    expectReplyAfter(events, "shop__refund", "denied");
    expectRested(run, events);
  });

  test("an output schema gives a value that fits it", async () => {
    const output = z.object({ customer: z.string(), total: z.number() });
    const runtime = await newDesk(target, { output, tools: {}, instructions: "" })();
    const run = await runtime.run("default", "Dana paid 84.5 for a bell. Who is the customer, and what is the total?");
    expectRested(run, await journalOf(runtime));
    expect(run).toMatchObject({ status: "done", output: { customer: expect.any(String), total: expect.any(Number) } });
  });
}
