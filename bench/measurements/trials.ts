import type { Contender } from "../harness/contenders.ts";
import type { Lab } from "../harness/lab.ts";
import type { Endpoint } from "../harness/mock.ts";
import { FINAL_TEXT, resultsWithheld } from "../harness/script.ts";
import { runWorker } from "../harness/spawn.ts";
import type { CrashJob, KillPoint } from "../worker/job.ts";
import { readLedger, type Tally, tally } from "../worker/ledger.ts";
import { itemOf } from "../worker/tools.ts";

const SCRIPT = { calls: 6, perTurn: 3 };
const ITEMS = Array.from({ length: SCRIPT.calls }, (_, index) => itemOf(index));
/** Long enough to wait for a dead process's claim to lapse. */
const CAP_MS = 40_000;

/** A run whose process is dead. */
export interface Killed {
  contender: Contender;
  kill: KillPoint;
  job: CrashJob;
  endpoint: Endpoint;
  /** Why it did not die at the kill point. */
  failure?: string;
}

export interface Trial extends Tally {
  name: string;
  kill: KillPoint;
  /** Calls for which the model got something other than the tool's result. */
  withheld: number;
  failure?: string;
}

export async function killRun(
  lab: Lab,
  contender: Contender,
  kill: KillPoint,
  durationsMs = [200, 400, 600],
): Promise<Killed> {
  const { driver, variant } = contender;
  const endpoint = lab.mock.serve(SCRIPT);
  const job = { driver, variant, baseUrl: endpoint.baseUrl, folder: lab.newFolder(), capMs: CAP_MS, durationsMs };
  const doomed: CrashJob = { ...job, kill };
  const result = await runWorker<{ text: string }>("crash", doomed);
  const killed = { contender, kill, job, endpoint };
  if (!("failure" in result)) return { ...killed, failure: "it ended before the kill" };
  const diedThere = result.signal === "SIGKILL" && readLedger(job.folder).includes(kill.after);
  return diedThere ? killed : { ...killed, failure: result.failure };
}

export async function resumeRun({ contender, kill, job, endpoint, failure }: Killed): Promise<Trial> {
  const atKill = readLedger(job.folder);
  const result = failure ? { failure } : await runWorker<{ text?: string }>("crash", job);
  const last = endpoint.takeLastRequests().at(-1);
  const counts = { ...tally(ITEMS, atKill, readLedger(job.folder)), withheld: last ? resultsWithheld(last) : 0 };
  const trial = { name: contender.name, kill, ...counts };
  if ("failure" in result) return { ...trial, failure: result.failure };
  return result.text === FINAL_TEXT ? trial : { ...trial, failure: `it answered ${JSON.stringify(result.text)}` };
}
