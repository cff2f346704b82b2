import type { Node } from "./node.ts";

const POLL_MS = 1000;

/** Tells of appends: at once by a bulletin, and within a second if that was lost. */
export class Watchers {
  readonly #node: Node;
  readonly #trees = new Map<string, { callbacks: Set<{ onChange(): void }>; cursor?: number }>();
  readonly #timer: NodeJS.Timeout;
  #isPolling = false;

  constructor(node: Node) {
    this.#node = node;
    this.#timer = setInterval(() => void this.#poll(), POLL_MS).unref();
    node.bulletins.hear(({ tree, delta }) => tree !== undefined && !delta && this.tell(tree));
  }

  add(tree: string, onChange: () => void): () => void {
    const watched = this.#trees.get(tree) ?? { callbacks: new Set() };
    const callback = { onChange };
    this.#trees.set(tree, watched);
    watched.callbacks.add(callback);
    return () => {
      if (watched.callbacks.delete(callback) && watched.callbacks.size === 0) this.#trees.delete(tree);
    };
  }

  tell(tree: string): void {
    for (const callback of this.#trees.get(tree)?.callbacks ?? []) callback.onChange();
  }

  close(): void {
    clearInterval(this.#timer);
  }

  async #poll(): Promise<void> {
    if (this.#isPolling || this.#trees.size === 0) return;
    this.#isPolling = true;
    const rows = await this.#node.database
      .once<{ id: string; cursor: number }>("SELECT id, cursor FROM trees WHERE id = ANY ($1)", [
        [...this.#trees.keys()],
      ])
      .catch(() => []);
    this.#isPolling = false;
    for (const { id, cursor } of rows) {
      const watched = this.#trees.get(id);
      if (!watched || watched.cursor === cursor) continue;
      watched.cursor = cursor;
      this.tell(id);
    }
  }
}
