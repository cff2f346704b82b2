import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { isBusy } from "./database.ts";

/** A lock file younger than this may be about to be locked. */
const SETTLING_MS = 60_000;
/** A collected connection silently loses its lock. */
const heldLocks = new Set<DatabaseSync>();

/**
 * Tells live owners from dead ones without heartbeats. Each holds an exclusive lock on a small file of its own,
 * which the system drops the moment that the process dies, and keeps while it is merely paused.
 */
export class Owners {
  readonly self = randomUUID();
  readonly #folder: string | undefined;
  #lock: DatabaseSync | undefined;

  /** A store in memory has no folder, and no other owner. */
  constructor(folder: string | undefined) {
    this.#folder = folder;
  }

  /** Must be called before `self` is written anywhere. */
  announce(): void {
    const folder = this.#folder;
    if (this.#lock || folder === undefined) return;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const name of readdirSync(folder)) {
      const modifiedAt = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
      if (Date.now() - modifiedAt > SETTLING_MS && !this.isAlive(name)) rmSync(join(folder, name), { force: true });
    }
    const lock = new DatabaseSync(join(folder, this.self), { timeout: 1000 });
    lock.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
    heldLocks.add(lock);
    this.#lock = lock;
  }

  isAlive(other: string): boolean {
    if (this.#folder === undefined) return false;
    const path = join(this.#folder, other);
    let probe: DatabaseSync | undefined;
    try {
      probe = new DatabaseSync(path, { readOnly: true });
      probe.exec("SELECT count(*) FROM sqlite_schema");
      return false;
    } catch (error) {
      if (isBusy(error)) return true;
      if (!existsSync(path)) return false;
      throw error;
    } finally {
      probe?.close();
    }
  }

  close(): void {
    if (!this.#lock || this.#folder === undefined) return;
    heldLocks.delete(this.#lock);
    this.#lock.close();
    this.#lock = undefined;
    rmSync(join(this.#folder, this.self), { force: true });
  }
}
