import type { Statements } from "./statements.ts";

const POLL_MS = 100;

/** Tells of other writers' appends. SQLite says only that some other connection has committed, so a poll tells everyone. */
export class Watchers {
  readonly #sql: Statements;
  readonly #watchers = new Set<{ tree: string; onChange(): void }>();
  #poll: NodeJS.Timeout | undefined;
  #dataVersion: number | undefined;

  constructor(sql: Statements) {
    this.#sql = sql;
  }

  add(tree: string, onChange: () => void): () => void {
    const watcher = { tree, onChange };
    this.#watchers.add(watcher);
    this.#poll ??= setInterval(() => this.#lookForChanges(), POLL_MS).unref();
    return () => this.#watchers.delete(watcher);
  }

  /** For an append on this connection, which the poll does not see. */
  notify(tree: string): void {
    for (const watcher of this.#watchers) if (watcher.tree === tree) watcher.onChange();
  }

  close(): void {
    clearInterval(this.#poll);
  }

  #lookForChanges(): void {
    if (this.#watchers.size === 0) {
      clearInterval(this.#poll);
      this.#poll = this.#dataVersion = undefined;
      return;
    }
    const seen = this.#dataVersion;
    try {
      this.#dataVersion = this.#sql.all<{ data_version: number }>("PRAGMA data_version")[0]?.data_version;
    } catch {
      // The watchers' own reads will report what is wrong.
      this.#dataVersion = NaN;
    }
    if (this.#dataVersion !== seen) for (const watcher of this.#watchers) watcher.onChange();
  }
}
