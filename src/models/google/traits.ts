import type { JsonObject } from "../../core/json.ts";
import type { Effort } from "../../core/model.ts";
import { nearestLevel } from "../effort.ts";

const BUDGETS: Record<Effort, number> = { none: 0, low: 1024, medium: 8192, high: 16_384, max: 24_576 };
/** Gemini 2.5 Pro cannot stop thinking. */
const MIN_PRO_BUDGET = 128;

/**
 * A model before Gemini 3 checks no signature, takes no media inside a function's response, and no output schema beside
 * tools. A name that is not known counts as new.
 */
export function isBeforeGemini3(model: string): boolean {
  return /(^|\/)(gemini-[12]\b|gemma-)/.test(model);
}

/** The `thinkingConfig`, or `undefined` for a model that would refuse one. */
export function thinkingFor(model: string, effort: Effort | undefined): JsonObject | undefined {
  const hasBudget = model.includes("gemini-2.5");
  if (isBeforeGemini3(model) && !hasBudget) return undefined;
  if (effort === undefined) return hasBudget && model.includes("-lite") ? undefined : { includeThoughts: true };
  if (hasBudget) {
    const thinkingBudget = Math.max(BUDGETS[effort], model.includes("-pro") ? MIN_PRO_BUDGET : 0);
    return { includeThoughts: thinkingBudget > 0, thinkingBudget };
  }
  const level = nearestLevel(effort, [
    ...(/flash-lite|gemini-3(\.[56])?-flash/.test(model) ? (["minimal"] as const) : []),
    ...(["low", "medium", "high"] as const),
    ...(/gemini-4-(hydrogen|neon)/.test(model) ? (["xhigh"] as const) : []),
  ]);
  return { includeThoughts: true, ...(level && { thinkingLevel: level.toUpperCase() }) };
}

/** The first models with `computerUse` name its actions otherwise, and drive only a browser. */
export function hasOlderActions(model: string): boolean {
  return /(^|\/)gemini-(2\.5-computer-use|3-flash-preview|3\.1-pro-preview)/.test(model);
}

export function takesComputerUse(model: string): boolean {
  return hasOlderActions(model) || /(^|\/)gemini-(3\.[5-9]-flash|[4-9]\b)(?!.*-(lite|image|tts|live))/.test(model);
}
