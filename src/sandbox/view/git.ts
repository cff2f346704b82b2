import { existsSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { findProgram, outputOf, rootsOf } from "../backends/programs.ts";
import type { Boundary } from "../boundary.ts";
import { readLine, realPath } from "../lenient-fs.ts";

export interface GitSettings {
  name?: string;
  email?: string;
  /** The folder that `core.hooksPath` names, and the files that the config includes. */
  runByHost: string[];
}

const KEYS = String.raw`^(user\.(name|email)|core\.hookspath|include(if\..*)?\.path)$`;

/** What git's config says in a folder of the workspace. Reading it runs nothing that it names. */
export async function gitSettings(boundary: Boundary, folder = boundary.root): Promise<GitSettings> {
  const args = ["-C", folder, "config", "-z", "--show-origin", "--type=path", "--get-regexp", KEYS];
  const output = await outputOf(findProgram("git", ...rootsOf(boundary)), args);
  const settings: GitSettings = { runByHost: [] };
  for (const [, origin = "", key, value = ""] of output.matchAll(/[^:\0]*:([^\0]*)\0([^\n\0]*)\n?([^\0]*)\0/g)) {
    if (key === "user.name") settings.name = value;
    else if (key === "user.email") settings.email = value;
    else if (value) settings.runByHost.push(resolve(folder, key === "core.hookspath" ? "" : dirname(origin), value));
  }
  return settings;
}

/** The git folders of a root that is a linked worktree, and the parts of them that a commit writes. */
export function linkedWorktree(root: string): { common: string; own: string; writable: string[] } | undefined {
  const pointer = /^gitdir: (.+)$/.exec(readLine(join(root, ".git")) ?? "")?.[1];
  const own = pointer && realPath(resolve(root, pointer));
  if (!own || own.startsWith(`${root}/`)) return undefined;
  // A pointer proves nothing, since a command could have written it. The repository must point back.
  if (realPath(resolve(own, readLine(join(own, "gitdir")) ?? "")) !== join(root, ".git")) return undefined;
  const common = dirname(dirname(own));
  const shared = ["objects", "refs", "logs", "reftable", "lfs"].map((name) => join(common, name));
  return { common, own, writable: [...shared.filter((path) => existsSync(path)), own] };
}

/**
 * Git's system config inside, and the files that it names. A masked file looks empty, so git is told to pass over it
 * if it is untracked, and to keep what the index holds if it is tracked.
 */
export function gitFiles(folder: string, root: string, masked: string[], user: GitSettings): Record<string, string> {
  const quote = (value: string) => `"${value.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
  const patterns = masked.map((path) => `/${relative(root, path).replace(/[\s*?[\\"]/g, "?")}`);
  const config = [
    "[user]",
    ...(user.name ? [`name = ${quote(user.name)}`] : []),
    ...(user.email ? [`email = ${quote(user.email)}`] : []),
    "[core]",
    `excludesFile = ${quote(join(folder, "gitignore"))}`,
    `attributesFile = ${quote(join(folder, "gitattributes"))}`,
    '[filter "masked"]',
    "clean = git cat-file blob :%f",
    "[gc]",
    "auto = 0",
  ];
  const lines = (each: string[]) => each.map((line) => `${line}\n`).join("");
  return {
    gitconfig: lines(config),
    gitignore: lines(patterns),
    gitattributes: lines(patterns.map((pattern) => `${pattern} filter=masked`)),
  };
}
