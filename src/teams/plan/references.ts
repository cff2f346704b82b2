import { asText, isJsonObject, type Json } from "../../core/json.ts";
import { delimit } from "../../core/labels.ts";
import { shorten } from "../../core/text.ts";
import type { PlanStep } from "../../display/plan.ts";
import { checkTemplate, fillTemplate, referencesIn } from "../../tools/templates.ts";

/** The outputs of finished steps, by id. */
export type Outputs = ReadonlyMap<string, Json>;

export const templateOf = (step: PlanStep): Json => ("tool" in step ? step.input : step.task);

/** The ids that a template refers to. Throws if a reference is malformed. */
export function referredTo(template: Json): string[] {
  checkTemplate(template, ["output"]);
  return [...new Set(textsIn(template).flatMap((text) => referencesIn(text).map(([, id = ""]) => id)))];
}

function textsIn(value: Json): string[] {
  if (Array.isArray(value)) return value.flatMap(textsIn);
  if (isJsonObject(value)) return Object.values(value).flatMap(textsIn);
  return typeof value === "string" ? [value] : [];
}

/** Throws if a value is missing. What an output holds is never read as a reference. */
export function fill(template: Json, outputs: Outputs, quote?: (text: string) => string): Json {
  return fillTemplate(template, { output: Object.fromEntries(outputs) }, quote);
}

/** A step's result as a model may be shown it: bounded, and marked as data. */
export function quoted(value: Json, length: number): string {
  return delimit(shorten(asText(value), length));
}
