import { closeWaits } from "../journal/finish.ts";
import { type CallState, isOpen, type WaitState } from "../journal/state.ts";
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

/** Waits until the timer is due, then closes it. */
export async function awaitTimer(scope: Scope, wait: WaitState): Promise<void> {
  const delay = wait.request.kind === "timer" ? wait.request.until - scope.clock.now() : 0;
  if (delay > 0) {
    const due = scope.next((done) => scope.clock.after(delay, done));
    await (delay <= LONGEST_SLEEP_MS ? due : scope.blockedOn(due));
  }
  closeWaits(scope.pass.journal, [wait]);
}
