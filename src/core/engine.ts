import type { Rest } from "./journal/events.ts";

/** The pool of an agent that names none. */
export const DEFAULT_POOL = "default";
/** Of a run that no worker may take, because it was started with flags that they do not have. */
export const NO_POOL = "";

/** Why a tree's work cannot be done here: it is to be looked at again later, or to rest like this. A cancel still goes ahead. */
export type Hindrance = { until: number; rest?: undefined } | { rest: Rest };

/** Claims a tree and drives it until it rests. It rejects only if the journal fails. */
export type Advance = (tree: string, hindrance?: Hindrance) => Promise<void>;

/** Who will advance a tree that has work: this process once it is woken, a worker unasked, or nobody as things are. */
export type Prospect = { by: "caller" | "worker" } | { by: "nobody"; reason: string };

/** Decides when and where trees advance. The journal, not the engine, says what there is to do. */
export interface Engine {
  start(advance: Advance): void;
  /**
   * An advance of the tree will begin after this call, and not before `at`.
   * Advances of one tree never overlap; wakes that arrive during one lead to one more.
   */
  wake(tree: string, at?: number): Promise<void>;
  /** Only where processes share the work. Without it, the caller advances every tree. */
  prospect?(tree: string): Promise<Prospect>;
  /** From now on this process advances the trees of these pools, whoever woke them, and no others. */
  work?(options: { pools: readonly string[]; concurrency: number }): Promise<void>;
  /** Starts nothing more, and resolves when the advances in flight have ended. */
  close(): Promise<void>;
}
