import type { Fact, FactReader } from "../../core/journal/facts.ts";
import { isClosed } from "./children/record.ts";
import { isMark } from "./marks.ts";

/** Whether a call between checkpoints left anything to undo. A child's work is undone with its merge, and stays if it was kept. */
export function hasEffect(facts: readonly Fact[], ofTree: FactReader): boolean {
  const checkpoints = facts.filter((fact) => fact.type === "checkpoint");
  if (checkpoints[0] && isClosed(ofTree("state"), checkpoints[0].root)) return false;
  if (facts.some(isMark)) return true;
  return checkpoints.some(({ when, tree }, index) => {
    const next = checkpoints[index + 1];
    return when === "before" && (next?.when !== "after" || next.tree !== tree);
  });
}
