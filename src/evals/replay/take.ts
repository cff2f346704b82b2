import type { JournalEvent } from "../../core/journal/events.ts";
import { fold } from "../../core/journal/fold.ts";
import { type CallState, emptyState, type RunState } from "../../core/journal/state.ts";
import { type Beat, Beats } from "./beats.ts";
import { pathOfCall, pathOfRun } from "./paths.ts";

export type EventOf<Type extends JournalEvent["type"]> = Extract<JournalEvent, { type: Type }>;

/** What a run's model did at one step: it replied, or failed for good. */
export interface Turn {
  event: EventOf<"model.replied" | "run.rested">;
  /** How many messages came in while it was being asked. */
  unheard: number;
}

/** A recorded run, indexed by the places of its runs and calls. */
export class Take {
  readonly events: readonly JournalEvent[];
  readonly state = emptyState();
  readonly beats = new Map<string, Beat>();
  /** It ends in a rest of its own making. Otherwise a replay may get further than it did. */
  readonly isWhole: boolean;
  readonly #calls = new Map<string, CallState>();
  readonly #runs = new Map<string, RunState>();
  readonly #byCall: Map<string, JournalEvent[]>;
  readonly #turns = new Map<string, Turn[]>();
  /** Runs whose last request was never answered. */
  readonly #unanswered = new Map<string, number>();

  constructor(events: readonly JournalEvent[]) {
    // An undo that a person asked for is no part of what the agent did.
    const undoAt = events.findIndex((event) => event.type === "undo.requested" && !event.after);
    this.events = undoAt < 0 ? events : events.slice(0, undoAt);
    for (const event of this.events) {
      fold(this.state, structuredClone(event));
      this.#noteTurn(event);
    }
    for (const call of this.state.calls.values()) this.#calls.set(pathOfCall(call), call);
    for (const run of this.state.runs.values()) this.#runs.set(pathOfRun(run), run);
    this.#byCall = Map.groupBy(this.events, (event) => ("call" in event && event.call) || "");

    const beats = new Beats([this.state], this.isAbandoned);
    for (const beat of this.events.flatMap((event) => beats.of(event) ?? [])) this.beats.set(beat.key, beat);
    const last = this.events[([...this.beats.values()].at(-1)?.cursor ?? 1) - 1];
    const isWoken = this.events.some(({ type, cursor }) => type === "run.claimed" && cursor > (last?.cursor ?? 0));
    this.isWhole = last?.type === "run.rested" && last.run === events[0]?.run && !isWoken;
  }

  readonly isAbandoned = (path: string): boolean => this.#calls.get(path)?.outcome?.status === "cancelled";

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

  #noteTurn(event: JournalEvent): void {
    const unheard = this.#unanswered.get(event.run);
    if (event.type === "model.requested") this.#unanswered.set(event.run, 0);
    if (event.type === "message.received" && unheard !== undefined) this.#unanswered.set(event.run, unheard + 1);
    if (event.type !== "model.replied" && !(event.type === "run.rested" && event.cause === "model")) return;
    const turns = this.#turns.get(event.run) ?? [];
    this.#turns.set(event.run, turns);
    turns.push({ event, unheard: unheard ?? 0 });
    this.#unanswered.delete(event.run);
  }
}
