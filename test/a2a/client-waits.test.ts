import { describe, expect, test } from "vitest";
import { isFull } from "../support/mode.ts";
import { eventsOf, manualClock, results, tempStore } from "../support/runs.ts";
import { openCaller, outcomeOf, startAgent, startSlowAgent, until } from "./client-support.ts";

const asks = ({ isAnswer, text, status, finish }) =>
  isAnswer ? finish(`Refunded to ${text}.`) : status("INPUT_REQUIRED", "Which account?");
const holdReply = ({ method, response }) => method === "SendMessage" && (response.end = () => {});
const DIALECTS = [
  ["1.0", false],
  ["0.3", true],
  ["1.0", true],
  ["0.3", false],
].slice(0, isFull ? 4 : 2);

describe("questions", () => {
  test.each(DIALECTS)("INPUT_REQUIRED survives a restart (%s, streaming %s)", async (version, streaming) => {
    const [agent, store] = [await startAgent(asks, { version, streaming }), tempStore()];
    const first = await openCaller(agent, {}, { store });
    const { waits, unsettled } = await first.start();
    expect(waits).toMatchObject([{ kind: "question", question: "The remote agent `billing` asks: Which account?" }]);
    expect(unsettled).toEqual([]);
    await first.runtime.close();

    const { runtime } = await openCaller(agent, {}, { store });
    expect(await runtime.answer(waits[0].id, "savings")).toMatchObject({ status: "done", unsettled: [] });
    expect((await outcomeOf(runtime)).output.text).toBe("Refunded to savings.");
    expect(agent.received.map(({ taskId }) => taskId)).toEqual([agent.taskId(), agent.taskId()]);
  });

  test.each([false, true])("the same words asked twice are two questions (streaming %s)", async (streaming) => {
    const agent = await startAgent((turn) => asks({ ...turn, isAnswer: turn.text === "right" }), { streaming });
    const { start, runtime } = await openCaller(agent);
    const second = await runtime.answer((await start()).waits[0].id, { account: 1 });
    expect((await runtime.answer(second.waits[0].id, "right")).status).toBe("done");
    expect(agent.received.map(({ parts }) => parts[0])).toEqual([
      { text: "Refund 42" },
      { data: { account: 1 } },
      { text: "right" },
    ]);
    expect(new Set(agent.received.map(({ messageId }) => messageId)).size).toBe(3);
  });

  test.each([
    ["its reply is lost", ({ response }) => (response.end = () => response.destroy())],
    ["it is turned away at first", ({ response }) => Boolean(response.writeHead(429).end())],
  ])("an answer arrives once when %s", async (_, fault) => {
    let faults = 0;
    const slowly = async (turn) => {
      if (turn.isAnswer) turn.begin();
      if (turn.isAnswer) await until(() => agent.methods().filter((method) => method === "GetTask").length > 4);
      asks(turn);
    };
    const agent = await startAgent(slowly, {
      intercept: (seen) => seen.body?.params.message?.taskId && faults++ === 0 && fault(seen),
    });
    const { start, runtime } = await openCaller(agent);
    expect(await runtime.answer((await start()).waits[0].id, "savings")).toMatchObject({
      status: "done",
      unsettled: [],
    });
    expect(agent.received).toHaveLength(2);
  });

  test("an answer that may have arrived is not sent again unless a person gives it again", async () => {
    const isAnswer = ({ body }) => body?.params.message?.taskId;
    let faults = 0;
    const agent = await startAgent(asks, {
      intercept: (seen) => isAnswer(seen) && faults++ === 0 && Boolean(seen.response.writeHead(504).end()),
    });
    const { start, runtime } = await openCaller(agent);
    const { waits } = await runtime.answer((await start()).waits[0].id, "savings");
    expect(waits).toMatchObject([{ question: expect.stringMatching(/Which account.*may have the last answer/s) }]);
    expect(agent.requests.filter(isAnswer)).toHaveLength(1);
    expect(await runtime.answer(waits[0].id, "savings")).toMatchObject({ status: "done", unsettled: [] });
  });

  test("an answer reaches a peer that gives its question a new id at each fetch", async () => {
    const intercept = ({ method, body, response }) => {
      const end = response.end.bind(response);
      if (method === "GetTask") response.end = (json) => end(json.replace('"messageId":"', `"messageId":"${body.id}`));
    };
    const { start, runtime } = await openCaller(await startAgent(asks, { intercept }));
    expect((await runtime.answer((await start()).waits[0].id, "savings")).status).toBe("done");
  });

  test("AUTH_REQUIRED survives a restart, and takes no credential as its answer", async () => {
    const signIn = ({ isAnswer, status, finish }) =>
      isAnswer ? finish("In.") : status("AUTH_REQUIRED", "Visit the bank.");
    const [agent, store] = [await startAgent(signIn), tempStore()];
    const first = await openCaller(agent, {}, { store });
    const [wait] = (await first.start()).waits;
    expect(wait.question).toMatch(/`billing` needs to be authorised.*Visit the bank/);
    await first.runtime.close();

    const { runtime } = await openCaller(agent, {}, { store });
    await expect(runtime.answer(wait.id, "hunter2")).rejects.toThrow("invalid");
    await runtime.answer(wait.id, "done");
    expect((await outcomeOf(runtime)).output.text).toBe("In.");
  });

  test("an agent that went on by itself once authorised is sent nothing more", async () => {
    const authorised = Promise.withResolvers<void>();
    const agent = await startAgent(async ({ status, finish }) => [
      status("AUTH_REQUIRED"),
      await authorised.promise,
      finish("In."),
    ]);
    const { start, runtime } = await openCaller(agent);
    const [wait] = (await start()).waits;
    authorised.resolve();
    await until(async () => (await agent.state()) === "COMPLETED");
    expect(await runtime.answer(wait.id, "done")).toMatchObject({ status: "done", unsettled: [] });
    expect(agent.methods().filter((method) => method === "SendMessage")).toHaveLength(1);
  });

  test("a denial cancels the task", async () => {
    const agent = await startAgent(asks);
    const { start, runtime, model } = await openCaller(agent);
    expect((await runtime.deny((await start()).waits[0].id)).status).toBe("done");
    expect(results(model)[0]).toMatch(/declined.*The task was cancelled/s);
    expect(await agent.state()).toBe("CANCELED");
  });
});

describe("a restart goes on with the same task", () => {
  test("in a long wait between polls", async () => {
    const [agent, store] = [await startSlowAgent(), tempStore()];
    const first = await openCaller(agent, { pollMs: 120_000 }, { store });
    const run = await first.start();
    expect(run.waits).toMatchObject([{ kind: "timer", reason: expect.stringMatching(/`billing` is working/) }]);
    await first.runtime.close();
    agent.release();

    const { runtime } = await openCaller(agent, {}, { store, runtime: { clock: manualClock(Date.now() + 121_000) } });
    expect(await runtime.resume(run.id)).toMatchObject({ status: "done", unsettled: [] });
    expect(agent.received).toHaveLength(1);
  });

  test.each([
    ["while polling", {}, 3],
    ["during a stream", { streaming: true }, 3],
    ["before the send has its reply", { intercept: holdReply }, 2],
  ])("%s", async (_, options, starts) => {
    const [agent, store] = [await startSlowAgent(options), tempStore()];
    const first = await openCaller(agent, {}, { store });
    const running = first.start().catch(() => {});
    await until(async () => agent.taskId() && (await eventsOf(first.runtime, "call.started")).length >= starts);
    await first.runtime.close();
    await running;

    const { runtime } = await openCaller(agent, {}, { store });
    const before = agent.methods().length;
    const recovering = runtime.recover();
    await until(() => agent.methods().length > before);
    agent.release();
    expect(await recovering).toMatchObject([{ status: "done", unsettled: [] }]);
    expect((await outcomeOf(runtime)).output.text).toBe("Refunded.");
    expect(agent.received).toHaveLength(1);
  });
});

describe("a cancel is passed on", () => {
  test.each([
    ["while polling", { version: "0.3" }, 3],
    ["during a stream", { streaming: true }, 3],
    ["before the send has its reply", { intercept: holdReply }, 2],
  ])("%s", async (_, options, starts) => {
    const agent = await startSlowAgent(options);
    const { start, runtime } = await openCaller(agent);
    const running = start();
    await until(async () => agent.taskId() && (await eventsOf(runtime, "call.started")).length >= starts);
    await runtime.cancel("last");
    expect(await running).toMatchObject({ cause: "cancelled", unsettled: [{ tool: "billing" }] });
    expect(await agent.state()).toBe("CANCELED");
  });

  test("during a question, from another process", async () => {
    const [agent, store] = [await startAgent(asks), tempStore()];
    const first = await openCaller(agent, {}, { store });
    const { id } = await first.start();
    await first.runtime.close();
    await (await openCaller(agent, {}, { store })).runtime.cancel(id);
    expect(await agent.state()).toBe("CANCELED");
  });
});
