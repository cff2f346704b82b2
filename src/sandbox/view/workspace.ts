import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { FairleadError } from "../../core/errors.ts";
import type { Supervision } from "../backends/supervise.ts";
import { accessTo, type Boundary, isWithin } from "../boundary.ts";
import { isFolder, orAbsent, realPath } from "../lenient-fs.ts";
import { expandHome } from "../paths.ts";
import type { Launch, SandboxOptions } from "../sandbox.ts";
import { removeTempFolder } from "../temp-folders.ts";
import { gitFiles, gitSettings, linkedWorktree } from "./git.ts";
import { guard } from "./guard.ts";
import { masksIn } from "./masks.ts";
import { scan } from "./scan.ts";
import { makeScratch } from "./scratch.ts";

/** A boundary as paths that exist, for a back end to mount. */
export interface View {
  /** Outside the workspace, read-only. */
  shown: string[];
  writable: string[];
  /** Read-only, within what is writable. */
  frozen: string[];
  hidden: string[];
  /** Hidden folders that hold the workspace. Nothing else in them may be seen. */
  hiddenAround: string[];
  /** Folders above a protected path. Were one renamed, another could take its place. */
  pinned: string[];
  /** A private folder on the host, removed at the end. It holds `hosts`. */
  scratch: string;
  /** What to mount over a hidden path. */
  maskFor(path: string): string;
  variables: Record<string, string>;
  attend: NonNullable<Supervision["attend"]>;
}

export async function viewOf({ boundary: given, cwd }: Launch, options: SandboxOptions): Promise<View> {
  const { root } = given;
  const extra = (options.readOnly ?? []).map((path) => resolve(root, expandHome(path)));
  checkPaths(root, cwd, extra);
  const hiddenAround = given.hidden.filter((path) => path !== root && isWithin(path, root));
  checkApart(extra, hiddenAround, root);
  if (given.hidden.includes(join(root, ".fairlead"))) orAbsent(() => makeStateFolder(join(root, ".fairlead")));
  const [found, git] = await Promise.all([scan(given), gitSettings(given)]);
  const runByHost = [...git.runByHost];
  for (const folder of found.repositories) {
    if (folder !== root) runByHost.push(...(await gitSettings(given, folder)).runByHost);
  }
  const inRoot = (path: string) => path !== root && isWithin(root, path);
  const boundary: Boundary = { ...given, readOnly: [...given.readOnly, ...[...runByHost, ...extra].filter(inRoot)] };

  const worktree = linkedWorktree(root);
  const frozen = new Set<string>();
  const hidden = new Set(boundary.hidden.filter((path) => existsSync(path) && !isWithin(path, root)));
  const named = [...found.paths, ...boundary.readOnly.filter((path) => isWithin(root, path))];
  for (const path of named) {
    // A mount lands on what a link leads to. The link itself is left to the guard.
    const real = realPath(path);
    if (real && (inRoot(real) || path === root)) (accessTo(boundary, path) === "none" ? hidden : frozen).add(real);
  }
  for (const name of ["commondir", "gitdir", "config.worktree"]) {
    if (worktree && existsSync(join(worktree.own, name))) frozen.add(join(worktree.own, name));
  }
  const isCovered = (path: string) => [...hidden].some((other) => other !== path && isWithin(other, path));
  const protections = {
    frozen: [...frozen].filter((path) => !hidden.has(path) && !isCovered(path)).toSorted(),
    hidden: [...hidden].filter((path) => !isCovered(path)),
  };
  const mounted = [...protections.frozen, ...protections.hidden].filter(inRoot);
  const pinned = new Set<string>();
  for (const path of [...mounted, ...found.gitFolders.map((folder) => join(folder, "HEAD"))]) {
    for (let above = dirname(path); inRoot(above) && !isCovered(join(above, "x")); above = dirname(above)) {
      pinned.add(above);
    }
  }

  const scratch = makeScratch((folder) => ({
    hosts: "127.0.0.1 localhost sandbox\n::1 localhost\n",
    ...gitFiles(folder, root, protections.hidden.filter(inRoot), git),
  }));
  const folders = [root, ...found.gitFolders, ...(worktree ? [worktree.own] : [])];
  return {
    ...protections,
    hiddenAround,
    shown: [scratch, ...extra.filter((path) => !isWithin(root, path)), ...(worktree ? [worktree.common] : [])],
    writable: [root, ...(worktree?.writable ?? [])],
    pinned: [...pinned].toSorted(),
    scratch,
    maskFor: masksIn(scratch, root, worktree?.own ?? join(root, ".git")),
    variables: { GIT_CONFIG_SYSTEM: join(scratch, "gitconfig") },
    attend(sandbox) {
      const stop = guard({ boundary, folders, named, mounted }, sandbox);
      return () => {
        stop();
        removeTempFolder(scratch);
      };
    },
  };
}

/** Only what exists can be hidden, and the host may make this at any moment. Throws if it is there already. */
function makeStateFolder(folder: string): void {
  mkdirSync(folder, { mode: 0o700 });
  writeFileSync(join(folder, ".gitignore"), "*\n");
}

function checkPaths(root: string, cwd: string | undefined, extra: string[]): void {
  const missing = [root, cwd ?? root].find((folder) => !isFolder(folder));
  if (missing) throw new FairleadError("usage", `The sandbox cannot start in ${missing}, which is not a folder.`);
  if (isWithin(root, realPath(homedir()) ?? "/")) {
    throw new FairleadError(
      "usage",
      `The workspace ${root} holds the whole home folder, keys and all. Work in a project's folder, or set \`workspace\` to one.`,
    );
  }
  const absent = extra.find((path) => !existsSync(path));
  if (absent) throw new FairleadError("usage", `sandbox.readOnly lists ${absent}, which does not exist.`);
}

function checkApart(extra: string[], hiddenAround: string[], root: string): void {
  const overlaps = (path: string) =>
    !isWithin(root, path) && hiddenAround.some((folder) => isWithin(path, folder) || isWithin(folder, path));
  const wide = extra.find((path) => overlaps(realPath(path) ?? path));
  if (wide === undefined) return;
  const problem = `sandbox.readOnly lists ${wide}, which would show the workspaces of other runs.`;
  throw new FairleadError("usage", `${problem} List only the folders in it that are needed.`);
}
