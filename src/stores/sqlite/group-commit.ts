import type { DatabaseSync, StatementSync } from "node:sqlite";

interface Write {
  /** Does the work, and returns what to call once it is durable. */
  apply(): () => void;
  reject(error: unknown): void;
  needsSync: boolean;
}

/** Gathers the writes of one turn of the event loop into one transaction, so that they share one sync. */
export class GroupCommit {
  readonly #database: DatabaseSync;
  readonly #sql: Record<"begin" | "commit" | "savepoint" | "release", StatementSync>;
  #writes: Write[] = [];
  #isSyncing = true;

  constructor(database: DatabaseSync) {
    this.#database = database;
    // A deferred transaction that reads and then writes fails at once under contention, whatever the busy timeout.
    this.#sql = {
      begin: database.prepare("BEGIN IMMEDIATE"),
      commit: database.prepare("COMMIT"),
      savepoint: database.prepare("SAVEPOINT write"),
      release: database.prepare("RELEASE write"),
    };
  }

  /**
   * Resolves after the commit. If `work` throws, its changes alone are rolled back.
   * Without `needsSync` it outlasts a crash at once, but a power cut only from the next commit that is synced.
   */
  write<T>(work: () => T, needsSync = true): Promise<T> {
    return new Promise((resolve, reject) => {
      const apply = () => {
        const result = work();
        return () => resolve(result);
      };
      if (this.#writes.push({ apply, reject, needsSync }) === 1) setImmediate(() => this.flush());
    });
  }

  flush(): void {
    const writes = this.#writes;
    if (writes.length === 0) return;
    this.#writes = [];
    try {
      this.#setSyncing(writes.some(({ needsSync }) => needsSync));
      this.#sql.begin.run();
      const acknowledgements = writes.map((write) => (writes.length === 1 ? write.apply() : this.#applyAlone(write)));
      this.#sql.commit.run();
      for (const acknowledge of acknowledgements) acknowledge();
    } catch (error) {
      for (const write of writes) write.reject(error);
      if (this.#database.isOpen && this.#database.isTransaction) this.#database.exec("ROLLBACK");
    }
  }

  #setSyncing(isSyncing: boolean): void {
    if (isSyncing !== this.#isSyncing) this.#database.exec(`PRAGMA synchronous = ${isSyncing ? "FULL" : "NORMAL"}`);
    this.#isSyncing = isSyncing;
  }

  #applyAlone(write: Write): () => void {
    this.#sql.savepoint.run();
    try {
      const acknowledge = write.apply();
      this.#sql.release.run();
      return acknowledge;
    } catch (error) {
      // A full disk or an I/O error takes the whole transaction with it.
      if (!this.#database.isTransaction) throw error;
      this.#database.exec("ROLLBACK TO write; RELEASE write");
      return () => write.reject(error);
    }
  }
}
