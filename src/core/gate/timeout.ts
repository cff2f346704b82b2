import type { CallState } from "../journal/state.ts";
import type { Scope } from "../run/scope.ts";

export interface TimeLimits {
  timeoutMs: number;
  /** What is left of `timeoutMs`. */
  timeLeft?: number;
  maxTimeoutMs?: number;
}

/** Calls back, with what to tell the model, when the time is up. `extend` starts the time afresh, up to `maxTimeoutMs`. */
export function startTimeout(
  scope: Scope,
  call: CallState,
  { timeoutMs, timeLeft = timeoutMs, maxTimeoutMs = 0 }: TimeLimits,
  onTimeout: (message: string) => void,
): { extend(): void; stop(): void } {
  const { clock } = scope;
  const start = clock.now() + timeLeft - timeoutMs;
  let isOver = false;
  const arm = (until: number) =>
    clock.after(until - clock.now(), () => {
      isOver = true;
      onTimeout(`\`${call.tool}\` timed out after ${Math.round(until - start) / 1000} s and was interrupted.`);
    });
  let disarm = arm(start + timeoutMs);
  return {
    extend() {
      if (isOver || maxTimeoutMs <= timeoutMs || !call.attempt) return;
      const cap = start + maxTimeoutMs;
      const until = Math.min(clock.now() + timeoutMs, cap);
      disarm();
      disarm = arm(until);
      // "Not happened" is believed after the journaled deadline. That runs ahead, so that few reports need an event.
      if (until > call.attempt.deadline)
        scope.record({ type: "call.extended", call: call.id, deadline: Math.min(until + timeoutMs / 2, cap) });
    },
    stop() {
      isOver = true;
      disarm();
    },
  };
}
