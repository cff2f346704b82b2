import type { Principal } from "../../core/journal/events.ts";
import { plural } from "../../core/text.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { Refusal } from "../refusal.ts";

const SOON = { "retry-after": "1" };

/** Bounds the event streams that each principal has open in this process. */
export class StreamSlots {
  readonly #open = new Map<string, number>();
  readonly #max: number;

  constructor(max: number) {
    this.#max = max;
  }

  /** Gives a function that frees the slot. Call it once. */
  take({ id }: Principal): () => void {
    const open = this.#open.get(id) ?? 0;
    if (open >= this.#max)
      throw new Refusal("rate_limited", `You have ${plural(open, "stream")} open, which is the limit.`, SOON);
    this.#open.set(id, open + 1);
    return () => {
      const left = (this.#open.get(id) ?? 1) - 1;
      if (left > 0) this.#open.set(id, left);
      else this.#open.delete(id);
    };
  }
}

/** Bounds each principal's working runs. The store counts them, so those of other processes count too. */
export class RunSlots {
  readonly #turns = new Map<string, Promise<void>>();
  readonly #runtime: Runtime;
  readonly #agents: readonly string[];
  readonly #max: number;

  constructor(runtime: Runtime, agents: readonly string[], max: number) {
    this.#runtime = runtime;
    this.#agents = agents;
    this.#max = max;
  }

  /**
   * Lets `work` set one more run going, if there is room or it turns out to add none. A principal's requests take turns
   * from the count until `onStored`, so that they cannot all take the last place.
   */
  async admit<T>(
    { id }: Principal,
    addsNone: () => Promise<boolean>,
    work: (onStored: () => void) => Promise<T>,
  ): Promise<T> {
    const earlier = this.#turns.get(id);
    const turn = Promise.withResolvers<void>();
    this.#turns.set(id, turn.promise);
    try {
      await earlier;
      // A repeat may store nothing, and would keep its turn for as long as it waits.
      if (await addsNone()) turn.resolve();
      else await this.#requireRoom(id);
      return await work(turn.resolve);
    } finally {
      turn.resolve();
      if (this.#turns.get(id) === turn.promise) this.#turns.delete(id);
    }
  }

  async #requireRoom(principal: string): Promise<void> {
    const running = await this.#runtime.internals.host.store.list({ principal, status: "running" });
    const working = running.filter(({ agent }) => this.#agents.includes(agent)).length;
    if (working < this.#max) return;
    const message = `You have ${plural(working, "run")} working, and the limit is ${this.#max}. Let one rest, or cancel it.`;
    throw new Refusal("rate_limited", message, SOON);
  }
}
