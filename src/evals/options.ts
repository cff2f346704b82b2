import { formatPath } from "../config/source.ts";
import { FairleadError, rejectUnknownOptions } from "../core/errors.ts";
import { checkLimits, LIMIT_KEYS, type Limits } from "../core/limits.ts";
import { plural } from "../core/text.ts";
import type { ModelChoice } from "../models/ensembles/load.ts";
import { compilePattern } from "./calls.ts";
import { type Candidate, checkCandidates } from "./candidate.ts";
import type { Review, Trial } from "./report.ts";
import { checkTask } from "./tasks/schema.ts";
import type { CallPattern, Task } from "./tasks/task.ts";

const MAX_TRIALS = 100_000;

export interface EvalProgress {
  total: number;
  /** Those that have ended, in this sitting or an earlier one. */
  trials: readonly Trial[];
  reused: number;
  running: readonly Pick<Trial, "task" | "candidate" | "repeat">[];
}

export interface EvalOptions {
  /** An eval is resumed by its name. "eval" by default. */
  name?: string;
  tasks: readonly Task[];
  /** The agents or models to compare, by the names that the report gives them. */
  candidates: Readonly<Record<string, Candidate>>;
  /** How often each task is tried by each candidate. 1 by default. */
  repeats?: number;
  /** How many trials run at once. 1 by default, since trials may share outside systems. */
  concurrency?: number;
  /** The pass rate, from 0 to 1, that every candidate must reach. */
  threshold?: number;
  review?: Review;
  /** The model for the tasks that have a `judge`. */
  judge?: ModelChoice;
  /** Calls that are approved in every task. Their effects are real. */
  approve?: readonly CallPattern[];
  /** In whose name waits are answered. "eval" by default. */
  by?: string;
  /** For each trial, in place of its agent's own. */
  limits?: Limits;
  /** The most that all trials and judges may cost together, over every sitting. It needs `limits.usd`. */
  totalUsd?: number;
  /** For each check command or function. 300,000 by default. */
  checkTimeoutMs?: number;
  /** Unset, an eval goes on only if it was interrupted. `true` also goes on with one that ended, and `false` never does. */
  resume?: boolean;
  /** Results are reused only under the same version. Change it with code that the agents' definitions do not show. */
  version?: string;
  /** Where trials are kept. `.fairlead` by default. */
  stateDir?: string;
  /** Interrupts the trials in flight. The report then has those that ended. */
  signal?: AbortSignal;
  onProgress?: (progress: EvalProgress) => void;
  /** Told, before any trial, of a pattern that names no tool or no file. */
  onWarning?: (message: string) => void;
}

/** What holds for every trial. */
export type Terms = Pick<EvalOptions, "judge" | "limits"> &
  Required<Pick<EvalOptions, "approve" | "by" | "checkTimeoutMs" | "signal">> & { judgeLimits?: Limits };

const KEYS = [
  "name",
  "tasks",
  "candidates",
  "repeats",
  "concurrency",
  "threshold",
  "review",
  "judge",
  "approve",
  "by",
  "limits",
  "totalUsd",
  "checkTimeoutMs",
  "resume",
  "version",
  "stateDir",
  "signal",
  "onProgress",
  "onWarning",
] satisfies (keyof EvalOptions)[];

export function checkOptions(options: EvalOptions): void {
  rejectUnknownOptions("evaluate()", options, KEYS);
  const {
    tasks,
    candidates,
    repeats = 1,
    concurrency = 1,
    checkTimeoutMs = 1,
    threshold = 0,
    review,
    limits = {},
    totalUsd,
  } = options;
  const refuse = (message: string) => new FairleadError("usage", message);
  if (!Array.isArray(tasks) || tasks.length === 0) throw refuse("`tasks` must be a list, with at least one task.");
  checkCandidates(candidates);
  for (const [key, value] of Object.entries({ repeats, concurrency, checkTimeoutMs }))
    if (!Number.isInteger(value) || value < 1 || value >= 2 ** 31)
      throw refuse(`\`${key}\` must be a whole number above 0.`);
  if (tasks.length * repeats * Object.keys(candidates).length > MAX_TRIALS)
    throw refuse(`That is over the limit of ${plural(MAX_TRIALS, "trial")}. Take fewer tasks or repeats.`);
  if (!(threshold >= 0 && threshold <= 1)) throw refuse("`threshold` must be from 0 to 1.");
  if (review) {
    rejectUnknownOptions("`review`", review, ["hourlyRate", "minutes", "minutesPerApproval"]);
    const { hourlyRate, minutes = 0, minutesPerApproval = 0 } = review;
    if ([hourlyRate, minutes, minutesPerApproval].some((value) => !(Number.isFinite(value) && value >= 0)))
      throw refuse("`review` needs an `hourlyRate`, and its figures must be numbers, 0 or more.");
  }
  checkLimits("`limits`", limits, LIMIT_KEYS);
  if (totalUsd !== undefined && !(Number.isFinite(totalUsd) && totalUsd >= (limits.usd ?? Infinity)))
    throw refuse("`totalUsd` needs `limits.usd`, which is reserved for each trial, and must be at least that much.");
  for (const pattern of options.approve ?? []) compilePattern(pattern);

  const ids = new Set<string>();
  for (const [index, given] of tasks.entries()) {
    const { id, judge } = checkTask(
      given,
      (path, message) => `\`${formatPath(["tasks", index, ...path])}\`: ${message}`,
    );
    if (ids.has(id)) throw refuse(`Two tasks have the id \`${id}\`. Change one.`);
    if (judge !== undefined && options.judge === undefined)
      throw refuse(
        `The task \`${id}\` has a \`judge\`, and no model is set to be one. Name it with the option \`judge\`.`,
      );
    ids.add(id);
  }
}
