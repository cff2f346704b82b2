import { mkdir, realpath } from "node:fs/promises";
import { join, resolve } from "node:path";
import { FairleadError } from "../core/errors.ts";
import { legalName } from "../core/tool-name.ts";
import { withLock } from "../tools/file-lock.ts";
import { checkOptions, type EvalOptions, type Terms } from "./options.ts";
import { newRound, planTrials, type Round, type Surroundings } from "./plan.ts";
import { Purse } from "./purse.ts";
import { loadRecord, makeEvalsFolder, saveRecord } from "./records.ts";
import { type EvalReport, isUnder, summarise, type Trial } from "./report.ts";
import { loadVerdict, type Plan, runTrial } from "./trial.ts";

/** Runs each task with each candidate, every trial in a workspace and a store of its own, and reports. */
export async function evaluate(options: EvalOptions): Promise<EvalReport> {
  return (await evaluateIn(options, {})).report;
}

/** Also gives the eval's own folder. */
export async function evaluateIn(
  options: EvalOptions,
  around: Surroundings,
): Promise<{ report: EvalReport; folder: string }> {
  checkOptions(options);
  const { name = "eval" } = options;
  const evals = await makeEvalsFolder(resolve(options.stateDir ?? ".fairlead"));
  const stateDir = await realpath(join(evals, ".."));
  const folder = join(stateDir, "evals", "rounds", legalName(name));
  await mkdir(folder, { recursive: true });
  let isOurs = false;
  const sit = () => ((isOurs = true), runRound({ ...options, ...around, name }, folder, stateDir));
  try {
    return { report: await withLock(join(folder, "lock"), sit, 0), folder };
  } catch (error) {
    if (isOurs) throw error;
    throw new FairleadError("conflict", `The eval ${name} is already running. Let that end first.`, { cause: error });
  }
}

async function runRound(
  options: EvalOptions & Surroundings & { name: string },
  folder: string,
  stateDir: string,
): Promise<EvalReport> {
  const {
    name,
    judge,
    limits,
    approve = [],
    by = "eval",
    checkTimeoutMs = 300_000,
    repeats = 1,
    threshold,
    review,
  } = options;
  const { signal = new AbortController().signal } = options;
  const judgeLimits = options.totalUsd === undefined ? undefined : { usd: limits?.usd };
  const terms: Terms = { judge, limits, judgeLimits, approve, by, checkTimeoutMs, signal };
  const file = join(folder, "round.json");
  const last = await loadRecord<Round>(file);
  const round = last && (options.resume ?? !last.isOver) ? last : newRound();
  const plans = await planTrials(options, terms, { round, folder, stateDir });
  await saveRecord(file, { ...round, isOver: false });
  const { trials, reused } = await runAll(plans, terms, options);
  const complete = trials.length === plans.length;
  if (complete) await saveRecord(file, { ...round, isOver: true });

  const byCandidate = Map.groupBy(trials, ({ candidate }) => candidate);
  const candidates = Object.keys(options.candidates).map((each) =>
    summarise(each, byCandidate.get(each) ?? [], review),
  );
  const isOk = candidates.every((each) => (threshold === undefined ? each.errors === 0 : !isUnder(each, threshold)));
  return {
    name,
    createdAt: new Date().toISOString(),
    ok: complete && isOk,
    complete,
    stoppedBy: complete ? undefined : signal.aborted ? "signal" : "totalUsd",
    tasks: options.tasks.map(({ id }) => id),
    repeats,
    threshold,
    review,
    reused,
    candidates,
    trials,
  };
}

async function runAll(plans: Plan[], terms: Terms, { concurrency = 1, totalUsd, onProgress }: EvalOptions) {
  const results = new Map<Plan, Trial>();
  const purse = new Purse(totalUsd, terms.limits?.usd);
  for (const plan of plans) {
    await purse.recall(plan);
    const verdict = await loadVerdict(plan);
    if (verdict) results.set(plan, verdict);
  }
  const ended = [...results.values()];
  const reused = ended.length;
  const running = new Set<Plan>();
  const tell = () =>
    onProgress?.({
      total: plans.length,
      trials: ended,
      reused,
      running: [...running].map(({ task, name, repeat }) => ({ task: task.id, candidate: name, repeat })),
    });

  const queue = plans.filter((plan) => !results.has(plan)).values();
  const work = async () => {
    for (const plan of queue) {
      let trial: Trial | undefined;
      try {
        if (terms.signal.aborted || !(await purse.reserve(plan))) continue;
        running.add(plan);
        tell();
        if (!terms.signal.aborted) trial = await runTrial(plan, terms);
      } finally {
        await purse.settle(plan, trial);
      }
      running.delete(plan);
      if (!trial) return;
      results.set(plan, trial);
      ended.push(trial);
      tell();
    }
  };
  tell();
  // All are awaited, so that no trial outlives the lock.
  const outcomes = await Promise.allSettled(Array.from({ length: Math.min(concurrency, plans.length) }, work));
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  return { trials: plans.flatMap((plan) => results.get(plan) ?? []), reused };
}
