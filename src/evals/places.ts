import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";

// Under the state folder's evals/, each trial has trials/RUN_ID/, and each eval rounds/NAME/.

/** An id that is shorter is more likely meant for one of the project's own runs. */
const MIN_ID_LENGTH = "run_".length + 6;

/** A trial's own folders. Give both to `builtinTools`. */
export interface TrialPlace {
  workspace: string;
  stateDir: string;
}

export function trialFolder(stateDir: string, runId: string): string {
  return join(stateDir, "evals", "trials", runId);
}

export function placeIn(folder: string): TrialPlace {
  return { workspace: join(folder, "workspace"), stateDir: join(folder, "state") };
}

export function storeIn({ stateDir }: TrialPlace): string {
  return join(stateDir, "fairlead.db");
}

/** The one trial whose run's id starts so. */
export function findTrial(stateDir: string, id: string): TrialPlace | undefined {
  const all = trialFolder(stateDir, "");
  const start = id.startsWith("run_") ? id : `run_${id}`;
  if (start.length < MIN_ID_LENGTH || !existsSync(all)) return undefined;
  const [runId, ...others] = readdirSync(all).filter((name) => name.startsWith(start));
  const place = runId === undefined || others.length > 0 ? undefined : placeIn(join(all, runId));
  return place && existsSync(storeIn(place)) ? place : undefined;
}
