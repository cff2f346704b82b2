import { constants } from "node:os";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** A launcher such as npx passes on the signal that the terminal has already sent to the whole group. */
const ECHO_MS = 150;
/** How long interrupted work has to come to rest. */
const GRACE_MS = 8000;

const interrupt = new AbortController();
let listeners = 0;
let graceMs = GRACE_MS;

/** Runs work that a signal aborts, and that then `needsMs` to end. Outside of it, a signal ends the process at once. */
export async function interruptible<T>(work: (signal: AbortSignal) => Promise<T>, needsMs = 0): Promise<T> {
  graceMs = Math.max(graceMs, needsMs);
  listeners++;
  try {
    return await work(interrupt.signal);
  } finally {
    listeners--;
  }
}

export function wasInterrupted(): boolean {
  return interrupt.signal.aborted;
}

/** `quit` must end the process. It is called for a second signal, or when the first has not ended it in time. */
export function handleSignals(quit: (exitCode: number) => void): void {
  let firstAt: number | undefined;
  for (const name of SIGNALS) {
    const exitCode = 128 + constants.signals[name];
    process.on(name, () => {
      if (firstAt !== undefined && performance.now() - firstAt < ECHO_MS) return;
      if (firstAt !== undefined || listeners === 0) return quit(exitCode);
      firstAt = performance.now();
      setTimeout(() => quit(exitCode), graceMs);
      interrupt.abort();
    });
  }
}
