import type { Fact, FactReader } from "../../core/journal/facts.ts";
import type { CallContext, ToolContext } from "../../core/tool-context.ts";
import type { Boundary } from "../../sandbox/boundary.ts";
import type { RawPath } from "./raw-path.ts";

export interface WorkspaceOptions {
  root: string;
  /** Holds the checkpoints, the worktrees and the named workspaces. It is hidden from the agent. */
  stateDir: string;
  hidden?: readonly string[];
  /** Hidden only from runs with a named workspace. */
  hiddenFromCopies?: readonly string[];
  readOnly?: readonly string[];
  /** Gives each run a git worktree of its own. A run that has one keeps it, whatever this says later. */
  worktree?: boolean;
}

export type FileChange = {
  /** Relative to the root, with `/`. */
  path: string;
  change: "added" | "modified" | "deleted";
};

/** What came of a child's work. With any conflict, nothing is merged. */
export type Merge = {
  merged: FileChange[];
  conflicts: { path: string; reason: string }[];
  /** The folder that holds work which was not merged. */
  keptAt?: string;
  /** What the child changed that git ignores, and so was dropped. */
  ignored?: string[];
};

/** Why no checkpoint covers a path. It completes "the path is". */
export type Gap =
  | "ignored by git"
  | "a nested git repository"
  | "hidden"
  | "not a regular file"
  | "unreadable"
  | `larger than ${number} MB`;

export interface Survey {
  /** What a checkpoint would hold. */
  covered: RawPath[];
  /** The files and folders that it would leave out. */
  uncovered: Map<RawPath, Gap>;
}

/** The folder that an agent's shell and file tools share, with the checkpoints that make their work reversible. */
export interface Workspace {
  /** Where this run works, and what it may touch there. It changes nothing: until a copy is made, the original stands in. */
  boundary(context: CallContext): Promise<Boundary>;
  /** Where machines share the store, keeps the run on this one from now on. It must come before any use of a `boundary`. */
  tie(context: ToolContext): Promise<void>;
  /** As `tie`, and also makes the run's named workspace or its worktree, if one is wanted and is not there yet. */
  prepare(context: ToolContext): Promise<void>;
  /** As `prepare`, and also makes the copy that a child writes in. */
  prepareToChange(context: ToolContext): Promise<void>;
  /**
   * Runs `work` as the only run that writes the workspace, between two checkpoints that it records, also if `work`
   * throws. Throws a transient `ToolError` if another run holds the workspace.
   */
  change<T>(
    context: ToolContext,
    work: (boundary: Boundary) => Promise<T>,
  ): Promise<{ value: T; changes: FileChange[]; tree: string }>;
  /** Which files a checkpoint taken now would cover. It changes nothing in the workspace. */
  survey(boundary: Boundary, signal?: AbortSignal): Promise<Survey>;
  /** The `undo` and `hasEffect` of every tool that uses `change`. */
  readonly undoing: {
    undo(input: unknown, output: unknown, context: ToolContext): Promise<unknown>;
    hasEffect(facts: readonly Fact[], ofTree: FactReader): boolean;
  };
}
