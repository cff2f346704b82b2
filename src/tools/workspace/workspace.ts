import type { CallContext, ToolContext } from "../../core/tool-context.ts";
import { realOf } from "../../sandbox/paths.ts";
import { inheritLabels } from "../provenance/workspace-labels.ts";
import { boundaryAt } from "./boundary.ts";
import { betweenCheckpoints } from "./change.ts";
import { ensureCopy } from "./children/make.ts";
import { copyId, noteOn, rootOf } from "./children/record.ts";
import { copyWorkspace } from "./copy.ts";
import { hasEffect } from "./effect.ts";
import { checkAtHome, checkNotLost, tieTo } from "./home.ts";
import { NamedWorkspace } from "./named.ts";
import { Shadow } from "./shadow.ts";
import { survey } from "./snapshot.ts";
import type { Workspace, WorkspaceOptions } from "./types.ts";
import { undoCall } from "./undo.ts";
import { addWorktree, checkWorktree, placeIn } from "./worktree.ts";

/** The resource key under which a tree's calls share the making of its worktree. */
const WORKTREE = {};

/** Touches nothing on disk until a call uses it. */
export function createWorkspace(options: WorkspaceOptions): Workspace {
  const shadowOf = () => new Shadow(options);
  const forCopies = () => ({ ...options, hidden: [...(options.hidden ?? []), ...(options.hiddenFromCopies ?? [])] });

  const optionsFor = (context: CallContext) => (context.workspace === undefined ? options : forCopies());

  /** Where the root run of the tree works. */
  function treeRoot(context: CallContext): string {
    const root = locateTreeRoot(context);
    checkNotLost(root, options.stateDir, context);
    return root;
  }

  function locateTreeRoot(context: CallContext): string {
    const named = NamedWorkspace.of(options.stateDir, context);
    if (named) return named.exists(context) ? named.root : options.root;
    const [worktree] = context.facts("worktree");
    if (worktree) checkWorktree(worktree.path);
    return worktree ? placeIn(worktree.path, realOf(options.root)) : options.root;
  }

  async function boundary(context: CallContext) {
    const copies = (context.worktrees ?? []).flatMap(
      ({ name }) => noteOn(context.facts("state"), "made", copyId(name, realOf(options.root))) ?? [],
    );
    const root = copies.map(rootOf).at(-1) ?? treeRoot(context);
    if (copies.length > 0) checkNotLost(root, options.stateDir, context);
    return boundaryAt(optionsFor(context), root);
  }

  async function tie(context: ToolContext) {
    checkAtHome(context);
    await tieTo(treeRoot(context), options.stateDir, context);
  }

  async function prepareToChange(context: ToolContext) {
    await prepare(context);
    if (!context.worktrees) return;
    // Its ancestors get their copies too, since each is merged into the one before.
    let source = realOf(treeRoot(context));
    for (const worktree of context.worktrees) {
      source = await ensureCopy(optionsFor(context), source, worktree, context);
      checkNotLost(source, options.stateDir, context);
      await tieTo(source, options.stateDir, context);
    }
  }

  async function prepare(context: ToolContext) {
    await tie(context);
    await makeTreeRoot(context);
    await tie(context);
  }

  async function makeTreeRoot(context: ToolContext) {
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
    await prepareToChange(context);
    const bounds = await boundary(context);
    return betweenCheckpoints(shadowOf(), bounds, context, () => work(bounds));
  };

  const workspace: Workspace = {
    boundary,
    tie,
    prepare,
    prepareToChange,
    change,
    survey: (bounds, signal) => survey(shadowOf(), bounds, signal),
    undoing: {
      undo: (_input, _output, context) => undoCall(shadowOf(), context, (root) => boundaryAt(options, root)),
      hasEffect,
    },
  };
  return workspace;
}
