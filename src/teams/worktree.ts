import type { ChildOptions } from "../core/child.ts";
import type { Run } from "../core/journal/view.ts";
import type { CompositeContext } from "../core/tool-context.ts";
import type { Tool } from "../core/tool.ts";
import type { FileChange } from "../tools/workspace/types.ts";

export interface Merge {
  merged: FileChange[];
  conflicts: { path: string; reason: string }[];
  /** The folder that holds work which was not merged. */
  keptAt?: string;
  /** What the child changed that git ignores. It is never merged. */
  ignored?: string[];
}

export const WORKTREE_HELPERS: Readonly<Record<string, Tool>> = {};

export async function withWorktree(
  context: CompositeContext,
  work: (options: ChildOptions) => Promise<{ run: Run; isAccepted: boolean }>,
): Promise<{ run: Run; isAccepted: boolean; merge?: Merge }> {
  return work({ worktree: context.callId });
}
