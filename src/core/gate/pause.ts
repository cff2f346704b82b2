import type { WaitRequest } from "../journal/events.ts";
import { type CallState, isOpen, isPaused, known, type TreeState } from "../journal/state.ts";
import { isJsonObject, toJson } from "../json.ts";
import type { Scope } from "../run/scope.ts";
import { awaitTimer, pauseUntil } from "../run/timers.ts";
import type { ToolContext } from "../tool-context.ts";
import type { PauseOptions } from "../tool-result.ts";
import type { Ticket } from "./lane.ts";

export function recordPause(scope: Scope, call: CallState, options: PauseOptions): void {
  const { secrets } = scope.host;
  const common = {
    state: secrets.redactValue(options.state),
    underway: options.underway,
    repeatable: options.repeatable,
  };
  if ("ms" in options && options.signal === undefined) {
    const pause = { ...common, until: scope.clock.now() + options.ms, reason: secrets.redact(options.reason) };
    return scope.record({ type: "call.paused", call: call.id, pause });
  }
  const wait = scope.clock.id("wait");
  scope.record({ type: "call.paused", call: call.id, pause: { ...common, wait } });
  scope.record({ type: "wait.opened", wait, call: call.id, request: requestOf(scope, options) });
}

function requestOf({ host: { secrets }, clock }: Scope, options: PauseOptions): WaitRequest {
  if ("ms" in options)
    return {
      kind: "timer",
      until: clock.now() + options.ms,
      reason: secrets.redact(options.reason),
      signal: options.signal,
    };
  const schema = secrets.redactValue(options.schema ?? null);
  return { kind: "question", question: secrets.redact(options.question), ...(isJsonObject(schema) && { schema }) };
}

/** Resolves when a paused call may go on. Meanwhile it holds back later writes, as one that awaits approval does. */
export async function sitOutPause(scope: Scope, call: CallState, ticket: Ticket): Promise<void> {
  const { pause } = call;
  if (!pause || !isPaused(call)) return;
  if ("until" in pause) {
    if (pause.until > scope.clock.now()) ticket.standAside();
    return pauseUntil(scope, pause.until, pause.reason, call);
  }
  const wait = known(scope.state.waits, pause.wait);
  if (isOpen(wait)) ticket.standAside();
  if (wait.request.kind === "timer" && isOpen(wait)) return awaitTimer(scope, wait);
  await scope.until(() => !isOpen(wait));
}

export function resumption({ waits }: TreeState, { pause, attempt }: CallState): ToolContext["resumed"] {
  if (!pause) return undefined;
  const wait = "wait" in pause ? known(waits, pause.wait) : undefined;
  const answer = structuredClone(wait?.answer);
  const harmless = attempt?.effect === "read" || attempt?.idempotent === true;
  return {
    state: toJson(pause.state),
    harmless,
    ...(wait?.signal && { signal: { value: toJson(wait.signal.value) } }),
    ...(answer && answer.decision !== "approved" && { answer }),
  };
}
