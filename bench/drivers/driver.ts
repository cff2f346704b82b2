import type { BenchTool } from "../worker/tools.ts";

export const INSTRUCTIONS = "Use the tools.";
export const PROMPT = "go";
export const API_KEY = "not-a-real-key";
/** Above any run here, so that no limit ends one. */
export const MAX_STEPS = 10_000;
/** Large enough that no runtime compacts the history. */
export const CONTEXT_WINDOW = 1_000_000;
export const MAX_OUTPUT_TOKENS = 4096;

export interface Setup {
  baseUrl: string;
  tools: BenchTool[];
  /** A folder for the store, and nothing else. */
  folder: string;
  /** Picks among the set-ups of a driver that has several. */
  variant?: string;
}

/** A run resolves to its answer. */
export interface Driver {
  run(id: string): Promise<string>;
  /** Carries on the only run in the store, whose process was killed. */
  resume?(id: string): Promise<string>;
  close?(): Promise<void>;
}

/** What each driver's module exports as `open`. */
export type Open = (setup: Setup) => Driver | Promise<Driver>;

export async function joined(stream: AsyncIterable<string>): Promise<string> {
  let text = "";
  for await (const part of stream) text += part;
  return text;
}
