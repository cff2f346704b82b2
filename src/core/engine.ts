/** Claims a tree and drives it until it rests. It reports its own failures, and never rejects. */
export type Advance = (tree: string) => Promise<void>;

/** Decides when and where trees advance. The journal, not the engine, says what there is to do. */
export interface Engine {
  start(advance: Advance): void;
  /**
   * An advance of the tree will begin after this call, and not before `at`.
   * Advances of one tree never overlap; wakes that arrive during one lead to one more.
   */
  wake(tree: string, at?: number): Promise<void>;
  /** Starts nothing more, and resolves when the advances in flight have ended. */
  close(): Promise<void>;
}
