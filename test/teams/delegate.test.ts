import { expect, test } from "vitest";
import { z } from "zod";
import { delegate } from "../../src/index.ts";
import { blocking, calls, eventsOf, open, spy, tempStore } from "../support/runs.ts";
import { lastText, member, thenReport, toolNames } from "./support.ts";

const ask = (tool, task = "Do it") => calls([tool, { task }]);
const broken = () => Promise.reject(new Error("The model is down."));

test("a child gets a brief and a narrow toolset, and gives a typed result", async () => {
  const tools = { look: spy({ effect: "read" }), wipe: spy() };
  const analyst = member("analyst", ["not JSON", '{"risk":3}'], { tools });
  const rate = delegate({
    agent: analyst,
    tools: ["look"],
    inputSchema: z.object({ orderId: z.string() }),
    brief: ({ orderId }) => `Rate order ${orderId}`,
    output: z.object({ risk: z.number() }),
  });
  const { runtime } = await open([], { tools: { rate } });
  expect((await runtime.call("desk", "rate", { orderId: "7" })).output).toEqual({ risk: 3 });
  expect(analyst.model.requests[0].messages).toEqual([{ role: "user", text: "Rate order 7" }]);
  expect(toolNames(analyst)).toEqual(["look"]);
});

/** Each process defines its agents anew, and its runtime is told only of the top one. */
function family(store) {
  const [look, deploy, rollBack] = [spy({ effect: "read" }), spy({ undo: () => rollBack.execute({}, {}) }), spy()];
  const grandchild = member("grandchild", thenReport(calls("look"), calls("deploy")), { tools: { look, deploy } });
  const child = member("child", thenReport(ask("further")), { tools: { further: delegate({ agent: grandchild }) } });
  const opening = open(thenReport(ask("down")), { store, tools: { down: delegate({ agent: child }) } });
  return opening.then((opened) => ({ ...opened, look, deploy, rollBack, grandchild }));
}

test.each([
  ["approve", 1, "ok"],
  ["deny", 0, "a person denied"],
])(
  "F20: a grandchild's request is at the top with its origin, and after a restart `%s` redoes nothing",
  async (verb, deploys, text) => {
    const store = tempStore();
    const first = await family(store);
    const { waits } = await first.start();
    expect(waits).toMatchObject([{ kind: "approval", tool: "deploy", origin: ["desk", "child", "grandchild"] }]);
    await first.runtime.close();

    const second = await family(store);
    expect(await second.runtime[verb](waits[0].id)).toMatchObject({
      status: "done",
      text: expect.stringContaining(text),
    });
    expect([second.look.inputs.length, second.deploy.inputs.length, second.grandchild.model.requests.length]).toEqual([
      0,
      deploys,
      1,
    ]);

    const third = await family(store);
    expect((await third.runtime.undo("last")).undo.reversed).toHaveLength(deploys);
    expect(third.rollBack.inputs).toHaveLength(deploys);
  },
);

test("a child has no more authority than its parent, and no looser limits than its agent", async () => {
  const [wipe, pay] = [spy(), spy({ effect: "read" })];
  const child = member("child", () => calls("wipe", "pay"), {
    tools: { wipe, pay },
    policy: { default: "allow" },
    limits: { steps: 2 },
  });
  const down = delegate({ agent: child, limits: { steps: 50 }, retries: 0 });
  const { start } = await open(thenReport(ask("down")), { tools: { down }, policy: { deny: ["wipe"] } });
  expect((await start()).text).toContain("The limit of 2 steps");
  expect([wipe.inputs.length, pay.inputs.length]).toEqual([0, 2]);
});

test("children run side by side, under one budget", async () => {
  const slow = blocking({ effect: "read" });
  const price = { usdPerMTok: { input: 0, output: 0 } };
  const search = spy({ effect: "read", usd: 0.3 });
  const child = member("child", ({ step }) => (step === 0 ? calls("slow") : calls(["search", { step }])), {
    tools: { slow, search },
    model: price,
  });
  const turn = calls(...["a", "b", "c"].map((task) => ["down", { task }]));
  const { start } = await open([turn], {
    tools: { down: delegate({ agent: child }) },
    limits: { usd: 1 },
    model: price,
  });
  const running = start();
  await expect.poll(() => slow.inputs.length).toBe(3);
  slow.finish("ok");
  expect(await running).toMatchObject({ status: "stopped", cause: "usd", usage: { usd: 0.9 } });
  expect(search.inputs).toHaveLength(3);
});

test("a limit that a child shares with the root stops the tree, not the child, and raising it lets the child go on", async () => {
  const price = { usdPerMTok: { input: 0, output: 0 } };
  const search = spy({ effect: "read", usd: 0.6 });
  const child = member("child", [calls(["search", { n: 1 }]), calls(["search", { n: 2 }]), "Found"], {
    tools: { search },
    model: price,
    limits: { usd: 1 },
  });
  const { runtime, start } = await open([], {
    tools: { down: delegate({ agent: child, retries: 0 }) },
    handOver: "down",
    limits: { usd: 1 },
  });
  expect(await start()).toMatchObject({ status: "stopped", cause: "usd" });
  expect(await runtime.resume("last", { limits: { usd: 2 } })).toMatchObject({ text: "Found", usage: { usd: 1.2 } });
});

test("an answer that fails its check is sent back in the same conversation, and the write is not repeated", async () => {
  const file = spy();
  const writer = member("writer", [calls("file"), "short", "long enough"], {
    tools: { file },
    policy: { allow: ["file"] },
  });
  const down = delegate({ agent: writer, check: ({ text }) => text.length > 5 || "Say more." });
  const { start } = await open(thenReport(ask("down")), { tools: { down }, policy: { allow: ["file"] } });
  expect((await start()).text).toBe("long enough");
  expect(lastText(writer)).toBe("Your answer was not accepted. Say more.");
  expect(file.inputs).toHaveLength(1);
});

test("a failed child is retried with a critique, then rerouted, and one that nobody can do is flagged while the others go on", async () => {
  const [flaky, backup, fine] = [
    member("flaky", broken),
    member("backup", ["From the backup"]),
    member("fine", ["Fine"]),
  ];
  const tools = {
    first: delegate({ agent: flaky, reroute: [backup] }),
    doomed: delegate({ agent: flaky, retries: 0 }),
    other: delegate({ agent: fine }),
  };
  const { start } = await open(thenReport(calls(...Object.keys(tools).map((name) => [name, { task: name }]))), {
    tools,
  });
  expect((await start()).text).toMatch(
    /^From the backup \| The task was not done.\n- `flaky`: .*The model is down. \| Fine$/,
  );
  expect(flaky.model.requests).toHaveLength(3);
  expect(lastText(backup)).toMatch(/^first\n\nAn earlier try failed.*The model is down/s);
});

test("whoever a task is rerouted to has the same narrow toolset and typed result, even an agent that would hand over", async () => {
  const tools = { look: spy({ effect: "read" }), wipe: spy() };
  const backup = member("backup", ['{"risk":3}'], { tools, handOver: "look" });
  const down = delegate({
    agent: member("flaky", broken, { tools }),
    reroute: [backup],
    tools: ["look"],
    output: z.object({ risk: z.number() }),
  });
  const { runtime } = await open([], { tools: { down } });
  expect((await runtime.call("desk", "down", { task: "Rate" })).output).toEqual({ risk: 3 });
  expect(toolNames(backup)).toEqual(["look"]);
});

test.each([
  [() => {}, "It failed the check"],
  [async () => true, "cannot be async"],
])("only `true` from a check accepts an answer: %s", async (check, reason) => {
  const { runtime } = await open([], { tools: { down: delegate({ agent: member("child", () => "Yes"), check }) } });
  expect((await runtime.call("desk", "down", { task: "Go" })).reason).toContain(reason);
});

test("a child that fails after a write is not started afresh", async () => {
  const pay = spy();
  const payer = member("payer", ({ step }) => (step === 0 ? calls(["pay", { to: "Eli" }]) : broken()), {
    tools: { pay },
    policy: { allow: ["pay"] },
  });
  const { start } = await open(thenReport(ask("down")), {
    tools: { down: delegate({ agent: payer, retries: 3 }) },
    policy: { allow: ["pay"] },
  });
  expect((await start()).text).toContain('It was not tried again, since these writes had begun: pay {"to":"Eli"}');
  expect(pay.inputs).toHaveLength(1);
});

test("an agent that delegates to itself stops at the depth", async () => {
  const { runtime, start } = await open(thenReport(ask("down")), {
    tools: { down: delegate({ agent: "desk", maxDepth: 2, retries: 0 }) },
  });
  expect((await start()).text).toContain("cannot start an agent more than 2 deep");
  expect(await eventsOf(runtime, "run.started")).toHaveLength(3);
});

test("cancelling the top reaches the work of a child", async () => {
  const slow = blocking({ effect: "read" });
  const child = member("child", [calls("slow")], { tools: { slow } });
  const { runtime, start } = await open([ask("down")], { tools: { down: delegate({ agent: child }) } });
  const running = start();
  const { signal } = await slow.started;
  await runtime.cancel("last");
  expect([(await running).cause, signal.aborted, child.model.requests.length]).toEqual(["cancelled", true, 1]);
});

test("bad options are refused at once", () => {
  expect(() => delegate({})).toThrow(/must be an agent/);
  expect(() => delegate({ agent: "a", reroute: "b" })).toThrow(/must be an array/);
  expect(() => delegate({ agent: "a", retry: 1 })).toThrow(/retries/);
  expect(() => delegate({ agent: "a", maxDepth: 0 })).toThrow(/whole number, 1 or more/);
});
