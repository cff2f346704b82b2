import type { JournalEvent } from "../../core/journal/events.ts";
import { fold } from "../../core/journal/fold.ts";
import { type CallState, emptyState, known, type RunState } from "../../core/journal/state.ts";
import { type Beat, Beats } from "./beats.ts";
import { pathOfCall, pathOfRun } from "./paths.ts";

export type EventOf<Type extends JournalEvent["type"]> = Extract<JournalEvent, { type: Type }>;

/** What a run's model did at one step: it replied, or failed for good. */
export interface Turn {
  event: EventOf<"model.replied" | "run.rested">;
  /** Where the model itself ended. A failed run rests later, after any rollback. */
  cursor: number;
  /** How many messages came in while it was being asked. */
  unheard: number;
  wasRationed?: boolean;
}

/** A recorded run, indexed by the places of its runs and calls. */
export class Take {
  readonly events: readonly JournalEvent[];
  readonly state = emptyState();
  readonly beats = new Map<string, Beat>();
  /** It ends in a rest of its own making. Otherwise a replay may get further than it did. */
  readonly isWhole: boolean;
  /** Each cancel that crossed with a reply, by that reply's cursor. Which was stored first was a matter of timing. */
  readonly racedCancels: ReadonlyMap<number, EventOf<"cancel.requested">>;
  readonly #calls = new Map<string, CallState>();
  readonly #runs = new Map<string, RunState>();
  readonly #byCall: Map<string, JournalEvent[]>;
  readonly #turns = new Map<string, Turn[]>();
  /** Runs whose last request has had no reply, with where that was made or failed. */
  readonly #unanswered = new Map<string, number>();

  constructor(events: readonly JournalEvent[]) {
    // An undo that a person asked for is no part of what the agent did.
    const undoAt = events.findIndex((event) => event.type === "undo.requested" && !event.after);
    this.events = undoAt < 0 ? events : events.slice(0, undoAt);
    for (const event of this.events) {
      this.#noteTurn(event);
      fold(this.state, structuredClone(event));
    }
    for (const call of this.state.calls.values()) this.#calls.set(pathOfCall(call), call);
    for (const run of this.state.runs.values()) this.#runs.set(pathOfRun(run), run);
    this.#byCall = Map.groupBy(this.events, (event) => ("call" in event && event.call) || "");

    this.racedCancels = racedCancelsIn(this.events);

    const beats = new Beats([this.state], this.isUnsteady);
    for (const beat of this.events.flatMap((event) => beats.of(event) ?? [])) this.beats.set(beat.key, beat);
    const last = this.events[([...this.beats.values()].at(-1)?.cursor ?? 1) - 1];
    const isWoken = this.events.some(({ type, cursor }) => type === "run.claimed" && cursor > (last?.cursor ?? 0));
    this.isWhole = last?.type === "run.rested" && last.run === events[0]?.run && !isWoken;
  }

  /** Whether it was a matter of timing that a call started when it did: it was cancelled, or asked again afterwards. */
  readonly isUnsteady = (path: string): boolean => {
    const call = this.#calls.get(path);
    const [started] = this.eventsOf(call, "call.started");
    const asked = this.eventsOf(call, "wait.opened").findLast(({ request }) => request.kind === "approval");
    return call?.outcome?.status === "cancelled" || (asked?.cursor ?? 0) > (started?.cursor ?? Infinity);
  };

  /** The recorded call in the place of this one. */
  callFor(call: CallState): CallState | undefined {
    return this.#calls.get(pathOfCall(call));
  }

  eventsOf<Type extends JournalEvent["type"]>(call: Pick<CallState, "id"> | undefined, type: Type): EventOf<Type>[] {
    return ((call && this.#byCall.get(call.id)) ?? []).filter((event): event is EventOf<Type> => event.type === type);
  }

  turnsOf(run: RunState): readonly Turn[] {
    return this.#turns.get(this.#runs.get(pathOfRun(run))?.id ?? "") ?? [];
  }

  endsInRequest(run: RunState): boolean {
    return this.#unanswered.has(this.#runs.get(pathOfRun(run))?.id ?? "");
  }

  /** Called before the event is folded. */
  #noteTurn(event: JournalEvent): void {
    if (event.type === "model.requested" || event.type === "model.failed")
      this.#unanswered.set(event.run, event.cursor);
    if (event.type !== "model.replied" && !(event.type === "run.rested" && event.cause === "model")) return;
    const { unread, request } = known(this.state.runs, event.run);
    const turns = this.#turns.get(event.run) ?? [];
    this.#turns.set(event.run, turns);
    const cursor = event.type === "run.rested" ? (this.#unanswered.get(event.run) ?? event.cursor) : event.cursor;
    turns.push({
      event,
      cursor,
      unheard: unread.filter(({ isNote }) => !isNote).length,
      wasRationed: request?.rationed,
    });
    this.#unanswered.delete(event.run);
  }
}

function racedCancelsIn(events: readonly JournalEvent[]): Take["racedCancels"] {
  const raced = new Map<number, EventOf<"cancel.requested">>();
  for (const [index, cancel] of events.entries()) {
    if (cancel.type !== "cancel.requested") continue;
    const end = events.findIndex(({ type, run }, at) => at > index && type === "run.rested" && run === cancel.run);
    const start = events.findLastIndex(({ type }, at) => at < index && type !== "output.accepted");
    const reply = events.slice(start, end < 0 ? undefined : end).findLast(({ type }) => type === "model.replied");
    if (reply) raced.set(reply.cursor, cancel);
  }
  return raced;
}
