import { FairleadError, rejectUnknownOptions, ToolError } from "../../core/errors.ts";
import type { RateLimit, Rates } from "../../core/shared.ts";

/** A longer wait would use up the call's own time. */
const LONGEST_WAIT_MS = 20_000;

/** A sliding window for each host: in this process, or with `rates` in the whole cluster. */
export class HostLimiter {
  readonly #limit: RateLimit;
  readonly #rates: Rates | undefined;
  /** The requests that still count, oldest first. */
  #starts: { host: string; at: number }[] = [];

  constructor(limit: RateLimit, rates?: Rates) {
    rejectUnknownOptions("`rateLimit`", limit, ["calls", "perMs"]);
    for (const name of ["calls", "perMs"] as const) {
      if (!(Number.isInteger(limit[name]) && limit[name] >= 1)) {
        throw new FairleadError("usage", `\`rateLimit.${name}\` must be a whole number, 1 or more.`);
      }
    }
    this.#limit = limit;
    this.#rates = rates;
  }

  /** Resolves when a request to the host may start, and counts it. */
  async take(host: string, signal: AbortSignal): Promise<void> {
    for (;;) {
      signal.throwIfAborted();
      const waitMs = this.#rates ? (await this.#rates.take(`web ${host}`, this.#limit)).waitMs : this.#takeHere(host);
      signal.throwIfAborted();
      if (waitMs === 0) return;
      if (waitMs > LONGEST_WAIT_MS) {
        const message = `The rate limit for ${host} is used up. Try again in ${Math.ceil(waitMs / 1000)} seconds.`;
        throw new ToolError(message, { kind: "transient", retryAfterMs: waitMs });
      }
      await pause(waitMs, signal);
    }
  }

  /** Counts a request and gives 0, or else gives the milliseconds until there is room. */
  #takeHere(host: string): number {
    const { calls, perMs } = this.#limit;
    const now = performance.now();
    this.#starts = this.#starts.filter(({ at }) => at + perMs > now);
    const blocking = this.#starts.filter((start) => start.host === host).at(-calls);
    if (blocking) return Math.ceil(blocking.at + perMs - now);
    this.#starts.push({ host, at: now });
    return 0;
  }
}

/** Ends early on an abort. */
function pause(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(end, ms);
    signal.addEventListener("abort", end);
    function end() {
      clearTimeout(timer);
      signal.removeEventListener("abort", end);
      resolve();
    }
  });
}
