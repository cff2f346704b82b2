import { existsSync, mkdirSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { accessTo, type Boundary } from "../boundary.ts";
import { orAbsent } from "../lenient-fs.ts";

/** Installed packages: large, and not the user's own files. */
const PASSED_OVER = new Set(["node_modules", "site-packages", "__pycache__"]);
/** Every name that `accessTo` protects outside a git folder starts so. Asking only about those keeps a scan fast. */
const MAY_BE_PROTECTED = /^(\.|fairlead\.)/i;

export interface Found {
  /** What `accessTo` protects by name, and exists now. */
  paths: string[];
  /** The folders that hold a `.git`. */
  repositories: string[];
  gitFolders: string[];
}

export async function scan(boundary: Boundary): Promise<Found> {
  const found: Found = { paths: [], repositories: [], gitFolders: [] };

  async function walk(folder: string, inGit: boolean): Promise<void> {
    const isGitFolder = inGit && existsSync(join(folder, "HEAD"));
    if (isGitFolder) {
      found.gitFolders.push(folder);
      // Only what exists can be made read-only, and git itself usually makes this folder.
      if (existsSync(join(folder, "objects"))) orAbsent(() => mkdirSync(join(folder, "hooks")));
    }
    const below: Promise<void>[] = [];
    for (const item of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
      const { name } = item;
      if (!inGit && !item.isDirectory() && !MAY_BE_PROTECTED.test(name)) continue;
      const path = join(folder, name);
      if (name === ".git") found.repositories.push(folder);
      const access = inGit || MAY_BE_PROTECTED.test(name) ? accessTo(boundary, path) : "write";
      if (name === ".git" && item.isDirectory()) {
        below.push(walk(path, true));
        continue;
      }
      // Inside a read-only folder, only a secret needs a mount of its own.
      if (access === "none" || (access === "read" && (inGit || accessTo(boundary, folder) === "write"))) {
        found.paths.push(path);
      }
      if (!item.isDirectory() || access === "none" || PASSED_OVER.has(name)) continue;
      if (!isGitFolder || name === "modules" || name === "worktrees") below.push(walk(path, inGit));
    }
    await Promise.all(below);
  }

  await walk(boundary.root, false);
  return found;
}
