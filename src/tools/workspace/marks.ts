import { lstatSync, type Stats } from "node:fs";
import { join, relative } from "node:path";
import type { Fact } from "../../core/journal/facts.ts";
import type { CallContext, ToolContext } from "../../core/tool-context.ts";
import { accessTo, type Boundary } from "../../sandbox/boundary.ts";
import { linkedWorktree } from "../../sandbox/view/git.ts";
import { fromRaw, onDisk, type RawPath, toRaw } from "./raw-path.ts";
import type { Delta } from "./shadow.ts";

const KEY = "workspace.beyondUndo";
/** The mark for a commit, a switch or a reset. */
export const GIT_HISTORY = ".git";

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
    const bornAt = statsAt(root, path)?.birthtimeMs ?? 0;
    return bornAt > 0 && bornAt < startedAt;
  };
  return deltas
    .filter(({ path, from, to }) => !from && !restorable.has(to?.blob) && isOld(path))
    .map(({ path }) => path);
}

/**
 * What a call destroyed or changed out of a checkpoint's sight: an uncovered file, a whole uncovered folder, or git's
 * history. It does not look inside a folder that is still there, which may be as large as `node_modules`.
 */
export function watchUncovered(boundary: Boundary, uncovered: readonly RawPath[]): () => RawPath[] {
  const { root } = boundary;
  const stateOf = (path: RawPath) => {
    const stats = statsAt(root, path);
    return stats?.isDirectory() ? "folder" : stats && `${stats.ino} ${stats.size} ${stats.mtimeMs}`;
  };
  const gitFolder = toRaw(relative(root, linkedWorktree(root)?.own ?? join(root, ".git")));
  const history = () => ["HEAD", "logs/HEAD"].map((name) => stateOf(`${gitFolder}/${name}`)).join();
  const reachable = uncovered.filter((path) => accessTo(boundary, join(root, fromRaw(path))) === "write");
  const [before, historyBefore] = [reachable.map(stateOf), history()];
  return () => [
    ...reachable.filter((path, index) => stateOf(path) !== before[index]),
    ...(history() === historyBefore ? [] : [GIT_HISTORY]),
  ];
}

/** A command may have put a file where a folder was, or taken away the right to look. */
function statsAt(root: string, path: RawPath): Stats | undefined {
  try {
    return lstatSync(onDisk(root, path));
  } catch {
    return undefined;
  }
}
