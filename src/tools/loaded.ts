import type { Listing } from "../core/toolset.ts";

/** A toolset is listed before every step and call, and a description that cannot be fetched must not delay each of them. */
const RELOAD_AFTER_MS = 30_000;

/** What a toolset reads of a remote service when it is first listed. A failure stands for a while, or until a probe. */
export class Loaded<T> {
  readonly #load: () => Promise<T>;
  #value: Promise<T> | undefined;
  #reloadAt = Infinity;

  constructor(load: () => Promise<T>) {
    this.#load = load;
  }

  get({ isProbe }: Pick<Listing, "isProbe">): Promise<T> {
    const isDue = isProbe ? this.#reloadAt < Infinity : Date.now() >= this.#reloadAt;
    if (this.#value && !isDue) return this.#value;
    this.#reloadAt = Infinity;
    this.#value = this.#load().catch((error: unknown) => {
      this.#reloadAt = Date.now() + RELOAD_AFTER_MS;
      throw error;
    });
    return this.#value;
  }

  forget(): void {
    this.#value = undefined;
  }
}
