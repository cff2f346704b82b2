import type { Dirent } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { accessTo, type Boundary, isWithin } from "../../sandbox/boundary.ts";
import { fromRaw } from "../workspace/raw-path.ts";
import type { Workspace } from "../workspace/types.ts";
import { inFolder } from "./disk.ts";

/** What a reading tool works with. */
export interface View {
  workspace: Workspace;
  boundary: Boundary;
  signal: AbortSignal;
}

export async function entriesOf(real: string): Promise<Dirent[]> {
  const entries = await inFolder(real, (folder) => readdir(folder, { withFileTypes: true }));
  return entries.toSorted((a, b) => (a.name < b.name ? -1 : 1));
}

/** Everything under a folder, relative to it. It follows no link, and yields a folder before it opens it. */
export async function* walk(
  real: string,
  isWanted: (real: string) => boolean = () => true,
  under = "",
): AsyncGenerator<{ path: string; isFolder: boolean }> {
  for (const entry of await entriesOf(join(real, under))) {
    const path = join(under, entry.name);
    if (!isWanted(join(real, path))) continue;
    yield { path, isFolder: entry.isDirectory() };
    if (entry.isDirectory()) yield* walk(real, isWanted, path);
  }
}

/** The real paths of the files under a folder that the agent may read, without the ignored ones unless the folder is one. */
export async function* filesUnder(view: View, folder: string, root = view.boundary.root): AsyncGenerator<string> {
  const { workspace, boundary, signal } = view;
  const isVisible = (path: string) => accessTo(boundary, path) !== "none";
  const { covered, uncovered } = await workspace.survey({ ...boundary, root }, signal);
  for (const raw of [...covered, ...uncovered.keys()].toSorted()) {
    const [path, gap] = [join(root, fromRaw(raw)), uncovered.get(raw)];
    const [isBelow, isAbove] = [isWithin(folder, path), gap !== undefined && isWithin(path, folder)];
    if (!(isBelow || isAbove) || !isVisible(path)) continue;
    if (gap === "a nested git repository") yield* filesUnder(view, folder, path);
    else if (gap !== "ignored by git") yield path;
    else if (isAbove) {
      for await (const entry of walk(folder, isVisible)) if (!entry.isFolder) yield join(folder, entry.path);
    }
  }
}
