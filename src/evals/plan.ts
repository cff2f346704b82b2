import { randomUUID } from "node:crypto";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { digest } from "../core/json.ts";
import { runIdOfKey } from "../runtime/inputs/start.ts";
import { slipsIn } from "./calls.ts";
import { idleGlobsIn } from "./checks/effects.ts";
import { versionOf } from "./checks/function.ts";
import type { EvalOptions, Terms } from "./options.ts";
import { trialFolder } from "./places.ts";
import { probe } from "./probe.ts";
import { type CallPattern, listOf, principalOf, type Task } from "./tasks/task.ts";
import type { Plan } from "./trial.ts";
import { checkPathsOf, withholding } from "./withheld.ts";
import { digestFiles, layOver } from "./workspace.ts";

/** What the command adds to the library's options. */
export interface Surroundings {
  /** These paths of a folder are copied into every workspace, under its fixture. */
  common?: { folder: string; paths: readonly string[] };
  /** More paths that give the answers away, such as the task file. */
  withheld?: readonly string[];
}

/** One go at an eval, over any number of sittings. */
export interface Round {
  id: string;
  isOver: boolean;
}

export function newRound(): Round {
  return { id: randomUUID(), isOver: false };
}

/**
 * Every trial of a round, in the order to run them. A trial's id is a digest of all that bears on its verdict, so
 * whatever has changed gets a new trial, and the rest find their own again.
 */
export async function planTrials(
  options: EvalOptions & Surroundings,
  terms: Terms,
  { round, folder, stateDir }: { round: Round; folder: string; stateDir: string },
): Promise<Plan[]> {
  const { tasks, repeats = 1, version, withheld = [] } = options;
  const isWanted = withholding([...withheld, ...checkPathsOf(tasks)]);
  const fill = (task: Task) => async (workspace: string) => {
    await copyCommon(workspace, options);
    if (task.fixture !== undefined) await layOver(workspace, task.fixture, isWanted(task.fixture));
    await layOver(workspace, task.files);
  };

  const probing = {
    tasks,
    terms,
    folder: join(folder, "probe"),
    fill: (workspace: string) => copyCommon(workspace, options),
  };
  const candidates = [];
  for (const [name, candidate] of Object.entries(options.candidates))
    candidates.push({ name, candidate, ...(await probe(candidate, probing)) });
  const judge = candidates[0]?.judge;
  const patterns = tasks.flatMap((task) =>
    [task.calls, task.notCalls, task.mayCall, task.approve].flatMap(listOf<CallPattern>),
  );
  const tools = [...new Set(candidates.flatMap((each) => each.tools))];
  for (const slip of slipsIn([...patterns, ...terms.approve], tools)) options.onWarning?.(slip);

  const [fixtures, checks] = [new Map<unknown, string>(), new Map<unknown, string>()];
  const paths = [options.common?.paths ?? [], tasks.flatMap(({ files = {} }) => Object.keys(files))];
  for (const { fixture, checkFiles } of tasks) {
    if (typeof checkFiles === "string" && !checks.has(checkFiles))
      checks.set(checkFiles, digest(await digestFiles(checkFiles, () => true)));
    if (fixture === undefined || fixtures.has(fixture)) continue;
    const files = await digestFiles(fixture, isWanted(fixture));
    fixtures.set(fixture, digest(files));
    paths.push(Object.keys(files));
  }
  for (const slip of idleGlobsIn(tasks, paths.flat())) options.onWarning?.(slip);

  const shared = digest([round.id, version, terms.approve, terms.limits, terms.checkTimeoutMs]);
  const plans: Plan[] = [];
  for (const task of tasks) {
    const own = digest([
      { ...task, tags: undefined, function: task.function && versionOf(task.function) },
      [fixtures.get(task.fixture), checks.get(task.checkFiles), task.judge && judge],
    ]);

    for (let repeat = 1; repeat <= repeats; repeat++) {
      for (const { name, candidate, version: agent } of candidates) {
        const key = digest([shared, own, name, agent, repeat]);
        const runId = runIdOfKey(principalOf(task), key);
        plans.push({
          task,
          name,
          candidate,
          repeat,
          key,
          runId,
          folder: trialFolder(stateDir, runId),
          fill: fill(task),
        });
      }
    }
  }
  return plans;
}

async function copyCommon(workspace: string, { common }: Surroundings): Promise<void> {
  if (!common) return;
  for (const path of common.paths)
    await cp(join(common.folder, path), join(workspace, path), { recursive: true, dereference: true });
}
