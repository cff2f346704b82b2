import type { Journal } from "../../core/journal/journal.ts";
import { rootOf } from "../../core/journal/state.ts";
import type { TreeSummary } from "../../core/store.ts";
import type { Trees } from "./trees.ts";

/** In characters of JSON. */
const CAPACITY = 16_000_000;

/**
 * Remembers what was read from trees that rest, so that a list which is polled folds only the journals that have moved.
 * A tree with work to do is always read again, since how it shows depends on whether a process has it.
 */
export class Memo<Value> {
  readonly #trees: Trees;
  readonly #read: (journal: Journal) => Promise<Value>;
  /** The least recently used comes first. */
  readonly #kept = new Map<string, { cursor: number; createdAt: number; json: string }>();
  #size = 0;

  /** `read` must give plain JSON that depends only on the journal, once its run rests. */
  constructor(trees: Trees, read: (journal: Journal) => Promise<Value>) {
    this.#trees = trees;
    this.#read = read;
  }

  /** The caller may change what it is given. */
  async of({ id, cursor, createdAt }: TreeSummary): Promise<Value> {
    const kept = this.#kept.get(id);
    if (kept?.cursor === cursor && kept.createdAt === createdAt) {
      this.#kept.delete(id);
      this.#kept.set(id, kept);
      return JSON.parse(kept.json);
    }
    return this.#trees.use(id, async (journal) => {
      const isAtRest = () => journal.cursor === cursor && !journal.isOwner && rootOf(journal.state).rest;
      const wasAtRest = isAtRest();
      const value = await this.#read(journal);
      if (wasAtRest && isAtRest()) this.#keep(id, { cursor, createdAt, json: JSON.stringify(value) });
      return value;
    });
  }

  #keep(id: string, entry: { cursor: number; createdAt: number; json: string }): void {
    this.#drop(id);
    if (entry.json.length > CAPACITY / 4) return;
    this.#kept.set(id, entry);
    this.#size += entry.json.length;
    for (const oldest of this.#kept.keys()) {
      if (this.#size <= CAPACITY) return;
      this.#drop(oldest);
    }
  }

  #drop(id: string): void {
    this.#size -= this.#kept.get(id)?.json.length ?? 0;
    this.#kept.delete(id);
  }
}
