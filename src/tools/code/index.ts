import { FairleadError, rejectUnknownOptions } from "../../core/errors.ts";
import type { Tool } from "../../core/tool.ts";
import type { CodeLimits } from "./protocol.ts";
import { runCode } from "./run-code.ts";
import { ThreadRunner } from "./threads.ts";

export interface CodeOptions {
  /** How long a script may compute, not counting the time that its calls take. 10,000 by default. */
  timeoutMs?: number;
  /** 128 by default. */
  memoryMb?: number;
  /** How many calls and timers one script may start. 10,000 by default. */
  maxCalls?: number;
}

const RANGES = {
  timeoutMs: { least: 1, usual: 10_000, most: 3_600_000 },
  memoryMb: { least: 8, usual: 128, most: 2048 },
  maxCalls: { least: 1, usual: 10_000, most: 1_000_000 },
};

/** `run_code`, whose scripts call the agent's other tools through the gate. The engine loads on first use. */
export function codeTools(options: CodeOptions = {}): { run_code: Tool } {
  rejectUnknownOptions("codeTools()", options, Object.keys(RANGES));
  function limit(key: keyof CodeLimits): number {
    const { least, usual, most } = RANGES[key];
    const value = options[key] ?? usual;
    if (Number.isInteger(value) && value >= least && value <= most) return value;
    const range = `${least} to ${most.toLocaleString("en-US")}`;
    throw new FairleadError("usage", `\`${key}\` in codeTools() must be a whole number from ${range}.`);
  }
  const limits = { timeoutMs: limit("timeoutMs"), memoryMb: limit("memoryMb"), maxCalls: limit("maxCalls") };
  return { run_code: runCode(limits, () => new ThreadRunner(limits)) };
}
