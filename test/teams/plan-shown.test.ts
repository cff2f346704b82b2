import { stripVTControlCharacters } from "node:util";
import * as fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { layOut } from "../../console/src/plan/layout.ts";
import { Timeline } from "../../console/src/run/timeline.ts";
import { Ledger } from "../../src/cli/terminal/ledger.ts";
import { LiveRegion } from "../../src/cli/terminal/live.ts";
import { Progress } from "../../src/cli/terminal/progress.ts";
import { timeline } from "../../src/cli/terminal/timeline.ts";
import { describeWait } from "../../src/cli/terminal/waits.ts";
import { scriptedModel } from "../../src/testing/scripted-model.ts";
import { spy } from "../support/runs.ts";
import { broken, draft, openPlan, step, task } from "./plan-support.ts";

const render = (lines) =>
  stripVTControlCharacters(
    lines
      .filter(Boolean)
      .map((line) => (typeof line === "string" ? line : line(140)))
      .join("\n"),
  );

/** A plan that is sent back, edited, approved, fails and is rolled back. */
async function played() {
  const steps = [
    step("paid", "pay", { memo: "a\u202eb" }),
    step("sent", "mail", {}, ["paid"]),
    task("judged", "worker", "Judge {{output.sent}}"),
    step("ship", "down", {}, ["judged"]),
  ];
  const { start, runtime } = await openPlan([draft([step("a", "nope")]), draft(steps)], {
    tools: { pay: spy({ usd: 0.25, undo() {} }), mail: spy(), down: broken() },
    plan: { onFailure: "rollback", workerModel: scriptedModel(["Fine"]) },
  });
  const { id, waits } = await start();
  await runtime.signal(id, "shipped", { parcel: 5 });
  const input = structuredClone(waits[0].input);
  input.steps[1].input = { to: "dana" };
  await runtime.approve((await runtime.approve(waits[0].id, { input })).waits[0].id);
  return { wait: waits[0], events: await runtime.audit.events(id) };
}

const inOrder = (...parts) => new RegExp(parts.map((part) => RegExp.escape(part)).join(".*"), "s");

test("the terminal shows the plan, each step by its id, a signal and the rollback", async () => {
  const { wait, events } = await played();
  const printed = [];
  const print = vi.spyOn(LiveRegion.prototype, "print").mockImplementation((lines) => printed.push(...lines));
  onTestFinished(() => print.mockRestore());
  const progress = new Progress(new Ledger(), { streams: false, warned: new Set() });
  for (const event of events) progress.show(event);
  progress.close();

  for (const text of [render(printed), render(timeline(events))]) {
    expect(text).toMatch(
      inOrder(
        "no tool named `nope`",
        "Plan: 4 steps · $0.25, plus 1 step of unknown cost · 1 cannot be undone",
        "[sent] mail, after paid · writes",
        'Signal `shipped` received: {"parcel":5}',
        "✓ [paid] pay",
        "[judged] ",
        "✗ [ship] down",
        "Rolling back 2 effects. `mail` cannot be reversed",
        "undo: [paid] pay",
      ),
    );
  }
  expect(render(describeWait(wait))).toMatch(
    inOrder("A plan needs approval", '{"memo":"a\\u202eb"}', "$0.25 · can be undone · covered by the approval"),
  );
});

test("the console's timeline has the plan as it was approved, and each step as it ended", async () => {
  const folded = new Timeline();
  for (const event of (await played()).events) folded.add(event);
  expect(folded.plans).toMatchObject([{ sheet: { steps: [{}, { input: { to: "dana" } }, {}, {}] } }]);
  expect(Object.fromEntries(folded.plans[0].steps)).toMatchObject({
    paid: { reversal: { outcome: { status: "ok" } } },
    judged: { status: "done" },
    ship: { outcome: { status: "error" } },
  });
  const notes = folded
    .rows()
    .flatMap(({ entry, depth }) => (entry.kind === "note" ? `${depth} ${entry.note.text}` : []));
  expect(notes.join("\n")).toMatch(inOrder("1 Rolling back 2", "1 The rollback ended", "0 Signal `shipped`"));
});

test("a graph's layout has each step once, with exactly its edges, and nothing overlaps", async () => {
  const lists = fc.array(fc.array(fc.nat(), { maxLength: 3 }), { minLength: 1, maxLength: 20 });
  const property = fc.property(lists, fc.integer({ min: 2, max: 4 }), (edges, perRow) => {
    const steps = edges.map((list, index) => ({
      id: `s${index}`,
      needs: index === 0 ? [] : [...new Set(list.map((to) => `s${to % index}`))],
    }));
    const rows = layOut(steps, perRow);
    const origin = (slot): string => (slot.isStep ? slot.id : origin(slot.from[0]));
    const drawn = rows.flat().filter(({ isStep }) => isStep);
    expect(drawn).toHaveLength(steps.length);
    expect(drawn.map(({ id, from }) => ({ id, needs: new Set(from.map(origin)) }))).toEqual(
      expect.arrayContaining(steps.map(({ id, needs }) => ({ id, needs: new Set(needs) }))),
    );
    for (const row of rows) {
      const sides = [0, ...row.flatMap(({ x, width }) => [x - width / 2, x + width / 2]), 1];
      expect(sides.every((side, index) => index === 0 || side > sides[index - 1] - 1e-9)).toBe(true);
      expect(row.filter(({ isStep }) => isStep).length).toBeLessThanOrEqual(perRow);
    }
  });
  await fc.assert(property, { seed: 11, numRuns: 100 });
});
