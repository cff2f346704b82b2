import { lstat, readdir } from "node:fs/promises";
import { join } from "node:path";
import { accessTo, type Boundary } from "../../../sandbox/boundary.ts";
import { ifMissing, parentsOf } from "../../../sandbox/paths.ts";
import { fromRaw, onDisk, type RawPath } from "../raw-path.ts";
import { type Delta, isSame, LINK_MODE, type Shadow, type Version } from "../shadow.ts";
import type { Merge } from "../types.ts";

/** Git looks this far into a file for a NUL. */
const SNIFFED_BYTES = 8000;

export type Conflict = Merge["conflicts"][number];

/**
 * Works out what a child's changes from `base` make of the workspace, whose tree is now `current`. It changes no file. The
 * steps hold only if there is no conflict.
 */
export async function planMerge(
  shadow: Shadow,
  boundary: Boundary,
  { base, current, changes }: { base: string; current: string; changes: readonly Delta[] },
): Promise<{ steps: Delta[]; conflicts: Conflict[] }> {
  const meanwhile = new Map((await shadow.deltas(base, current)).map(({ path, to }) => [path, to]));
  const deleted = new Set(changes.filter(({ to }) => !to).map(({ path }) => path));
  const steps: Delta[] = [];
  const conflicts: Conflict[] = [];
  for (const { path, from: original, to: child } of changes) {
    const parent = meanwhile.has(path) ? meanwhile.get(path) : original;
    if (isSame(parent, child)) continue;
    const result = isSame(parent, original) ? child : await mergeFile(shadow, original, parent, child);
    let reason: string | undefined;
    if (accessTo(boundary, join(boundary.root, fromRaw(path))) !== "write") reason = "It is a protected path.";
    else if (typeof result === "string") reason = result;
    else if (!parent) reason = await obstacleAt(boundary.root, path, deleted);

    if (reason !== undefined) conflicts.push({ path: fromRaw(path), reason });
    else if (typeof result !== "string" && !isSame(parent, result)) steps.push({ path, from: parent, to: result });
  }
  return { steps, conflicts };
}

/** Of a file that both sides changed, each in its own way. Text is the reason that they conflict. */
async function mergeFile(
  shadow: Shadow,
  original: Version | undefined,
  parent: Version | undefined,
  child: Version | undefined,
): Promise<Version | string> {
  if (!original) return "The child added it, and a different file has been added there since.";
  if (!parent) return "The child changed it, and it has been deleted since.";
  if (!child) return "The child deleted it, and it has been changed since.";
  if ([original, parent, child].some(({ mode }) => mode === LINK_MODE))
    return "Both changed it, and it is or was a link.";

  const mode = parent.mode === original.mode ? child.mode : parent.mode;
  if (parent.blob === original.blob) return { mode, blob: child.blob };
  if (child.blob === original.blob || child.blob === parent.blob) return { mode, blob: parent.blob };
  const sides = await Promise.all([shadow.read(parent), shadow.read(original), shadow.read(child)]);
  if (sides.some((bytes) => bytes.subarray(0, SNIFFED_BYTES).includes(0))) return "Both changed it, and it is binary.";
  const merged = await shadow.merge(...sides);
  return merged ? { mode, blob: await shadow.store(merged) } : "Both changed the same lines, or lines side by side.";
}

/** What stands where a new file must go. The disk is asked, since it also has what no checkpoint covers. */
async function obstacleAt(root: string, path: RawPath, deleted: ReadonlySet<RawPath>): Promise<string | undefined> {
  for (const folder of parentsOf(path)) {
    const stats = await lstat(onDisk(root, folder)).catch(ifMissing);
    if (!stats || deleted.has(folder)) return undefined;
    if (!stats.isDirectory()) return `The child needs ${fromRaw(folder)} to be a folder, and it is not one.`;
  }
  const stats = await lstat(onDisk(root, path)).catch(ifMissing);
  if (!stats) return undefined;
  if (!stats.isDirectory()) return "The child added it, and a file that no checkpoint covers is there.";
  return (await isEmptied(root, path, deleted)) ? undefined : "The child made it a file, and it is a folder.";
}

async function isEmptied(root: string, folder: RawPath, deleted: ReadonlySet<RawPath>): Promise<boolean> {
  for (const entry of await readdir(onDisk(root, folder), { withFileTypes: true, encoding: "latin1" })) {
    const path = `${folder}/${entry.name}`;
    if (!(entry.isDirectory() ? await isEmptied(root, path, deleted) : deleted.has(path))) return false;
  }
  return true;
}
