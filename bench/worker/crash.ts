// One half of a crash trial: a run that is killed, or the process that carries it on.
import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { CrashJob } from "./job.ts";
import { began, ended, ledgerIn } from "./ledger.ts";
import { finish, openDriver } from "./process.ts";
import { benchTools, indexOf } from "./tools.ts";

const RUN_ID = "killed";
const job: CrashJob = JSON.parse(process.argv[2] ?? "");

function note(line: string): void {
  appendFileSync(ledgerIn(job.folder), `${line}\n`);
  if (line === job.kill?.after) setTimeout(() => process.kill(process.pid, "SIGKILL"), job.kill.delayMs);
}

const tools = benchTools(async (item) => {
  note(began(item));
  await sleep(job.durationsMs[indexOf(item) % job.durationsMs.length]);
  note(ended(item));
});
const driver = await openDriver(job, tools);
setTimeout(() => finish(job, { failure: "it timed out" }), job.capMs);
finish(job, { text: job.kill ? await driver.run(RUN_ID) : await driver.resume?.(RUN_ID) });
