import { type CallState, known, rootOf, type WaitState } from "../journal/state.ts";
import type { Scope } from "../run/scope.ts";
import type { Validated } from "./validation.ts";

/** The wait for an outside client that follows the call's latest approval, if it has been opened. */
export function callerWait({ waits }: CallState): WaitState | undefined {
  const last = waits.findLast(({ request }) => request.kind === "approval" || request.kind === "caller");
  return last?.request.kind === "caller" ? last : undefined;
}

/** A client that was told to come back may have given up, or done the work another way. So its call waits until it does. */
export function waitForCaller(scope: Scope, { call, entry, json }: Validated): WaitState | undefined {
  const { state } = scope;
  const hasAsked = call.waits.some(({ request }) => request.kind === "approval");
  if (!hasAsked || !rootOf(state).relay?.needsCaller || state.undo?.active || callerWait(call)) return undefined;
  const wait = scope.clock.id("wait");
  scope.record({
    type: "wait.opened",
    wait,
    call: call.id,
    request: { kind: "caller", tool: entry.name, input: json },
  });
  return known(state.waits, wait);
}
