import type { ToolContext } from "../../core/tool-context.ts";
import type { Boundary } from "../../sandbox/boundary.ts";
import { recordArtifacts } from "../workspace/artifacts.ts";
import { markBeyondUndo } from "../workspace/marks.ts";
import { fromRaw, type RawPath, toRaw } from "../workspace/raw-path.ts";
import type { Gap, Workspace } from "../workspace/types.ts";
import type { Place } from "./locate.ts";

/** Runs after a write, with the new content in place. Text blocks the write, and is the reason. */
export type FileCheck = (boundary: Boundary, path: string, context: ToolContext) => Promise<string | undefined>;

/** A change that has been worked out and judged, and not yet made. */
export interface Change {
  /** What it overwrites, removes or creates. */
  places: readonly Place[];
  preview(): Promise<string>;
  /** Gives what to tell the model. If it throws, the files are as they were. */
  apply(check: (path: string) => Promise<string | undefined>): Promise<string>;
}

/** Why the change must ask: it destroys something that no checkpoint covers. */
export async function lossOf(workspace: Workspace, boundary: Boundary, change: Change): Promise<string | undefined> {
  const destroyed = change.places.filter(({ stats }) => stats);
  const [first] = await gapsAt(workspace, boundary, destroyed);
  return first && `${fromRaw(first.path)} is ${first.gap}, so no checkpoint covers it and this cannot be undone`;
}

export async function carryOut(
  workspace: Workspace,
  context: ToolContext,
  plan: (boundary: Boundary) => Promise<Change>,
  check: FileCheck | undefined,
): Promise<string> {
  const { value, changes } = await workspace.change(context, async (boundary) => {
    const change = await plan(boundary);
    const destroyed = change.places.filter(({ stats }) => stats);
    const lost = await gapsAt(workspace, boundary, destroyed);
    const report = await change.apply(async (path) => check?.(boundary, path, context));
    const created = change.places.filter(({ stats }) => !stats);
    const gaps = [...lost, ...(await gapsAt(workspace, boundary, created))];
    await markBeyondUndo(context, [...new Set(gaps.map(({ touched }) => touched))]);
    return { report, root: boundary.root };
  });
  // Whoever started a run in a named workspace can get at its files only as artifacts.
  if (context.workspace !== undefined) await recordArtifacts(changes, value.root, context);
  return value.report;
}

/** The uncovered paths that these places are, hold or lie in. `touched` is the narrower of the two. */
async function gapsAt(workspace: Workspace, boundary: Boundary, places: readonly Place[]) {
  const gaps: { path: RawPath; gap: Gap; touched: RawPath }[] = [];
  if (places.length === 0) return gaps;
  const { uncovered } = await workspace.survey(boundary);
  for (const name of places.map((place) => toRaw(place.name))) {
    const repository = /^(?:.*\/)?\.git(?=\/|$)/i.exec(name)?.[0];
    if (repository) gaps.push({ path: repository, gap: "ignored by git", touched: name });
    for (const [path, gap] of uncovered) {
      if (`${name}/`.startsWith(`${path}/`)) gaps.push({ path, gap, touched: name });
      else if (path.startsWith(`${name}/`)) gaps.push({ path, gap, touched: path });
    }
  }
  return gaps;
}
