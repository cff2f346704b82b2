import type { Clock } from "../../core/clock.ts";
import type { Resources } from "../../core/host.ts";
import type { Journal } from "../../core/journal/journal.ts";
import type { Store } from "../../core/store.ts";
import type { Resource } from "../../core/tool-context.ts";

/** How long a waiting run keeps its shell. */
const KEEP_MS = 600_000;

interface Held {
  journal: Journal;
  resources: Map<object, Promise<Resource>>;
  stopGuarding?: () => void;
}

/** The resources of each tree. They are caches: any may be closed once the run is not at work in this process. */
export class TreeResources implements Resources {
  readonly #store: Store;
  readonly #clock: Clock;
  readonly #trees = new Map<string, Held>();
  readonly #closing = new Set<Promise<unknown>>();

  constructor(store: Store, clock: Clock) {
    this.#store = store;
    this.#clock = clock;
  }

  async get<T extends Resource>(journal: Journal, key: object, open: () => Promise<T>): Promise<T> {
    if (!journal.isWorking) throw new Error("The run is no longer at work in this process.");
    const held = this.#trees.get(journal.tree) ?? { journal, resources: new Map() };
    this.#trees.set(journal.tree, held);
    let resource = held.resources.get(key);
    if (!resource) {
      const opening = (async () => open())();
      held.resources.set(key, (resource = opening));
      opening.catch(() => held.resources.get(key) === opening && held.resources.delete(key));
    }
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- a key is only ever used with one `open`
    return resource as Promise<T>;
  }

  resume(journal: Journal): void {
    const held = this.#trees.get(journal.tree);
    held?.stopGuarding?.();
    if (held) held.journal = journal;
  }

  async release({ tree }: Pick<Journal, "tree">, isWaiting: boolean): Promise<void> {
    const held = this.#trees.get(tree);
    if (!held) return;
    held.stopGuarding?.();
    if (!isWaiting) this.#trees.delete(tree);
    // Newest first: a shell must be gone before the lock on its workspace is.
    const closing = (async () => {
      for (const [key, opening] of [...held.resources].toReversed()) {
        const resource = await opening.catch(() => {});
        if (isWaiting && resource?.outlastsWaits) continue;
        held.resources.delete(key);
        await resource?.close().catch(() => {});
      }
    })();
    this.#closing.add(closing);
    await closing;
    this.#closing.delete(closing);
    if (held.resources.size > 0) this.#guard(held);
    else if (this.#trees.get(tree) === held) this.#trees.delete(tree);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#trees.keys()].map((tree) => this.release({ tree }, false)));
    await Promise.all(this.#closing);
  }

  /** Drops what a waiting tree has kept when its time is up, or another process takes the tree on or cancels it. */
  #guard(held: Held): void {
    const { tree, cursor } = held.journal;
    let isGuarding = true;
    const drop = () => isGuarding && void this.release({ tree }, false);
    const look = async () => {
      const events = await this.#store.read(tree, cursor);
      const rested = events.findIndex(({ type, run }) => type === "run.rested" && run === tree);
      if (events.slice(rested + 1).some(({ type }) => type === "run.claimed") && rested >= 0) drop();
    };
    const stops = [
      this.#clock.after(KEEP_MS, drop, { keepAlive: false }),
      this.#store.watch(tree, () => void look().catch(drop)),
    ];
    held.stopGuarding = () => {
      isGuarding = false;
      for (const stop of stops) stop();
    };
  }
}
