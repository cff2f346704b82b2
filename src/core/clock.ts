/** Time and chance. The core has neither of its own, so a simulation can supply both. */
export interface Clock {
  /** Milliseconds since the epoch. */
  now(): number;
  /** Calls back after `ms`, however long that is, unless the returned function is called first. */
  after(ms: number, callback: () => void, options?: { keepAlive?: boolean }): () => void;
  /** Calls back once every promise reaction that is ready has run. */
  defer(callback: () => void): void;
  /** Uniform in [0, 1). */
  random(): number;
  /** A unique id, such as `run_k3x9m2p7q4wz8c1d`. */
  id(kind: "run" | "call" | "wait" | "approval" | "key"): string;
}

export function tick(clock: Clock): Promise<void> {
  return new Promise((resolve) => clock.defer(resolve));
}

/** The UTC day, as in `2026-12-25`. */
export function dayOf(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}

/** The longest delay that `setTimeout` can hold, about 25 days. A longer one would fire at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;
