import { lstatSync } from "node:fs";
import type { Fact } from "../../core/journal/facts.ts";
import type { CallContext, ToolContext } from "../../core/tool.ts";
import { onDisk, type RawPath } from "./paths.ts";
import type { Delta } from "./shadow.ts";

const KEY = "workspace.beyondUndo";

/** Records paths whose earlier state no checkpoint holds. An undo lists them, and deletes none. */
export async function markBeyondUndo(context: ToolContext, paths: readonly RawPath[]): Promise<void> {
  if (paths.length > 0) await context.record({ type: "state", key: KEY, value: [...paths] });
}

export function isMark(fact: Fact): boolean {
  return fact.type === "state" && fact.key === KEY;
}

export function markedBy({ facts }: CallContext, call: string | undefined): Set<RawPath> {
  const marks = facts("state").filter((fact) => fact.call === call && isMark(fact));
  return new Set(marks.flatMap(({ value }) => value).filter((path) => typeof path === "string"));
}

/** Files that look new but are older than the call: moved in from outside the checkpoint, they may be the only copy. */
export function movedIn(root: string, deltas: readonly Delta[], startedAt: number): RawPath[] {
  const restorable = new Set(deltas.map(({ from }) => from?.blob));
  const isOld = (path: RawPath) => {
    // Zero where the file system keeps no birth times.
    const bornAt = lstatSync(onDisk(root, path), { throwIfNoEntry: false })?.birthtimeMs ?? 0;
    return bornAt > 0 && bornAt < startedAt;
  };
  return deltas
    .filter(({ path, from, to }) => !from && !restorable.has(to?.blob) && isOld(path))
    .map(({ path }) => path);
}
