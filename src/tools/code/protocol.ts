import type { ErrorKind } from "../../core/errors.ts";

export interface CodeLimits {
  /** The script's own computing. Time spent in calls and timers does not count. */
  timeoutMs: number;
  memoryMb: number;
  /** Calls and timers together. */
  maxCalls: number;
}

export interface Start {
  code: string;
  /** For `Math.random`: four 32-bit words. */
  seed: number[];
  limits: CodeLimits;
}

/** The result of a request. Values cross as JSON text, so nothing of one realm reaches another. */
export type Delivery = { id: number } & (
  | { json: string }
  | { error: { message: string; status: string; kind: ErrorKind } }
);

/** A script runs in steps: its start, then one for each result. Each lasts until nothing is left to run. */
export type Step = ({ start: Start } | { delivery: Delivery }) & {
  /** What the script's clock shows throughout. */
  now: number;
  allowedMs: number;
};

export type Request = { id: number } & ({ tool: string; json: string } | { ms: number });

export interface Ending {
  /** What the script returned, as text. */
  returned?: string;
  /** Why it failed. */
  problem?: string;
  /** The request whose failure it did not catch. */
  failedRequest?: number;
  /** The tools whose calls were still open when a race ended, and were never finished. */
  abandoned?: string[];
}

/** What a script did in one step. */
export interface Progress {
  printed: string;
  spentMs: number;
  requests: Request[];
  ending?: Ending;
}

/** Where one script runs. */
export interface Runner {
  /** One at a time, and none after an ending. It never rejects, and need not settle after `close`. */
  step(step: Step): Promise<Progress>;
  close(): void;
}

export function outOfTime({ timeoutMs }: CodeLimits): string {
  return `The script computed for longer than its limit of ${timeoutMs.toLocaleString("en-US")} ms`;
}
