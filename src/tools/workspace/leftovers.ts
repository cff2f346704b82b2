import type { Fact } from "../../core/journal/facts.ts";
import { noteOn, notesOf } from "./children/record.ts";
import { removeChildCopies } from "./children/remove.ts";
import { NamedWorkspace } from "./named.ts";

/** Whether a tree has folders that only its pruning removes. It reads no disk, so any machine can ask. */
export function hasLeftovers(tree: string, facts: readonly Fact[]): boolean {
  const isLeft = ({ id }: { id: string }) => noteOn(facts, "closed", id)?.isKept !== false;
  return NamedWorkspace.usedBy(facts)?.isNamed(tree) || notesOf(facts, "made").some(isLeft);
}

/** Removes its children's copies, and the workspace that is named after it. One under any other name may be shared, and stays. */
export async function removeLeftovers(tree: string, facts: readonly Fact[]): Promise<void> {
  const used = NamedWorkspace.usedBy(facts);
  if (used?.isNamed(tree)) await used.remove();
  await removeChildCopies(facts);
}
