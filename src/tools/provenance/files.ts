import { join, resolve } from "node:path";
import { isRecord } from "../../core/json.ts";
import { type Labels, mix } from "../../core/labels.ts";
import { ToolResult } from "../../core/tool-result.ts";
import type { Tool } from "../../core/tool.ts";
import type { Boundary } from "../../sandbox/boundary.ts";
import { explainFileError, locate, type Place } from "../files/locate.ts";
import { walk } from "../files/walk.ts";
import type { Workspace } from "../workspace/types.ts";
import { type Around, carrying, takeLabels } from "./carry.ts";
import { type LabelledPlace, placeOf, type Seen, WorkspaceLabels } from "./workspace-labels.ts";

/** The file tools, made to leave a run's labels on what it writes, and to take those of what it reads. */
export function labelFileTools(
  tools: Readonly<Record<string, Tool>>,
  workspace: Workspace,
  place: LabelledPlace,
): Record<string, Tool> {
  return carrying(tools, (name, { effect }): Around => async (input, context, execute) => {
    await (effect === "read" ? workspace.prepare(context) : workspace.prepareToChange(context));
    const boundary = await workspace.boundary(context);
    const labels = new WorkspaceLabels(placeOf(place, context), boundary.root);
    const { path, from, to } = isRecord(input) ? input : {};
    const find = (given: unknown, use: "read" | "write" | "unlink") =>
      locate(boundary, typeof given === "string" ? given : ".", use).catch(explainFileError);

    if (name === "move_file") {
      const [source, target] = [await find(from, "unlink"), await find(to, "unlink")];
      if (source.stats) labels.willWrite(target.real, mix(context.labels, await labelsMoved(labels, source)));
      return execute(context);
    }
    if (name === "delete_file") return execute(context);

    const found = await find(path, effect === "read" ? "read" : "write");
    if (effect !== "read" && !found.stats?.isDirectory()) labels.willWrite(found.real, context.labels);
    if (name === "write_file") return execute(context);
    let result: unknown;
    try {
      return (result = await execute(context));
    } finally {
      // Afterwards, so that a write which came meanwhile counts. An error may quote the file too.
      await takeLabels(context, labels.of(found.real, seenIn(result, found, boundary), context.labels));
    }
  });
}

async function labelsMoved(labels: WorkspaceLabels, { real, stats }: Place): Promise<Labels> {
  const seen: Seen[] = [{ content: real }];
  if (stats?.isDirectory()) for await (const { path } of walk(real)) seen.push({ content: join(real, path) });
  return labels.of(real, seen, []);
}

/** A listing or a search shows only the files that it names. */
function seenIn(result: unknown, { real, stats }: Place, { root }: Boundary): Seen[] {
  if (!stats && result === undefined) return [];
  if (!stats?.isDirectory()) return [{ content: real }];
  const { entries, paths, matches } = result instanceof ToolResult && isRecord(result.output) ? result.output : {};
  const texts = (list: unknown) => [list].flat().filter((each) => typeof each === "string");
  return [
    ...texts(entries).map((entry) => ({ name: resolve(real, entry) })),
    ...texts(paths).map((path) => ({ name: resolve(root, path) })),
    ...texts([matches].flat().map((match) => isRecord(match) && match.path)).map((path) => ({
      content: resolve(root, path),
    })),
  ];
}
