import type { Outcome } from "../journal/events.ts";
import { callsUnder, type Ending } from "../journal/finish.ts";
import { type CallState, tookEffect } from "../journal/state.ts";
import { isClosedOver, openingIn } from "../schema/closed.ts";
import { type Schema, toJsonSchema, validator } from "../schema/schema.ts";

/** A quarantined call's outcome, with nothing in it that outside text could have worded. */
export async function seal(call: CallState, schema: Schema, outcome: Outcome): Promise<Ending> {
  const json = await toJsonSchema(schema);
  const opening = openingIn(json);
  if (!json || opening) {
    const message = `A quarantine's schema may hold only enums, numbers and booleans, and ${opening} is none of those.`;
    return { status: "error", kind: "contract", message };
  }
  // An outcome may go on to list the effects under it, with their arguments.
  const effects = callsUnder(call).filter(({ attempt }) => attempt && attempt.effect !== "read");
  const checked = outcome.status === "ok" && (await validator(schema)(outcome.output));
  if (checked && checked.problem === undefined && isClosedOver(json, outcome.output))
    return { status: "ok", output: outcome.output, isQuarantined: effects.every(tookEffect) };
  const message = `\`${call.tool}\` gave no answer. The reason may hold untrusted text, so only the journal has it.`;
  const isQuarantined = effects.length === 0;
  return { status: "error", kind: outcome.status === "error" ? outcome.kind : "contract", message, isQuarantined };
}
