import type { Failure } from "../failure.ts";
import type { Outcome } from "../journal/events.ts";
import { closeWaits, uncheckedSuccess } from "../journal/finish.ts";
import type { Attempt, CallState } from "../journal/state.ts";
import type { Scope } from "../run/scope.ts";
import { pauseUntil } from "../run/timers.ts";
import type { LeafTool } from "../tool.ts";
import { runChecks } from "./checks.ts";
import { callFor } from "./hooks.ts";
import { reconcile } from "./reconcile.ts";
import type { Validated } from "./validation.ts";

const INTERRUPTED: Failure = {
  kind: "transient",
  message: "The call was interrupted before it reported.",
  uncertain: true,
};

/** Decides what follows an attempt that is on record, live or after a crash. No outcome means: try again. */
export async function followUp(scope: Scope, validated: Validated, attempt: Attempt): Promise<Outcome | undefined> {
  const { call } = validated;
  const { tool } = validated.entry;
  const failure = attempt.failure ?? INTERRUPTED;
  if (tool.kind !== "leaf") return uncheckedSuccess(call) ?? asError(failure);
  if (attempt.returned) return runChecks(scope, validated, tool, attempt.returned);
  if (attempt.hasPaused) return provenSuccess(call, tool);

  // A repeat must have been harmless when the attempt started, and still be so now.
  const isHarmless =
    attempt.effect === "read" || (attempt.idempotent === true && tool.idempotent === true) || call.pause?.repeatable;
  const retryAt = attempt.failure ? attempt.retryAt : 0;
  if (attempt.effect === "local" && failure.uncertain && !isHarmless) {
    const partly = failure.kind === "transient" ? " It may have been partly done; look before you run it again." : "";
    return asError({ ...failure, message: failure.message + partly });
  }
  if (scope.state.inDoubt.has(call) && !(isHarmless && retryAt !== undefined)) {
    await reconcile(scope, validated);
    if (scope.state.inDoubt.has(call)) return asError(failure);
  }
  if (call.settlement)
    closeWaits(
      scope.pass.journal,
      call.waits.filter(({ request }) => request.kind === "timer"),
    );
  const success = provenSuccess(call, tool);
  if (success) return success;
  if (retryAt === undefined) return giveUp(scope, validated, failure);
  await pauseUntil(scope, retryAt, `\`${call.tool}\` asked us to wait before trying again.`, call);
  return provenSuccess(call, tool);
}

/** An output that was found, and not returned, has passed no check. */
function provenSuccess(call: CallState, { checks = [] }: LeafTool): Outcome | undefined {
  const output = call.settlement?.happened ? call.settlement.output : undefined;
  return output === undefined || checks.some(({ action }) => action !== "warn")
    ? uncheckedSuccess(call)
    : { status: "ok", output };
}

/** Ends a failed call, by way of its fallback where that is safe: nothing can have landed, and nobody refused it. */
export async function giveUp(scope: Scope, { call, entry: { tool } }: Validated, failure: Failure): Promise<Outcome> {
  const fallback = tool.kind === "leaf" ? tool.fallback : undefined;
  const isOutage = failure.kind === "transient" || failure.kind === "logic" || failure.kind === "contract";
  if (fallback === undefined || !isOutage || scope.state.inDoubt.has(call) || hasTried(call, fallback))
    return asError(failure);
  const outcome = await callFor(scope, call, "fallback", fallback, call.input);
  if (outcome.status === "ok") return outcome;
  const message = `${failure.message}\nIts fallback \`${fallback}\` did not succeed either: ${outcome.message}`;
  return { status: "error", kind: outcome.status === "error" ? outcome.kind : failure.kind, message };
}

function hasTried(call: CallState | undefined, tool: string): boolean {
  return call !== undefined && (call.tool === tool || hasTried(call.parent, tool));
}

function asError({ kind, message }: Failure): Outcome {
  return { status: "error", kind, message };
}
