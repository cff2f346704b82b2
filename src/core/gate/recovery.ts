import type { ErrorKind } from "../errors.ts";
import type { Failure } from "../failure.ts";
import type { Outcome } from "../journal/events.ts";
import { callsUnder, closeWaits, uncheckedSuccess } from "../journal/finish.ts";
import { type Attempt, type CallState, isFallback, tookEffect } from "../journal/state.ts";
import type { Scope } from "../run/scope.ts";
import { pauseUntil } from "../run/timers.ts";
import { legalName } from "../tool-name.ts";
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

/** Ends a failed call, by way of its fallbacks while that is safe: nothing can have landed, and nobody refused it. */
export async function giveUp(scope: Scope, { call, entry: { tool } }: Validated, failure: Failure): Promise<Outcome> {
  if (tool.kind !== "leaf" || !isOutage(failure.kind) || scope.state.inDoubt.has(call)) return asError(failure);
  let { kind, message } = failure;
  for (const fallback of await inOrder(scope, call, [tool.fallback ?? []].flat())) {
    const outcome = await callFor(scope, call, `${legalName(fallback)}.fallback`, fallback, call.input);
    if (outcome.status === "ok") return outcome;
    message += `\nIts fallback \`${fallback}\` did not succeed either: ${outcome.message}`;
    if (outcome.status === "error") kind = outcome.kind;
    const made = call.nested.find((each) => isFallback(each) && each.tool === fallback);
    if (outcome.status !== "error" || !isOutage(kind) || (made && mayHaveLanded(scope, made))) break;
  }
  return { status: "error", kind, message };
}

function isOutage(kind: ErrorKind): boolean {
  return kind === "transient" || kind === "logic" || kind === "contract";
}

/** A write whose result a check blocked has failed, and has still happened. */
function mayHaveLanded({ state }: Scope, call: CallState): boolean {
  const hasEffect = (each: CallState) =>
    each.attempt !== undefined &&
    each.attempt.effect !== "read" &&
    (state.inDoubt.has(each) || tookEffect(each) || each.attempt.failure?.uncertain !== false);
  return [call, ...callsUnder(call)].some(hasEffect);
}

/** Those that the journal has already, as it has them, and then the others by their record. */
async function inOrder(scope: Scope, call: CallState, fallbacks: string[]): Promise<string[]> {
  const made = call.nested.filter(isFallback).map(({ tool }) => tool);
  const left = fallbacks.filter((name) => !made.includes(name) && !hasTried(call, name));
  if (left.length < 2) return [...made, ...left];
  return [...made, ...(await scope.unlessHalted(scope.host.rankTools(left).catch(() => left)))];
}

function hasTried(call: CallState | undefined, tool: string): boolean {
  return call !== undefined && (call.tool === tool || hasTried(call.parent, tool));
}

function asError({ kind, message }: Failure): Outcome {
  return { status: "error", kind, message };
}
