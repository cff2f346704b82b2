import type { Clock } from "../../core/clock.ts";
import { systemClock } from "../../runtime/system-clock.ts";

/** The recording's time, which moves only when told to. A wait of a day takes none. */
export class ReplayClock implements Clock {
  /** The ids for the calls of the reply that is being handed over. A script draws its random numbers from its call's. */
  readonly callIds: string[] = [];
  readonly #timers = new Set<{ at: number; callback: () => void }>();
  #now: number;

  constructor(start: number) {
    this.#now = start;
  }

  now(): number {
    return this.#now;
  }

  after(ms: number, callback: () => void): () => void {
    const timer = { at: this.#now + ms, callback };
    this.#timers.add(timer);
    if (ms <= 0) this.defer(() => this.advanceTo(this.#now));
    return () => void this.#timers.delete(timer);
  }

  defer(callback: () => void): void {
    systemClock.defer(callback);
  }

  random(): number {
    return 0;
  }

  id(kind: Parameters<Clock["id"]>[0]): string {
    return (kind === "call" && this.callIds.shift()) || systemClock.id(kind);
  }

  advanceTo(time: number): void {
    this.#now = Math.max(this.#now, time);
    const due = [...this.#timers].filter(({ at }) => at <= this.#now).toSorted((a, b) => a.at - b.at);
    for (const timer of due) if (this.#timers.delete(timer)) timer.callback();
  }
}
