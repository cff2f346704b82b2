import { FairleadError, rejectUnknownOptions } from "./errors.ts";

export interface Budget {
  usd?: number;
  /** Input, cached and output tokens together. */
  tokens?: number;
  /** Model replies. */
  steps?: number;
  /** Tool calls that start. */
  calls?: number;
  /** Active time. Time spent waiting does not count. */
  seconds?: number;
}

/** A budget for a run and all its descendants, with the bounds on going round in circles. */
export interface Limits extends Budget {
  /** How many turns in a row the model may spend on correcting failed calls. 5 by default. */
  corrections?: number;
  /** How many turns in a row may only repeat earlier calls and get the same results. 10 by default. */
  repeats?: number;
  /** So many denials by policy or refused connections, since the last message, stop the run. 20 by default. */
  denials?: number;
}

export interface AgentLimits extends Limits {
  /** A budget for all this agent's runs on one UTC day. */
  perDay?: Budget;
}

/** What holds where a limit is not set. `steps` then counts from the last message. */
export const DEFAULT_LIMITS = { steps: 200, corrections: 5, repeats: 10, denials: 20 };

/** What is reserved ahead and settled after. Time is metered apart. */
export const SPEND_UNITS = ["usd", "tokens", "steps", "calls"] as const;
export type Spend = Partial<Record<(typeof SPEND_UNITS)[number], number>>;

export const BUDGET_UNITS = [...SPEND_UNITS, "seconds"] as const;
export type BudgetUnit = (typeof BUDGET_UNITS)[number];
export const LIMIT_KEYS = [...BUDGET_UNITS, "corrections", "repeats", "denials"] as const;

/** Sums of dollars carry rounding error; this much over a cap is not over it. */
export const TOLERANCE = 1e-9;

export function checkLimits(where: string, limits: Limits, keys: readonly string[]): void {
  rejectUnknownOptions(where, limits, keys);
  for (const key of LIMIT_KEYS) {
    const value = limits[key];
    if (value !== undefined && !(Number.isFinite(value) && value >= 0)) {
      throw new FairleadError("usage", `\`${key}\` in ${where} must be a finite number, 0 or more.`);
    }
  }
}
