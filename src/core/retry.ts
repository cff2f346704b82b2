import { FairleadError, rejectUnknownOptions } from "./errors.ts";

/** The one retry policy, for models and tools alike. */
export interface RetryOptions {
  /** Attempts in all, the first included. 4 by default. */
  attempts?: number;
  /** The longest first delay; each later one doubles. 500 by default. */
  initialDelayMs?: number;
  /** The ceiling on a delay that we choose. `Retry-After` may ask for more. 30,000 by default. */
  maxDelayMs?: number;
}

export function checkRetry(retry: RetryOptions): void {
  rejectUnknownOptions("`retry`", retry, ["attempts", "initialDelayMs", "maxDelayMs"]);
  for (const [key, value] of Object.entries(retry)) {
    if (value !== undefined && !(Number.isFinite(value) && value >= 0)) {
      throw new FairleadError("usage", `\`retry.${key}\` must be a finite number, 0 or more.`);
    }
  }
}

/** How long to wait after `failures` failed attempts, or `undefined` to give up. `random` is in [0, 1). */
export function retryDelay(
  { attempts = 4, initialDelayMs = 500, maxDelayMs = 30_000 }: RetryOptions,
  failures: number,
  random: number,
  retryAfterMs = 0,
): number | undefined {
  if (failures >= attempts) return undefined;
  const backoff = Math.min(maxDelayMs, initialDelayMs * 2 ** (failures - 1));
  return Math.ceil(Math.max(retryAfterMs, (backoff * (1 + random)) / 2));
}
