import { hash } from "node:crypto";
import { join } from "node:path";
import type { JournalEvent } from "../../../core/journal/events.ts";
import type { Fact, RecordedFact } from "../../../core/journal/facts.ts";
import type { ToolContext } from "../../../core/tool-context.ts";

export const CHILDREN_FOLDER = "children";

/**
 * A child's copy of a workspace. The record holds all that a merge and its undo need, since the run that makes those may
 * have no workspace tools of its own. Paths are absolute.
 */
export type ChildCopy = {
  id: string;
  /** The child's worktree. It has a copy for each workspace that the child's tools write. */
  worktree: string;
  /** The folder that it was copied from, and is merged into. */
  source: string;
  /** The tree that it started as. */
  base: string;
  options: { root: string; stateDir: string; hidden: string[]; readOnly: string[] };
};

/** The steps in the life of a copy, in order. One whose work is kept may have no plan. */
interface Notes {
  made: ChildCopy;
  /** The merge, as two trees of only the files that it changes. */
  planned: { id: string; from: string; to: string; ignored: string[] };
  closed: { id: string; isKept: boolean };
}

export function copyId(worktree: string, workspace: string): string {
  return hash("sha256", JSON.stringify([worktree, workspace])).slice(0, 16);
}

export function folderOf({ id, options }: Pick<ChildCopy, "id" | "options">): string {
  return join(options.stateDir, CHILDREN_FOLDER, id);
}

export function rootOf(copy: Pick<ChildCopy, "id" | "options">): string {
  return join(folderOf(copy), "files");
}

export function note<Step extends keyof Notes>(context: ToolContext, step: Step, value: Notes[Step]): Promise<void> {
  return context.record({ type: "state", key: `workspace.child.${step}`, value });
}

export function notesOf<Step extends keyof Notes>(facts: readonly Fact[], step: Step): Notes[Step][] {
  const values = facts.flatMap((fact) =>
    fact.type === "state" && fact.key === `workspace.child.${step}` ? [fact.value] : [],
  );
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- only `note` records these keys
  return values as Notes[Step][];
}

export function noteOn<Step extends keyof Notes>(facts: readonly Fact[], step: Step, id: string) {
  return notesOf(facts, step).findLast((each) => each.id === id);
}

/** Whether the folder is a copy that has been merged, or set aside. */
export function isClosed(facts: readonly Fact[], root: string): boolean {
  return notesOf(facts, "made").some((copy) => rootOf(copy) === root && noteOn(facts, "closed", copy.id));
}

/** A tree's facts, without those of the calls that worked in a child's copy. Their work counts when it is merged. */
export function factsOutsideCopies(events: readonly JournalEvent[]): RecordedFact[] {
  const facts = events.flatMap((event): RecordedFact[] =>
    event.type === "call.recorded" ? [{ ...event.fact, call: event.call }] : [],
  );
  const roots = new Set(notesOf(facts, "made").map(rootOf));
  const inside = new Set(
    facts.flatMap((fact) => (fact.type === "checkpoint" && roots.has(fact.root) ? fact.call : [])),
  );
  return facts.filter(({ call }) => !inside.has(call));
}
