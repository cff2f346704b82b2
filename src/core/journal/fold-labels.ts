import { type Labels, mix, NO_LABELS } from "../labels.ts";
import type { StampedEvent } from "./events.ts";
import { callsUnder } from "./finish.ts";
import { type CallState, known, type RunState, type TreeState } from "./state.ts";

/** Moves labels wherever an event moves data. It runs before the rest of the fold, but for an event that makes a run or a call. */
export function foldLabels(state: TreeState, run: RunState, event: StampedEvent): void {
  switch (event.type) {
    case "model.requested":
      run.labels = withUnseen(run, event.take);
      return;
    case "call.proposed":
      if (event.take !== undefined) run.labels = withUnseen(run, event.take);
      return;
    case "wait.closed": {
      const { call, request } = known(state.waits, event.wait);
      // A signal with no value, such as a remote agent's push, only wakes the call.
      if (call && event.signal !== undefined && request.kind === "timer" && state.signals[event.signal]?.value !== null)
        gather(call, [{ kind: "untrusted", source: `signal ${request.signal}` }]);
      return;
    }
    case "model.replied":
      for (const { tool } of event.providerCalls ?? [])
        run.labels = mix(run.labels, [{ kind: "untrusted", source: tool }]);
      return;
    case "call.started":
      return gather(known(state.calls, event.call), event.labels);
    case "call.recorded":
      return event.fact.type === "labels" ? gather(known(state.calls, event.call), event.fact.labels) : undefined;
    case "call.finished": {
      const call = known(state.calls, event.call);
      if (event.isQuarantined) quarantine(call);
      return call.parent && gather(call.parent, call.gathered);
    }
    case "run.rested":
      return run.parent && gather(run.parent, withUnseen(run));
    case "undo.finished":
      // Its note quotes the arguments of what was reversed.
      for (const { undoes } of state.undo?.calls.values() ?? []) run.labels = mix(run.labels, undoes?.labels);
      return;
    case "wait.answered":
      if (event.answer.decision === "approved" && event.answer.clears) state.cleared.add(event.answer.clears);
      return;
    default:
  }
}

/** What a composite can put into a request now: what it was given, and what it has got since. */
export function heldBy(call: CallState | undefined): Labels {
  return call ? mix(call.labels, call.gathered) : NO_LABELS;
}

function withUnseen({ labels, turn, duties, unread }: RunState, take = 0): Labels {
  const withResults = [...turn, ...duties].reduce((held, { gathered }) => mix(held, gathered), labels);
  return unread.slice(0, take).reduce((held, entry) => mix(held, entry.labels), withResults);
}

/** The results inside it can still be read by their ids, and may echo what their calls were given. */
function quarantine(call: CallState): void {
  call.gathered = call.gathered.filter(({ kind }) => kind !== "untrusted");
  for (const inner of callsUnder(call)) inner.gathered = heldBy(inner);
}

function gather(call: CallState, labels: Labels | undefined): void {
  call.gathered = mix(call.gathered, labels);
  if (!call.outcome) return;
  // What a call leaves running, such as a job in a shell, may show in any later result, here or above.
  call.run.labels = mix(call.run.labels, labels);
  const above = call.parent ?? call.run.parent;
  if (above) gather(above, labels);
}
