import { messageOf } from "../core/errors.ts";
import type { Log } from "../core/log.ts";
import type { Runtime } from "../runtime/runtime.ts";

const INTERVAL_MS = 10_000;

/**
 * Picks up orphaned runs and timers, now and every so often, since another process on the store may die at any time.
 * It resolves after the first time, and never rejects.
 */
export function keepRecovering(runtime: Runtime, log: Log, stopping: AbortSignal): Promise<void> {
  let cancel = () => {};
  stopping.addEventListener("abort", () => cancel());
  async function sweep(): Promise<void> {
    try {
      for (const { id, status, cause, reason } of await runtime.recover({ waitMs: 0 })) {
        if (cause === "internal") log("error", "run not recovered", { run: id, error: reason });
        else log("info", "run recovered", { run: id, status });
      }
    } catch (error) {
      if (!stopping.aborted) log("error", "recovery failed", { error: messageOf(error) });
    }
    if (!stopping.aborted)
      cancel = runtime.internals.host.clock.after(INTERVAL_MS, () => void sweep(), { keepAlive: false });
  }
  return sweep();
}
