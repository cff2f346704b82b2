import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ToolError } from "../../../core/errors.ts";
import type { ToolContext } from "../../../core/tool-context.ts";
import { accessTo } from "../../../sandbox/boundary.ts";
import { parentsOf } from "../../../sandbox/paths.ts";
import { recordArtifacts } from "../artifacts.ts";
import { boundaryAt } from "../boundary.ts";
import { betweenCheckpoints } from "../change.ts";
import { checkAtHome, checkNotLost } from "../home.ts";
import { exclusively } from "../lock.ts";
import { fromRaw, type RawPath } from "../raw-path.ts";
import { type Delta, Shadow, toChange } from "../shadow.ts";
import { snapshot, survey } from "../snapshot.ts";
import { vacate } from "../tenants.ts";
import type { Merge } from "../types.ts";
import { undoCall } from "../undo.ts";
import { applySteps } from "./apply.ts";
import { type ChildCopy, folderOf, note, noteOn, rootOf } from "./record.ts";
import { removeCopy } from "./remove.ts";
import { type Conflict, planMerge } from "./three-way.ts";
import { reviewUncovered } from "./uncovered.ts";

/** What a child has done in its copy. */
interface Work {
  changes: Delta[];
  ignored: string[];
  /** Changes that no checkpoint can hold, and so no merge can carry. */
  conflicts: Conflict[];
}

/** Merges all of a child's work, or none of it. The plan is on record before the first file changes, and a repeat goes by that. */
export async function mergeCopy(id: string, context: ToolContext): Promise<Merge> {
  const copy = copyOf(id, context);
  const shadow = new Shadow(copy.options);
  const onRecord = () => noteOn(context.facts("state"), "planned", id);
  const plan = async (steps: readonly Delta[], ignored: string[]) => {
    const [from, to] = await Promise.all([shadow.treeOf(steps, "from"), shadow.treeOf(steps, "to")]);
    await note(context, "planned", { id, from, to, ignored });
  };
  const plannedSteps = async () => {
    const { from, to } = onRecord() ?? {};
    if (from === undefined || to === undefined) throw new Error("The merge was stopped before its plan was stored.");
    return shadow.deltas(from, to);
  };

  if (noteOn(context.facts("state"), "closed", id)?.isKept !== false) {
    const work = await workIn(shadow, copy, context);
    let { conflicts } = work;
    if (conflicts.length === 0 && work.changes.length === 0) await plan([], work.ignored);
    else {
      checkNotLost(copy.source, copy.options.stateDir, context);
      const boundary = boundaryAt(copy.options, copy.source);
      const merged = await betweenCheckpoints(shadow, boundary, context, async (current) => {
        if (!onRecord()) {
          const found = await planMerge(shadow, boundary, { base: copy.base, current, changes: work.changes });
          if (conflicts.length + found.conflicts.length > 0) return [...conflicts, ...found.conflicts];
          await plan(found.steps, work.ignored);
        }
        return applySteps(shadow, boundary, await plannedSteps());
      });
      conflicts = merged.value;
    }
    if (conflicts.length > 0) return { merged: [], conflicts, keptAt: await keep(shadow, copy, work, context) };
  }

  await discard(copy, context);
  const merged = (await plannedSteps()).map(toChange);
  await recordArtifacts(merged, copy.source, context);
  const { ignored = [] } = onRecord() ?? {};
  return { merged, conflicts: [], ...(ignored.length > 0 && { ignored }) };
}

/** Ends the work in a copy with no merge. The copy is kept if it holds any. */
export async function setCopyAside(id: string, context: ToolContext): Promise<Merge> {
  const copy = copyOf(id, context);
  const shadow = new Shadow(copy.options);
  if (noteOn(context.facts("state"), "closed", id)?.isKept !== false) {
    const work = await workIn(shadow, copy, context);
    if (work.changes.length + work.conflicts.length + work.ignored.length > 0)
      return { merged: [], conflicts: [], keptAt: await keep(shadow, copy, work, context) };
  }
  await discard(copy, context);
  return { merged: [], conflicts: [] };
}

export function undoMerge(id: string, context: ToolContext): Promise<unknown> {
  const { options } = copyOf(id, context);
  return undoCall(new Shadow(options), context, (root) => boundaryAt(options, root));
}

function copyOf(id: string, context: ToolContext): ChildCopy {
  checkAtHome(context);
  const copy = noteOn(context.facts("state"), "made", id);
  if (!copy) throw new ToolError(`No child of this run has the worktree ${id}.`, { kind: "input" });
  return copy;
}

/** Stops what the child left running, so that the copy holds still. */
async function workIn(shadow: Shadow, copy: ChildCopy, context: ToolContext): Promise<Work> {
  const root = rootOf(copy);
  await vacate(context, root);
  if (!existsSync(root)) throw new ToolError(`The child's worktree, ${root}, is gone, with what was done in it.`);
  // An empty folder would be merged as the deletion of every file.
  checkNotLost(root, copy.options.stateDir, context);
  const boundary = boundaryAt(copy.options, root);
  return exclusively(shadow, root, context, async () => {
    const { copied, changed } = await reviewUncovered(copy);
    const isUnder = (paths: ReadonlySet<RawPath>, path: RawPath) =>
      [...parentsOf(path), path].some((part) => paths.has(part));
    const known = new Set(copied);
    for (const [path, gap] of (await survey(shadow, boundary)).uncovered) {
      const isWork = gap !== "not a regular file" && accessTo(boundary, join(root, fromRaw(path))) !== "none";
      if (isWork && !isUnder(known, path)) changed.set(path, gap);
    }
    const { tree } = await snapshot(shadow, boundary, { leaveOut: copied, signal: context.signal });
    // A file that has left the checkpoint has not been deleted.
    const uncovered = new Set([...changed].filter(([, gap]) => gap !== "ignored by git").map(([path]) => path));
    return {
      changes: (await shadow.deltas(copy.base, tree)).filter(({ path }) => !isUnder(uncovered, path)),
      ignored: [...changed.keys()].filter((path) => !uncovered.has(path)).map(fromRaw),
      conflicts: [...uncovered].map((path) => ({
        path: fromRaw(path),
        reason: `The child changed it, and it is ${changed.get(path)}, which a merge cannot carry.`,
      })),
    };
  });
}

async function keep(shadow: Shadow, copy: ChildCopy, { changes }: Work, context: ToolContext): Promise<string> {
  writeFileSync(join(folderOf(copy), "changes.patch"), await shadow.patchOf(changes));
  await close(copy, true, context);
  return rootOf(copy);
}

async function discard(copy: ChildCopy, context: ToolContext): Promise<void> {
  await close(copy, false, context);
  // The work is safe by now, and pruning tries again.
  await removeCopy(copy).catch(() => {});
}

async function close({ id }: ChildCopy, isKept: boolean, context: ToolContext): Promise<void> {
  const isOnRecord = () => noteOn(context.facts("state"), "closed", id)?.isKept === isKept;
  if (!isOnRecord()) await note(context, "closed", { id, isKept });
  if (!isOnRecord()) throw new Error("The run is no longer at work in this process.");
}
