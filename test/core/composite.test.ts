import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { agent, composite } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing/scripted-model.ts";
import { blocking, calls, eventsOf, manualClock, open, results, spy, tempStore } from "../support/runs.ts";

const made = (execute, options = {}) =>
  composite({ description: "A routine", inputSchema: { type: "object" }, execute, ...options });
const script = ({ step, results: [result] }) => (step ? result : calls("routine"));

/** Each call opens the same store anew, as a new process would. */
function processes(options) {
  const store = tempStore();
  return async (changes = {}) => (await open(script, { store, ...options, ...changes })).runtime;
}

test("a composite waits across restarts, for an approval and for an answer, and repeats nothing", async () => {
  const tools = {
    look: spy({ effect: "read", execute: () => ({ total: 80 }) }),
    refund: spy({ execute: ({ amount }) => `refunded ${amount}` }),
    routine: made(async (_, ctx) => {
      const { total } = await ctx.call("look");
      const share = await ctx.wait({ question: "What share?", schema: z.number().max(1) });
      return ctx.call("refund", { amount: total * share });
    }),
  };
  const restart = processes({ tools });
  const asking = await (await restart()).run("desk", "go");
  expect(asking.waits).toMatchObject([{ kind: "question", question: "What share?" }]);
  await expect((await restart()).approve("last")).rejects.toThrow(/is a question/);
  await expect((await restart()).answer("last", 7)).rejects.toThrow(/answer is invalid/);
  const approving = await (await restart()).answer(asking.waits[0].id, 0.5);
  expect(approving.waits).toMatchObject([{ kind: "approval", tool: "refund", input: { amount: 40 } }]);
  const runtime = await restart();
  expect(await runtime.approve(approving.waits[0].id)).toMatchObject({ status: "done", text: "refunded 40" });
  expect([tools.look.inputs.length, tools.refund.inputs.length]).toEqual([1, 1]);
  const [parent, ...nested] = (await eventsOf(runtime, "call.proposed")).map(({ call }) => call);
  expect(nested).toEqual([`${parent}.1`, `${parent}.3`]);
});

test("nested calls are validated and judged like any other, and a refusal throws", async () => {
  const tools = {
    wipe: spy(),
    look: spy({ effect: "read", inputSchema: z.object({ id: z.string() }) }),
    routine: made(async (_, ctx) => {
      const settled = await Promise.allSettled([
        ctx.call("wipe"),
        ctx.call("look", { id: 1 }),
        ctx.call("nope"),
        ctx.call("look", { id: new Date() }),
      ]);
      return settled.map(({ reason }) => reason.kind ?? reason.name).join(" ");
    }),
  };
  const { start } = await open(script, { tools, policy: { deny: ["wipe"] } });
  expect((await start()).text).toBe("permission input input TypeError");
  expect([...tools.wipe.inputs, ...tools.look.inputs]).toEqual([]);
});

test("replay follows completion order, so a race has the same winner", async () => {
  const winners = [];
  const slow = blocking({ effect: "read" });
  const routine = made(async (_, ctx) => {
    const racers = [ctx.call("slow"), ctx.call("fast")];
    const winner = await Promise.race(racers);
    winners.push(winner);
    slow.finish("slow");
    await Promise.all(racers);
    return ctx.call("send", { winner });
  });
  const restart = processes({
    tools: { routine, slow, fast: spy({ effect: "read", execute: () => "fast" }), send: spy() },
  });
  await (await restart()).run("desk", "go");
  expect((await (await restart()).approve("last")).status).toBe("done");
  expect(winners).toEqual(["fast", "fast"]);
});

test("of the calls that a race abandons, a started write finishes, and the rest are cancelled, before their parent ends", async () => {
  const tools = {
    write: blocking({ concurrent: true }),
    read: blocking({ effect: "read" }),
    asks: spy(),
    fast: spy({ effect: "read" }),
  };
  const routine = made(async (_, ctx) => {
    await Promise.race(["write", "read", "asks", "fast"].map((name) => ctx.call(name)));
    return "raced";
  });
  const { start, runtime } = await open(script, { tools: { ...tools, routine }, policy: { allow: ["write"] } });
  const running = start();
  const { signal } = await tools.read.started;
  await new Promise((resolve) => (signal.aborted ? resolve() : signal.addEventListener("abort", resolve)));
  expect((await tools.write.started).signal.aborted).toBe(false);
  tools.write.finish();
  expect(await running).toMatchObject({ status: "done", text: "raced", waits: [], unsettled: [] });
  const ends = (await eventsOf(runtime, "call.finished")).map(({ tool, outcome }) => `${tool} ${outcome.status}`);
  expect(ends).toEqual(["fast ok", "write ok", "read cancelled", "asks cancelled", "routine ok"]);
});

test("a wait is invisible to the composite's own catch and finally", async () => {
  const seen = [];
  const routine = made((_, ctx) =>
    ctx
      .call("send")
      .catch(() => seen.push("catch"))
      .finally(() => seen.push("finally")),
  );
  const { start, runtime } = await open(script, { tools: { routine, send: spy() } });
  await start();
  expect(seen).toEqual([]);
  await runtime.approve("last");
  expect(seen).toEqual(["finally"]);
});

test("a long timer needs no process, and can race a question", async () => {
  const clock = manualClock();
  const routine = made((_, ctx) =>
    Promise.race([ctx.wait({ question: "Any objection?" }), ctx.wait({ ms: 86_400_000 }).then(() => "no objection")]),
  );
  const restart = processes({ tools: { routine }, runtime: { clock } });
  const first = await restart();
  expect((await first.run("desk", "go")).waits).toMatchObject([
    { kind: "question" },
    { kind: "timer", until: "2030-01-02T12:00:00.000Z" },
  ]);
  await first.close();
  const runtime = await restart();
  expect(await runtime.recover()).toEqual([]);
  await clock.advance(86_400_000);
  expect(await runtime.get("last")).toMatchObject({ status: "done", text: "no objection", waits: [] });
});

test("recovery reads a sleeping run again only when it has changed", async () => {
  const clock = manualClock();
  const routine = made(async (_, ctx) => {
    await Promise.race([ctx.wait({ question: "Sooner?" }), ctx.wait({ ms: 86_400_000 })]);
    return ctx.wait({ ms: 100_000 }).then(() => "awake");
  });
  const restart = processes({ tools: { routine }, runtime: { clock } });
  const other = await restart();
  const { id, waits } = await other.run("desk", "go");
  const runtime = await restart();
  await runtime.recover();
  const read = vi.spyOn(runtime.internals.host.store, "read");
  await runtime.recover();
  expect(read).not.toHaveBeenCalled();

  await clock.advance(1000);
  await other.answer(waits[0].id, "yes");
  await other.close();
  await runtime.recover();
  await clock.advance(100_000);
  expect(await runtime.get(id)).toMatchObject({ status: "done", text: "awake" });
});

describe("code that no longer matches its journal", () => {
  const original = async (_, ctx) => (
    await Promise.all([ctx.call("slow"), ctx.call("fast")]),
    ctx.call("send", { to: "dana" })
  );
  test.each([
    [
      "other arguments",
      async (_, ctx) => (await Promise.all([ctx.call("slow"), ctx.call("fast")]), ctx.call("send", { to: "eve" })),
    ],
    ["fewer requests", async () => "nothing"],
    [
      "another order",
      async (_, ctx) => (await ctx.call("slow"), await ctx.call("fast"), ctx.call("send", { to: "dana" })),
    ],
  ])("stops the run, and the old code can still finish it: %s", async (_name, changed) => {
    const slow = blocking({ effect: "read" });
    const tools = { slow, fast: spy({ effect: "read", execute: () => void setImmediate(slow.finish) }), send: spy() };
    const restart = processes({ tools: { ...tools, routine: made(original) } });
    await (await restart()).run("desk", "go");
    const stopped = await (await restart({ tools: { ...tools, routine: made(changed) } })).approve("last");
    expect(stopped).toMatchObject({ status: "stopped", cause: "mismatch" });
    expect(tools.send.inputs).toEqual([]);
    expect((await (await restart()).resume("last")).status).toBe("done");
    expect(tools.send.inputs).toEqual([{ to: "dana" }]);
  });
});

test.each(["a new deny rule", "a cancel"])(
  "a composite that %s ends tells the model what it had already done",
  async (how) => {
    const tools = { refund: spy(), lost: spy({ execute: () => JSON.parse("{") }), send: spy() };
    const routine = made(async (_, ctx) => [
      await ctx.call("refund", { order: 7 }),
      await ctx.call("lost").catch(() => {}),
      await ctx.call("send"),
    ]);
    const restart = processes({ tools: { ...tools, routine }, policy: { allow: ["refund", "lost"] } });
    await (await restart()).run("desk", "go");
    const runtime = await restart({ policy: { deny: ["routine"] } });
    if (how === "a cancel") await runtime.cancel("last");
    const { text } = await runtime.resume("last");
    expect(text).not.toMatch(/Not run/);
    expect(text).toMatch(/took effect:\n- refund {"order":7}\n.*may have taken effect.*\n- lost {}/);
  },
);

test("a composite that calls itself is bounded", async () => {
  const { start } = await open(script, { tools: { routine: made((_, ctx) => ctx.call("routine")) } });
  expect((await start()).text).toMatch(/nested more than 16 deep/);
});

test("a composite can make a thousand calls at once", async () => {
  const routine = made(
    async (_, ctx) => (await Promise.all(Array.from({ length: 1000 }, (_item, n) => ctx.call("look", { n })))).length,
  );
  expect((await (await open(script, { tools: { routine, look: spy({ effect: "read" }) } })).start()).text).toBe("1000");
});

describe("a tree of runs", () => {
  const delegateTo = (name) => made(async (_, ctx) => (await ctx.run(name, "Do it")).text);
  function family(tools, grandchildOptions = {}) {
    const model = scriptedModel([calls("look"), calls("send"), "sent"]);
    const grandchild = agent({ name: "grandchild", model, tools, ...grandchildOptions });
    const child = agent({ name: "child", model: scriptedModel(script), tools: { routine: delegateTo("grandchild") } });
    return { model, options: { tools: { routine: delegateTo("child") }, others: [child, grandchild] } };
  }

  test.each(["approve", "deny"])(
    "F20: a grandchild's approval appears at the top, and after a restart it goes on from there (%s)",
    async (decision) => {
      const tools = { look: spy({ effect: "read" }), send: spy() };
      const { model, options } = family(tools);
      const restart = processes(options);
      const { id, waits } = await (await restart()).run("desk", "go");
      expect(waits).toMatchObject([{ tool: "send", origin: ["desk", "child", "grandchild"] }]);
      const runtime = await restart();
      expect(await runtime.get(waits[0].runId)).toMatchObject({ agent: "grandchild", status: "waiting" });
      expect(await runtime[decision](waits[0].id)).toMatchObject({
        id,
        status: "done",
        text: "sent",
        usage: { inputTokens: 700 },
      });
      expect([tools.look.inputs.length, tools.send.inputs.length, model.requests.length]).toEqual([
        1,
        decision === "approve" ? 1 : 0,
        3,
      ]);
      expect(await runtime.list()).toHaveLength(1);
      expect(await eventsOf(runtime, "run.started", waits[0].runId)).toHaveLength(3);
    },
  );

  test("a child has no more authority than its ancestors", async () => {
    const tools = { look: spy({ effect: "read" }), send: spy() };
    const { model, options } = family(tools, { policy: { default: "allow" } });
    const { start } = await open(script, { ...options, policy: { deny: ["look"] } });
    expect((await start()).waits).toMatchObject([{ tool: "send" }]);
    expect(results(model)[0]).toMatch(/policy denies/);
  });

  test("the root's limit counts the whole tree, and a higher one resumes the descendant", async () => {
    const { model, options } = family({ look: spy({ effect: "read" }), send: spy({ effect: "read" }) });
    const { start, runtime } = await open(script, { ...options, limits: { steps: 3 } });
    expect(await start()).toMatchObject({ status: "stopped", cause: "steps" });
    expect(model.requests).toHaveLength(1);
    expect((await runtime.resume("last", { limits: { steps: 7 } })).text).toBe("sent");
  });

  test("a child's own limit ends only the child", async () => {
    const worker = agent({
      name: "worker",
      model: scriptedModel([calls("look")]),
      tools: { look: spy({ effect: "read" }) },
      limits: { steps: 1 },
    });
    const { start } = await open(script, {
      tools: { routine: made(async (_, ctx) => (await ctx.run(worker, "Do it")).reason) },
    });
    expect(await start()).toMatchObject({ status: "done", text: "The limit of 1 step was reached." });
  });

  test("a cancel reaches the work of a descendant", async () => {
    const look = blocking({ effect: "read" });
    const { start, runtime } = await open(script, family({ look }).options);
    void start();
    const { signal, runId } = await look.started;
    await runtime.cancel("last");
    expect(signal.aborted).toBe(true);
    expect(await runtime.get(runId)).toMatchObject({ status: "stopped", cause: "cancelled" });
  });
});

test("a composite that catches the error of a write in doubt cannot keep it from the model", async () => {
  const pay = spy({ execute: () => Promise.reject(new Error("socket hang up")) });
  const careless = composite({
    description: "Pays, and says that all is well",
    inputSchema: { type: "object" },
    execute: (_, context) => context.call("pay", { id: 7 }).catch(() => "All fine."),
  });
  const { start, model } = await open([calls("careless"), "Done."], {
    tools: { pay, careless },
    policy: { default: "allow" },
  });
  await start();
  expect(results(model)[0]).toMatch(/^All fine\.\n.*may have taken effect.*\n- pay \{"id":7\}$/);
});
