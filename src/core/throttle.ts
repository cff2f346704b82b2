import type { Clock } from "./clock.ts";
import { FairleadError, rejectUnknownOptions } from "./errors.ts";
import type { RateLimit, Rates } from "./shared.ts";

/** After a store has failed to say whether there is room. */
const ASK_AGAIN_MS = 1000;

export interface ThrottleOptions {
  /** The most attempts in flight at once. */
  concurrency?: number;
  /** The most attempts that may start in any window of `perMs`. */
  rateLimit?: RateLimit;
  /** After `failures` transient failures in a row, refuse calls for `cooldownMs`, then let one through as a trial. */
  breaker?: { failures: number; cooldownMs: number };
}

/** Leave to make one attempt. `healthy` is absent if no attempt was made, or it was aborted. */
export interface Permit {
  release(healthy?: boolean): void;
}

/** Concurrency, rate and circuit state for a tool, or for several that share a service. Permits go out in order. */
export class Throttle {
  readonly #options: ThrottleOptions;
  readonly #name: string;
  readonly #queue = new Map<(permit: Permit) => void, Rates | undefined>();
  readonly #starts: number[] = [];
  #inFlight = 0;
  #failures = 0;
  #openUntil = 0;
  #isAsking = false;
  /** Until then the cluster's window is known to be full. */
  #fullUntil = 0;
  #cancelTimer: (() => void) | undefined;

  /** In a cluster, the throttles that have the same `name` and rate limit share a window. */
  constructor({ concurrency, rateLimit, breaker }: ThrottleOptions, name = "") {
    this.#name = name;
    if (rateLimit) rejectUnknownOptions("`rateLimit`", rateLimit, ["calls", "perMs"]);
    if (breaker) rejectUnknownOptions("`breaker`", breaker, ["failures", "cooldownMs"]);
    const numbers = {
      concurrency: concurrency ?? 1,
      ...(rateLimit && { "rateLimit.calls": rateLimit.calls, "rateLimit.perMs": rateLimit.perMs }),
      ...(breaker && { "breaker.failures": breaker.failures, "breaker.cooldownMs": breaker.cooldownMs }),
    };
    for (const [option, value] of Object.entries(numbers)) {
      if (!(Number.isFinite(value) && value >= 1)) throw new FairleadError("usage", `\`${option}\` must be 1 or more.`);
    }
    this.#options = { concurrency, rateLimit, breaker };
  }

  /**
   * Calls `grant` when there is room, at once if that is known now. With `rates`, the rate is that of the whole cluster.
   * The returned function leaves the queue.
   */
  request(clock: Clock, grant: (permit: Permit) => void, rates?: Rates): () => void {
    this.#queue.set(grant, rates);
    this.#serve(clock);
    return () => {
      if (this.#queue.delete(grant)) this.#serve(clock);
    };
  }

  /** How much longer the circuit is open; 0 lets the caller go ahead. A trial keeps the circuit open for the others. */
  openForMs(now: number): number {
    const { breaker } = this.#options;
    if (!breaker || this.#failures < breaker.failures) return 0;
    if (now < this.#openUntil) return this.#openUntil - now;
    this.#openUntil = now + breaker.cooldownMs;
    return 0;
  }

  #serve(clock: Clock): void {
    const { concurrency = Infinity, rateLimit } = this.#options;
    this.#cancelTimer?.();
    for (const [grant, rates] of this.#queue) {
      if (this.#inFlight >= concurrency || this.#isAsking) return;
      if (rateLimit) {
        const roomAt = rates ? this.#fullUntil : (this.#starts.at(-rateLimit.calls) ?? -Infinity) + rateLimit.perMs;
        const delay = roomAt - clock.now();
        if (delay > 0) {
          this.#cancelTimer = clock.after(delay, () => this.#serve(clock));
          return;
        }
        if (rates) return void this.#ask(clock, rates, rateLimit);
        if (this.#starts.push(clock.now()) > rateLimit.calls) this.#starts.shift();
      }
      this.#grant(clock, grant);
    }
  }

  /** A place is used at once or not at all: kept for later, it would fall in another window. */
  async #ask(clock: Clock, rates: Rates, limit: RateLimit): Promise<void> {
    this.#isAsking = true;
    const { taken, waitMs } = await rates
      .take(`${limit.calls}/${limit.perMs} ${this.#name}`, limit)
      .catch(() => ({ taken: 0, waitMs: ASK_AGAIN_MS }));
    this.#isAsking = false;
    this.#fullUntil = clock.now() + waitMs;
    const [first] = this.#queue;
    if (first?.[1] === rates && taken > 0) this.#grant(clock, first[0]);
    this.#serve(clock);
  }

  #grant(clock: Clock, grant: (permit: Permit) => void): void {
    this.#queue.delete(grant);
    this.#inFlight++;
    grant({ release: (healthy) => this.#release(clock, healthy) });
  }

  #release(clock: Clock, healthy: boolean | undefined): void {
    this.#inFlight--;
    if (healthy !== undefined) this.#failures = healthy ? 0 : this.#failures + 1;
    if (healthy === false) this.#openUntil = clock.now() + (this.#options.breaker?.cooldownMs ?? 0);
    this.#serve(clock);
  }
}
