import type { Fact } from "../../core/journal/facts.ts";
import type { CallContext, ToolContext } from "../../core/tool-context.ts";
import { inheritLabels } from "../provenance/workspace-labels.ts";
import { boundaryAt } from "./bounds.ts";
import { copyWorkspace } from "./copy.ts";
import { exclusively } from "./lock.ts";
import { markBeyondUndo, isMark, movedIn, watchUncovered } from "./marks.ts";
import { NamedWorkspace } from "./named.ts";
import { realOf } from "./paths.ts";
import { Shadow, toChange } from "./shadow.ts";
import { snapshot, survey } from "./snapshot.ts";
import { clearPending, markPending, saveEnding, settlePending } from "./spans.ts";
import type { Workspace, WorkspaceOptions } from "./types.ts";
import { undoCall } from "./undo.ts";
import { addWorktree, placeIn } from "./worktree.ts";

/** The resource key under which a tree's calls share the making of its worktree. */
const WORKTREE = {};

/** Touches nothing on disk until a call uses it. */
export function createWorkspace(options: WorkspaceOptions): Workspace {
  const shadowOf = () => new Shadow(realOf(options.stateDir));
  const forCopies = () => ({ ...options, hidden: [...(options.hidden ?? []), ...(options.hiddenFromCopies ?? [])] });

  async function boundary(context: CallContext) {
    const named = NamedWorkspace.of(options.stateDir, context);
    if (named) return boundaryAt(forCopies(), named.exists(context) ? named.root : options.root);
    const [worktree] = context.facts("worktree");
    return boundaryAt(options, worktree ? placeIn(worktree.path, realOf(options.root)) : options.root);
  }

  async function prepare(context: ToolContext) {
    const named = NamedWorkspace.of(options.stateDir, context);
    if (named) return named.prepare(context, (folder) => copyInto(folder, named.root));
    if (!options.worktree || context.facts("worktree").length > 0) return;
    await context.resource(WORKTREE, async () => {
      await addWorktree(realOf(options.root), realOf(options.stateDir), context);
      return { close: async () => {} };
    });
  }

  async function copyInto(folder: string, root: string) {
    const home = boundaryAt(forCopies(), options.root);
    // Other runs may be waiting for the same copy, so no one call's signal stops it.
    await copyWorkspace({ workspace, boundary: home, signal: new AbortController().signal }, folder);
    inheritLabels(options.stateDir, home.root, root);
  }

  const change: Workspace["change"] = async (context, work) => {
    await prepare(context);
    const [shadow, bounds] = [shadowOf(), await boundary(context)];
    const { root } = bounds;
    const { callId: call, signal } = context;
    return exclusively(shadow, root, context, async () => {
      await settlePending(shadow, bounds);
      const startedAt = Date.now();
      const before = await snapshot(shadow, bounds, { signal });
      const lostUnseen = watchUncovered(bounds, before.uncovered);
      const stopBeating = markPending(shadow, root, call, before);
      const attempt = async () => {
        await context.record({ type: "checkpoint", when: "before", root, tree: before.tree });
        signal.throwIfAborted();
        return work(bounds);
      };
      const [outcome] = await Promise.allSettled([attempt()]);
      stopBeating();

      const { tree } = await snapshot(shadow, bounds, { leaveOut: before.uncovered });
      if (signal.aborted) saveEnding(shadow, { call, before: before.tree }, { tree, unsure: [] });
      await context.record({ type: "checkpoint", when: "after", root, tree });
      clearPending(shadow, root);
      const deltas = await shadow.deltas(before.tree, tree);
      await markBeyondUndo(context, [...lostUnseen(), ...movedIn(root, deltas, startedAt)]);
      if (outcome.status === "rejected") throw outcome.reason;
      return { value: outcome.value, changes: deltas.map(toChange), tree };
    });
  };

  const workspace: Workspace = {
    boundary,
    prepare,
    change,
    survey: (bounds, signal) => survey(shadowOf(), bounds, signal),
    undoing: {
      undo: (_input, _output, context) => undoCall(shadowOf(), context, (root) => boundaryAt(options, root)),
      hasEffect,
    },
  };
  return workspace;
}

function hasEffect(facts: readonly Fact[]): boolean {
  if (facts.some(isMark)) return true;
  const checkpoints = facts.filter((fact) => fact.type === "checkpoint");
  return checkpoints.some(({ when, tree }, index) => {
    const next = checkpoints[index + 1];
    return when === "before" && (next?.when !== "after" || next.tree !== tree);
  });
}
