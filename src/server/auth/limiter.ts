import { BoundedMap } from "../../core/bounded-map.ts";
import type { RateLimit } from "../../core/shared.ts";
import { Refusal } from "../refusal.ts";

export const DEFAULT_RATE_LIMIT: RateLimit = { calls: 60_000, perMs: 60_000 };

export const MAX_KEYS = 10_000;
/** Requests this close together, as a part of the window, are remembered as one batch. */
const BATCHES = 32;

interface Window {
  count: number;
  /** Oldest first. A batch leaves the window when its last request does, so the limit is never passed. */
  batches: { firstAt: number; lastAt: number; count: number }[];
}

/** Sliding windows by key. A request takes constant time, and a key constant memory, whatever the limit. */
export class RateLimiter {
  readonly #windows = new BoundedMap<string, Window>(MAX_KEYS);
  readonly #now: () => number;

  constructor(now = () => performance.now()) {
    this.#now = now;
  }

  /** Counts a request and gives 0, or else gives the milliseconds until there is room. A refused one is not counted. */
  take(key: string, { calls, perMs }: RateLimit): number {
    const now = this.#now();
    const window = this.#windows.get(key) ?? this.#windows.set(key, { count: 0, batches: [] });
    const { batches } = window;
    while (batches[0] && batches[0].lastAt + perMs <= now) window.count -= batches.shift()?.count ?? 0;
    if (batches[0] && window.count >= calls) return batches[0].lastAt + perMs - now;
    window.count++;
    const newest = batches.at(-1);
    if (newest && now - newest.firstAt < perMs / BATCHES) {
      newest.count++;
      newest.lastAt = now;
    } else batches.push({ firstAt: now, lastAt: now, count: 1 });
    return 0;
  }

  /** Counts a request of a principal's. Throws a `Refusal` with Retry-After if it is one too many. */
  admit(principal: string, limit: RateLimit): void {
    const waitMs = this.take(principal, limit);
    if (waitMs > 0) throw overLimit(principal, limit, waitMs);
  }
}

export function overLimit(principal: string, limit: RateLimit, waitMs: number): Refusal {
  const cause = `\`${principal}\` has reached its rate limit, ${limit.calls} in ${limit.perMs / 1000} s`;
  return tooMany(`${cause}, which \`rateLimit\` under \`principals\` can change.`, waitMs);
}

export function tooMany(cause: string, waitMs: number): Refusal {
  const seconds = Math.ceil(waitMs / 1000);
  return new Refusal("rate_limited", `${cause} Try again in ${seconds} s.`, { "retry-after": String(seconds) });
}
