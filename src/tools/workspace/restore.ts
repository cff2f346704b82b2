import { hash } from "node:crypto";
import { chmod, lstat, mkdir, readFile, readlink, rename, rm, rmdir, symlink, writeFile } from "node:fs/promises";
import { join, posix } from "node:path";
import { codeOf } from "../../core/errors.ts";
import { type Boundary, isWithin } from "../../sandbox/boundary.ts";
import { ifMissing, parentsOf } from "../../sandbox/paths.ts";
import { fromRaw, onDisk, type RawPath } from "./raw-path.ts";
import { type Delta, EXECUTABLE_MODE, holds, LINK_MODE, type Reader, type Shadow } from "./shadow.ts";

/** Puts one file back as it was before a call. Gives the reason if it must stay as it is. Safe to repeat. */
export async function restore(
  shadow: Shadow,
  read: Reader,
  { root, hidden }: Boundary,
  delta: Delta,
): Promise<string | undefined> {
  const { path, from, to } = delta;
  const covers = (folder: string) => isWithin(root, folder) && isWithin(folder, join(root, fromRaw(path)));
  if (hidden.some(covers)) return "it is now a hidden path";
  for (const parent of parentsOf(path)) {
    const stats = await lstat(onDisk(root, parent)).catch(ifMissing);
    if (stats && !stats.isDirectory()) return from && `${fromRaw(parent)} is no longer a folder`;
  }

  const target = onDisk(root, path);
  let stats = await lstat(target).catch(ifMissing);
  if (stats?.isDirectory() && from && !to && (await removeIfEmpty(target))) stats = undefined;
  const old = from && (await read(from));
  if (!stats) {
    if (to && from) return "it has been deleted since";
    if (from && old) await put(root, path, old, from.mode);
    else await removeEmptyParents(root, path);
    return undefined;
  }
  const isLink = stats.isSymbolicLink();
  if (!isLink && !stats.isFile()) return "something else has taken its place";
  const now = isLink ? await readlink(target, "buffer") : await readFile(target);
  const isAsMade = to && holds(to, now) && isLink === (to.mode === LINK_MODE);

  if (!from || !old) {
    if (!isAsMade) return "the run made it, and it has been edited since";
    await rm(target);
    await removeEmptyParents(root, path);
    return undefined;
  }
  const isAsBefore = old.equals(now) && isLink === (from.mode === LINK_MODE);
  if (isAsBefore && !isAsMade) return undefined;
  if (!to) return "a different file is there now";
  const isPlain = !isLink && from.mode !== LINK_MODE && to.mode !== LINK_MODE;
  let bytes = isAsMade ? old : undefined;
  if (!bytes && isPlain) bytes = from.blob === to.blob ? now : await shadow.merge(now, await read(to), old);
  if (!bytes) return "it has been edited since, in a way that conflicts with the undo";
  await put(root, path, bytes, from.mode, isPlain ? permissionsAfter(delta, stats.mode & 0o7777) : undefined);
  return undefined;
}

/** The files to remove come first, since one may stand where a file or a folder has to go. */
export function inRestoreOrder(deltas: readonly Delta[]): Delta[] {
  return [...deltas.filter(({ from }) => !from), ...deltas.filter(({ from }) => from)];
}

/** A checkpoint knows only whether a file was executable, so the other bits stay as they are. */
function permissionsAfter({ from, to }: Delta, current: number): number {
  if (from?.mode === to?.mode) return current;
  return from?.mode === EXECUTABLE_MODE ? current | ((current & 0o444) >> 2) : current & ~0o111;
}

async function put(root: string, path: RawPath, bytes: Buffer, mode: string, permissions?: number): Promise<void> {
  const folder = posix.dirname(path);
  await mkdir(onDisk(root, folder), { recursive: true });
  // The same name each time, so that a repeat clears away what a crash left.
  const temporary = onDisk(root, `${folder}/.fairlead-${hash("sha256", path).slice(0, 32)}`);
  try {
    await rm(temporary, { force: true });
    if (mode === LINK_MODE) await symlink(bytes, temporary);
    else {
      await writeFile(temporary, bytes, {
        flag: "wx",
        mode: permissions ?? (mode === EXECUTABLE_MODE ? 0o777 : 0o666),
      });
      if (permissions !== undefined) await chmod(temporary, permissions);
    }
    await rename(temporary, onDisk(root, path));
  } finally {
    await rm(temporary, { force: true });
  }
}

async function removeEmptyParents(root: string, path: RawPath): Promise<void> {
  for (const parent of parentsOf(path).toReversed()) {
    if (!(await removeIfEmpty(onDisk(root, parent)))) return;
  }
}

function removeIfEmpty(folder: Buffer): Promise<boolean> {
  return rmdir(folder).then(
    () => true,
    (error: unknown) => codeOf(error) === "ENOENT",
  );
}
