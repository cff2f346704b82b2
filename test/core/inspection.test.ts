import { expect, test } from "vitest";
import { ToolError } from "../../src/index.ts";
import { calls, eventsOf, open, results, spy, tempStore } from "../support/runs.ts";

/** A tool that presses whatever the screen has at a place. Only what is called Delete or Pay is a write. */
function screenOf(buttons, more = {}) {
  const screen = { origin: "https://a.test", buttons };
  const press = spy({
    inputSchema: { type: "object", properties: { at: { type: "number" } }, additionalProperties: false },
    inspect({ at }) {
      const name = screen.buttons[at];
      if (!name) throw new ToolError("Nothing is there.", { kind: "input" });
      const effect = /Delete|Pay/.test(name) ? "write" : "read";
      return { on: { origin: screen.origin, name }, effect, reason: `It presses ${name}.`, place: ["origin"], ...more };
    },
  });
  return { screen, press, pressed: () => press.inputs.map(({ on }) => on.name) };
}

const presses = (...places) => calls(...places.map((at) => ["press", { at }]));

test("each call of a batch is judged on what is there when its turn comes, and a later look waits too", async () => {
  const { screen, press, pressed } = screenOf(["Next", "Back"]);
  const turn = spy({ effect: "read", sequential: true, execute: () => void (screen.buttons = ["Next", "Delete"]) });
  const look = spy({ effect: "read", sequential: true });
  const { runtime, start } = await open([calls(["press", { at: 1 }], "turn", ["press", { at: 1 }], "look"), "Done."], {
    tools: { press, turn, look },
  });
  const run = await start();
  expect(run.waits).toMatchObject([
    { input: { at: 1, on: { name: "Delete" } }, reason: "It presses Delete. It is a write, and no rule allows it." },
  ]);
  expect([pressed(), look.inputs]).toEqual([["Back"], []]);
  await runtime.approve(run.waits[0].id);
  expect([pressed(), look.inputs]).toEqual([["Back", "Delete"], [{}]]);
  expect((await runtime.planUndo(run.id)).map(({ input }) => input.on.name)).toEqual(["Delete"]);
});

test.each([
  ["a failure", [0, 9, 0, 0], {}, /Nothing is there/],
  ["a deny rule", [0, 1, 0, 0], { deny: [{ tool: "press", when: { "on.name": "Delete" } }] }, /policy denies/],
  ["a person's denial", [0, 1, 0, 0], {}, /a person denied/],
])("after %s the rest of a batch is answered as not executed", async (_, places, policy, second) => {
  const { press, pressed } = screenOf(["Next", "Delete"]);
  const { runtime, model, start } = await open([presses(...places), "Done."], { tools: { press }, policy });
  const run = await start();
  if (run.status === "waiting") await runtime.deny(run.waits[0].id);
  const skipped = expect.stringMatching(/^Not executed: an earlier action/);
  expect(results(model)).toEqual(["ok", expect.stringMatching(second), skipped, skipped]);
  expect(pressed()).toEqual(["Next"]);
  expect(run.warnings).toBeUndefined();
});

test("whoever calls cannot say what the call is on", async () => {
  const { press } = screenOf(["Delete"]);
  const policy = { allow: [{ tool: "press", when: { "on.name": "Next" } }] };
  const { start } = await open([calls(["press", { at: 0, on: { name: "Next" } }])], { tools: { press }, policy });
  expect((await start()).waits).toMatchObject([{ input: { on: { name: "Delete" } } }]);
});

test.each([
  ["as it stands", undefined],
  ["with an edit", { at: 1, on: { origin: "https://a.test", name: "Pay" } }],
])("an approval %s does not carry over to another target, in a new process either", async (_, input) => {
  const store = tempStore();
  const { screen, press, pressed } = screenOf(["Delete", "Pay"]);
  const first = await open([presses(0), "Done."], { store, tools: { press } });
  const asked = await first.start();
  await first.runtime.close();
  screen.buttons = ["Pay", "Pay"];
  const { runtime } = await open([presses(0), "Done."], { store, tools: { press } });
  const again = await runtime.approve(asked.waits[0].id, { input });
  expect(again.waits).toMatchObject([
    { input: { on: { name: "Pay" } }, reason: expect.stringContaining("target changed") },
  ]);
  expect(pressed()).toEqual([]);
  expect((await runtime.approve(again.waits[0].id)).status).toBe("done");
  expect(pressed()).toEqual(["Pay"]);
});

test("an approved call whose target is gone does not run", async () => {
  const { screen, press, pressed } = screenOf(["Delete"]);
  const { runtime, model, start } = await open([presses(0), "Done."], { tools: { press } });
  const run = await start();
  screen.buttons = [];
  await runtime.approve(run.waits[0].id);
  expect([pressed(), results(model)]).toEqual([[], ["Not run: Nothing is there."]]);
});

test("a standing approval holds for its place alone, and none is earned without one", async () => {
  const { screen, press } = screenOf(["Delete", "Pay"]);
  const { runtime, start } = await open([presses(0, 1), "Done."], { tools: { press } });
  for (let round = 0; round < 6; round++) {
    for (let run = await start(); run.status === "waiting";) run = await runtime.approve(run.waits[0].id);
  }
  expect(await runtime.approvals.proposals()).toEqual([]);
  expect((await runtime.approve((await start()).waits[0].id, { for: "always" })).status).toBe("done");
  expect(await runtime.approvals.list()).toMatchObject([{ covers: expect.stringMatching(/on\.origin.*a\.test/) }]);
  screen.origin = "https://b.test";
  expect((await start()).status).toBe("waiting");
});

test("a sighting's guard asks whatever the rules allow, and its effect can only be less than the tool's", async () => {
  const { press } = screenOf(["Next"], { guard: "The provider is wary." });
  const peek = spy({ effect: "read", inspect: () => ({ on: {}, effect: "write" }) });
  const { runtime, start } = await open([calls("peek", ["press", { at: 0 }])], {
    tools: { press, peek },
    policy: { allow: ["press"] },
  });
  expect((await start()).waits[0].reason).toContain("The provider is wary.");
  expect((await eventsOf(runtime, "call.started")).map(({ attempt }) => attempt.effect)).toEqual(["read"]);
});

test("a policy can be tried on a target, and replayed on the one that was found", async () => {
  const { press } = screenOf(["Next", "Delete"]);
  const policy = { deny: [{ tool: "press", when: { "on.name": "Delete" } }] };
  const { runtime, start } = await open([presses(0, 1), "Done."], { tools: { press }, policy });
  expect((await runtime.policy.check("desk", "press", { at: 0, on: { name: "Delete" } })).action).toBe("deny");
  const replayed = await Array.fromAsync(runtime.policy.replay((await start()).id));
  expect(replayed.map(({ now }) => now.action)).toEqual(["allow", "deny"]);
});
