import { resolve } from "node:path";
import { FairleadError, rejectUnknownOptions } from "../../core/errors.ts";
import { suggest } from "../../core/text.ts";
import { isWithin } from "../../sandbox/boundary.ts";
import type { SandboxOptions } from "../../sandbox/sandbox.ts";
import { type BrowserOptions, checkBrowserOptions } from "../browser/options.ts";
import type { CodeOptions } from "../code/index.ts";
import { checkDesktopOptions, type DesktopOptions } from "../desktop/options.ts";
import { checkMarkedPaths, type MarkedPaths } from "../provenance/marked-options.ts";
import { memoryFolder } from "./places.ts";

export const BUILTINS = ["files", "shell", "web", "code", "skills", "memory", "browser", "desktop", "wake"] as const;
export type Builtin = (typeof BUILTINS)[number];

export interface SandboxSettings extends SandboxOptions {
  /** The time for a command, unless the model asks for another. */
  timeoutMs?: number;
  /** Commands that install what the agent needs before it starts, under an allowlist of their own. */
  setup?: { commands: string[]; allowedHosts?: string[]; timeoutMs?: number };
}

export interface BuiltinOptions {
  use: readonly Builtin[];
  /** The working folder by default. */
  workspace?: string;
  /** Holds checkpoints, worktrees and the memory. `.fairlead` in the working folder by default. */
  stateDir?: string;
  /** More paths in the workspace that the agent cannot see, beside `.env` files and the store. */
  hidden?: readonly string[];
  /** Paths that are hidden only from runs that work in a copy of the workspace, as a server's do. */
  hiddenFromCopies?: readonly string[];
  /** More paths in the workspace that the agent cannot change. */
  protected?: readonly string[];
  /** Paths in the workspace that hold private data, or text from outside. */
  labels?: MarkedPaths;
  /** Gives each run a git worktree of its own. */
  worktree?: boolean;
  sandbox?: SandboxSettings;
  /** Commands that must pass before a run may be done. */
  checks?: string[];
  /** Commands that must pass for a file to be written, by glob. `$1` is the file. */
  fileChecks?: Readonly<Record<string, string>>;
  /** The rate is for each host: 5 requests a second by default. */
  web?: { rateLimit?: { calls: number; perMs: number } };
  code?: CodeOptions;
  /** More folders of skills, beside the workspace's `.agents/skills`. `~` is the home folder. */
  skills?: { folders: readonly string[] };
  /** Where notes are kept, in place of `memory` in the state folder. It is hidden from the agent's other tools. */
  memory?: { folder: string };
  browser?: BrowserOptions;
  desktop?: DesktopOptions;
}

const KEYS = [
  "use",
  "workspace",
  "stateDir",
  "hidden",
  "hiddenFromCopies",
  "protected",
  "labels",
  "worktree",
  "sandbox",
  "checks",
  "fileChecks",
  "web",
  "code",
  "skills",
  "memory",
  "browser",
  "desktop",
];

const IN_WORKSPACE = new Set(["files", "shell", "browser", "desktop"]);

export function usesWorkspace({ use, worktree, checks = [], sandbox }: BuiltinOptions): boolean {
  return (
    use.some((name) => IN_WORKSPACE.has(name)) || checks.length > 0 || Boolean(worktree) || Boolean(sandbox?.setup)
  );
}

export function sandboxOptionsOf({ sandbox = {} }: BuiltinOptions): SandboxOptions {
  const { setup: _setup, timeoutMs: _timeoutMs, ...options } = sandbox;
  return options;
}

export function checkBuiltinOptions(options: BuiltinOptions): void {
  rejectUnknownOptions("builtinTools()", options, KEYS);
  const { use, checks = [], skills, sandbox: { setup } = {} } = options;
  rejectUnknownOptions("`skills`", skills ?? {}, ["folders"]);
  checkMemory(options);
  checkMarkedPaths(options.labels ?? {});
  rejectUnknownOptions("`web`", options.web ?? {}, ["rateLimit"]);
  if (setup) rejectUnknownOptions("`sandbox.setup`", setup, ["commands", "allowedHosts", "timeoutMs"]);
  const lists = {
    use,
    checks,
    hidden: options.hidden ?? [],
    hiddenFromCopies: options.hiddenFromCopies ?? [],
    protected: options.protected ?? [],
    "sandbox.setup.commands": setup ? setup.commands : [],
    "skills.folders": skills ? skills.folders : [],
  };
  for (const [key, list] of Object.entries(lists)) {
    if (!Array.isArray(list) || list.some((item) => typeof item !== "string"))
      throw new FairleadError("usage", `\`${key}\` must be a list of text.`);
  }
  const times = { "sandbox.timeoutMs": options.sandbox?.timeoutMs, "sandbox.setup.timeoutMs": setup?.timeoutMs };
  for (const [key, ms = 1] of Object.entries(times)) {
    if (!(Number.isSafeInteger(ms) && ms > 0))
      throw new FairleadError("usage", `\`${key}\` must be a whole number above 0.`);
  }
  if (Object.values(options.fileChecks ?? {}).some((command) => typeof command !== "string"))
    throw new FairleadError("usage", "`fileChecks` must give one command, as text, for each glob.");
  checkBrowserOptions(options.browser ?? {});
  checkDesktop(options);
  const unknown = use.find((name) => !BUILTINS.includes(name));
  if (unknown !== undefined)
    throw new FairleadError("usage", `There is no built-in \`${unknown}\`.${suggest(unknown, BUILTINS)}`);
}

export function checkDesktop({ use, desktop }: Pick<BuiltinOptions, "use" | "desktop">): void {
  if (desktop) checkDesktopOptions(desktop);
  else if (use.includes("desktop"))
    throw new FairleadError(
      "usage",
      'The built-in `desktop` needs an application, as in "desktop": { "command": ["l3afpad"] }.',
    );
}

export function checkMemory(options: BuiltinOptions): void {
  const { memory, workspace = "." } = options;
  if (memory === undefined) return;
  rejectUnknownOptions("`memory`", memory, ["folder"]);
  if (typeof memory.folder !== "string") throw new FairleadError("usage", "`memory.folder` must be a path.");
  if (isWithin(memoryFolder(options), resolve(workspace))) {
    throw new FairleadError("usage", "The memory's folder holds the whole workspace. Give it one of its own.");
  }
}
