import { type CallState, emptyState, known, type TreeState } from "../../core/journal/state.ts";
import { ReplayClock } from "./clock.ts";
import type { Take } from "./take.ts";

export interface Divergence {
  /** The recorded event that the replay parted from, where there is one. It is the line's number in the file. */
  cursor?: number;
  message: string;
}

/** What the stand-ins share with the loop that takes a replay through its recording. */
export class Stage {
  readonly take: Take;
  readonly clock: ReplayClock;
  /** The replayed tree. */
  state: TreeState = emptyState();
  divergence: Divergence | undefined;
  /** For how much real time nothing has happened. */
  silentMs = 0;
  /** How many times each run has turned to its model, by its place. */
  readonly requests = new Map<string, number>();
  readonly #held = new Set<{ cursor: number; release: () => void }>();
  #cursor = 0;
  #onChange = () => {};

  constructor(take: Take) {
    this.take = take;
    this.clock = new ReplayClock(take.events[0]?.at ?? 0);
  }

  /** Whether a stand-in has a result that the recording has not yet come to. */
  get isHolding(): boolean {
    return [...this.#held].some(({ cursor }) => cursor < Infinity);
  }

  /** The recorded call in the place of a replayed one. */
  recorded(callId: string): CallState | undefined {
    return this.take.callFor(known(this.state.calls, callId));
  }

  /** Resolves when the replay comes to this event, so that results arrive in the recorded order. */
  async reach(cursor: number, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    if (cursor <= this.#cursor) return;
    const { promise, resolve: release, reject } = Promise.withResolvers<void>();
    const held = { cursor, release };
    signal.addEventListener("abort", () => reject(signal.reason));
    this.#held.add(held);
    this.changed();
    await promise.finally(() => this.#held.delete(held));
  }

  moveTo({ cursor, at }: { cursor: number; at: number }): void {
    this.#cursor = cursor;
    this.clock.advanceTo(at);
    for (const held of this.#held) {
      if (held.cursor > cursor) continue;
      this.#held.delete(held);
      held.release();
      this.changed();
    }
  }

  diverge(divergence: Divergence): void {
    this.divergence ??= divergence;
    this.changed();
  }

  changed(): void {
    this.silentMs = 0;
    this.#onChange();
  }

  /** Resolves when something happens, or after so much real time. */
  nextChange(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => ((this.silentMs += ms), resolve()), ms);
      this.#onChange = () => (clearTimeout(timer), resolve());
    });
  }
}
