import { lstat } from "node:fs/promises";
import { join } from "node:path";
import type { ToolContext } from "../../core/tool-context.ts";
import type { FileChange } from "./types.ts";

const MAX_LISTED = 20;
const IMAGE = /\.(png|jpe?g|gif|webp)$/i;

export interface Made {
  /** The first few files that were added, images and shallow paths first. */
  artifacts: { path: string; bytes: number }[];
  /** How many more there are. */
  moreArtifacts: number;
  /** New or changed. */
  images: string[];
}

/** Lists what a call made, and puts it on record. */
export async function recordArtifacts(changes: FileChange[], root: string, context: ToolContext): Promise<Made> {
  const added = changes.filter(({ change }) => change === "added").map(({ path }) => path);
  const listed = added.toSorted((a, b) => rank(a) - rank(b)).slice(0, MAX_LISTED);
  // A background job may have removed a file since the checkpoint.
  const found = await Promise.all(
    listed.map((path) =>
      lstat(join(root, path)).then(
        ({ size }) => [{ path, bytes: size }],
        () => [],
      ),
    ),
  );
  const artifacts = found.flat();
  await Promise.all(artifacts.map((artifact) => context.record({ type: "artifact", ...artifact })));
  const images = changes.filter(({ path, change }) => change !== "deleted" && IMAGE.test(path)).map(({ path }) => path);
  return { artifacts, moreArtifacts: added.length - listed.length, images: images.slice(0, MAX_LISTED) };
}

function rank(path: string): number {
  return path.split("/").length - (IMAGE.test(path) ? 1.5 : 0);
}
