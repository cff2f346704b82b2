import { mkdirSync, renameSync } from "node:fs";
import { join, resolve } from "node:path";
import type { ChildWorktree } from "../../../core/child.ts";
import type { ToolContext } from "../../../core/tool-context.ts";
import { makePrivateFolder, realOf } from "../../../sandbox/paths.ts";
import { boundaryAt } from "../boundary.ts";
import { inheritedRules } from "../ignore.ts";
import { exclusively } from "../lock.ts";
import { writeWhole } from "../shadow-folder.ts";
import { Shadow } from "../shadow.ts";
import { snapshot, survey } from "../snapshot.ts";
import type { WorkspaceOptions } from "../types.ts";
import { CHILDREN_FOLDER, type ChildCopy, copyId, note, noteOn, rootOf } from "./record.ts";
import { removeCopy } from "./remove.ts";
import { copyUncovered } from "./uncovered.ts";

/** Gives the root of the worktree's copy of `source`, and makes that if it is not on record. */
export async function ensureCopy(
  given: WorkspaceOptions,
  source: string,
  { name, checkpointsBefore }: ChildWorktree,
  context: ToolContext,
): Promise<string> {
  const absolute = (paths: readonly string[] = []) => paths.map((path) => resolve(path));
  const [home, stateDir] = [realOf(given.root), realOf(given.stateDir)];
  const id = copyId(name, home);
  const onRecord = () => noteOn(context.facts("state"), "made", id);
  const shadow = new Shadow(given);
  const make = async () => {
    const options = { root: home, stateDir, hidden: absolute(given.hidden), readOnly: absolute(given.readOnly) };
    const boundary = boundaryAt(options, source);
    // It starts from what the child was started on. From anything later, a file that the child read then and rewrites now
    // would silently replace what was merged in between.
    const checkpoints = context.facts("checkpoint").slice(checkpointsBefore);
    const { tree: base } =
      checkpoints.find(({ root }) => root === source) ?? (await snapshot(shadow, boundary, { signal: context.signal }));
    const copy: ChildCopy = { id, worktree: name, source, base, options };
    // One that is there but not on record was left by a crash, before any call could use it.
    await removeCopy(copy);
    try {
      await checkOut(shadow, copy, context.signal);
      await copyUncovered(copy, boundary, (await survey(shadow, boundary)).uncovered, context.signal);
      // The record must not come after the child has ended.
      context.signal.throwIfAborted();
    } catch (error) {
      await removeCopy(copy);
      throw error;
    }
    await note(context, "made", copy);
    return copy;
  };
  return rootOf(onRecord() ?? (await exclusively(shadow, source, context, async () => onRecord() ?? make())));
}

/** The copy gets the source's index and ignore rules, so that its checkpoints cover the same files. */
async function checkOut(shadow: Shadow, copy: ChildCopy, signal: AbortSignal): Promise<void> {
  const root = rootOf(copy);
  makePrivateFolder(join(copy.options.stateDir, CHILDREN_FOLDER));
  mkdirSync(root, { recursive: true });
  writeWhole(shadow.fileFor(root, "rules"), inheritedRules(shadow, copy.source).join("\n"));
  await shadow.withScratch(async (scratch) => {
    const index = join(scratch, "index");
    const options = { workspace: root, env: { GIT_INDEX_FILE: index }, signal };
    await shadow.git(["read-tree", copy.base], options);
    await shadow.git(["checkout-index", "--all", "--index"], options);
    renameSync(index, shadow.fileFor(root, "index"));
  });
}
