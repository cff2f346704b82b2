import { statSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { ToolError } from "../../core/errors.ts";
import { accessTo, type Boundary, isWithin } from "../../sandbox/boundary.ts";
import { list } from "../../sandbox/lenient-fs.ts";
import { realOf } from "../../sandbox/paths.ts";
import { CHILDREN_FOLDER } from "./children/record.ts";
import { isNamedRoot } from "./named.ts";
import type { WorkspaceOptions } from "./types.ts";

/** The boundary of the workspace, or of a run's copy of it, where the same files are protected. */
export function boundaryAt(options: WorkspaceOptions, at: string): Boundary {
  const [home, root, stateDir] = [realOf(options.root), realOf(at), realOf(options.stateDir)];
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) {
    const message =
      root === home
        ? `The workspace ${root} is not a folder. Create it, or set \`workspace\` to one.`
        : `This run worked in ${root}, which is gone. Start a new run.`;
    throw new ToolError(message, { kind: "fatal" });
  }
  const { readOnly = [] } = options;
  const place = (paths: readonly string[]) => {
    const real = paths.map(realOf);
    const copies = real.filter((path) => isWithin(home, path)).map((path) => realOf(join(root, relative(home, path))));
    return [...new Set([...real, ...copies])];
  };
  return {
    root,
    ...(root !== home && { otherRoots: [home] }),
    hidden: [
      ...place([stateDir, ...(options.hidden ?? [])]).filter((path) => !isWithin(path, root)),
      // The sandbox shows some folders of the host's, such as /usr, and the other runs' workspaces may lie in one.
      ...(isNamedRoot(stateDir, root) || isWithin(join(stateDir, CHILDREN_FOLDER), root)
        ? [stateDir, ...secretsAtTop(home)]
        : []),
    ],
    // A protected link must itself stay, as well as what it leads to.
    readOnly: [
      ...new Set([...place(readOnly), ...readOnly.map((path) => join(realOf(dirname(path)), basename(path)))]),
    ],
  };
}

function secretsAtTop(root: string): string[] {
  const paths = list(root).flatMap((entry) => (entry.isFile() ? join(root, entry.name) : []));
  return paths.filter((path) => accessTo({ root, hidden: [], readOnly: [] }, path) === "none");
}
