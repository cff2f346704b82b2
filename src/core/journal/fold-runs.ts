import { mix } from "../labels.ts";
import { NO_TOKENS } from "../model.ts";
import type { StampedEvent } from "./events.ts";
import { heldBy } from "./fold-labels.ts";
import { forgetRecentTurns } from "./fold-steps.ts";
import { type CallState, known, type RunState, type TreeState } from "./state.ts";

export function startRun(state: TreeState, event: Extract<StampedEvent, { type: "run.started" }>): void {
  const parent = event.parent === undefined ? undefined : known(state.calls, event.parent);
  const run: RunState = {
    id: event.run,
    agent: event.agent,
    parent,
    principal: parent ? parent.run.principal : event.principal,
    context: parent ? parent.run.context : event.context,
    source: event.source,
    pool: event.pool,
    workspace: parent ? parent.run.workspace : event.workspace,
    worktrees: parent ? worktreesUnder(state, parent, event.worktree) : [],
    asked: event.request,
    relay: event.relay && { ...event.relay },
    limits: event.limits ?? {},
    createdAt: event.at,
    activeMsBefore: state.activeMs,
    tools: [],
    history: [],
    labels: mix(heldBy(parent), event.relay?.labels),
    said: [],
    released: 0,
    steps: 0,
    savedUsd: 0,
    unread: [],
    justSettled: [],
    providerIds: new Set(),
    hasPreviews: false,
    found: new Set(),
    text: "",
    calls: [],
    turn: [],
    duties: [],
    objections: 0,
    recentTurns: [],
    lastOutcomes: new Map(),
    usage: { ...NO_TOKENS, usd: 0 },
    spent: { usd: 0, tokens: 0, steps: 0, calls: 0 },
    unconfirmedUsd: 0,
    unpriced: { ...NO_TOKENS },
  };
  if (event.continues !== undefined) goOnFrom(known(state.runs, event.continues), run);
  state.runs.set(run.id, run);
  parent?.children.push(run);
  if (event.step) parent?.steps.push({ id: run.id, signature: event.step });
}

function worktreesUnder(state: TreeState, parent: CallState, name: string | undefined): RunState["worktrees"] {
  if (name === undefined) return parent.run.worktrees;
  const earlier = parent.children.find(({ worktrees }) => worktrees.at(-1)?.name === name);
  const checkpointsBefore = state.facts.get("checkpoint")?.length ?? 0;
  return earlier?.worktrees ?? [...parent.run.worktrees, { name, checkpointsBefore }];
}

/** The conversation and all that it was shown carry over. The spend and the calls stay with the earlier run. */
function goOnFrom(earlier: RunState, run: RunState): void {
  const { model, instructions, tools, wishes, sent, measured, hasPreviews } = earlier;
  Object.assign(run, { continues: earlier, model, instructions, tools, wishes, sent, measured, hasPreviews });
  [run.history, run.said] = [[...earlier.history], [...earlier.said]];
  [run.providerIds, run.found] = [new Set(earlier.providerIds), new Set(earlier.found)];
  run.labels = mix(run.labels, earlier.labels);
}

export function restRun(
  state: TreeState,
  run: RunState,
  { status, cause, reason, at }: Extract<StampedEvent, { type: "run.rested" }>,
): void {
  run.rest = { status, cause, reason };
  if (run.parent) {
    run.parent.completed.push({ id: run.id, at });
    return;
  }
  state.activeAt = state.cancel = state.fatal = undefined;
  if (state.undo?.finished) state.undo.active = false;
  if (status === "done") state.effectsWhenDone = state.effects.length;
  // Whoever resumes has seen why the run ended, so the same facts must not end it again.
  if (cause === "corrections" || cause === "repeats" || cause === "steps" || cause === "tool") forgetRecentTurns(run);
  if (cause === "denials") state.denials = 0;
  if (status === "failed" || cause === "corrections" || cause === "cancelled")
    run.duties = run.duties.filter(({ duty, outcome }) => duty === "setup" && outcome?.status === "ok");
  if (cause === "output" && run.turn.length === 0) run.reply = undefined;
  if (cause === "model") run.overflow = undefined;
  if (cause === "cancelled") run.retry = undefined;
}
