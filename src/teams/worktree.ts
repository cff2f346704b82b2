import type { ChildOptions } from "../core/child.ts";
import { CallError } from "../core/gate/nested.ts";
import type { Run } from "../core/journal/view.ts";
import type { CompositeContext } from "../core/tool-context.ts";
import { type Tool, tool } from "../core/tool.ts";
import { type ChildCopy, notesOf, rootOf } from "../tools/workspace/children/record.ts";
import { hasEffect } from "../tools/workspace/effect.ts";
import type { Merge } from "../tools/workspace/types.ts";

export type { Merge };

const merging = () => import("../tools/workspace/children/merge.ts");

const ON_A_WORKTREE = {
  inputSchema: { type: "object", properties: { id: { type: "string" } }, required: ["id"] },
  effect: "local",
  idempotent: true,
  untrusted: false,
  timeoutMs: 600_000,
} as const;

/** A composite that uses `withWorktree` lists these among its `helpers`. */
export const WORKTREE_HELPERS: Readonly<Record<string, Tool>> = {
  merge_worktree: tool({
    ...ON_A_WORKTREE,
    description: "Merge what a child changed into the workspace.",
    hasEffect,
    execute: async ({ id }, context) => (await merging()).mergeCopy(id, context),
    undo: async ({ id }, _, context) => (await merging()).undoMerge(id, context),
  }),
  keep_worktree: tool({
    ...ON_A_WORKTREE,
    description: "Set aside what a child changed, without merging it.",
    hasEffect: () => false,
    execute: async ({ id }, context) => (await merging()).setCopyAside(id, context),
  }),
};

/** How many worktrees each execution of a composite has named. A replay has a new signal, and so counts afresh. */
const named = new WeakMap<AbortSignal, number>();

/**
 * Gives the children that `work` starts with its `options` one worktree, and merges that if their work is accepted. The
 * copy is made at their first change. If they make none, nothing more is called, and there is no `merge`.
 */
export async function withWorktree(
  context: CompositeContext,
  work: (options: ChildOptions) => Promise<{ run: Run; isAccepted: boolean }>,
): Promise<{ run: Run; isAccepted: boolean; merge?: Merge }> {
  const ordinal = (named.get(context.signal) ?? 0) + 1;
  named.set(context.signal, ordinal);
  const worktree = `${context.callId}/${ordinal}`;

  async function closeAll(helper: string): Promise<Merge[]> {
    // A replay finds the same copies, since none is put on record after its child has ended.
    const copies = notesOf(context.facts("state"), "made").filter((copy) => copy.worktree === worktree);
    const merges = [];
    for (const copy of copies) merges.push(await close(context, helper, copy));
    return merges;
  }

  const result = await work({ worktree }).catch(async (error: unknown) => {
    await closeAll("keep_worktree");
    throw error;
  });
  const [first, ...more] = await closeAll(result.isAccepted ? "merge_worktree" : "keep_worktree");
  return first ? { ...result, merge: more.reduce(together, first) } : result;
}

async function close(context: CompositeContext, helper: string, copy: ChildCopy): Promise<Merge> {
  try {
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- both helpers give a Merge
    return (await context.call(helper, { id: copy.id })) as Merge;
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    const conflicts = [{ path: ".", reason: `\`${helper}\` did not succeed. ${error.message}` }];
    return { merged: [], conflicts, keptAt: rootOf(copy) };
  }
}

/** For a child whose tools wrote several workspaces. */
function together(a: Merge, b: Merge): Merge {
  const ignored = [...(a.ignored ?? []), ...(b.ignored ?? [])];
  return {
    ...b,
    ...a,
    merged: [...a.merged, ...b.merged],
    conflicts: [...a.conflicts, ...b.conflicts],
    ...(ignored.length > 0 && { ignored }),
  };
}
