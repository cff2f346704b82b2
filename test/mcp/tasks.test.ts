import { expect, test } from "vitest";
import { pollDelay } from "../../src/tools/mcp/tasks.ts";
import { tempStore } from "../support/runs.ts";
import { gated, httpOffice, reference, stdioOffice } from "./support.ts";

test.each([
  ["stdio", async () => stdioOffice()],
  ["HTTP", () => httpOffice()],
])("a task is followed through its question to its result, over %s", async (_, make) => {
  const office = await make();
  const { runtime, call } = await gated(office.options);
  const { waits } = await call("export", { asks: true });
  expect(waits).toMatchObject([{ kind: "question", question: expect.stringContaining("Oslo") }]);
  office.add({ type: "finish" });
  const run = await runtime.answer(waits[0].id, { seat: "2C" });
  expect(run).toMatchObject({ status: "done", output: { rows: 3, seat: "2C", meal: true }, unsettled: [] });
  expect(office.entries("task")).toHaveLength(1);
});

test("a task that fails may have done part of its work, and is not started again", async () => {
  const office = await httpOffice();
  office.add({ type: "finish", fails: true });
  const run = await (await gated(office.options)).call("export");
  expect(run).toMatchObject({
    reason: expect.stringContaining("The disk is full"),
    unsettled: [{ tool: "s__export" }],
  });
  expect(office.entries("task")).toHaveLength(1);
});

test("a slow task rests its run, and a cancel from a later process cancels it", async () => {
  const office = await httpOffice();
  const store = tempStore();
  const first = await gated(office.options, { store });
  const waiting = await first.call("export", { pollIntervalMs: 3_600_000 });
  expect(waiting).toMatchObject({ status: "waiting", waits: [{ kind: "timer" }] });
  await first.runtime.close();
  const { runtime } = await gated(office.options, { store });
  expect((await runtime.cancel(waiting.id)).unsettled).toHaveLength(1);
  expect(office.entries("aborted")).toHaveLength(1);
});

test.each([
  [503, { status: "done", unsettled: [] }],
  [403, { unsettled: [{ tool: "s__export" }] }],
])("a poll that meets HTTP %i never starts the task again, nor counts as a refusal", async (status, expected) => {
  const office = await httpOffice();
  const { runtime, call } = await gated(office.options);
  const { waits } = await call("export", { asks: true });
  office.failNext = status;
  office.add({ type: "finish" });
  expect(await runtime.answer(waits[0].id, { seat: "2C" })).toMatchObject(expected);
  expect(office.entries("task")).toHaveLength(1);
});

test("a write whose task went with its stdio server is unknown", async () => {
  const office = stdioOffice();
  const store = tempStore();
  const first = await gated(office.options, { store });
  const { waits } = await first.call("export", { asks: true });
  await first.runtime.close();
  const run = await (await gated(office.options, { store })).runtime.answer(waits[0].id, { seat: "2C" });
  expect(run).toMatchObject({ reason: expect.stringContaining("no longer has this task"), unsettled: [{}] });
  expect(office.entries("task")).toHaveLength(1);
});

test("an older server's task works too, with its question", async () => {
  const { runtime, call } = await gated(reference("everything"));
  const { waits } = await call("simulate-research-query", { topic: "python", ambiguous: true });
  const run = await runtime.answer(waits[0].id, { interpretation: "snake" });
  expect(run).toMatchObject({ status: "done", output: expect.stringContaining("Research Report: python (snake)") });
});

test("polls slow down, and never rest a run whose server would end with the process", () => {
  const delay = (polls: number, status: object, isStdio = false) =>
    pollDelay({ id: "t", polls, answered: [] }, { ...status }, isStdio);
  expect([0, 20, 5000].map((polls) => delay(polls, { pollIntervalMs: -1 }))).toEqual([100, 3834, 60_000]);
  expect([delay(0, { pollInterval: 90_000 }), delay(0, { pollInterval: 90_000 }, true)]).toEqual([90_000, 60_000]);
});
