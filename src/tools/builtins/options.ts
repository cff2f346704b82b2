import { FairleadError, rejectUnknownOptions } from "../../core/errors.ts";
import { suggest } from "../../core/text.ts";
import type { SandboxOptions } from "../../sandbox/sandbox.ts";

export const BUILTINS = ["files", "shell", "web"] as const;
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
  /** Holds checkpoints and worktrees. `.fairlead` in the working folder by default. */
  stateDir?: string;
  /** More paths in the workspace that the agent cannot see, beside `.env` files and the store. */
  hidden?: readonly string[];
  /** More paths in the workspace that the agent cannot change. */
  protected?: readonly string[];
  /** Gives each run a git worktree of its own. */
  worktree?: boolean;
  sandbox?: SandboxSettings;
  /** Commands that must pass before a run may be done. */
  checks?: string[];
  /** Commands that must pass for a file to be written, by glob. `$1` is the file. */
  fileChecks?: Readonly<Record<string, string>>;
  /** The rate is for each host: 5 requests a second by default. */
  web?: { rateLimit?: { calls: number; perMs: number } };
}

const KEYS = [
  "use",
  "workspace",
  "stateDir",
  "hidden",
  "protected",
  "worktree",
  "sandbox",
  "checks",
  "fileChecks",
  "web",
];

export function checkBuiltinOptions(options: BuiltinOptions): void {
  rejectUnknownOptions("builtinTools()", options, KEYS);
  const { use, checks = [], sandbox: { setup } = {} } = options;
  rejectUnknownOptions("`web`", options.web ?? {}, ["rateLimit"]);
  if (setup) rejectUnknownOptions("`sandbox.setup`", setup, ["commands", "allowedHosts", "timeoutMs"]);
  const lists = {
    use,
    checks,
    hidden: options.hidden ?? [],
    protected: options.protected ?? [],
    "sandbox.setup.commands": setup ? setup.commands : [],
  };
  for (const [key, list] of Object.entries(lists)) {
    if (!Array.isArray(list) || list.some((item) => typeof item !== "string"))
      throw new FairleadError("usage", `\`${key}\` must be a list of text.`);
  }
  const unknown = use.find((name) => !BUILTINS.includes(name));
  if (unknown !== undefined)
    throw new FairleadError("usage", `There is no built-in \`${unknown}\`.${suggest(unknown, BUILTINS)}`);
}
