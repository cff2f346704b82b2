import { closeSync, existsSync, openSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Documents } from "../../../core/shared.ts";
import { Lease } from "../../../stores/lease.ts";

const POLL_MS = 25;
const LEASE_POLL_MS = 100;
/** Longer than any holder's requests may take. */
const PATIENCE_MS = 90_000;

/**
 * Runs `work` while no other caller, in any process, holds the lock at `path`. It is SQLite's file lock, which the
 * system drops when its holder dies and keeps while it is merely slow, so none is ever stale or stolen.
 */
export async function withLock<T>(path: string, work: () => T | Promise<T>, patienceMs = PATIENCE_MS): Promise<T> {
  const [{ DatabaseSync }, { isBusy }] = await Promise.all([
    import("node:sqlite"),
    import("../../../stores/sqlite/database.ts"),
  ]);
  // Closing any descriptor of a file drops this process's locks on it, so an existing one is never opened here.
  if (!existsSync(path)) closeSync(openSync(path, "a", 0o600));
  const lock = new DatabaseSync(path);
  try {
    for (const deadline = Date.now() + patienceMs; ; await sleep(POLL_MS * (0.5 + Math.random()))) {
      try {
        lock.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
        break;
      } catch (error) {
        if (!isBusy(error)) throw error;
        if (Date.now() > deadline) throw new Error(`another process is holding ${path}`, { cause: error });
      }
    }
    return await work();
  } finally {
    lock.close();
  }
}

/** The same among the machines of a cluster, where a holder that falls silent is taken for dead. */
export async function withLease<T>(documents: Documents, name: string, work: () => Promise<T>): Promise<T> {
  const lease = new Lease(documents, name);
  for (
    const deadline = Date.now() + PATIENCE_MS;
    !(await lease.take());
    await sleep(LEASE_POLL_MS * (0.5 + Math.random()))
  )
    if (Date.now() > deadline) throw new Error("another process is holding the login");
  try {
    return await work();
  } finally {
    await lease.release();
  }
}
