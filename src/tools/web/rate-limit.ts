import { FairleadError, rejectUnknownOptions, ToolError } from "../../core/errors.ts";

export interface RateLimit {
  calls: number;
  perMs: number;
}

/** A longer wait would use up the call's own time. */
const LONGEST_WAIT_MS = 20_000;

/** A sliding window for each host. */
export class HostLimiter {
  readonly #limit: RateLimit;
  /** The requests that still count, oldest first. */
  #starts: { host: string; at: number }[] = [];

  constructor(limit: RateLimit) {
    rejectUnknownOptions("`rateLimit`", limit, ["calls", "perMs"]);
    for (const name of ["calls", "perMs"] as const) {
      if (!(Number.isInteger(limit[name]) && limit[name] >= 1)) {
        throw new FairleadError("usage", `\`rateLimit.${name}\` must be a whole number, 1 or more.`);
      }
    }
    this.#limit = limit;
  }

  /** Resolves when a request to the host may start, and counts it. */
  async take(host: string, signal: AbortSignal): Promise<void> {
    const { calls, perMs } = this.#limit;
    for (;;) {
      signal.throwIfAborted();
      const now = performance.now();
      this.#starts = this.#starts.filter(({ at }) => at + perMs > now);
      const blocking = this.#starts.filter((start) => start.host === host).at(-calls);
      if (!blocking) return void this.#starts.push({ host, at: now });
      const waitMs = Math.ceil(blocking.at + perMs - now);
      if (waitMs > LONGEST_WAIT_MS) {
        const message = `The rate limit for ${host} is used up. Try again in ${Math.ceil(waitMs / 1000)} seconds.`;
        throw new ToolError(message, { kind: "transient", retryAfterMs: waitMs });
      }
      await pause(waitMs, signal);
    }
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
