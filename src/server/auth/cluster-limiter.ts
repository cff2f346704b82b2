import { BoundedMap } from "../../core/bounded-map.ts";
import type { RateLimit, Rates } from "../../core/shared.ts";
import type { Store } from "../../core/store.ts";
import { MAX_KEYS, RateLimiter } from "./limiter.ts";

/** A process takes this part of a limit at once, and has that part of the window in which to use it. */
const BLOCK = { ofCalls: 1 / 1000, ofWindow: 1 / 20 };

export interface Limiter {
  /** Counts a request and gives 0, or else gives the milliseconds until there is room. */
  take(key: string, limit: RateLimit): number | Promise<number>;
}

interface Allowance {
  places: number;
  /** When the places lapse. Both times are this process's own. */
  goodUntil: number;
  refusedUntil: number;
  /** A key's requests take turns, so that one of them at most is asking the database. */
  turn: Promise<unknown>;
}

/** A limiter whose counts are those of the whole cluster, where there is one. `purpose` keeps its keys apart. */
export function limiterOn({ cluster }: Store, purpose: string): Limiter {
  return cluster ? new ClusterLimiter(cluster.shared.rates, purpose) : new RateLimiter();
}

/** Places are counted in the database before they are used, and those of a large limit by the block. */
class ClusterLimiter implements Limiter {
  readonly #allowances = new BoundedMap<string, Allowance>(MAX_KEYS);
  readonly #rates: Rates;
  readonly #purpose: string;

  constructor(rates: Rates, purpose: string) {
    this.#rates = rates;
    this.#purpose = purpose;
  }

  take(key: string, limit: RateLimit): Promise<number> {
    const allowance =
      this.#allowances.get(key) ??
      this.#allowances.set(key, { places: 0, goodUntil: 0, refusedUntil: 0, turn: Promise.resolve() });
    const spend = () => this.#spend(allowance, key, limit);
    return (allowance.turn = allowance.turn.then(spend, spend));
  }

  async #spend(allowance: Allowance, key: string, limit: RateLimit): Promise<number> {
    const now = performance.now();
    if (now < allowance.refusedUntil) return allowance.refusedUntil - now;
    if (allowance.places === 0 || now >= allowance.goodUntil) {
      const places = Math.floor(limit.calls * BLOCK.ofCalls);
      const block = places > 1 ? { places, withinMs: limit.perMs * BLOCK.ofWindow } : undefined;
      const { taken, waitMs } = await this.#rates.take(`${this.#purpose} ${key}`, limit, block);
      allowance.places = taken;
      // From before the database was asked, so that its own reckoning ends later.
      allowance.goodUntil = now + (block?.withinMs ?? 0);
      allowance.refusedUntil = now + waitMs;
      if (taken === 0) return waitMs;
    }
    allowance.places--;
    return 0;
  }
}
