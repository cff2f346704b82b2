// One timing, in a process of its own.
import assert from "node:assert/strict";
import { join } from "node:path";
import { bytesIn } from "../harness/disk.ts";
import { FINAL_TEXT } from "../harness/script.ts";
import type { TimedJob, Timing } from "./job.ts";
import { finish, openDriver, storeOf } from "./process.ts";
import { benchTools, itemOf } from "./tools.ts";

const WARM_UP_RUNS = 3;
const job: TimedJob = JSON.parse(process.argv[2] ?? "");

const idle = benchTools(() => {});
const warm = await openDriver({ ...job, baseUrl: job.warmUpUrl, folder: join(job.folder, "warm-up") }, idle);
for (let run = 0; run < WARM_UP_RUNS; run++) await warm.run(`warm-up-${run}`);
await warm.close?.();

const called: string[] = [];
const counting = benchTools((item) => {
  // A runtime that never lets the event loop turn would hold back the timer.
  if (performance.now() - startTime > job.capMs) giveUp();
  called.push(item);
});
const driver = await openDriver(job, counting);
const startCpu = process.cpuUsage();
const startTime = performance.now();
const cap = setTimeout(giveUp, job.capMs);

for (let batch = 0; batch < job.batches; batch++) {
  const runs = Array.from({ length: job.atOnce }, (_, run) => driver.run(`run-${batch}-${run}`));
  for (const text of await Promise.all(runs)) assert.equal(text, FINAL_TEXT, "A run gave the wrong answer.");
}
const spent = soFar();
clearTimeout(cap);
await driver.close?.();

const items = Array.from({ length: job.steps * job.atOnce * job.batches }, (_, call) => itemOf(call % job.steps));
assert.deepEqual(called.toSorted(), items.toSorted(), "The tool did not run once for each call.");
finish(job, withDisk(spent, false));

function giveUp(): never {
  finish(job, withDisk(soFar(), true));
}

function soFar() {
  const { user, system } = process.cpuUsage(startCpu);
  return {
    calls: called.length,
    cpuMs: (user + system) / 1000,
    wallMs: performance.now() - startTime,
    peakBytes: process.resourceUsage().maxRSS * 1024,
  };
}

function withDisk(figures: ReturnType<typeof soFar>, timedOut: boolean): Timing {
  return { ...figures, timedOut, diskBytes: bytesIn(storeOf(job)).content };
}
