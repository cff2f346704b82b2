import { closeSync, existsSync, openSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const POLL_MS = 25;
/** Longer than the requests of a token's renewal may take. */
const PATIENCE_MS = 90_000;

export interface FileLock {
  close(): void;
}

/**
 * Takes the lock at `path`, or gives nothing if another caller, in any process, holds it. It is SQLite's file lock,
 * which the system drops when its holder dies and keeps while it is merely slow, so none is ever stale or stolen.
 */
export async function tryLock(path: string): Promise<FileLock | undefined> {
  const [{ DatabaseSync }, { isBusy }] = await Promise.all([
    import("node:sqlite"),
    import("../stores/sqlite/database.ts"),
  ]);
  // Closing any descriptor of a file drops this process's locks on it, so an existing one is never opened here.
  if (!existsSync(path)) closeSync(openSync(path, "a", 0o600));
  const lock = new DatabaseSync(path);
  try {
    lock.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
    return lock;
  } catch (error) {
    lock.close();
    if (isBusy(error)) return undefined;
    throw error;
  }
}

/** Waits for the lock at `path`, and holds it while `work` runs. */
export async function withLock<T>(path: string, work: () => T | Promise<T>, patienceMs = PATIENCE_MS): Promise<T> {
  const deadline = Date.now() + patienceMs;
  let lock: FileLock | undefined;
  while (!(lock = await tryLock(path))) {
    if (Date.now() > deadline) throw new Error(`another process is holding ${path}`);
    await sleep(POLL_MS * (0.5 + Math.random()));
  }
  try {
    return await work();
  } finally {
    lock.close();
  }
}
