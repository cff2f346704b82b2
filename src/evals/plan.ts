import { randomUUID } from "node:crypto";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { digest } from "../core/json.ts";
import { runIdOfKey } from "../runtime/inputs/start.ts";
import { slipsIn } from "./calls.ts";
import { versionOf } from "./checks/function.ts";
import type { EvalOptions, Terms } from "./options.ts";
import { trialFolder } from "./places.ts";
import { probe } from "./probe.ts";
import { type CallPattern, listOf, principalOf, type Task } from "./tasks/task.ts";
import type { Plan } from "./trial.ts";
import { digestFiles, layOver } from "./workspace.ts";

/** What the command adds to the library's options. */
export interface Surroundings {
  /** These paths of a folder are copied into every workspace, under its fixture. */
  common?: { folder: string; paths: readonly string[] };
  /** Kept out of a fixture: the task file, which holds the answers. */
  withheld?: string;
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
  const { tasks, repeats = 1, version, withheld } = options;
  const isWanted =
    (fixture = "") =>
    (path: string) =>
      join(fixture, path) !== withheld;
  const fill = (task: Task) => async (workspace: string) => {
    await copyCommon(workspace, options);
    await layOver(workspace, task.fixture, isWanted(task.fixture));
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

  const folders = new Map<unknown, string>();
  for (const path of new Set(tasks.flatMap(({ fixture, checkFiles }) => [fixture, checkFiles])))
    if (typeof path === "string") folders.set(path, digest(await digestFiles(path, isWanted(path))));
  const shared = digest([round.id, version, terms.approve, terms.limits, terms.checkTimeoutMs]);
  const plans: Plan[] = [];
  for (const task of tasks) {
    const own = digest([
      { ...task, tags: undefined, function: task.function && versionOf(task.function) },
      [folders.get(task.fixture), folders.get(task.checkFiles), task.judge && judge],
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
