import type { StampedEvent } from "./events.ts";
import type { CallState, RunState } from "./state.ts";

const REMEMBERED_OUTCOMES = 16;

export function foldCompaction(run: RunState, event: Extract<StampedEvent, { type: "history.compacted" }>): void {
  const rest = run.history.filter(({ role }) => role !== "tools");
  run.history = [...event.messages, ...rest.slice(rest.length - event.keep)];
  // The head of the request is written afresh, so changes that had to be appended move into it.
  if (run.instructions) run.instructions = { first: run.instructions.latest, latest: run.instructions.latest };
  run.sent = run.measured = run.retry = undefined;
  run.overflow &&= "answered";
  run.hasPreviews = run.isCompacted = true;
  // A loop whose results are large is compacted every few turns, and must still be seen as a loop.
  for (const key of [...run.lastOutcomes.keys()].slice(0, -REMEMBERED_OUTCOMES)) run.lastOutcomes.delete(key);
  for (const call of run.calls.slice(run.released)) release(call);
  run.released = run.calls.length;
}

/** Lets go of a result that the model no longer sees. `Journal.recall` reads it back for whoever needs it. */
function release(call: CallState): void {
  for (const inner of [...call.nested, ...call.children.flatMap(({ calls }) => calls)]) release(inner);
  for (const child of call.children) child.history = [];
  if (call.outcome?.status !== "ok") return;
  call.outcome = RELEASED;
  if (call.attempt) call.attempt.returned = undefined;
}

export const RELEASED = Object.freeze({ status: "ok", output: null } as const);
