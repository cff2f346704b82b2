import type { Cause, JournalEvent, Outcome } from "../../core/journal/events.ts";
import { type CallState, known, type RunState, type TreeState } from "../../core/journal/state.ts";
import { canonical, isRecord } from "../../core/json.ts";
import { shorten } from "../../core/text.ts";
import { describeCall } from "../calls.ts";
import { isLookUp, pathOfCall, pathOfRun, pathOfWait, withPaths } from "./paths.ts";

/** A run rests so for what a replay does not have: real time, real prices, other runs and other processes. */
const CIRCUMSTANCES = new Set<Cause | undefined>([
  "interrupted",
  "unavailable",
  "mismatch",
  "crashes",
  "workspace",
  "seconds",
  "usd",
  "tokens",
  "per-day",
]);
/** Where a composite hands on a child's run, these differ each time. */
const VOLATILE = new Set([
  "createdAt",
  "updatedAt",
  "usage",
  "cache",
  "unconfirmedUsd",
  "agreement",
  "confidence",
  "warnings",
]);

/** Something that a replay must do as the recording did. */
export interface Beat {
  /** Whose it is, and which of theirs. */
  key: string;
  signature: string;
  subject: string;
  /** What happened, to follow "it". */
  phrase: string;
  cursor: number;
}

type Found = { path: string; subject: string; phrase: string; same: unknown[] };

/** Turns one tree's events into beats. Retries, restarts and repeated asks leave no trace, since they depend on the day. */
export class Beats {
  readonly #states: readonly [TreeState, ...TreeState[]];
  readonly #counts = new Map<string, number>();
  readonly #once = new Set<string>();
  readonly #isUnsteady: (path: string) => boolean;

  /** The first state is the tree's own. The start of a call that `isUnsteady` is no beat. */
  constructor(states: readonly [TreeState, ...TreeState[]], isUnsteady: (path: string) => boolean) {
    this.#states = states;
    this.#isUnsteady = isUnsteady;
  }

  of(event: JournalEvent): Beat | undefined {
    const found = this.#find(event);
    if (!found || isLookUp(found.path)) return undefined;
    const { path, subject, phrase, same } = found;
    const count = this.#counts.get(path) ?? 0;
    this.#counts.set(path, count + 1);
    const signature = withPaths(canonical([event.type, ...same]), this.#states);
    return { key: `${path} ${count}`, signature, subject, phrase, cursor: event.cursor };
  }

  #find(event: JournalEvent): Found | undefined {
    const [state] = this.#states;
    const run = known(state.runs, event.run);
    const ofRun = (phrase: string, ...same: unknown[]) => ({
      path: pathOfRun(run),
      subject: nameOf(run),
      phrase,
      same,
    });
    const ofCall = (id: string, phrase: string, ...same: unknown[]) => {
      const call = known(state.calls, id);
      return { path: pathOfCall(call), subject: `The call ${describeCall(call)}`, phrase, same };
    };
    const first = (found: Found) => (this.#isFirst(`${event.type} ${found.path}`) ? found : undefined);

    switch (event.type) {
      case "run.started":
        return (
          run.parent && {
            ...ofRun(`was started as \`${event.agent}\``, event.agent),
            subject: `A child of \`${run.parent.tool}\``,
          }
        );
      case "message.received":
        return run.parent && ofRun(`was told ${show(event.text)}`, event.text);
      case "model.replied":
        return ofRun("had a reply from its model");
      case "output.accepted":
        return ofRun(`gave the output ${show(event.output)}`, event.output);
      case "run.rested":
        if (event.status === "waiting" || (!run.parent && CIRCUMSTANCES.has(event.cause))) return undefined;
        return ofRun(
          event.status === "done" ? "was done" : `${event.status} (${event.reason})`,
          event.status,
          event.cause,
        );
      case "call.proposed": {
        const subject = `A call by ${makerOf(known(state.calls, event.call))}`;
        return { ...ofCall(event.call, `was ${describeCall(event)}`, event.tool, event.input), subject };
      }
      case "call.started": {
        const found = ofCall(event.call, "ran");
        return this.#isUnsteady(found.path) ? undefined : first(found);
      }
      case "call.finished": {
        const { outcome } = event;
        const { attempt, attempts } = known(state.calls, event.call);
        const isComposite = attempts > 0 && !attempt;
        if (isComposite && outcome.status === "ok")
          return ofCall(event.call, `gave ${show(outcome.output)}`, stable(outcome.output));
        // A recorded write that had not begun, or had paused, is in flight when a replay cancels it.
        const isCut = outcome.status === "unknown" && this.#isUnsteady(pathOfCall(known(state.calls, event.call)));
        return ofCall(event.call, describeOutcome(outcome), isCut ? "cancelled" : outcome.status);
      }
      case "wait.opened": {
        const { request, call = "" } = event;
        if (request.kind === "approval") return first(ofCall(call, `asked for approval (${request.reason})`));
        const path = pathOfWait(known(state.waits, event.wait));
        const phrase = request.kind === "question" ? `was the question ${show(request.question)}` : "was a timer";
        if (path === undefined) return undefined;
        return { path, subject: `A wait of \`${known(state.calls, call).tool}\``, phrase, same: [event.step] };
      }
      default:
        return undefined;
    }
  }

  #isFirst(key: string): boolean {
    return !this.#once.has(key) && Boolean(this.#once.add(key));
  }
}

export function nameOf({ parent, agent }: RunState): string {
  return parent ? `The child \`${agent}\`` : "The run";
}

function makerOf({ parent, run }: CallState): string {
  return `\`${parent?.tool ?? run.agent}\``;
}

function describeOutcome(outcome: Outcome): string {
  if (outcome.status === "ok") return "succeeded";
  const verbs = {
    error: "failed",
    denied: "was denied",
    cancelled: "was cancelled",
    unknown: "had an unknown outcome",
  };
  return `${verbs[outcome.status]} (${shorten(outcome.message, 400)})`;
}

function show(value: unknown): string {
  return shorten(JSON.stringify(value), 300);
}

function stable(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(stable);
  if (!isRecord(value)) return value;
  const isRun = "agent" in value && "status" in value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, item]) => (isRun && VOLATILE.has(key) ? [] : [[key, stable(item)]])),
  );
}
