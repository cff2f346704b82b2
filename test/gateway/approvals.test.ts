import { CallToolResultSchema, CreateTaskResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { composite } from "../../src/index.ts";
import { mcpServer } from "../../src/tools/mcp/index.ts";
import { httpOffice } from "../mcp/support.ts";
import { blocking, eventsOf, spy, tempStore } from "../support/runs.ts";
import { openGateway, read, WAYS } from "./support.ts";

const order = { order: "1042" };
const allow = { default: "allow" };
const receipt = { execute: () => ({ id: 7 }), outputSchema: z.object({ id: z.number() }) };
const until = (check) => vi.waitUntil(check, { timeout: 20_000, interval: 10 });
const openWait = (runtime) => until(async () => (await runtime.list({ hasOpenWait: true }))[0]?.waits[0]?.id);

describe.each(WAYS)("the $sdk client over $over", (way) => {
  test("is held while a person approves", async () => {
    const refund = spy(receipt);
    const { connect, runtime } = await openGateway({ tools: { refund }, gateway: { holdMs: 30_000 } });
    const held = (await connect(way)).call("refund", order);
    await runtime.approve(await openWait(runtime));
    expect(await held).toMatchObject({ status: "ok", text: '{"id":7}' });
    expect(refund.inputs).toEqual([order]);
  });

  test("is told what is pending, and its repeat after a restart executes the approved call once", async () => {
    const refund = spy(receipt);
    const options = { tools: { refund }, store: tempStore() };
    const before = await openGateway(options);
    const first = await before.connect(way);
    await first.list();
    const pending = await first.call("refund", order);
    expect(pending).toMatchObject({ isError: true, status: "pending" });
    expect(pending.text).toMatch(new RegExp(`has not run[^]*fairlead approve ${pending.wait}[^]*Repeat`));
    expect(pending.text.includes(`${before.url}/console/#/inbox/${pending.wait}`)).toBe(way.over === "http");
    expect((await first.call("refund", order)).wait).toBe(pending.wait);
    await before.stop();

    const { connect, runtime } = await openGateway(options);
    await runtime.approve(pending.wait);
    expect(refund.inputs).toEqual([]);
    const { call } = await connect(way);
    expect(await call("refund", { order: "other" })).toMatchObject({ status: "pending" });
    expect(await (await connect({ ...way, as: "eve" })).call("refund", order)).toMatchObject({ status: "pending" });
    expect(await call("refund", order)).toMatchObject({ status: "ok", run: pending.run, text: '{"id":7}' });
    const again = await call("refund", order);
    expect(again).toMatchObject({
      isRepeat: true,
      structuredContent: { id: 7 },
      text: expect.stringContaining("stored result"),
    });
    expect(refund.inputs).toEqual([order]);
  });

  test("gets the stored result after a lost reply, and a new call after that", async () => {
    const send = blocking();
    const { connect, runtime } = await openGateway({
      tools: { send, look: blocking({ effect: "read" }) },
      policy: allow,
    });
    const { call } = await connect(way);
    const leave = new AbortController();
    const lost = [call("send", {}, { signal: leave.signal })];
    const { runId } = await send.started;
    lost.push(call("look", {}, { signal: leave.signal }));
    const [look] = await until(async () => (await runtime.list()).length === 2 && runtime.list());
    await until(async () => (await eventsOf(runtime, "call.started", look.id)).length > 0);
    leave.abort();
    await Promise.allSettled(lost);
    // The read is cancelled, which shows that the gateway knows that the client has left.
    await until(async () => (await runtime.get(look.id)).cause === "cancelled");
    send.finish("sent");
    await until(async () => (await runtime.get(runId)).status === "done");

    expect(await call("send")).toMatchObject({
      run: runId,
      isRepeat: true,
      text: expect.stringMatching(/^sent\n.*stored/),
    });
    expect(send.inputs).toHaveLength(1);
    expect(await call("send")).toMatchObject({ text: "sent" });
    expect(send.inputs).toHaveLength(2);
  });
});

test("one 2025 client's cancel leaves another's request of the same number alone", async () => {
  const look = blocking({ effect: "read" });
  const { connect, runtime } = await openGateway({ tools: { look } });
  const [stays, leaves] = [await connect({ sdk: "v1" }), await connect({ sdk: "v1" })];
  const leave = new AbortController();
  const kept = stays.call("look", { by: 1 });
  const dropped = leaves.call("look", { by: 2 }, { signal: leave.signal }).catch(() => {});
  await until(() => look.inputs.length === 2);
  leave.abort();
  await dropped;
  await until(async () => (await runtime.list()).some(({ cause }) => cause === "cancelled"));
  look.finish("seen");
  expect(await kept).toMatchObject({ text: "seen" });
});

test("a denial is reported, and a repeat of a write whose outcome is unknown asks", async () => {
  const send = spy({ execute: () => Promise.reject(new Error("socket hang up")) });
  const { connect, runtime } = await openGateway({ tools: { send }, policy: allow });
  const { call } = await connect();
  expect(await call("send")).toMatchObject({
    isError: true,
    status: "unknown",
    text: expect.stringContaining("may have taken effect"),
  });
  const repeat = await call("send");
  expect(repeat.status).toBe("pending");
  await runtime.deny(repeat.wait, "It went out.");
  expect(await call("send")).toMatchObject({
    status: "denied",
    kind: "permission",
    text: expect.stringContaining("It went out."),
  });
  expect(send.inputs).toHaveLength(1);
  expect(await (await connect({ as: "eve" })).call("send")).toMatchObject({ status: "unknown" });
});

test("a write that is settled with no output does not break its output schema", async () => {
  const send = spy({ ...receipt, execute: () => Promise.reject(new Error("socket hang up")) });
  const { connect, runtime } = await openGateway({ tools: { send }, policy: allow });
  const { call, list } = await connect({ sdk: "v1" });
  await list();
  const { unsettled } = await runtime.get((await call("send")).run);
  await runtime.settle(unsettled[0].id, { happened: true });
  expect(await call("send")).toMatchObject({
    status: "ok",
    kind: "contract",
    text: expect.stringContaining("took effect"),
  });
  expect(send.inputs).toHaveLength(1);
});

test("a client is told that the approver changed its arguments", async () => {
  const refund = spy({ execute: () => "refunded" });
  const { connect, runtime } = await openGateway({ tools: { refund } });
  const { call } = await connect();
  await runtime.approve((await call("refund", { usd: 500 })).wait, { input: { usd: 50 } });
  const told = 'refunded\nThe approver changed the arguments of `refund` to {"usd":50}.';
  expect(await call("refund", { usd: 500 })).toMatchObject({ status: "ok", text: told });
  expect(await call("refund", { usd: 500 })).toMatchObject({ isRepeat: true, text: expect.stringContaining(told) });
  expect(refund.inputs).toEqual([{ usd: 50 }]);
});

test("an idempotency key names a call", async () => {
  const send = spy();
  const { call } = await (await openGateway({ tools: { send }, policy: allow })).connect();
  const under = (key) => ({ meta: { "fairlead/idempotencyKey": key } });
  const { run } = await call("send", {}, under("a"));
  expect(await call("send", {}, under("a"))).toMatchObject({ run, isRepeat: true });
  expect(await call("send", { other: 1 }, under("a"))).toMatchObject({ isError: true, kind: "logic" });
  await call("send", {}, under("b"));
  expect(send.inputs).toHaveLength(2);
});

test("a stored result says that its call has been undone", async () => {
  const { connect, runtime } = await openGateway({ tools: { send: spy({ undo: () => {} }) }, policy: allow });
  const { call } = await connect();
  const send = () => call("send", {}, { meta: { "fairlead/idempotencyKey": "a" } });
  const { run } = await send();
  expect((await send()).text).not.toContain("undone");
  await runtime.undo(run);
  expect(await send()).toMatchObject({ run, isRepeat: true, text: expect.stringContaining("since been undone") });
});

test("a call that only sleeps is not pending", async () => {
  const nap = composite({
    description: "Sleeps",
    inputSchema: { type: "object" },
    execute: async (_, context) => (await context.wait({ ms: 150 }), "awake"),
  });
  const { call } = await (await openGateway({ tools: { nap } })).connect();
  expect(await call("nap")).toMatchObject({ text: "awake" });
});

describe.each(["http", "stdio"])("tasks over %s", (over) => {
  const refunding = { name: "refund", arguments: order };

  test("2026: an approval executes the task, which is its principal's and outlasts a restart", async () => {
    const refund = spy(receipt);
    const options = { tools: { refund, look: spy({ effect: "read" }) }, store: tempStore() };
    const before = await openGateway(options);
    const first = await before.connect({ over, hasTasks: true });
    expect(await first.tasks.callTool({ name: "look" })).toMatchObject({ kind: "result" });
    const { task } = await first.tasks.callTool(refunding);
    const { taskId } = task;
    const [wait] = (await before.runtime.get(taskId)).waits;
    expect(task).toMatchObject({ status: "working", statusMessage: expect.stringContaining(wait.id) });
    expect((await first.tasks.callTool(refunding)).task.taskId).toBe(taskId);
    await before.stop();

    const { connect, runtime } = await openGateway(options);
    const { tasks } = await connect({ over, hasTasks: true });
    const other = await connect({ over, hasTasks: true, as: "eve" });
    for (const attempt of [
      () => other.tasks.get(taskId),
      () => other.tasks.cancel(taskId),
      () => other.tasks.update(taskId, {}),
      () => tasks.get("last"),
      () => tasks.get(taskId.slice(0, -1)),
    ])
      await expect(attempt()).rejects.toThrow("Task not found");
    expect(await tasks.get(taskId)).toMatchObject({ status: "working" });
    await runtime.approve(wait.id);
    expect(refund.inputs).toEqual([order]);
    expect(await tasks.waitFor(taskId)).toMatchObject({
      status: "completed",
      result: { structuredContent: { id: 7 } },
    });

    const start = async (id) => (await tasks.callTool({ name: "refund", arguments: { order: id } })).task.taskId;
    const [cancelled, denied] = [await start("a"), await start("b")];
    await tasks.cancel(cancelled);
    expect(await tasks.get(cancelled)).toMatchObject({ status: "cancelled" });
    await runtime.deny(await openWait(runtime));
    expect(read((await tasks.get(denied)).result)).toMatchObject({ isError: true, status: "denied" });
    expect(refund.inputs).toHaveLength(1);
  });

  test("2025: a call that asks for a task gets one", async () => {
    const refund = spy(receipt);
    const { connect, runtime } = await openGateway({ tools: { refund } });
    const { client, list } = await connect({ over, sdk: "v1" });
    expect(await list()).toMatchObject([{ execution: { taskSupport: "optional" } }]);
    const { tasks } = client.experimental;
    const start = async (input) =>
      (
        await client.request(
          { method: "tools/call", params: { name: "refund", arguments: input } },
          CreateTaskResultSchema,
          { task: {} },
        )
      ).task;

    const { taskId, status } = await start(order);
    expect(status).toBe("working");
    const result = tasks.getTaskResult(taskId, CallToolResultSchema);
    await runtime.approve(await openWait(runtime));
    expect(await result).toMatchObject({
      structuredContent: { id: 7 },
      _meta: { "io.modelcontextprotocol/related-task": { taskId } },
    });
    expect(await tasks.getTask(taskId)).toMatchObject({ status: "completed" });
    await expect(tasks.cancelTask(taskId)).rejects.toThrow("is over");
    await expect(
      (await connect({ over, sdk: "v1", as: "eve" })).client.experimental.tasks.getTask(taskId),
    ).rejects.toThrow("not found");

    expect(await tasks.cancelTask((await start({ order: "a" })).taskId)).toMatchObject({ status: "cancelled" });
    const denied = await start({ order: "b" });
    await runtime.deny(await openWait(runtime));
    expect(await tasks.getTask(denied.taskId)).toMatchObject({ status: "failed" });
    expect(refund.inputs).toEqual([order]);
  });
});

test("a task that a restart cut short goes on when it is asked after", async () => {
  const store = tempStore();
  const look = blocking({ effect: "read" });
  const policy = { ask: ["look"] };
  const before = await openGateway({ tools: { look }, store, policy });
  const { task } = await (await before.connect({ hasTasks: true })).tasks.callTool({ name: "look" });
  await before.runtime.approve(await openWait(before.runtime), { waitMs: 0 });
  await look.started;
  await before.stop();

  const { connect } = await openGateway({ tools: { look: spy({ effect: "read" }) }, store, policy });
  const done = await (await connect({ hasTasks: true })).tasks.waitFor(task.taskId, { pollIntervalMs: 20 });
  expect(read(done.result).text).toBe("ok");
});

test("a server's question reaches a task's client, and its task is waited out for any other", async () => {
  const office = await httpOffice();
  const tools = mcpServer("s", office.options);
  const { connect, runtime } = await openGateway({ tools, policy: { default: "allow", ask: ["s__book"] } });
  const { tasks } = await connect({ hasTasks: true, capabilities: { elicitation: { form: {} } } });
  const { taskId } = (await tasks.callTool({ name: "s__book", arguments: { trip: "Rome" } })).task;
  await runtime.approve(await openWait(runtime));
  const { status, inputRequests } = await tasks.get(taskId);
  expect(status).toBe("input_required");
  await tasks.update(taskId, {
    [Object.keys(inputRequests)[0]]: { action: "accept", content: { seat: "window", meal: false } },
  });
  expect(read((await tasks.waitFor(taskId, { pollIntervalMs: 20 })).result)).toMatchObject({
    status: "ok",
    text: expect.stringContaining("window"),
  });

  const exported = (await connect({ sdk: "v1" })).call("s__export");
  await until(async () => office.entries("task").length > 0 && (await eventsOf(runtime, "call.paused")).length > 1);
  office.add({ type: "finish" });
  expect(await exported).toMatchObject({ status: "ok", structuredContent: { rows: 3 } });
});
