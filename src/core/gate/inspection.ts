import { classify } from "../failure.ts";
import type { Outcome } from "../journal/events.ts";
import type { CallState } from "../journal/state.ts";
import { canonical, isJsonObject } from "../json.ts";
import type { Scope } from "../run/scope.ts";
import { shorten } from "../text.ts";
import type { LeafTool } from "../tool.ts";
import { lookUp } from "./hooks.ts";
import type { Validated } from "./validation.ts";

const MAX_ERROR_LENGTH = 30_000;

/** Ends a call that was planned on top of an earlier one in its turn, if that did not succeed. */
export function haltedBatch(call: CallState): Outcome | undefined {
  const { turn } = call.run;
  const earlier = turn.slice(0, Math.max(0, turn.indexOf(call)));
  const failed = earlier.find(({ outcome }) => outcome && outcome.status !== "ok");
  if (!failed || call.attempts > 0) return undefined;
  const message = `Not executed: an earlier action in this batch, \`${shorten(failed.tool, 100)}\`, did not succeed.`;
  return { status: "cancelled", message };
}

/** Puts on record what the call would act on now. It gives an outcome if there is nothing to act on. */
export async function inspectCall(scope: Scope, validated: Validated, tool: LeafTool): Promise<Outcome | undefined> {
  const { call } = validated;
  const { secrets } = scope.host;
  const found = await lookUp(scope, validated, tool, "inspect", (context) =>
    tool.inspect?.(validated.input(), context),
  );
  if ("error" in found) {
    const { kind, message } = classify(found.error, scope.clock.now());
    return { status: "error", kind, message: `Not run: ${shorten(secrets.redact(message), MAX_ERROR_LENGTH)}` };
  }
  const { on: given, effect, reason, guard, place } = found.value ?? {};
  const on = secrets.redactValue(given ?? null);
  if (!isJsonObject(on))
    return { status: "error", kind: "contract", message: "Not run: the tool's `inspect` gave no object as `on`." };
  const sighting = {
    on,
    effect,
    reason: reason && secrets.redact(reason),
    guard: guard && secrets.redact(guard),
    place,
  };
  if (canonical(sighting) !== canonical(call.sighting ?? null))
    scope.record({ type: "call.inspected", call: call.id, sighting });
  return undefined;
}
