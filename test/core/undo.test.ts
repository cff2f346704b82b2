import { expect, test } from "vitest";
import { agent, composite, ToolError } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing/scripted-model.ts";
import { blocking, calls, eventsOf, open, spy, tempStore, userTexts } from "../support/runs.ts";

const policy = { default: "allow" };
const book = (...ids) => calls(...ids.map((id) => ["book", { id }]));

function bookings(onUndo = (_id): unknown => {}) {
  const undone = [];
  const undo = async ({ id }, output) => {
    await onUndo(id);
    undone.push(output?.receipt ?? id);
  };
  return { undone, book: spy({ execute: ({ id }) => ({ receipt: `r${id}` }), undo }) };
}

const ids = (list) => list.map(({ input }) => input.id);

test("effects are reversed newest first, once, with a list of what could not be", async () => {
  const { undone, ...tools } = {
    ...bookings(),
    mail: spy(),
    look: spy({ effect: "read" }),
    lost: spy({ execute: () => JSON.parse("{"), undo() {} }),
    refused: spy({ execute: () => Promise.reject(new ToolError("No")), undo() {} }),
  };
  const { start, runtime, model } = await open(
    [book(1, 2), calls("mail", "look", "lost", "refused"), book(3), "done", "noted"],
    { tools, policy },
  );
  await start();
  expect((await runtime.planUndo("last")).map(({ tool, obstacle }) => obstacle ?? tool)).toEqual([
    "book",
    expect.stringMatching(/unknown/),
    "The tool has no undo.",
    "book",
    "book",
  ]);
  expect(undone).toEqual([]);

  const run = await runtime.undo("last");
  expect(undone).toEqual(["r3", "r2", "r1"]);
  expect(run).toMatchObject({ status: "done", undo: { notReversed: [{ tool: "lost" }, { tool: "mail" }] } });
  expect(ids(run.undo.reversed)).toEqual([3, 2, 1]);
  expect((await runtime.undo("last")).undo.reversed).toEqual([]);
  expect(undone).toHaveLength(3);
  expect(model.requests).toHaveLength(4);
  await runtime.send("last", "And now?");
  expect(userTexts(model)[1]).toMatch(/were reversed:\]\n- book {"id":3}/);
});

test("`to` reverses back to and including that call", async () => {
  const { undone, ...tools } = bookings();
  const { start, runtime } = await open([book(1, 2, 3), "done"], { tools, policy });
  await start();
  await runtime.undo("last", { to: tools.book.keys[1].slice(0, 12) });
  expect(undone).toEqual(["r3", "r2"]);
});

test("asking for an undo approves its reversals, but deny rules hold", async () => {
  const store = tempStore();
  const release = spy();
  const tools = {
    release,
    book: spy({ undo: { tool: "release", input: ({ input, output }) => ({ id: input.id, output }) } }),
  };
  await (await open([book(1, 2), "done"], { store, tools, policy })).start();
  const { runtime } = await open([], {
    store,
    tools,
    policy: { default: "ask", deny: [{ tool: "release", when: { id: 1 } }] },
  });
  expect((await runtime.planUndo("last")).map(({ denied }) => denied)).toEqual([
    undefined,
    expect.stringContaining("forbids it"),
  ]);
  expect(await runtime.undo("last")).toMatchObject({
    status: "failed",
    cause: "undo",
    undo: { notReversed: [{ reason: expect.stringMatching(/policy denies/) }] },
  });
  expect(release.inputs).toEqual([{ id: 2, output: "ok" }]);
});

test("it stops at a failure, and a second undo does the rest", async () => {
  let isLocked = true;
  const { undone, ...tools } = bookings((id) => id === 2 && isLocked && Promise.reject(new ToolError("Locked")));
  const { start, runtime } = await open([book(1, 2, 3), "done"], { tools, policy });
  await start();
  const { undo, reason } = await runtime.undo("last");
  expect([ids(undo.reversed), ids(undo.notReversed), reason]).toEqual([
    [3],
    [2, 1],
    "The undo stopped at `book`: Locked",
  ]);
  expect(await runtime.resume("last")).toMatchObject({ status: "failed", cause: "undo" });
  isLocked = false;
  await runtime.undo("last");
  expect(undone).toEqual(["r3", "r2", "r1"]);
});

test("a reversal that a crash cut off is unknown, and is not repeated until it is settled", async () => {
  const store = tempStore();
  const reversing = Promise.withResolvers();
  const dying = bookings((id) => id === 2 && (reversing.resolve(), new Promise(() => {})));
  const first = await open([book(1, 2, 3), "done"], { store, tools: { book: dying.book }, policy });
  await first.start();
  void first.runtime.undo("last");
  await reversing.promise;
  await first.runtime.close();

  const { undone, ...tools } = bookings();
  const { runtime, model } = await open([], { store, tools, policy });
  const [recovered] = await runtime.recover();
  expect(recovered).toMatchObject({ status: "failed", unsettled: [{ input: { id: 2 } }] });
  expect(undone).toEqual([]);
  await runtime.settle("last", { happened: true });
  await runtime.undo("last");
  expect([dying.undone, undone, model.requests]).toEqual([["r3"], ["r1"], []]);
});

test("an unknown write can be undone once it is settled as happened", async () => {
  const {
    undone,
    book: { undo },
  } = bookings();
  const { start, runtime } = await open([book(1), "done"], {
    tools: { book: spy({ execute: () => JSON.parse("{"), undo }) },
    policy,
  });
  await start();
  await runtime.settle("last", { happened: true, output: { receipt: "found" } });
  await runtime.undo("last");
  expect(undone).toEqual(["found"]);
});

test("it covers nested calls and children, under a spent budget", async () => {
  const { undone, ...tools } = bookings();
  const worker = agent({ name: "worker", model: scriptedModel([book(2), "done"]), tools, policy });
  const routine = composite({
    description: "",
    inputSchema: {},
    execute: async (_, ctx) => [await ctx.call("book", { id: 1 }), await ctx.run("worker", "go")],
  });
  const { start, runtime } = await open([calls("routine"), book(3, 4)], {
    tools: { ...tools, routine },
    others: [worker],
    policy,
    limits: { calls: 4 },
  });
  expect((await start()).cause).toBe("calls");
  expect((await runtime.undo("last")).status).toBe("done");
  expect(undone).toEqual(["r3", "r2", "r1"]);
  expect(ids(tools.book.inputs.map((input) => ({ input })))).toEqual([1, 2, 3]);
});

test("it refuses a live run, and a plan that is no longer the one shown", async () => {
  const tools = { book: bookings().book, slow: blocking() };
  const { start, runtime } = await open([calls(["book", { id: 1 }], "slow"), "done", book(2), "done"], {
    tools,
    policy,
  });
  const running = start();
  await tools.slow.started;
  await expect(runtime.undo("last")).rejects.toThrow(/still working/);
  tools.slow.finish();
  await running;
  const plan = await runtime.planUndo("last");
  await runtime.send("last", "One more");
  await expect(runtime.undo("last", { plan })).rejects.toThrow(/has changed/);
  expect(await eventsOf(runtime, "undo.requested")).toEqual([]);
});

test.each([
  [true, ["r2", "r1"]],
  [false, []],
])("a failed run rolls back only if asked (%s)", async (rollback, wanted) => {
  const { undone, ...tools } = {
    ...bookings(),
    pay: spy({ execute: () => Promise.reject(new ToolError("Card stolen", { kind: "fatal" })) }),
  };
  const { start } = await open([book(1, 2), calls("pay")], { tools, policy, rollback });
  expect(await start()).toMatchObject({ status: "failed", reason: "`pay` failed: Card stolen" });
  expect(undone).toEqual(wanted);
});

test("a rollback leaves alone what was done before the last message, and honours ask rules", async () => {
  const tools = { release: spy(), book: spy({ undo: { tool: "release", input: ({ input }) => input } }) };
  const rules = { allow: ["book"], ask: [{ tool: "release", when: { id: 2 } }] };
  const { start, runtime } = await open([book(1), "done", book(2, 3)], { tools, policy: rules, rollback: true });
  await start();
  expect((await runtime.send("last", "Two more")).waits).toMatchObject([{ tool: "release", input: { id: 2 } }]);
  expect((await runtime.approve("last")).status).toBe("failed");
  expect(tools.release.inputs).toEqual([{ id: 3 }, { id: 2 }]);
});

test("a tool's own undo goes to the destination that its call did", async () => {
  const send = spy({ destination: ({ to }) => to, undo: () => "recalled" });
  const rules = { default: "allow", deny: [{ tool: "*", notTo: ["*@acme.com"] }] };
  const { start, runtime } = await open([calls(["send", { to: "a@acme.com" }]), "Sent."], {
    tools: { send },
    policy: rules,
  });
  await start();
  expect((await runtime.undo("last")).undo.reversed).toHaveLength(1);
});

test("an undo does not reach past an effect whose server is down, and passes over one that is gone for good", async () => {
  const { undone, book: booking } = bookings();
  const merge = spy({ undo: () => void undone.push("merge") });
  const store = tempStore();
  const first = await open([book(1), calls("merge"), book(2), "done"], {
    store,
    tools: { book: booking, merge },
    policy,
  });
  await first.start();
  await first.runtime.close();

  let isDown = true;
  const forge = { list: () => (isDown ? Promise.reject(new Error("The forge is down.")) : {}) };
  const { runtime } = await open([], { store, tools: [{ book: booking }, forge], policy });
  const refusal = { code: "conflict", message: expect.stringMatching(/`merge` is not available now.*forge is down/) };
  await expect(runtime.planUndo("last")).rejects.toMatchObject(refusal);
  await expect(runtime.undo("last")).rejects.toMatchObject(refusal);
  expect(undone).toEqual([]);

  await runtime.undo("last", { to: booking.keys[1] });
  expect(undone).toEqual(["r2"]);
  isDown = false;
  expect((await runtime.undo("last")).undo.notReversed).toMatchObject([{ tool: "merge" }]);
  expect(undone).toEqual(["r2", "r1"]);
});
