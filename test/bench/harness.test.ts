import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { openLab } from "../../bench/harness/lab.ts";
import { parseOptions } from "../../bench/harness/options.ts";
import { killRun, resumeRun } from "../../bench/measurements/trials.ts";
import { began, ended, tally } from "../../bench/worker/ledger.ts";
import { inRepository } from "../cli/project.ts";

async function timeSteps() {
  const args = ["steps", "--peers", "none", "--steps", "50", "--rounds", "1"];
  return (await promisify(execFile)(process.execPath, [inRepository("bench/main.ts"), ...args])).stdout;
}

async function crashOnce() {
  const lab = await openLab(parseOptions(["--peers", "none"]));
  onTestFinished(() => lab.close());
  const fairlead = lab.options.contenders.find(({ name }) => name === "fairlead")!;
  return resumeRun(await killRun(lab, fairlead, { after: began("item-2"), delayMs: 0 }, [20]));
}

test("the benchmark times Fairlead beside the floor, and kills and resumes it", async () => {
  const [report, trial] = await Promise.all([timeSteps(), crashOnce()]);
  expect(report).toMatch(/^\| floor \| 1 \| [\d.]+ \| 1 \| [\d.]+ \| +\|$/m);
  expect(report).toMatch(/^\| fairlead \| 1( \| [\d.]+){4} \|$/m);
  expect(report).toMatch(/^- (met|MISSED): CPU at 50 steps at most 1.5x the floor: [\d.]+x$/m);
  expect(trial.failure).toBeUndefined();
  expect(trial).toMatchObject({
    inFlight: 1,
    finished: 2,
    inFlightRepeated: 0,
    finishedRepeated: 0,
    lost: 0,
    withheld: 1,
  });
});

test("the crash table counts repeated and lost effects", () => {
  const atKill = [began("a"), began("b"), began("c"), began("d"), ended("a"), ended("b")];
  const atEnd = [...atKill, began("a"), began("c"), began("d"), began("e")];
  expect(tally(["a", "b", "c", "d", "e", "f"], atKill, atEnd)).toEqual({
    inFlight: 2,
    finished: 2,
    inFlightRepeated: 2,
    finishedRepeated: 1,
    lost: 1,
  });
});
