import { DEFAULT_POOL } from "../../core/engine.ts";
import { FairleadError } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";

export interface WorkOptions {
  /** Whose runs this process takes: `["default"]` by default. With none it executes nothing, not even what it starts. */
  pools?: readonly string[];
  /** How many runs it works on at once. 25 by default. */
  concurrency?: number;
  log?: Log;
}

export const POOL_NAME = /^[\w-]{1,40}$/;
export const POOL_NAME_RULE = "A pool's name is at most 40 letters, digits, `_` and `-`.";

export function readWork({ pools = [DEFAULT_POOL], concurrency = 25 }: WorkOptions): {
  pools: string[];
  concurrency: number;
} {
  if (!Array.isArray(pools) || !pools.every((pool) => typeof pool === "string" && POOL_NAME.test(pool)))
    throw new FairleadError("usage", `\`pools\` must be a list of names. ${POOL_NAME_RULE}`);
  if (!Number.isInteger(concurrency) || concurrency < 1 || concurrency > 10_000)
    throw new FairleadError("usage", "`concurrency` must be a whole number from 1 to 10,000.");
  return { pools: [...new Set(pools)], concurrency };
}
