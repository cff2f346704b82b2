import type { JsonObject } from "../../core/json.ts";
import { parseArguments } from "../../core/schema/arguments.ts";
import { objectOf, textOf } from "../fields.ts";
import { without } from "../schema/keywords.ts";

// Gemini puts its safety decision among a call's arguments.

export const SAFETY_DECISION = "safety_decision";

/** Any decision that is not known to allow the call counts as one that wants a person's word. */
export function decisionIn(args: JsonObject): { needsConfirmation: boolean; isBlocked: boolean; explanation: string } {
  const given = args[SAFETY_DECISION] ?? null;
  const { decision = given, explanation } = objectOf(given);
  const asks = given !== null && !/^(regular|allow(ed)?)$/i.test(textOf(decision));
  return { needsConfirmation: asks, isBlocked: /^block/i.test(textOf(decision)), explanation: textOf(explanation) };
}

function argumentsIn(text: string): JsonObject {
  const parsed = parseArguments(text);
  return parsed.problem === undefined ? parsed.value : {};
}

export function needsConfirmation(args: string): boolean {
  return decisionIn(argumentsIn(args)).needsConfirmation;
}

/** The API refuses a history with a request for confirmation that is not acknowledged, so one that nobody gave is left out. */
export function withoutConfirmation(args: string): string {
  return needsConfirmation(args) ? JSON.stringify(without(argumentsIn(args), [SAFETY_DECISION])) : args;
}
