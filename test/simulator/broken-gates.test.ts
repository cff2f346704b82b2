import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { isFull } from "../support/mode.ts";
import { tempFolder } from "../support/runs.ts";

const root = join(import.meta.dirname, "../..");

/** The simulator, on a copy of the source with one deliberate fault in it. */
async function simulatorWith(file, right, wrong) {
  const copy = tempFolder();
  for (const name of ["src", "package.json"]) cpSync(join(root, name), join(copy, name), { recursive: true });
  symlinkSync(join(root, "node_modules"), join(copy, "node_modules"), "junction");
  const code = readFileSync(join(copy, "src", file), "utf8");
  writeFileSync(join(copy, "src", file), code.replace(right, wrong));
  return (await import(pathToFileURL(join(copy, "src/testing/simulator/simulate.ts")).href)).simulate;
}

const FAULTS = [
  [
    "the start is stored after execution",
    "core/gate/attempt.ts",
    "await scope.pass.journal.flush();",
    "",
    "no unsafe write runs twice",
  ],
  [
    "an approval can be used twice",
    "core/journal/state.ts",
    "return call.waits.findLast(",
    "return call.run.calls.filter((other) => other.tool === call.tool && other.outcome).flatMap((other) => other.waits).concat(call.waits).findLast(",
    "with no approval of its own",
  ],
  [
    "a wait takes two answers",
    "runtime/inputs/answer.ts",
    "if (isOpen(wait)) return;",
    "if (!wait.closed) return;",
    "took 2 answers",
  ],
  [
    "an interrupted write is run again",
    "core/gate/recovery.ts",
    'attempt.effect === "read" ||',
    "!attempt.failure ||",
    "took effect 2 times",
  ],
  [
    "a repeat of an unknown write does not ask",
    "core/gate/judgement.ts",
    "...repeatGuards(validated),",
    "",
    "nobody was asked about the repeat",
  ],
  [
    "reconcile is believed before the deadline",
    "core/gate/reconcile.ts",
    "scope.clock.now() < call.attempt.deadline",
    "false",
    "took effect 2 times",
  ],
  [
    "a budget is checked only after spending",
    "core/run/budget.ts",
    "each.used + amountOf(each) >",
    "each.used >",
    "no budget is passed",
  ],
  [
    "a lost request gives back its reservation",
    "core/journal/finish.ts",
    "{ ...run.request.reserved, steps: 0 }",
    "{}",
    "no budget is passed",
  ],
  [
    "a composite leaves its abandoned calls open",
    "core/journal/finish.ts",
    'of call.nested) cancelCall(journal, nested, "the call',
    'of []) cancelCall(journal, nested, "the call',
    "has 0 results",
  ],
  [
    "a child's labels do not reach its parent",
    "core/journal/fold-labels.ts",
    "return run.parent && gather(run.parent, withUnseen(run));",
    "return;",
    "sent private data unasked",
  ],
  [
    "a classifier reserves nothing",
    "core/gate/scoring.ts",
    "isUnpriced ? {} : reserved;",
    "{};",
    "no budget is passed",
  ],
  [
    "work that is underway is not in doubt",
    "core/journal/fold-calls.ts",
    "!event.pause.underway && ",
    "",
    "and took effect",
  ],
  ["an undo goes oldest first", "core/gate/reversals.ts", ".toReversed()", "", "reversed out of order"],
  [
    "an approval follows its call to another target",
    "core/gate/admission.ts",
    "approval = answer && !lapse ?",
    "approval = answer && (!lapse || call.sighting) ?",
    "pressed on a screen that nobody approved",
  ],
  [
    "a batch goes on after a failure",
    "core/gate/gate.ts",
    "if (halted) return halted;",
    "",
    "ran after a failure in its batch",
  ],
  [
    "a script's random numbers are not seeded",
    "tools/code/execute.ts",
    "context.callId",
    "String(Math.random())",
    "no longer matches its journal",
  ],
  [
    "a script reads the real clock",
    "tools/code/execute.ts",
    "context.now()",
    "Date.now()",
    "no longer matches its journal",
  ],
  [
    "a replay is held to the time limit",
    "tools/code/execute.ts",
    "context.isReplaying()",
    "false",
    "no longer matches its journal",
  ],
];

test.each(FAULTS)("the source can still be broken so that %s", (_, file, right) => {
  expect(readFileSync(join(root, "src", file), "utf8")).toContain(right);
});

test.each(isFull ? FAULTS : FAULTS.slice(0, 3))(
  "the checkers notice when %s",
  async (_, file, right, wrong, finding) => {
    const simulate = await simulatorWith(file, right, wrong);
    let caught;
    for (let seed = 1; seed <= 3000 && !caught; seed++)
      caught = (await simulate(seed)).violations.find((text) => text.includes(finding));
    expect(caught).toMatch(/^Seed \d+: /);
  },
  180_000,
);
