import { createTwoFilesPatch } from "diff";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Timeline } from "../../console/src/run/timeline.ts";
import { ceiling, daysUpTo, groupsOf, sum } from "../../console/src/spend/totals.ts";
import { patchLines, withFileNames } from "../../console/src/ui/patch-lines.ts";
import { splitHidden } from "../../src/display/escape.ts";
import { agent, composite } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing/scripted-model.ts";
import { calls, manualClock, open, spy } from "../support/runs.ts";

const SEEDED = { seed: 9, numRuns: 200 };
const PRICE = { usdPerMTok: { input: 3, output: 15 } };

function timelineOf(events) {
  const timeline = new Timeline();
  for (const event of events) timeline.add(event);
  return timeline;
}

test("a timeline has each call once, under its parent, and the run's cost, however often a stream repeats itself", async () => {
  const turns = fc.array(
    fc.array(fc.constantFrom("read", "write", "broken", "nest", "delegate"), { minLength: 1, maxLength: 3 }),
    { maxLength: 4 },
  );
  const property = fc.asyncProperty(turns, fc.array(fc.nat(5), { minLength: 7 }), async (script, dice) => {
    const roll = () => dice[dice.push(dice.shift()) - 1];
    const inner = (execute) => composite({ description: "A composite", inputSchema: { type: "object" }, execute });
    const read = spy({ effect: "read" });
    const child = agent({ name: "child", model: scriptedModel([calls("read"), "Done."], PRICE), tools: { read } });
    const tools = {
      read,
      write: spy(),
      broken: spy({ effect: "read", execute: () => Promise.reject(new Error("No.")) }),
      nest: inner((_, context) => Promise.all([context.call("read"), context.call("write")])),
      delegate: inner(async (_, context) => (await context.run("child", "Go")).text),
    };
    const { runtime, start } = await open([...script.map((turn) => calls(...turn)), "Done."], {
      tools,
      others: [child],
      model: PRICE,
    });
    let run = await start();
    while (run.status === "waiting") run = await runtime[roll() > 1 ? "approve" : "deny"](run.waits[0].id);
    const events = await runtime.audit.events(run.id);
    const timeline = timelineOf(events.flatMap((_, index) => events.slice(Math.max(0, index - roll()), index + 1)));
    const rows = timeline.rows();
    expect(rows).toEqual(timelineOf(events).rows());

    const proposed = events.filter(({ type }) => type === "call.proposed");
    expect(rows.filter(({ entry }) => entry.kind === "call")).toHaveLength(proposed.length);
    for (const { call, parent, run: owner } of proposed) {
      const index = rows.findIndex(({ entry }) => entry.key === call);
      const above = rows.slice(0, index).findLast(({ depth }) => depth < rows[index].depth)?.entry;
      expect(above?.agent ?? above?.key).toBe(parent ?? (owner === run.id ? undefined : "child"));
    }
    expect(sum(rows, ({ entry }) => entry.usd ?? 0)).toBeCloseTo(run.usage.usd, 9);
    expect(rows.filter(({ entry }) => !(entry.from <= entry.to && entry.to <= timeline.now))).toEqual([]);
  });
  await fc.assert(property, { ...SEEDED, numRuns: 30 });
});

test("a timeline's clock stands still while the run waits", async () => {
  const clock = manualClock();
  const write = spy({ execute: () => clock.advance(250) });
  const { runtime, start } = await open([calls("write"), "Done."], { tools: { write }, runtime: { clock } });
  const run = await start();
  await clock.advance(3_600_000);
  await runtime.approve(run.waits[0].id);
  expect(timelineOf(await runtime.audit.events(run.id)).now).toBe(250);
});

test("a call that nobody was asked about shows its target, and the screen before it acted", async () => {
  const screenshot = { mediaType: "image/png", data: "iVBORw0KGgo=", target: { x: 1, y: 2, width: 3, height: 4 } };
  const press = spy({
    inspect: () => ({ on: { name: "Void" } }),
    execute: (_, context) => context.record({ type: "screenshot", screenshot }),
  });
  const { runtime, start } = await open([calls("press"), "Done."], { tools: { press }, policy: { allow: ["press"] } });
  const rows = timelineOf(await runtime.audit.events((await start()).id)).rows();
  expect(rows.find(({ entry }) => entry.kind === "call").entry).toMatchObject({
    input: { on: { name: "Void" } },
    screenshot,
  });
});

test("streamed text is shown until the reply replaces it", async () => {
  const { start } = await open(["A whole answer."]);
  const timeline = new Timeline();
  const seen = new Set();
  const onEvent = (event) => {
    timeline.add(event);
    if (event.type === "text.delta") seen.add(timeline.rows().at(-1).entry.text);
  };
  await start({ onEvent });
  expect([...seen].at(-1)).toBe("A whole answer.");
  expect(timeline.rows().map(({ entry }) => entry.text)).toEqual(["go", "A whole answer."]);
});

test("each line of a patch is numbered as in its file, even one that looks like a header", async () => {
  const file = fc.array(fc.constantFrom("a", "b", "", "-- a/x", "++ b/x", "@@ -1 +1 @@", "diff --git", "\\ x"), {
    maxLength: 30,
  });
  const text = (lines) => lines.map((line) => `${line}\n`).join("");
  const property = fc.property(file, file, (before, after) => {
    const lines = patchLines(createTwoFilesPatch("a/x", "b/x", text(before), text(after)));
    const count = (wanted) => lines.filter(({ kind }) => kind === wanted).length;
    expect(lines.filter((line) => line.before && before[line.before - 1] !== line.text)).toEqual([]);
    expect(lines.filter((line) => line.after && after[line.after - 1] !== line.text)).toEqual([]);
    expect([count("added") - count("removed"), count("header")]).toEqual([after.length - before.length, 3]);
  });
  await fc.assert(property, SEEDED);
});

test("a file's headers become its name, and a change of mode stays in view", () => {
  const patch = [
    "diff --git a/run.sh b/run.sh\nnew file mode 100755\nindex 000..b45\n--- /dev/null\n+++ b/run.sh\n@@ -0,0 +1 @@\n+ls",
    "diff --git a/a.txt b/a.txt\nindex f4b..5a8 100644\n--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n--- x\n+++ y",
  ].join("\n");
  const shown = withFileNames(patchLines(patch)).filter(({ kind }) => kind !== "hunk");
  expect(shown.map(({ text }) => text)).toEqual([
    "run.sh (new)",
    "new file mode 100755",
    "ls",
    "a.txt",
    "-- x",
    "++ y",
  ]);
});

test("a text's pieces hide nothing and lose nothing", async () => {
  const unit = fc.constantFrom("a", " ", "\n", "\t", "\r", "\u202e", "\u200b", "\u00a0", "😀", "\u{e0041}");
  const property = fc.property(fc.string({ unit }), (text) => {
    const pieces = splitHidden(text);
    expect(pieces.join("")).toMatch(/^[ -~\n\t😀]*$/u);
    expect(pieces.map((piece, index) => (index % 2 ? JSON.parse(`"${piece}"`) : piece)).join("")).toBe(text);
  });
  await fc.assert(property, SEEDED);
});

test("groups of spend keep the total within their limit, and an axis holds its largest value", async () => {
  const row = fc.record({
    usd: fc.nat(1000),
    principal: fc.option(fc.constantFrom(..."abcdefgh".split("")), { nil: undefined }),
  });
  const property = fc.property(fc.array(row), fc.integer({ min: 1, max: 6 }), (rows, limit) => {
    const groups = groupsOf(rows, "principal", "usd", limit);
    const total = sum(rows, ({ usd }) => usd);
    expect(groups.length).toBeLessThanOrEqual(limit);
    expect(sum(groups, ({ amount }) => amount)).toBe(total);
    expect(ceiling(total / 7)).toBeGreaterThanOrEqual(total / 7);
  });
  await fc.assert(property, SEEDED);
  expect(daysUpTo(Date.parse("2028-03-01T23:59:00Z"), 3)).toEqual(["2028-02-28", "2028-02-29", "2028-03-01"]);
});
