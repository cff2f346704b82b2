import type { Agreement } from "../ensemble.ts";
import type { Json, JsonObject } from "../json.ts";
import type { Label } from "../labels.ts";
import { BUDGET_UNITS } from "../limits.ts";
import { NO_TOKENS, type TokenUsage } from "../model.ts";
import { placeOf } from "../sighting.ts";
import type { TreeSummary } from "../store.ts";
import { type Confidence, confidenceIn } from "./confidence.ts";
import type { Cause, Principal, Rest, Reversal } from "./events.ts";
import {
  agentsDownTo,
  type CallState,
  factReader,
  isPaused,
  lineage,
  rootOf,
  type RunState,
  tookEffect,
  type TreeState,
  type UndoState,
  type WaitState,
} from "./state.ts";

export interface CallSummary {
  id: string;
  tool: string;
  input: Json;
}

export type Wait = {
  id: string;
  /** The run that waits, which may be a descendant. */
  runId: string;
  /** The agents from the root down to the one that waits. */
  origin: string[];
} &
  /** `unsettled` lists the unknown writes that this call may repeat. */
  (
    | {
        kind: "approval";
        tool: string;
        input: Json;
        reason: string;
        preview?: string;
        /** The picture is in the wait's `wait.opened` event. */
        hasScreenshot?: true;
        /** The conditions that a standing approval would be limited to, such as a page's origin. */
        place?: JsonObject;
        unsettled?: CallSummary[];
        /** Where it would send private data, and what the run has read. One of these destinations may be cleared. */
        outward?: { destinations: string[]; labels: Label[] };
        approvers?: string[];
        /** An ISO 8601 time. */
        expiresAt?: string;
      }
    | { kind: "question"; question: string; schema?: JsonObject }
    /** The call has been approved, and runs when its client repeats it. */
    | { kind: "caller"; tool: string; input: Json }
    /** `until` is an ISO 8601 time. A `signal` of that name ends it sooner. */
    | { kind: "timer"; until: string; reason: string; signal?: string }
  );

export interface Usage extends TokenUsage {
  /** Models and priced tools together. `null` if any reply had no known price. */
  usd: number | null;
}

/** Where a run that ended early stands. */
export interface Report {
  finished: CallSummary[];
  /** Calls that have no result yet, or were cancelled in the last turn. */
  remaining: CallSummary[];
  /** What a person could do, in words. */
  next: string[];
}

export interface UndoReport {
  reversed: CallSummary[];
  notReversed: (CallSummary & { reason: string })[];
}

type NoEarlyEnd = { cause?: undefined; reason?: undefined; report?: undefined };

/** `Output` is what the agent's output schema gives. */
export type Run<Output = Json | undefined> = {
  id: string;
  agent: string;
  /** Its first message on one line, cut to 200 characters. For a run of one call, the tool's name. */
  title: string;
  /** On whose behalf it acts. */
  principal?: Principal;
  /** An ISO 8601 time. */
  createdAt: string;
  /** The time of the last event in its tree. */
  updatedAt: string;
  /** The model's answer, or the last thing that it said. */
  text: string;
  waits: Wait[];
  /** Writes whose outcome is unknown. */
  unsettled: CallSummary[];
  usage: Usage;
  /** What requests that never reported may have cost. It counts against budgets, and is not in `usage`. */
  unconfirmedUsd?: number;
  /** Present once a prompt cache has been used. `hitRate` is the share of input tokens that were read from it. */
  cache?: { hitRate: number; savedUsd: number | null };
  /** Where models voted: how many agreed on the last step, and on the closest one. */
  agreement?: { last: Agreement; lowest: Agreement };
  /** Present when a model's run is done. */
  confidence?: Confidence;
  warnings?: string[];
  /** The files that commands made, relative to the workspace, less those of calls that were undone. */
  artifacts?: { path: string; bytes: number }[];
  /** What each check last found, and the tree of the workspace that it holds for. */
  evidence?: { command: string; passed: boolean; tree: string }[];
  worktree?: { path: string; base: string };
  undo?: UndoReport;
} &
  /** `output` is the answer as the output schema reads it, or the result of a run with no model. */
  (
    | ({ status: "done" } & (undefined extends Output ? { output?: Output } : { output: Output }) & NoEarlyEnd)
    | ({ status: "running"; output?: undefined } & NoEarlyEnd)
    | ({ status: "waiting"; waits: [Wait, ...Wait[]]; output?: undefined } & NoEarlyEnd)
    | { status: "stopped" | "failed"; output?: undefined; cause: Cause; reason: string; report: Report }
  );

/**
 * A run as its users see it: a copy that shares nothing with the state.
 * `unattended` stands in for the rest of a run that has work to do and no process doing it.
 */
export function viewRun(state: TreeState, run: RunState, unattended?: Rest): Run {
  const rest = run.rest ?? unattended;
  const isOurs = (item: { run: RunState }) => lineage(item.run).includes(run);
  const waits = [...state.openWaits].filter(isOurs).toSorted((a, b) => (a.call?.ordinal ?? 0) - (b.call?.ordinal ?? 0));
  const unsettled = [...state.inDoubt].filter(
    (call) => isOurs(call) && (call.outcome ?? (rest && !call.attempt?.returned && !isPaused(call))),
  );
  const output = !run.model && run.turn[0]?.outcome?.status === "ok" ? run.turn[0].outcome : undefined;
  const undo = !run.parent && state.undo ? viewUndo(state.undo) : undefined;
  const common = {
    agent: run.agent,
    title: run.title ?? "",
    ...(run.principal && { principal: run.principal }),
    createdAt: new Date(run.createdAt).toISOString(),
    updatedAt: new Date(state.updatedAt).toISOString(),
    text: output ? (output.text ?? (typeof output.output === "string" ? output.output : "")) : run.text,
    waits: waits.map((wait) => viewWait(state, wait)),
    unsettled: unsettled.map(summarise),
    usage: { ...run.usage, usd: run.usage.usd === null ? null : round(run.usage.usd) },
    ...(round(run.unconfirmedUsd) > 0 && { unconfirmedUsd: round(run.unconfirmedUsd) }),
    ...viewCache(run),
    ...(run.agreement && { agreement: run.agreement }),
    ...(!run.parent && state.warnings.size > 0 && { warnings: [...state.warnings] }),
    ...(!run.parent && viewFacts(state, undo)),
    ...(undo && { undo }),
  };
  const { id } = run;
  const [wait, ...moreWaits] = common.waits;
  if (rest?.status === "waiting" && wait)
    return structuredClone({ id, status: "waiting", ...common, waits: [wait, ...moreWaits] });
  if (!rest || rest.status === "waiting") return structuredClone({ id, status: "running", ...common });
  if (rest.status === "done") {
    const value = output ? output.output : run.output;
    return structuredClone({
      id,
      status: "done",
      ...common,
      ...(value !== undefined && { output: value }),
      ...(run.model && !state.undo && { confidence: confidenceIn(state, run, unsettled.length) }),
    });
  }

  const { status, cause = "internal", reason = "" } = rest;
  const calls = [...state.calls.values()].filter(isOurs);
  const report = {
    // A tool's own undo has that tool's name and arguments, and would read as the same call made twice.
    finished: calls
      .filter((call) => call.attempt && tookEffect(call) && call.tool !== call.undoes?.tool)
      .map(summarise),
    remaining: calls
      .filter((call) => !tookEffect(call))
      .filter((call) => !call.outcome || (call.outcome.status === "cancelled" && run.turn.includes(call)))
      .map(summarise),
    next: nextSteps(run, cause, unsettled, calls.some(isStanding)),
  };
  return structuredClone({ id, status, cause, reason, ...common, report });
}

/** Stands in, in a list, for a run whose journal is failing. */
export function viewUnreadable(
  { id, agent, title, principal, createdAt, updatedAt }: TreeSummary,
  reason: string,
): Run {
  const report = { finished: [], remaining: [], next: [`Check its journal: fairlead audit verify ${id}`] };
  const nothing = { text: "", waits: [], unsettled: [], usage: { ...NO_TOKENS, usd: null } };
  return {
    id,
    status: "failed",
    cause: "internal",
    reason,
    agent,
    title,
    ...(principal !== undefined && { principal: { id: principal } }),
    createdAt: new Date(createdAt).toISOString(),
    updatedAt: new Date(updatedAt).toISOString(),
    ...nothing,
    report,
  };
}

function viewCache({ usage, savedUsd }: RunState): Pick<Run, "cache"> {
  const { inputTokens, cacheReadTokens, cacheWriteTokens, usd } = usage;
  if (cacheReadTokens + cacheWriteTokens === 0) return {};
  const hitRate = round(cacheReadTokens / (inputTokens + cacheReadTokens + cacheWriteTokens));
  return { cache: { hitRate, savedUsd: usd === null ? null : round(savedUsd) } };
}

function viewFacts(state: TreeState, undo: UndoReport | undefined): Pick<Run, "artifacts" | "evidence" | "worktree"> {
  const facts = factReader(state);
  const isInWorkspace = ({ call }: { call: string }) => !state.calls.get(call)?.run.worktrees.length;
  const reversed = new Set(undo?.reversed.map(({ id }) => id));
  const standing = facts("artifact")
    .filter(isInWorkspace)
    .filter(({ call }) => !reversed.has(call));
  const artifacts = new Map(standing.map(({ path, bytes }) => [path, { path, bytes }]));
  const evidence = new Map(
    facts("evidence")
      .filter(isInWorkspace)
      .map(({ command, passed, tree }) => [command, { command, passed, tree }]),
  );
  const [worktree] = facts("worktree");
  return {
    ...(artifacts.size > 0 && { artifacts: [...artifacts.values()] }),
    ...(evidence.size > 0 && { evidence: [...evidence.values()] }),
    ...(worktree && { worktree: { path: worktree.path, base: worktree.base } }),
  };
}

function viewWait(state: TreeState, { id, run, request, call }: WaitState): Wait {
  const where = { runId: run.id, origin: agentsDownTo(run) };
  if (request.kind === "question" || request.kind === "caller") return { id, ...request, ...where };
  if (request.kind === "timer") return { id, ...request, until: new Date(request.until).toISOString(), ...where };
  const { kind, tool, input, reason, preview, guards = [], destinations, approvers, expiresAt } = request;
  const unsettled = guards.flatMap((guard) => {
    const earlier = state.calls.get(guard);
    if (earlier) return state.inDoubt.has(earlier) ? summarise(earlier) : [];
    const doubt = rootOf(state).relay?.doubts?.find((each) => each.id === guard);
    return doubt ? { id: guard, tool: doubt.tool, input: doubt.input } : [];
  });
  return {
    id,
    kind,
    tool,
    input,
    reason,
    ...(preview && { preview }),
    ...(request.screenshot && { hasScreenshot: true }),
    ...(call?.sighting?.place && { place: placeOf(call.sighting) }),
    ...(unsettled.length > 0 && { unsettled }),
    ...(destinations && { outward: { destinations, labels: [...(call?.labels ?? [])] } }),
    ...(approvers && { approvers }),
    ...(expiresAt !== undefined && { expiresAt: new Date(expiresAt).toISOString() }),
    ...where,
  };
}

export function viewUndo({ reversals, calls }: Pick<UndoState, "reversals" | "calls">): UndoReport {
  const report: UndoReport = { reversed: [], notReversed: [] };
  for (const reversal of reversals) {
    const effect = { id: reversal.call, tool: reversal.tool, input: reversal.input };
    const call = calls.get(reversal.call);
    const leftovers = call?.facts.flatMap((fact) => (fact.type === "leftover" ? fact.reason : [])) ?? [];
    if (leftovers.length > 0) report.notReversed.push({ ...effect, reason: leftovers.join(" ") });
    else if (call && tookEffect(call)) report.reversed.push(effect);
    else report.notReversed.push({ ...effect, reason: whyNotReversed(reversal, call) });
  }
  return report;
}

function whyNotReversed({ obstacle }: Reversal, call: CallState | undefined): string {
  if (obstacle !== undefined) return obstacle;
  return call?.outcome && call.outcome.status !== "ok" ? call.outcome.message : "The undo has not got this far.";
}

function isStanding(call: CallState): boolean {
  const hasEffect = call.attempt !== undefined && call.attempt.effect !== "read" && !call.undoes;
  return hasEffect && tookEffect(call) && !(call.reversal && tookEffect(call.reversal));
}

function nextSteps(run: RunState, cause: Cause, unsettled: CallState[], hasEffects: boolean): string[] {
  const resume = `fairlead resume ${run.id}`;
  const steer = `fairlead run --continue ${run.id} "..."`;
  const raise = `Raise the limit and go on: ${resume} --${cause} N`;
  const advice: Partial<Record<Cause, string | false>> = {
    ...Object.fromEntries(BUDGET_UNITS.map((unit) => [unit, raise])),
    "per-day": `Raise the daily budget or wait for the next UTC day, then go on: ${resume}`,
    corrections: `Tell the model what to do differently: ${steer}`,
    repeats: `Tell the model what to do differently: ${steer}`,
    denials: `See what it tried: fairlead show ${run.id}`,
    refusal: `Put the task another way: ${steer}`,
    cancelled: run.model !== undefined && `Go on with a new message: ${steer}`,
    interrupted: `Go on: ${resume}`,
    output: `Let the model go on from where it was cut off: ${resume}`,
    undo: `Mend the cause and try the rest again: fairlead undo ${run.id}`,
    tool: run.model !== undefined && `Mend the cause and go on: ${resume}`,
  };
  return [
    ...unsettled.map(
      ({ id, tool }) =>
        `Find out whether \`${tool}\` took effect, then: fairlead settle ${id} --happened (or --not-happened)`,
    ),
    advice[cause] ?? `Mend the cause and go on: ${resume}`,
    hasEffects && cause !== "undo" && `See what could be undone: fairlead undo ${run.id} --dry-run`,
  ].filter((line) => line !== false);
}

export function summarise({ id, tool, input, startedWith }: CallState): CallSummary {
  return { id, tool, input: startedWith ?? input };
}

function round(usd: number): number {
  return Math.round(usd * 1e10) / 1e10;
}
