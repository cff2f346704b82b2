import { isAbsolute, relative, sep } from "node:path";

/** What an agent's commands and file tools may touch. All paths are absolute and real. */
export interface Boundary {
  /** The workspace, which is writable but for what follows. */
  root: string;
  /** Neither readable nor writable: the store and its folder, and whatever else holds credentials. */
  hidden: readonly string[];
  /** Readable only: the config, and whatever else sets the agent's own limits. */
  readOnly: readonly string[];
  /**
   * Other folders that agents write, such as the workspace that `root` is a copy of.
   * @internal
   */
  otherRoots?: readonly string[];
}

export type Access = "none" | "read" | "write";

const ENV_FILE = /^\.env(\..*)?$/;
const ENV_EXAMPLE = /\.(example|sample|template)$/;
const RUN_BY_HOST = new Set([".husky", ".githooks", ".vscode", ".idea", ".envrc", ".mcp.json"]);
const OWN_CONFIG = /^fairlead\.(jsonc?|ya?ml|config\.[cm]?[jt]s)$/;
/** In a git folder: what git runs, and what tells it where to look for that. */
const GIT_CONTROLS = new Set(["hooks", "config", "config.worktree", "commondir", "gitdir"]);

/** Whether `path` is `folder` or lies under it. */
export function isWithin(folder: string, path: string): boolean {
  if (path.startsWith(folder + sep) && !path.includes("..")) return true;
  const rest = relative(folder, path);
  return rest !== ".." && !rest.startsWith(`..${sep}`) && !isAbsolute(rest);
}

/**
 * The one rule that the file tools and the sandbox share. `path` is absolute and real, and need not exist.
 * Case is ignored in what is protected, since some file systems ignore it.
 */
export function accessTo(boundary: Boundary, path: string): Access {
  if (!isWithin(boundary.root, path)) return "none";
  const [root, lower] = [boundary.root.toLowerCase(), path.toLowerCase()];
  // A folder above the root does not count: a run's worktree may lie inside the hidden state folder.
  const covers = (entry: string) => isWithin(root, entry.toLowerCase()) && isWithin(entry.toLowerCase(), lower);
  const names = relative(root, lower).split(sep);
  if (boundary.hidden.some(covers) || names.some(isSecretName)) return "none";
  const runByHost = names.some((name) => RUN_BY_HOST.has(name) || OWN_CONFIG.test(name)) || controlsGit(names);
  return runByHost || boundary.readOnly.some(covers) ? "read" : "write";
}

function isSecretName(name: string): boolean {
  return name === ".fairlead" || (ENV_FILE.test(name) && !ENV_EXAMPLE.test(name));
}

function controlsGit(names: string[]): boolean {
  const at = names.lastIndexOf(".git");
  if (at < 0) return false;
  const [first, ...rest] = names.slice(at + 1);
  if (first === undefined || GIT_CONTROLS.has(first)) return true;
  return (first === "modules" || first === "worktrees") && rest.slice(1).some((name) => GIT_CONTROLS.has(name));
}
