import type { Spend } from "../limits.ts";
import { shorten } from "../text.ts";
import type { Charge, NewEvent, Outcome } from "./events.ts";
import { outcomeText } from "./history.ts";
import { type CallState, type RunState, tookEffect, type TreeState, type WaitState } from "./state.ts";

/** The owner's way to add to a journal. A `Journal` is one. */
interface Recorder {
  state: TreeState;
  record(event: NewEvent): void;
}

/** `isQuarantined` says that no untrusted text had a part in its wording. */
export type Ending = Outcome & { isQuarantined?: boolean };

const MAX_LISTED = 20;
export const UNKNOWN_ADVICE = "Do not assume that it failed, and do not repeat it: check first, or tell the user.";

/**
 * Gives a call its one result, after ending whatever is still open inside it.
 * However it ends, a write that may have landed ends as unknown.
 */
export function finish(journal: Recorder, call: CallState, { isQuarantined, ...ending }: Ending): void {
  for (const nested of call.nested) cancelCall(journal, nested, "the call that made it ended first");
  for (const child of call.children.filter((run) => !run.rest)) {
    cancelRun(journal, child, "the call that started its run ended first");
    const reason = "The call that started it ended first.";
    journal.record({ type: "run.rested", run: child.id, status: "stopped", cause: "cancelled", reason });
  }
  closeWaits(journal, call.waits);
  const { state } = journal;
  const outcome = ending.status === "ok" ? withDoubts(state, call, ending) : withWhatHappened(state, call, ending);
  journal.record({ type: "call.finished", run: call.run.id, call: call.id, tool: call.tool, outcome, isQuarantined });
}

/** A composite may have caught the error of a write that is in doubt. The model must hear of it all the same. */
function withDoubts(state: TreeState, call: CallState, success: Extract<Outcome, { status: "ok" }>): Outcome {
  const doubts = call.run.model && state.inDoubt.size > 0 ? doubtsUnder(state, call) : "";
  return doubts === "" ? success : { ...success, text: outcomeText(success) + doubts };
}

function doubtsUnder(state: TreeState, call: CallState): string {
  const inDoubt = callsUnder(call).filter((each) => state.inDoubt.has(each));
  return listCalls(`These calls inside it may have taken effect. ${UNKNOWN_ADVICE}`, inDoubt);
}

/** A failure must not read as if nothing had happened, when the call or one made under it may have changed something. */
function withWhatHappened(state: TreeState, call: CallState, failure: Exclude<Outcome, { status: "ok" }>): Outcome {
  const cause = call.attempts > 0 ? failure.message.replace(/^Not run:/, "Not finished:") : failure.message;
  if (state.inDoubt.has(call))
    return {
      status: "unknown",
      message: `${sentence(cause)}${cause.includes("\n") ? "\n" : " "}It may have taken effect. ${UNKNOWN_ADVICE}`,
    };
  const inner = call.attempt ? [] : callsUnder(call).filter(({ attempt }) => attempt && attempt.effect !== "read");
  const effects = listCalls("These calls inside it took effect:", inner.filter(stillStands));
  return { ...failure, message: cause + effects + (call.attempt ? "" : doubtsUnder(state, call)) };
}

/** Neither what a rollback has reversed in full, nor the reversal. */
function stillStands(call: CallState): boolean {
  const { undoes, reversal } = call;
  const isReversed = reversal && tookEffect(reversal) && !reversal.facts.some(({ type }) => type === "leftover");
  return tookEffect(call) && !undoes && !isReversed;
}

export function callsUnder(call: CallState): CallState[] {
  return [...call.nested, ...call.children.flatMap((run) => run.calls)].flatMap((inner) => [
    inner,
    ...callsUnder(inner),
  ]);
}

function listCalls(heading: string, calls: CallState[]): string {
  const lines = calls
    .slice(-MAX_LISTED)
    .map(({ tool, startedWith }) => `\n- ${tool} ${shorten(JSON.stringify(startedWith), 200)}`);
  const more = calls.length > MAX_LISTED ? `\n- and ${calls.length - MAX_LISTED} before those` : "";
  return calls.length > 0 ? `\n${heading}${lines.join("")}${more}` : "";
}

/** Ends every unfinished call and wait of a run. `why` completes "Not run: …". */
export function cancelRun(journal: Recorder, run: RunState, why: string): void {
  for (const call of [...run.duties, ...run.turn]) cancelCall(journal, call, why);
  for (const call of journal.state.inDoubt) {
    if (call.run === run) for (const lookUp of call.nested) cancelCall(journal, lookUp, why);
  }
  closeWaits(journal, run.timer ? [run.timer] : []);
  writeOffRequest(journal, run);
}

export function cancelCall(journal: Recorder, call: CallState, why: string): void {
  if (call.outcome) return;
  for (const nested of call.nested) cancelCall(journal, nested, why);
  const interrupted = `It was interrupted: ${why}.${call.attempt?.effect === "local" ? " It may have been partly done." : ""}`;
  const message = call.attempts === 0 ? `Not run: ${why}.` : interrupted;
  finish(journal, call, uncheckedSuccess(call) ?? { status: "cancelled", message });
}

/** The result of a call that is known to have happened, when its output is lost or cannot be put through its checks. */
export function uncheckedSuccess({ settlement, attempt }: CallState): Outcome | undefined {
  if (!settlement?.happened && !attempt?.returned) return undefined;
  return { status: "ok", output: null, text: "The call took effect, but there is no result to show." };
}

export function closeWaits(journal: Recorder, waits: readonly WaitState[]): void {
  for (const wait of waits) {
    if (journal.state.openWaits.has(wait)) journal.record({ type: "wait.closed", run: wait.run.id, wait: wait.id });
  }
}

/** A request that was sent and never answered may have been charged for, so it keeps its reservation. */
export function writeOffRequest(journal: Recorder, run: RunState): void {
  if (!run.request) return;
  const spent = { ...run.request.reserved, steps: 0 };
  const message = "The request was lost when its process ended.";
  journal.record({ type: "model.failed", run: run.id, message, ...settleRequest(run, spent) });
}

/** Replaces the run's open reservation with what was spent, in the daily accounts too. */
export function settleRequest(run: Pick<RunState, "request">, spent: Spend): { spent: Spend; charges?: Charge[] } {
  const charges = run.request?.charges?.map(({ account, unit, amount, isHold }) => ({
    account,
    unit,
    amount: (isHold || unit === "seconds" ? 0 : (spent[unit] ?? 0)) - amount,
  }));
  return { spent, ...(charges && { charges }) };
}

function sentence(text: string): string {
  return /[.!?]$/.test(text) ? text : `${text}.`;
}
