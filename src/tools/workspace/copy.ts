import { constants } from "node:fs";
import { copyFile, lstat, mkdir, readlink, symlink } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { messageOf, ToolError } from "../../core/errors.ts";
import { plural } from "../../core/text.ts";
import { ifMissing } from "../../sandbox/paths.ts";
import { filesUnder, type View } from "../files/walk.ts";
import { inBatches } from "./batches.ts";

const MAX_FILES = 20_000;
const MAX_MB = 500;

/** Copies what an agent could find in the workspace: nothing hidden, nothing that git ignores, and no git history. */
export async function copyWorkspace(view: View, target: string): Promise<void> {
  const { root } = view.boundary;
  const paths: string[] = [];
  for await (const path of filesUnder(view, root)) {
    if (paths.push(path) > MAX_FILES) throw tooLarge(root, plural(MAX_FILES, "file"));
  }
  const files = await inBatches(paths, async (path) => ({ path, stats: await lstat(path).catch(ifMissing) }));
  const bytes = files.reduce((sum, { stats }) => sum + (stats?.size ?? 0), 0);
  if (bytes > MAX_MB * 2 ** 20) throw tooLarge(root, `${MAX_MB} MB`);

  const copyOf = (path: string) => join(target, relative(root, path));
  for (const folder of new Set([target, ...paths.map((path) => dirname(copyOf(path)))]))
    await mkdir(folder, { recursive: true });
  await inBatches(files, async ({ path, stats }) => {
    try {
      if (stats?.isSymbolicLink()) await symlink(await readlink(path), copyOf(path));
      else if (stats?.isFile()) await copyFile(path, copyOf(path), constants.COPYFILE_FICLONE);
    } catch (error) {
      const message = `The run's own workspace could not be made: ${messageOf(error)}. Mend that, or list the file in \`hidden\`.`;
      throw new ToolError(message, { kind: "fatal" });
    }
  });
}

function tooLarge(root: string, limit: string): ToolError {
  const fix = "Set `workspace` to a smaller folder, or list what is not needed in .gitignore or `hidden`.";
  return new ToolError(`The run works in a copy of ${root}, which is over the limit of ${limit}. ${fix}`, {
    kind: "fatal",
  });
}
