import { constants, existsSync, readFileSync, writeFileSync } from "node:fs";
import { copyFile, lstat, mkdir, readdir, readlink, symlink } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import { codeOf } from "../../../core/errors.ts";
import { accessTo, type Boundary } from "../../../sandbox/boundary.ts";
import { ifMissing, parentsOf } from "../../../sandbox/paths.ts";
import { inBatches } from "../batches.ts";
import { fromRaw, type RawPath } from "../raw-path.ts";
import type { Gap } from "../types.ts";
import { type ChildCopy, folderOf, rootOf } from "./record.ts";

const MAX_FILES = 100_000;
const MAX_BYTES = 2 * 2 ** 30;

/** What was copied beside the checkpoint, and when that was done. */
interface Manifest {
  paths: [RawPath, Gap][];
  at: number;
}

interface Listed {
  path: string;
  kind: "folder" | "link" | "file";
}

/** Copies what no checkpoint holds but a child may need, such as node_modules. A path that would pass the limit is left out whole. */
export async function copyUncovered(
  copy: ChildCopy,
  source: Boundary,
  uncovered: ReadonlyMap<RawPath, Gap>,
  signal: AbortSignal,
): Promise<void> {
  const root = rootOf(copy);
  const copyOf = (path: string) => join(root, relative(source.root, path));
  const paths: Manifest["paths"] = [];
  let room = { files: MAX_FILES, bytes: MAX_BYTES };
  for (const [raw, gap] of uncovered) {
    if (gap === "hidden" || !(await isFree(root, fromRaw(raw)))) continue;
    const left = { ...room };
    const listed = await listWithin(source, join(source.root, fromRaw(raw)), left, signal);
    if (!listed?.[0]) continue;
    room = left;
    await mkdir(dirname(copyOf(listed[0].path)), { recursive: true });
    for (const { path, kind } of listed) if (kind === "folder") await mkdir(copyOf(path));
    await inBatches(listed, async ({ path, kind }) => {
      signal.throwIfAborted();
      // What has gone, or cannot be read, would have been of no use in the source either.
      if (kind === "link") await readlink(path).then((target) => symlink(target, copyOf(path)), ifMissing);
      if (kind === "file") await copyFile(path, copyOf(path), constants.COPYFILE_FICLONE).catch(ifOutOfReach);
    });
    if (existsSync(copyOf(listed[0].path)) || listed[0].kind === "link") paths.push([raw, gap]);
  }
  writeFileSync(manifestOf(copy), JSON.stringify({ paths, at: Date.now() + 1 } satisfies Manifest));
}

/** The paths that `copyUncovered` copied, and those of them that have been changed or removed since. */
export async function reviewUncovered(copy: ChildCopy): Promise<{ copied: RawPath[]; changed: Map<RawPath, Gap> }> {
  const { paths, at }: Manifest = JSON.parse(readFileSync(manifestOf(copy), "utf8"));
  const changed = new Map<RawPath, Gap>();
  for (const [path, gap] of paths) {
    if (await hasChanged(join(rootOf(copy), fromRaw(path)), at).catch(() => true)) changed.set(path, gap);
  }
  return { copied: paths.map(([path]) => path), changed };
}

function manifestOf(copy: ChildCopy): string {
  return join(folderOf(copy), "uncovered.json");
}

/** The checkpoint may be older than the listing, and have a file or a link in the way. */
async function isFree(root: string, path: string): Promise<boolean> {
  for (const part of [...parentsOf(path), path]) {
    const stats = await lstat(join(root, part)).catch(ifMissing);
    if (!stats) return true;
    if (!stats.isDirectory()) return false;
  }
  return false;
}

/** A folder comes before what it holds. Takes what it lists from `room`, and gives nothing once that runs out. */
async function listWithin(
  boundary: Boundary,
  top: string,
  room: { files: number; bytes: number },
  signal: AbortSignal,
) {
  const listed: Listed[] = [];
  for (let level = [top]; level.length > 0;) {
    const visible = level.filter((path) => basename(path) !== ".git" && accessTo(boundary, path) !== "none");
    if ((room.files -= visible.length) < 0) return undefined;
    const below = await inBatches(visible, async (path) => {
      signal.throwIfAborted();
      const stats = await lstat(path).catch(ifOutOfReach);
      const kind = stats?.isDirectory() ? "folder" : stats?.isSymbolicLink() ? "link" : stats?.isFile() && "file";
      if (!stats || !kind) return [];
      listed.push({ path, kind });
      room.bytes -= stats.size;
      const names = kind === "folder" ? await readdir(path).catch(ifOutOfReach) : undefined;
      return names?.map((name) => join(path, name)) ?? [];
    });
    if (room.bytes < 0) return undefined;
    level = below.flat();
  }
  return listed;
}

/** No program can set this time back, and a folder's moves when something is taken out of it. */
async function hasChanged(top: string, since: number): Promise<boolean> {
  for (let level = [top]; level.length > 0;) {
    const found = await inBatches(level, async (path) => {
      const stats = await lstat(path);
      if (stats.ctimeMs > since) return "changed";
      return stats.isDirectory() ? (await readdir(path)).map((name) => join(path, name)) : [];
    });
    if (found.includes("changed")) return true;
    level = found.flat();
  }
  return false;
}

function ifOutOfReach(error: unknown): undefined {
  return codeOf(error) === "EACCES" ? undefined : ifMissing(error);
}
