import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "../core/errors.ts";
import type { Run } from "../core/journal/view.ts";
import { isJsonObject, toJson } from "../core/json.ts";
import { totalTokens } from "../core/model.ts";
import { shorten } from "../core/text.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { callsIn, describeCall } from "./calls.ts";
import { type Candidate, type TrialSetup, withCandidate } from "./candidate.ts";
import { answerOf, faultsInAnswer } from "./checks/answer.ts";
import { runCheckCommand } from "./checks/command.ts";
import { changesBetween, digestUnchanged, judgeCalls } from "./checks/effects.ts";
import { runCheckFunction } from "./checks/function.ts";
import { judgeAgent, judgePrompt } from "./checks/judge.ts";
import type { Terms } from "./options.ts";
import { placeIn } from "./places.ts";
import { loadRecord, saveRecord } from "./records.ts";
import type { Trial } from "./report.ts";
import { endedFromOutside, hasRun, startOrResume, troubleIn, usdOf } from "./runs.ts";
import { listOf, principalOf, type Task, type TrialCall } from "./tasks/task.ts";
import { answerWaits } from "./waits.ts";
import { layOver } from "./workspace.ts";

const SHOWN_ANSWER_LENGTH = 2000;

export interface Plan extends Pick<Trial, "repeat" | "runId"> {
  task: Task;
  name: string;
  candidate: Candidate;
  /** The idempotency key that `runId` comes from. */
  key: string;
  folder: string;
  fill(workspace: string): Promise<void>;
}

/** The trial's verdict, if an earlier sitting reached one. */
export function loadVerdict({ folder }: Plan): Promise<Trial | undefined> {
  return loadRecord(join(folder, "verdict.json"));
}

/**
 * Takes a trial from wherever it was left to its verdict. Its run is never started twice: one that was interrupted, or
 * that ended in an error, goes on from its journal. Gives nothing if the signal aborts first.
 */
export async function runTrial(plan: Plan, terms: Terms): Promise<Trial | undefined> {
  const place = placeIn(plan.folder);
  const trial: Trial = {
    task: plan.task.id,
    candidate: plan.name,
    repeat: plan.repeat,
    status: "error",
    reasons: [],
    wrongEffects: [],
    runId: plan.runId,
    workspace: place.workspace,
    answer: "",
    approvals: { asked: 0, approved: 0, denied: 0 },
    questions: 0,
    latencyMs: 0,
    tokens: 0,
    usd: 0,
    judgeUsd: 0,
  };
  let redact = (text: string) => text;
  try {
    const before = await once(join(plan.folder, "before.json"), () => prepare(plan, place.workspace));
    await withCandidate(plan.candidate, place, async (runtime, setup) => {
      redact = (text) => runtime.internals.host.secrets.redact(text);
      await conduct({ plan, terms, runtime, setup, trial }, before);
    });
    // The signal that interrupts an eval may also have ended a check.
    if (trial.reasons.length > 0) terms.signal.throwIfAborted();
    trial.status = trial.reasons.length + trial.wrongEffects.length === 0 ? "passed" : "failed";
  } catch (error) {
    if (terms.signal.aborted) return undefined;
    trial.reasons = [messageOf(error)];
  }
  trial.reasons = trial.reasons.map(redact);
  trial.wrongEffects = trial.wrongEffects.map(redact);
  if (trial.status !== "error") await saveRecord(join(plan.folder, "verdict.json"), trial);
  return trial;
}

async function once<T>(file: string, make: () => Promise<T>): Promise<T> {
  const saved = await loadRecord<T>(file);
  if (saved !== undefined) return saved;
  const made = await make();
  await saveRecord(file, made);
  return made;
}

async function prepare(plan: Plan, workspace: string): Promise<Record<string, string>> {
  await rm(workspace, { recursive: true, force: true });
  await mkdir(workspace, { recursive: true });
  await plan.fill(workspace);
  return digestUnchanged(plan.task, workspace);
}

interface Underway {
  plan: Plan;
  terms: Terms;
  runtime: Runtime;
  setup: TrialSetup;
  /** Filled in as things are found, so that an error keeps what was spent and done before it. */
  trial: Trial;
}

/** Throws for an error, and otherwise leaves in the trial whatever is wrong. */
async function conduct(underway: Underway, before: Record<string, string>): Promise<void> {
  const { plan, terms, runtime, setup, trial } = underway;
  const { task } = plan;
  const { signal, limits, by } = terms;
  const identity = {
    context:
      task.context === undefined
        ? undefined
        : toJson(task.context, (text) => text.replaceAll("{{workspace}}", () => trial.workspace)),
    principal: principalOf(task),
  };
  const wasStarted = await hasRun(runtime, plan.runId);
  let calls: TrialCall[] = [];
  let run: Run;
  try {
    const [outage] = (await runtime.tools(setup.agent.name, identity)).outages;
    if (outage !== undefined) throw new Error(outage);
    const first = await startOrResume(runtime, setup.agent, task.prompt, {
      ...identity,
      limits,
      signal,
      idempotencyKey: plan.key,
    });
    const approve = [...terms.approve, ...listOf(task.approve)];
    run = await answerWaits(runtime, first, { approve, answers: task.answers, by, signal });
  } finally {
    calls = await account(underway);
  }
  signal.throwIfAborted();

  const { faults, wrongEffects } = await judgeCalls(task, calls);
  const survey = () => digestUnchanged(task, trial.workspace);
  // Kept, since the checks change the files, and may be run again after an interruption.
  const after = await (run.status === "done" ? once(join(plan.folder, "after.json"), survey) : survey());
  trial.wrongEffects = [...wrongEffects, ...changesBetween(before, after)];
  const [unsettled] = run.unsettled;
  if (wasStarted && unsettled)
    throw new Error(
      `The trial was interrupted, and the outcome of ${describeCall(unsettled)} is unknown. The call was not repeated.`,
    );
  const trouble = await runtime.internals.read(run.id, troubleIn);
  if (run.status !== "done" && (trouble !== undefined || endedFromOutside(run))) throw new Error(run.reason);

  trial.reasons =
    run.status === "done" ? [...faultsInAnswer(task, run), ...faults] : [`The run ${run.status}: ${run.reason}`];
  if (run.status === "done") await check(underway, run, calls);
  if (trouble !== undefined && trial.reasons.length > 0 && trial.wrongEffects.length === 0) throw new Error(trouble);
}

async function account({ plan, runtime, trial }: Underway): Promise<TrialCall[]> {
  if (!(await hasRun(runtime, plan.runId))) return [];
  const run = await runtime.get(plan.runId);
  Object.assign(trial, {
    answer: shorten(answerOf(run), SHOWN_ANSWER_LENGTH),
    tokens: totalTokens(run.usage),
    usd: usdOf(run),
  });
  return runtime.internals.read(run.id, (state) => {
    const waits = [...state.waits.values()];
    const asked = waits.filter(({ request }) => request.kind === "approval");
    const count = (decision: string) => asked.filter(({ answer }) => answer?.decision === decision).length;
    trial.approvals = { asked: asked.length, approved: count("approved"), denied: count("denied") };
    trial.questions = waits.filter(({ request }) => request.kind === "question").length;
    trial.latencyMs = state.activeMs;
    return callsIn(state);
  });
}

/** The checks that take time. The judge costs money too, so it is asked only when all else has passed. */
async function check(
  { plan: { task, key }, terms, runtime, setup, trial }: Underway,
  run: Run,
  calls: TrialCall[],
): Promise<void> {
  const { workspace, reasons } = trial;
  const { signal, checkTimeoutMs: timeoutMs } = terms;
  const answer = answerOf(run);
  await layOver(workspace, task.checkFiles);
  for (const command of listOf(task.check))
    reasons.push(
      ...listOf(await runCheckCommand(command, { workspace, sandbox: setup.sandbox ?? {}, timeoutMs, signal, answer })),
    );
  if (task.function)
    reasons.push(...listOf(await runCheckFunction(task.function, { task, run, calls, workspace }, timeoutMs)));
  if (task.judge === undefined || terms.judge === undefined || reasons.length + trial.wrongEffects.length > 0) return;

  const judged = await startOrResume(
    runtime,
    runtime.internals.registry.get(judgeAgent(terms.judge)),
    judgePrompt(task, answer, calls),
    { signal, limits: terms.judgeLimits, idempotencyKey: `${key} judge` },
  );
  trial.judgeUsd = usdOf(judged);
  if (!isJsonObject(judged.output)) throw new Error(`The judge gave no verdict. ${judged.reason}`);
  const { pass, reason } = judged.output;
  if (pass !== true) reasons.push(`The judge says: ${shorten(typeof reason === "string" ? reason : "", 1000)}`);
}
