import type { Fact } from "../../core/journal/facts.ts";
import type { CallContext, ToolContext } from "../../core/tool.ts";
import type { Boundary } from "../../sandbox/boundary.ts";

export interface WorkspaceOptions {
  root: string;
  /** Holds the checkpoints and the worktrees. It is hidden from the agent. */
  stateDir: string;
  hidden?: readonly string[];
  readOnly?: readonly string[];
  /** Gives each run a git worktree of its own. A run that has one keeps it, whatever this says later. */
  worktree?: boolean;
}

export interface FileChange {
  /** Relative to the root, with `/`. */
  path: string;
  change: "added" | "modified" | "deleted";
}

/** The folder that an agent's shell and file tools share, with the checkpoints that make their work reversible. */
export interface Workspace {
  /** Where this run works, and what it may touch there. It changes nothing. */
  boundary(context: CallContext): Promise<Boundary>;
  /** Makes the run's worktree, if one is wanted and it has none. */
  prepare(context: ToolContext): Promise<void>;
  /**
   * Runs `work` as the only run that writes the workspace, between two checkpoints that it records, also if `work`
   * throws. Throws a transient `ToolError` if another run holds the workspace.
   */
  change<T>(
    context: ToolContext,
    work: (boundary: Boundary) => Promise<T>,
  ): Promise<{ value: T; changes: FileChange[]; tree: string }>;
  /** The `undo` and `hasEffect` of every tool that uses `change`. */
  readonly undoing: {
    undo(input: unknown, output: unknown, context: ToolContext): Promise<unknown>;
    hasEffect(facts: readonly Fact[]): boolean;
  };
}
