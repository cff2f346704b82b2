import { rmSync } from "node:fs";
import type { Contender } from "../harness/contenders.ts";
import type { Lab } from "../harness/lab.ts";
import { isWhole } from "../harness/script.ts";
import { type Failure, runWorker } from "../harness/spawn.ts";
import type { TimedJob, Timing } from "../worker/job.ts";

const WARM_UP_STEPS = 10;

export type Load = Pick<TimedJob, "steps" | "atOnce" | "batches">;

/** One contender under one load. */
export interface Series {
  contender: Contender;
  /** One for each round that it finished, from the first. */
  samples: Timing[];
  /** The round that reached the cap, which was its last. */
  capped?: Timing;
  failure?: string;
}

export interface Timings {
  load: Load;
  series: Series[];
}

export const runsIn = (load: Load) => load.atOnce * load.batches;
/** The request that gets the answer counts as a step, though it leads to no call. */
export const requestsIn = (load: Load) => runsIn(load) * (load.steps + 1);

/** Each round times every contender in turn, so that a slow spell of the machine falls on all of them. */
export async function timeRounds(lab: Lab, load: Load): Promise<Timings> {
  const { contenders, rounds, budgetMs } = lab.options;
  const series = contenders.map((contender): Series => ({ contender, samples: [] }));
  const spentMs = new Map<Series, number>();
  for (let round = 0; round < rounds; round++) {
    for (const one of series) {
      const spent = spentMs.get(one) ?? 0;
      if (one.capped || one.failure || (one.contender.peer && spent >= budgetMs)) continue;
      const start = performance.now();
      const result = await timeOnce(lab, one.contender, load);
      spentMs.set(one, spent + performance.now() - start);
      if ("failure" in result) one.failure = result.failure;
      else if (result.timedOut) one.capped = result;
      else one.samples.push(result);
    }
  }
  return { load, series };
}

async function timeOnce(lab: Lab, { name, driver, variant }: Contender, load: Load): Promise<Timing | Failure> {
  const { capMs, profile } = lab.options;
  const endpoint = lab.mock.serve({ calls: load.steps, perTurn: 1 });
  const warmUpUrl = lab.mock.serve({ calls: WARM_UP_STEPS, perTurn: 1 }).baseUrl;
  const folder = lab.newFolder();
  const job: TimedJob = { ...load, driver, variant, baseUrl: endpoint.baseUrl, warmUpUrl, folder, capMs };
  const flags = profile && name === "fairlead" ? ["--cpu-prof", `--cpu-prof-dir=${profile}`] : [];
  const result = await runWorker<Timing>("timed", job, flags);
  rmSync(folder, { recursive: true });
  const lastRequests = endpoint.takeLastRequests();
  if ("failure" in result || result.timedOut) return result;
  if (endpoint.requests !== requestsIn(load)) {
    return { failure: `it made ${endpoint.requests} requests, not ${requestsIn(load)}` };
  }
  if (lastRequests.filter(isWhole).length !== runsIn(load)) return { failure: "it did not send every tool and result" };
  return result;
}
