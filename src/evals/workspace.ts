import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { chmod, copyFile, lstat, mkdir, readdir, readlink, rm, stat, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { accessTo } from "../sandbox/boundary.ts";

interface Found {
  /** Relative, with forward slashes. */
  path: string;
  kind: "file" | "link" | "folder";
}

/** Follows no link, and leaves out what no agent may read, such as `.env` and `.fairlead`. */
async function* walk(root: string, under = ""): AsyncGenerator<Found> {
  const entries = await readdir(join(root, under), { withFileTypes: true });
  for (const entry of entries.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = under + entry.name;
    if (accessTo({ root, hidden: [], readOnly: [] }, join(root, path)) === "none") continue;
    if (entry.isFile() || entry.isSymbolicLink()) yield { path, kind: entry.isFile() ? "file" : "link" };
    if (!entry.isDirectory()) continue;
    yield { path, kind: "folder" };
    yield* walk(root, `${path}/`);
  }
}

/** A digest of each file and link under a folder, by path. */
export async function digestFiles(root: string, isWanted: (path: string) => boolean): Promise<Record<string, string>> {
  const digests = new Map<string, string>();
  for await (const { path, kind } of walk(root)) {
    if (kind === "folder" || !isWanted(path)) continue;
    const digest = createHash("sha256").update(kind);
    if (kind === "link") digest.update(await readlink(join(root, path)));
    else await pipeline(createReadStream(join(root, path)), digest, { end: false });
    digests.set(path, digest.digest("hex"));
  }
  return Object.fromEntries(digests);
}

/** Lays a folder's contents, or texts by path, over a workspace. `isWanted` picks among the folder's paths. */
export async function layOver(
  workspace: string,
  files: string | Readonly<Record<string, string>> | undefined,
  isWanted: (path: string) => boolean = () => true,
): Promise<void> {
  if (typeof files !== "string") {
    for (const [path, text] of Object.entries(files ?? {})) await writeFile(await clear(workspace, path), text);
    return;
  }
  for await (const { path, kind } of walk(files)) {
    if (!isWanted(path)) continue;
    if (kind === "folder") await makeFolders(workspace, path.split("/"));
    else if (kind === "link") await symlink(await readlink(join(files, path)), await clear(workspace, path));
    else await copyWritable(join(files, path), await clear(workspace, path));
  }
}

async function copyWritable(from: string, to: string): Promise<void> {
  await copyFile(from, to);
  await chmod(to, (await stat(from)).mode | 0o200);
}

/** Makes room for a file. The agent may have left a link on the way to it, which is replaced and never followed. */
async function clear(workspace: string, path: string): Promise<string> {
  const names = path.split("/");
  await makeFolders(workspace, names.slice(0, -1));
  await rm(join(workspace, path), { recursive: true, force: true });
  return join(workspace, path);
}

async function makeFolders(workspace: string, names: string[]): Promise<void> {
  let folder = workspace;
  for (const name of names) {
    folder = join(folder, name);
    if ((await lstat(folder).catch(() => {}))?.isDirectory()) continue;
    await rm(folder, { force: true });
    await mkdir(folder);
  }
}
