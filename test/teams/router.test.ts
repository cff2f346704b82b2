import { expect, test } from "vitest";
import { delegate, router } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing/scripted-model.ts";
import { calls, eventsOf, open, spy, tempStore } from "../support/runs.ts";
import { lastText, member, thenReport, toolNames } from "./support.ts";

function frontDesk({ choice = "(none)", otherwise, store } = {}) {
  const refund = spy();
  const billing = member("billing", thenReport(calls("refund")), { tools: { refund } });
  const [tech, legal] = [
    member("tech", ["Tech here"]),
    member("legal", ['{"ok":true}'], { output: { type: "object" } }),
  ];
  const chooser = scriptedModel([JSON.stringify({ route: choice })], { id: "scripted/small" });
  const large = scriptedModel(["The large model here"], { id: "scripted/large" });
  const routes = {
    money: { agent: billing, patterns: ["refund|invoice"] },
    fixing: { agent: tech, capabilities: ["reset passwords", "repair printers"] },
    law: { agent: legal, capabilities: ["review contracts", "reset a contract's term"], description: "Anything legal" },
    hard: { model: large, description: "Hard reasoning" },
  };
  const tools = { route: router({ routes, model: chooser, otherwise }), look: spy({ effect: "read" }) };
  return open([], { store, tools, handOver: "route" }).then((opened) => ({ ...opened, chooser, large, tech, refund }));
}

test.each([
  ["Please repair my printer", "(none)", "fixing, by capability", "Tech here", 0],
  ["Reset it", "fixing", "fixing, by a model", "Tech here", 1],
  ["Prove the lemma", "hard", "hard, by a model", "The large model here", 1],
  ["Good morning", "(none)", "fixing, by default", "Tech here", 1],
  ["Good morning", "no such route", "fixing, by default", "Tech here", 2],
])("%s goes to the route that fits, whose answer is the run's", async (task, choice, label, text, asked) => {
  const { runtime, model, chooser } = await frontDesk({ choice, otherwise: "fixing" });
  expect(await runtime.run("desk", task)).toMatchObject({ status: "done", text, title: task });
  expect((await eventsOf(runtime, "run.started")).at(-1).label).toBe(label);
  expect([model.requests.length, chooser.requests.length]).toEqual([0, asked]);
});

test("the model that chooses has no tools, and a route to a model has all but the router", async () => {
  const { runtime, chooser, large } = await frontDesk({ choice: "hard" });
  await runtime.run("desk", "Prove the lemma");
  expect([toolNames({ model: chooser }), toolNames({ model: large })]).toEqual([[], ["look"]]);
  expect(chooser.requests[0].instructions).toContain("- law: Anything legal");
});

test("a pattern wins, the route's approval outlasts a restart, and a follow-up is routed afresh with what came before", async () => {
  const store = tempStore();
  const { waits } = await (await frontDesk({ store })).runtime.run("desk", "REFUND the printer repair");
  expect(waits).toMatchObject([{ tool: "refund", origin: ["desk", "billing"] }]);
  const { runtime, refund, tech } = await frontDesk({ store });
  expect(await runtime.approve(waits[0].id)).toMatchObject({ status: "done", text: "ok" });

  expect((await runtime.send("last", "Now reset my password")).text).toBe("Tech here");
  expect(lastText(tech)).toMatch(/User: REFUND the printer repair\nAnswer: ok.*Now reset my password$/s);
  expect((await runtime.send("last", "Review this contract")).output).toEqual({ ok: true });
  expect(refund.inputs).toHaveLength(1);
});

test("a task that nothing places fails with the routes, and the next message still gets through", async () => {
  const { runtime } = await frontDesk();
  expect(await runtime.run("desk", "Good morning")).toMatchObject({
    status: "failed",
    reason: expect.stringMatching(/No route fits.*- money/s),
  });
  expect((await runtime.send("last", "Repair my printer")).text).toBe("Tech here");
});

test("a route back to the router's own agent reaches its model, and has no tool that the calling run lacks", async () => {
  const route = router({ routes: { own: { agent: "desk" } }, otherwise: "own" });
  const down = delegate({ agent: "desk", tools: ["route", "look"] });
  const script = ({ step, lastUserText }) =>
    step === 0 && lastUserText === "outer" ? calls(["route", { task: "inner" }]) : "Done";
  const { runtime, model } = await open(script, {
    tools: { route, down, look: spy(), wipe: spy() },
    handOver: "route",
  });
  expect((await runtime.run("desk", "Hello")).text).toBe("Done");
  await runtime.call("desk", "down", { task: "outer" });
  expect(model.requests.at(-2).tools.map(({ name }) => name)).toEqual(["look"]);
});

test("a model that cannot choose is named as the cause", async () => {
  const model = scriptedModel(() => Promise.reject(new Error("Down.")));
  const route = router({ routes: { a: { agent: "desk" } }, model });
  const { start } = await open([], { tools: { route }, handOver: "route", retry: { attempts: 1 } });
  expect((await start()).reason).toMatch(/The model that chooses a route did not finish.*Down/);
});

test("a router that could not work is refused at once", () => {
  expect(() => router({ routes: { a: { agent: "a" } } })).toThrow(/Nothing can lead to the route `a`/);
  expect(() => router({ routes: { a: { agent: "a", patterns: ["("] } } })).toThrow(/regular expression/i);
  expect(() => router({ routes: { a: { agent: "a", patterns: "a" } } })).toThrow(/must be an array/);
  expect(() => router({ routes: { alpha: { agent: "a" } }, otherwise: "alpah" })).toThrow(/Closest: `alpha`/);
});
