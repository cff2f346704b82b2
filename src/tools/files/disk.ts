import { randomUUID } from "node:crypto";
import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  lstatSync,
  openSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  type Stats,
} from "node:fs";
import { type FileHandle, mkdir, open, readlink, realpath, rename, rm, rmdir } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { ToolError } from "../../core/errors.ts";
import { existing, type Place } from "./locate.ts";

const { O_DIRECTORY, O_NOFOLLOW, O_NONBLOCK, O_RDONLY } = constants;

/**
 * Runs `work` on a folder that was judged under this real path. A background job may have swapped a link in since,
 * so on Linux the folder is held open and reached through its descriptor. Elsewhere it can only be checked again.
 */
export async function inFolder<T>(real: string, work: (folder: string) => Promise<T>): Promise<T> {
  const handle = await open(real, O_RDONLY | O_DIRECTORY);
  try {
    const pinned = `/proc/self/fd/${handle.fd}`;
    const actual = await readlink(pinned).catch(() => {});
    if ((actual ?? (await realpath(real))) !== real) {
      throw new ToolError(`The folder ${basename(real)} was replaced while it was in use. Look at it again.`);
    }
    return await work(actual === undefined ? real : pinned);
  } finally {
    await handle.close();
  }
}

/** `inFolder` for one entry of a folder. `work` must not follow the entry if it is a link. */
export function atEntry<T>(real: string, work: (path: string) => Promise<T>): Promise<T> {
  return inFolder(dirname(real), (folder) => work(`${folder}/${basename(real)}`));
}

export async function withFile<T>(place: Place, work: (file: FileHandle, stats: Stats) => Promise<T>): Promise<T> {
  requireFile(place.name, existing(place));
  const file = await atEntry(place.real, (path) => open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK));
  try {
    return await work(file, requireFile(place.name, await file.stat()));
  } finally {
    await file.close();
  }
}

/** Gives nothing for a file that is larger than `maxBytes`. */
export function readWhole(place: Place, maxBytes: number): Promise<Buffer | undefined> {
  return withFile(place, async (file, { size }) => (size > maxBytes ? undefined : file.readFile()));
}

/**
 * Gives nothing for a file that is too large or unreadable, and no bytes for what is not a file. It blocks, since
 * over thousands of small files the thread pool costs several times what the reading does.
 */
export function readToSearch(real: string, maxBytes: number): Buffer | undefined {
  let file: number | undefined;
  try {
    if (!lstatSync(real, { throwIfNoEntry: false })?.isFile()) return Buffer.alloc(0);
    file = openSync(real, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    const stats = fstatSync(file);
    // As in `inFolder`, a link may have been swapped in above it.
    const opened = process.platform === "linux" ? readlinkSync(`/proc/self/fd/${file}`) : realpathSync.native(real);
    return opened === real && stats.isFile() && stats.size <= maxBytes ? readFileSync(file) : undefined;
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

function requireFile(name: string, stats: Stats): Stats {
  if (stats.isFile()) return stats;
  throw new ToolError(`${name} is ${stats.isDirectory() ? "a folder" : "a pipe, socket or device"}. Name a file.`);
}

/** Replaces the file in one step, with the mode and owner that it had. */
export function writeAtomically({ real, stats }: Place, bytes: Buffer): Promise<void> {
  return inFolder(dirname(real), async (folder) => {
    const temporary = `${folder}/.fairlead-${randomUUID()}`;
    const file = await open(temporary, "wx", stats ? 0o600 : 0o666);
    try {
      await file.writeFile(bytes);
      if (stats) {
        // Only root may give a file away.
        await file.chown(stats.uid, stats.gid).catch(() => {});
        await file.chmod(stats.mode & 0o7777);
      }
      await file.sync();
      await rename(temporary, `${folder}/${basename(real)}`);
    } finally {
      await file.close();
      await rm(temporary, { force: true });
    }
  });
}

/** Makes the missing folders above a path for `work`, and takes them away again if it throws. */
export async function withParents(real: string, work: () => Promise<void>): Promise<void> {
  const parent = dirname(real);
  if (existsSync(parent)) return work();
  return withParents(parent, async () => {
    await atEntry(parent, (path) => mkdir(path));
    try {
      await work();
    } catch (error) {
      await atEntry(parent, rmdir).catch(() => {});
      throw error;
    }
  });
}
