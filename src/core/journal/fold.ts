import { isInput, type StampedEvent, wakes } from "./events.ts";
import { foldCall } from "./fold-calls.ts";
import { foldCompaction } from "./fold-compaction.ts";
import { foldLabels } from "./fold-labels.ts";
import { restRun, startRun } from "./fold-runs.ts";
import { addSpend, foldModel } from "./fold-steps.ts";
import { known, rootOf, type RunState, type TreeState, type WaitState } from "./state.ts";
import { titleOf } from "./title.ts";

type EventOf<Prefix extends string> = Extract<StampedEvent, { type: `${Prefix}.${string}` }>;

/** Applies one event in place, at a cost that does not grow with the history. */
export function fold(state: TreeState, event: StampedEvent): void {
  keepTime(state, event);
  if (event.type === "run.started") return startRun(state, event);
  const run = known(state.runs, event.run);
  run.title ??= titleOf(event);
  foldLabels(state, run, event);
  if (isInput(event)) state.inputs++;
  if (wakes(event)) rootOf(state).rest = undefined;

  switch (event.type) {
    case "run.claimed":
    case "time.charged":
      return;
    case "run.rested":
      return restRun(state, run, event);
    case "run.configured":
    case "model.requested":
    case "model.replied":
    case "model.settled":
    case "model.failed":
      return foldModel(state, run, event);
    case "history.compacted":
      return foldCompaction(run, event);
    case "output.accepted":
      run.output = event.output;
      return;
    case "call.started":
      addSpend(run, event.spent ?? {}, event.spent?.usd ?? 0);
      return foldCall(state, run, event);
    case "call.proposed":
    case "call.recorded":
    case "call.scoring":
    case "call.scored":
    case "call.granted":
    case "call.inspected":
    case "call.fingerprinted":
    case "call.extended":
    case "call.paused":
    case "call.returned":
    case "call.failed":
    case "call.finished":
    case "call.settled":
      return foldCall(state, run, event);
    case "wait.opened":
    case "wait.closed":
      return foldWait(state, run, event);
    case "wait.answered":
      if (event.receipt) state.receipts.add(event.receipt.id);
      return foldWait(state, run, event);
    case "message.received": {
      const { text, images, files, labels, receipt } = event;
      if (receipt) state.receipts.add(receipt.id);
      run.unread.push({
        message: { role: "user", text, ...(images && { images }), ...(files && { files }) },
        ...(labels && { labels }),
      });
      if (state.cancel && !run.parent) state.cancel.isOvertaken = true;
      return;
    }
    case "result.delivered":
      if (run.relay) run.relay.isDelivered = true;
      return;
    case "signal.received":
      state.signals.push({ name: event.name, value: event.value, key: event.key, at: event.at });
      return;
    case "rollback.requested":
    case "rollback.planned":
    case "rollback.finished":
      return foldRollback(state, event);
    case "resume.requested":
      run.limits = { ...run.limits, ...event.limits };
      return;
    case "cancel.requested":
      state.cancel = { reason: event.reason };
      return;
    case "warning.raised":
      state.warnings.add(event.message);
      return;
    case "undo.requested": {
      const { reversals, after, by } = event;
      state.undo = { reversals, after, by, calls: new Map(), finished: false, active: true };
      return;
    }
    case "undo.finished":
      if (state.undo) state.undo.finished = true;
      // At the front, so that the order does not depend on how it raced with an input.
      if (event.note) run.unread.unshift({ message: { role: "user", text: event.note }, isNote: true });
  }
}

/** After a crash, time counts up to the dead owner's last event. */
function keepTime(state: TreeState, event: StampedEvent): void {
  state.updatedAt = Math.max(state.updatedAt, event.at);
  if (event.type === "run.claimed") state.activeAt = event.at;
  if (state.activeAt === undefined || isInput(event) || event.at <= state.activeAt) return;
  state.activeMs += event.at - state.activeAt;
  state.activeAt = event.at;
}

function foldRollback(state: TreeState, event: EventOf<"rollback">): void {
  if (event.type === "rollback.requested") {
    const call = known(state.calls, event.call);
    state.rollbacks.set(event.rollback, { call });
    call.steps.push({ id: event.rollback, signature: event.step ?? "" });
    return;
  }
  const rollback = known(state.rollbacks, event.rollback);
  if (event.type === "rollback.planned") rollback.reversals = event.reversals;
  else {
    rollback.isFinished = true;
    rollback.call.completed.push({ id: event.rollback, at: event.at });
  }
}

function foldWait(state: TreeState, run: RunState, event: EventOf<"wait">): void {
  if (event.type === "wait.opened") {
    const call = event.call === undefined ? undefined : known(state.calls, event.call);
    const wait: WaitState = { id: event.wait, run, call, request: event.request, openedAt: event.at, closed: false };
    state.waits.set(wait.id, wait);
    state.openWaits.add(wait);
    if (call) call.waits.push(wait);
    else run.timer = wait;
    if (event.step) call?.steps.push({ id: wait.id, signature: event.step });
    return;
  }
  const wait = known(state.waits, event.wait);
  state.openWaits.delete(wait);
  if (event.type === "wait.closed") {
    wait.closed = true;
    const signal = state.signals[event.signal ?? -1];
    if (signal) [signal.isTaken, wait.signal] = [true, signal];
    if (wait.call?.steps.some(({ id }) => id === wait.id)) wait.call.completed.push({ id: wait.id, at: event.at });
    return;
  }
  wait.answer = event.answer;
  wait.answeredBy = event.by;
  if (wait.call && event.answer.decision === "approved" && event.answer.input !== undefined) {
    wait.call.input = event.answer.input;
  }
}
