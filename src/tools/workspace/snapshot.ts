import { accessSync, constants, existsSync, linkSync, lstatSync, readFileSync, renameSync } from "node:fs";
import { copyFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { codeOf } from "../../core/errors.ts";
import { accessTo, type Boundary, isWithin } from "../../sandbox/boundary.ts";
import { parentsOf } from "../../sandbox/paths.ts";
import { asInput, fields, GitError } from "./git.ts";
import { inheritedRules } from "./ignore.ts";
import { fromRaw, onDisk, type RawPath, toRaw } from "./raw-path.ts";
import { writeWhole } from "./shadow-folder.ts";
import type { Shadow, ShadowGitOptions } from "./shadow.ts";
import type { Gap, Survey } from "./types.ts";

const MAX_FILE_MB = 20;

export interface Snapshot {
  tree: string;
  uncovered: RawPath[];
}

/** Sorts the workspace's files, and stores none. It has no index, which would keep a file that has since been ignored. */
export function survey(shadow: Shadow, boundary: Boundary, signal?: AbortSignal): Promise<Survey> {
  return shadow.withScratch((folder) => {
    const options = { workspace: boundary.root, env: { GIT_INDEX_FILE: join(folder, "index") }, signal };
    return scan(shadow, boundary, options, new Set());
  });
}

/**
 * Stores the workspace as a tree. `leaveOut` is what the checkpoint before a call did not cover: a file that the call
 * brings into cover, as by editing `.gitignore`, would otherwise look new, and an undo would delete it.
 */
export async function snapshot(
  shadow: Shadow,
  boundary: Boundary,
  { leaveOut = [], signal }: { leaveOut?: readonly RawPath[]; signal?: AbortSignal } = {},
): Promise<Snapshot> {
  const take = async (shared: ShadowGitOptions, index: string) => {
    const options = { ...shared, signal };
    const known = treeOfIndex(shadow, boundary.root, index);
    const { stale, dropped, uncovered } = await scan(shadow, boundary, options, new Set(leaveOut));
    const update = async (flags: string[], paths: RawPath[]) => {
      if (paths.length === 0) return;
      await shadow.git(["update-index", ...flags, "-z", "--stdin"], { ...options, input: asInput(paths) });
    };
    await update(["--force-remove"], dropped);
    await update(["--add", "--remove", "--replace"], stale);
    const tree = (stale.length + dropped.length === 0 ? known : undefined) ?? (await shadow.keep(options));
    if (existsSync(index)) {
      writeWhole(shadow.fileFor(boundary.root, "tree"), `${checksumOf(index)} ${tree}`);
      renameSync(index, shadow.fileFor(boundary.root, "index"));
    }
    return { tree, uncovered: [...uncovered.keys()] };
  };
  // A background job may change a file while git reads it.
  for (let attempt = 1; ; attempt++) {
    try {
      return await withIndex(shadow, boundary, take);
    } catch (error) {
      if (!(error instanceof GitError) || attempt === 3) throw error;
    }
  }
}

/** The tree that this very index was last written as. It saves starting git again when nothing has changed. */
function treeOfIndex(shadow: Shadow, root: string, index: string): string | undefined {
  const note = shadow.fileFor(root, "tree");
  if (!existsSync(note) || !existsSync(index)) return undefined;
  const [checksum, tree] = readFileSync(note, "utf8").split(" ");
  return checksum === checksumOf(index) ? tree : undefined;
}

/** Git ends an index with a hash of the rest. */
function checksumOf(index: string): string {
  return readFileSync(index).subarray(-20).toString("hex");
}

/** Works on a private copy of the root's index, so that readers need no lock. */
function withIndex<T>(
  shadow: Shadow,
  { root }: Boundary,
  work: (options: ShadowGitOptions, index: string) => Promise<T>,
): Promise<T> {
  return shadow.withScratch(async (folder) => {
    const index = join(folder, "index");
    try {
      // A link keeps the index's time, by which git knows the files that changed in the same instant as it.
      linkSync(shadow.fileFor(root, "index"), index);
    } catch (error) {
      if (codeOf(error) !== "ENOENT") await copyFile(shadow.fileFor(root, "index"), index);
    }
    return work({ workspace: root, env: { GIT_INDEX_FILE: index } }, index);
  });
}

async function scan(shadow: Shadow, boundary: Boundary, options: ShadowGitOptions, leaveOut: Set<RawPath>) {
  const { root } = boundary;
  const hidden = boundary.hidden.filter((path) => isWithin(root, path)).map((path) => relative(root, path));
  const excludes = shadow.fileFor(root, "exclude");
  const rules = [
    ...inheritedRules(shadow, root),
    ...hidden.map((path) => `/${path.replace(/[\\*?[ ]/g, "\\$&")}`),
  ].join("\n");
  if (!existsSync(excludes) || readFileSync(excludes, "utf8") !== rules) writeWhole(excludes, rules);
  const status = await shadow.git(["status", "--porcelain", "-z", "-uall", "--ignored=matching", "--no-renames"], {
    ...options,
    env: { ...options.env, GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "core.excludesFile", GIT_CONFIG_VALUE_0: excludes },
  });

  const barred = new Set([...hidden.map(toRaw), ...leaveOut]);
  const covered: RawPath[] = [];
  const stale: RawPath[] = [];
  const dropped: RawPath[] = [];
  const uncovered = new Map<RawPath, Gap>();
  for (const line of fields(status)) {
    const path = line.slice(3).replace(/\/$/, "");
    const [isIndexed, isFresh] = [line[0] === "A", line[1] === " "];
    let reason: Gap | undefined;
    if (line[0] === "!") reason = "ignored by git";
    else if (line.endsWith("/")) reason = "a nested git repository";
    else if ([...parentsOf(path), path].some((part) => barred.has(part))) reason = "hidden";
    else if (!isFresh && accessTo(boundary, join(root, fromRaw(path))) === "none") reason = "hidden";
    else if (!isFresh && line[1] !== "D") reason = obstacle(onDisk(root, path));

    if (reason) uncovered.set(path, reason);
    if (reason || line[1] === "D") {
      if (isIndexed) dropped.push(path);
    } else {
      covered.push(path);
      if (!isFresh) stale.push(path);
    }
  }
  return { covered, uncovered, stale, dropped };
}

function obstacle(path: Buffer): Gap | undefined {
  try {
    const stats = lstatSync(path);
    if (stats.isSymbolicLink()) return undefined;
    if (!stats.isFile()) return "not a regular file";
    if (stats.size > MAX_FILE_MB * 2 ** 20) return `larger than ${MAX_FILE_MB} MB`;
    accessSync(path, constants.R_OK);
    return undefined;
  } catch (error) {
    return codeOf(error) === "ENOENT" ? undefined : "unreadable";
  }
}
