import type { Host } from "../../core/host.ts";
import type { JournalEvent } from "../../core/journal/events.ts";
import { Journal } from "../../core/journal/journal.ts";
import { known, type TreeState } from "../../core/journal/state.ts";
import { debtsOf } from "../notifications/debts.ts";
import type { Receiver } from "../notifications/options.ts";
import { marksOf } from "./marks.ts";

/** The state has folded the event, and perhaps some later ones. */
export type Observer = (event: JournalEvent, state: TreeState) => void;

export interface OpenTree {
  journal: Journal;
  users: number;
  /** These give `drive` its signals. */
  interrupt: AbortController;
  shutdown: AbortController;
  /** Why this process could not advance the tree when it last tried. */
  obstacle?: string;
  /** One for each caller that waits for the tree to rest. Calling it makes that caller look again. */
  followers: Set<() => void>;
}

/** So many folds are kept after their last use, so that a run with many waits is not read again for each. */
const IDLE_TREES = 8;

/** The journals that this process has open: one fold for each tree, shared by whoever drives, answers or watches it. */
export class OpenTrees {
  readonly #host: Host;
  readonly #receivers: readonly Receiver[];
  readonly #open = new Map<string, OpenTree>();
  /** The one that has been out of use the longest comes first. */
  readonly #idle = new Set<string>();
  readonly #uses = new Set<Promise<unknown>>();
  readonly #observers = new Set<Observer>();

  constructor(host: Host, receivers: readonly Receiver[]) {
    this.#host = host;
    this.#receivers = receivers;
  }

  get(tree: string): OpenTree | undefined {
    return this.#open.get(tree);
  }

  /** One that is in use. */
  lent(tree: string): OpenTree {
    return known(this.#open, tree);
  }

  all(): OpenTree[] {
    return [...this.#open.values()];
  }

  /** Lends a tree's journal, caught up with the store. */
  use<T>(tree: string, work: (journal: Journal) => Promise<T>): Promise<T> {
    let open = this.#open.get(tree);
    if (!open || open.journal.broken) {
      const journal = new Journal(tree, this.#host.store, this.#host.clock, {
        marksOf: this.#marksOf,
        onStored: this.#onStored,
      });
      const [interrupt, shutdown] = [new AbortController(), new AbortController()];
      this.#open.set(tree, (open = { journal, users: 0, interrupt, shutdown, followers: new Set() }));
    }
    const lent = open;
    lent.users++;
    this.#idle.delete(tree);
    const use = lent.journal
      .catchUp()
      .then(() => work(lent.journal))
      .finally(() => {
        this.#uses.delete(use);
        if (--lent.users === 0 && this.#open.get(tree) === lent) this.#retire(tree);
      });
    this.#uses.add(use);
    return use;
  }

  /** Drops the fold of a tree that is not in use. */
  forget(tree: string): void {
    if (this.#idle.delete(tree)) this.#open.delete(tree);
  }

  /** Resolves when the uses that are under way have ended. */
  async drain(): Promise<void> {
    await Promise.allSettled(this.#uses);
  }

  observe(observer: Observer): () => void {
    this.#observers.add(observer);
    return () => this.#observers.delete(observer);
  }

  readonly #marksOf = (state: TreeState, event: JournalEvent) => [
    ...marksOf(state, event),
    ...debtsOf(this.#receivers, state, event),
  ];

  readonly #onStored: Observer = (event, state) => {
    for (const observer of this.#observers) {
      try {
        observer(event, state);
      } catch {
        // Telemetry that fails must not fail a run.
      }
    }
  };

  #retire(tree: string): void {
    this.#idle.add(tree);
    for (const oldest of this.#idle) {
      if (this.#idle.size <= IDLE_TREES) return;
      this.#idle.delete(oldest);
      this.#open.delete(oldest);
    }
  }
}
