import { describe, expect, test } from "vitest";
import { isFull } from "../support/mode.ts";
import { eventsOf, tempStore } from "../support/runs.ts";
import { hasDesktop, probing, readPng, turn } from "./support.ts";

const CLICK = ["click", { x: 100, y: 35 }];

describe.runIf(hasDesktop)("a desktop's actions", () => {
  test("ask only where they could act, and a refusal halts its batch", async () => {
    const asking = [
      CLICK,
      ["mouse", { state: "down" }],
      [
        "drag",
        {
          path: [
            { x: 1, y: 1 },
            { x: 9, y: 9 },
          ],
        },
      ],
      ["type", { text: "a\nb" }],
      ["key", { keys: "ctrl+s" }],
    ];
    const made = await probing([
      turn("screenshot", "move", ["key", { keys: "Home" }], ["type", { text: "x" }]),
      ...asking.map((step) => turn(step, ["type", { text: "never" }])),
    ]);
    let run = await made.start();
    for (const { tool, input } of turn(...asking).calls) {
      const on = { application: "probe", window: "Probe" };
      expect(run.waits).toMatchObject([{ tool, input: { ...input, on } }]);
      run = await made.runtime.deny(run.waits[0].id);
    }
    expect(run.status).toBe("done");
    const started = await eventsOf(made.runtime, "call.started");
    expect(started.map(({ attempt }) => attempt.effect)).toEqual(["read", "read", "read", "local"]);
    expect(made.events(/^(key|press) /)).toEqual(["key Home", "key x"]);
    expect(made.said().filter((text) => text.includes("Not executed"))).toHaveLength(asking.length);
  });

  test("ask again if the target changed, but not for a caret or a change elsewhere, until allowed for the application", async () => {
    const made = await probing([turn(CLICK, ["click", { x: 110, y: 35 }], ["click", { x: 700, y: 500 }])]);
    const [first] = (await made.start()).waits;
    const [{ request }] = await eventsOf(made.runtime, "wait.opened");
    expect(first.reason).toContain("It clicks where nothing says what the target is.");
    expect(request.screenshot.target).toEqual({ x: 88, y: 23, width: 24, height: 24 });
    expect(readPng(request.screenshot).colourAt(410, 210)).toBe("ff0000");

    await made.order('.order configure -text "Order 1043"; .field configure -insertofftime 0');
    const [again] = (await made.runtime.approve(first.id)).waits;
    expect(again).toMatchObject({ input: CLICK[1], reason: expect.stringContaining("Its target changed") });
    expect(made.events(/^press/)).toEqual([]);

    await made.order('.far configure -text "Changed"; .field configure -insertontime 0 -insertofftime 100');
    const [second] = (await made.runtime.approve(again.id)).waits;
    expect(second.input).toMatchObject({ x: 110 });
    expect((await made.runtime.approve(second.id, { for: "run" })).status).toBe("done");
    expect(made.events(/^press/)).toEqual(["press 1 100 35 0", "press 1 110 35 0", "press 1 700 500 0"]);
  });

  test("are not done on a new desktop under an old approval, and go on after a look", async () => {
    const store = tempStore();
    const script = [
      turn(CLICK, ["type", { text: "never" }]),
      turn(["type", { text: "blind" }]),
      turn("screenshot"),
      turn(CLICK),
    ];
    const before = await probing(script, { store });
    const [old] = (await before.start()).waits;
    expect(before.running()).not.toEqual([]);
    await before.runtime.close();
    expect(before.running()).toEqual([]);

    const after = await probing(script, { store, place: before.place });
    const [fresh] = (await after.runtime.approve(old.id)).waits;
    expect(after.events()).toEqual([]);
    expect(after.said()).toEqual([
      expect.stringContaining("The earlier desktop was lost"),
      expect.stringContaining("Not executed"),
      expect.stringContaining("Take a screenshot"),
      expect.stringContaining("The earlier desktop was lost"),
    ]);
    expect(fresh.input.on.desktop).not.toBe(old.input.on.desktop);
    expect((await after.runtime.approve(fresh.id)).status).toBe("done");
    expect(after.events(/^press/)).toEqual(["press 1 100 35 0"]);
  });

  test.runIf(isFull)("allowed always for one application still ask for another", async () => {
    const store = tempStore();
    const runOn = async (name) => {
      const made = await probing([turn(CLICK)], { store, desktop: { name } });
      return { ...made, run: await made.start() };
    };
    const first = await runOn("ledger");
    await first.runtime.approve(first.run.waits[0].id, { for: "always" });
    expect((await runOn("ledger")).run.status).toBe("done");
    expect((await runOn("payroll")).run.status).toBe("waiting");
  });

  test.runIf(isFull)("are not done if the target changes between the decision and the action", async () => {
    const changeThenAllow = async () => (await made.order('.order configure -text "Order 7"'), true);
    const made = await probing([turn(CLICK)], {
      policy: { allow: [{ tool: "desktop_click", when: changeThenAllow }] },
    });
    expect(await made.start()).toMatchObject({ status: "done", unsettled: [] });
    expect(made.said()[0]).toContain("Nothing was done, since the target changed");
    expect(made.events()).toEqual([]);
  });

  test.runIf(isFull)("take plain text for a shortcut while a modifier is held", async () => {
    const made = await probing([turn(["key", { keys: "ctrl", state: "down" }], ["type", { text: "s" }])]);
    expect((await made.start()).waits).toMatchObject([{ tool: "desktop_type" }]);
  });
});
