import type { Effort } from "../core/model.ts";

/** From the lowest up. */
export const LEVELS = ["none", "minimal", "low", "medium", "high", "xhigh", "max"] as const;
export type Level = (typeof LEVELS)[number];

/** The nearest of the levels that a model has, which are given from the lowest up. Of two as near, the lower. */
export function nearestLevel<Own extends Level>(effort: Effort, levels: readonly Own[]): Own | undefined {
  const distance = (level: Level) => Math.abs(LEVELS.indexOf(level) - LEVELS.indexOf(effort));
  return levels.toSorted((a, b) => distance(a) - distance(b))[0];
}
