import { type CallState, hasUnreadMessage, isOpen, type WaitState } from "../journal/state.ts";
import type { Scope } from "./scope.ts";

/** A delay up to this long is slept through. For a longer one the run rests, and needs no process meanwhile. */
const LONGEST_SLEEP_MS = 60_000;

/** Pauses a call, or else the run's next step, until a time. A long pause is a durable timer. */
export async function pauseUntil(scope: Scope, until: number, reason: string, call?: CallState): Promise<void> {
  const waits = call?.waits ?? (scope.run.timer ? [scope.run.timer] : []);
  const open = waits.find((wait) => wait.request.kind === "timer" && isOpen(wait));
  if (open) return awaitTimer(scope, open);
  const delay = until - scope.clock.now();
  if (delay <= 0) return;
  if (delay <= LONGEST_SLEEP_MS) return scope.next((done) => scope.clock.after(delay, done));
  const request = { kind: "timer", until, reason } as const;
  scope.record({ type: "wait.opened", wait: scope.clock.id("wait"), call: call?.id, request });
  return pauseUntil(scope, until, reason, call);
}

/**
 * Waits until the timer is due, or its signal or a message that ends it has come, then closes it. With `isDeadline` it leaves a signal that came
 * after its time, so the outcome is the same whether or not a process was there to fire it.
 */
export async function awaitTimer(scope: Scope, wait: WaitState, { isDeadline = false } = {}): Promise<void> {
  const { state, clock, pass } = scope;
  const { until = 0, signal: name, untilMessage } = wait.request.kind === "timer" ? wait.request : {};
  const arrived = () =>
    name === undefined
      ? -1
      : state.signals.findIndex((each) => each.name === name && !each.isTaken && !(isDeadline && each.at > until));
  const isCutShort = () => arrived() >= 0 || (untilMessage === true && hasUnreadMessage(wait.run));
  // Another wait for the same signal may take it first.
  for (let isDue = clock.now() >= until; !isDue && !isCutShort();) {
    const delay = Math.max(0, until - clock.now());
    const over = scope.next<boolean>((done) => {
      const stopTimer = clock.after(delay, () => done(true));
      const unwatch =
        name === undefined && !untilMessage ? undefined : pass.journal.watch(() => isCutShort() && done(false));
      return () => [stopTimer, unwatch].forEach((stop) => stop?.());
    });
    isDue = await (delay <= LONGEST_SLEEP_MS ? over : scope.blockedOn(over));
  }
  const signal = arrived();
  if (state.openWaits.has(wait))
    pass.journal.record({ type: "wait.closed", run: wait.run.id, wait: wait.id, ...(signal >= 0 && { signal }) });
}
