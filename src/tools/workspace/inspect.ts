import type { RecordedFact } from "../../core/journal/facts.ts";
import { boundaryAt } from "./boundary.ts";
import type { RawPath } from "./raw-path.ts";
import { type Delta, isSame, Shadow, toChange } from "./shadow.ts";
import { snapshot } from "./snapshot.ts";
import { endingOf, spansOf } from "./spans.ts";
import type { FileChange, WorkspaceOptions } from "./types.ts";

/**
 * What a run's calls changed, given its checkpoints in order. A file that someone else edited between two calls
 * appears in the patch once for each side of that edit.
 */
export async function diffOf(
  options: WorkspaceOptions,
  checkpoints: readonly RecordedFact<"checkpoint">[],
): Promise<{ patch: string; changes: FileChange[] }> {
  const shadow = new Shadow(options);
  const files = new Map<RawPath, Delta[]>();
  for (const span of spansOf(checkpoints)) {
    const ending = endingOf(shadow, span);
    for (const delta of ending ? await shadow.deltas(span.before, ending.tree) : []) {
      if (ending?.unsure.includes(delta.path)) continue;
      const steps = files.get(delta.path) ?? [];
      const last = steps.at(-1);
      if (last && isSame(last.to, delta.from)) last.to = delta.to;
      else steps.push(delta);
      files.set(delta.path, steps);
    }
  }

  const changes: FileChange[] = [];
  const rounds: Delta[][] = [];
  for (const path of [...files.keys()].toSorted()) {
    const steps = (files.get(path) ?? []).filter(({ from, to }) => !isSame(from, to));
    if (steps.length > 0) changes.push(toChange({ path, from: steps[0]?.from, to: steps.at(-1)?.to }));
    for (const [index, step] of steps.entries()) (rounds[index] ??= []).push(step);
  }
  let patch = "";
  for (const round of rounds) patch += (await shadow.patchOf(round)).toString();
  return { patch, changes };
}

/** The tree that `root`, the workspace or a worktree's copy of it, has now. It needs no lock. */
export async function currentTree(options: WorkspaceOptions, root: string): Promise<string> {
  return (await snapshot(new Shadow(options), boundaryAt(options, root))).tree;
}
