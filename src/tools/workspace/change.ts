import type { ToolContext } from "../../core/tool-context.ts";
import type { Boundary } from "../../sandbox/boundary.ts";
import { exclusively } from "./lock.ts";
import { markBeyondUndo, movedIn, watchUncovered } from "./marks.ts";
import { type Shadow, toChange } from "./shadow.ts";
import { snapshot } from "./snapshot.ts";
import { clearPending, markPending, saveEnding, settlePending } from "./spans.ts";
import type { FileChange } from "./types.ts";

/** Runs `work` under the folder's lock, and records a checkpoint on each side of it. `work` gets the tree of the first. */
export function betweenCheckpoints<T>(
  shadow: Shadow,
  boundary: Boundary,
  context: ToolContext,
  work: (tree: string) => Promise<T>,
): Promise<{ value: T; changes: FileChange[]; tree: string }> {
  const { root } = boundary;
  const { callId: call, signal } = context;
  return exclusively(shadow, root, context, async () => {
    await settlePending(shadow, boundary);
    const startedAt = Date.now();
    const before = await snapshot(shadow, boundary, { signal });
    const lostUnseen = watchUncovered(boundary, before.uncovered);
    const stopBeating = markPending(shadow, root, call, before);
    const attempt = async () => {
      await context.record({ type: "checkpoint", when: "before", root, tree: before.tree });
      signal.throwIfAborted();
      return work(before.tree);
    };
    const [outcome] = await Promise.allSettled([attempt()]);
    stopBeating();

    const { tree } = await snapshot(shadow, boundary, { leaveOut: before.uncovered });
    if (signal.aborted) saveEnding(shadow, { call, before: before.tree }, { tree, unsure: [] });
    await context.record({ type: "checkpoint", when: "after", root, tree });
    clearPending(shadow, root);
    const deltas = await shadow.deltas(before.tree, tree);
    await markBeyondUndo(context, [...lostUnseen(), ...movedIn(root, deltas, startedAt)]);
    if (outcome.status === "rejected") throw outcome.reason;
    return { value: outcome.value, changes: deltas.map(toChange), tree };
  });
}
