import { closeSync, fsyncSync, mkdirSync, openSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ToolError } from "../../core/errors.ts";
import { type FileLock, tryLock } from "../file-lock.ts";
import { whyUnreadable } from "../text-file.ts";

const TRIES = 200;
const PAUSE_MS = 25;

/**
 * Replaces a note's file in one step, if it `isUnchanged`, and says whether it did. `null` is no file.
 * A lock keeps other processes out between the look and the change.
 */
export async function swapFile(
  folder: string,
  { file, to, isUnchanged }: { file: string; to: string | null; isUnchanged: () => boolean },
  signal: AbortSignal,
): Promise<boolean> {
  for (let tries = 0; tries < TRIES; tries++) {
    signal.throwIfAborted();
    let lock: FileLock | undefined;
    try {
      makeFolder(folder);
      lock = await tryLock(join(folder, ".lock"));
      if (lock) {
        if (!isUnchanged()) return false;
        put(folder, file, to);
        return true;
      }
    } catch (error) {
      throw new ToolError(`The memory in ${folder} cannot be changed: ${whyUnreadable(error)}.`);
    } finally {
      lock?.close();
    }
    await sleep(PAUSE_MS * Math.random() * 2);
  }
  throw new ToolError("Another process is changing the memory. Try again.", { kind: "transient" });
}

/** Notes are private, so a state folder that is made here is kept out of git, as the store's is. */
function makeFolder(folder: string): void {
  const first = mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (first !== undefined && basename(first) === ".fairlead") writeFileSync(join(first, ".gitignore"), "*\n");
}

function put(folder: string, file: string, content: string | null): void {
  const [path, draft] = [join(folder, file), join(folder, ".draft")];
  // Only the holder of the lock writes a draft, so one that is there was left by a crash.
  rmSync(draft, { force: true });
  if (content === null) rmSync(path);
  else {
    const mode = statSync(path, { throwIfNoEntry: false })?.mode ?? 0o600;
    writeFileSync(draft, content, { flag: "wx", mode, flush: true });
    renameSync(draft, path);
  }
  syncFolder(folder);
}

function syncFolder(folder: string): void {
  let handle: number | undefined;
  try {
    fsyncSync((handle = openSync(folder, "r")));
  } catch {
    // Not every system can sync a folder, and the change is made all the same.
  } finally {
    if (handle !== undefined) closeSync(handle);
  }
}
