import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { FairleadError } from "../core/errors.ts";
import { suggest } from "../core/text.ts";
import type { Boundary } from "../sandbox/boundary.ts";
import { passwordsIn } from "../stores/postgres/address.ts";
import { checkBrowserOptions } from "../tools/browser/options.ts";
import {
  type BuiltinOptions,
  BUILTINS,
  checkDesktop,
  checkMemory,
  type SandboxSettings,
} from "../tools/builtins/options.ts";
import { codeTools } from "../tools/code/index.ts";
import type { Tools } from "../tools/combine.ts";
import { LOCK_FILE } from "../tools/lock/lock.ts";
import { instructionLabels } from "../tools/provenance/instructions.ts";
import { checkMarkedPaths } from "../tools/provenance/marked-options.ts";
import { agentsMd } from "../tools/skills/agents-md.ts";
import type { LoadOptions } from "./config.ts";
import { specFiles } from "./openapi.ts";
import { resolvePath } from "./places.ts";
import { readSandbox } from "./sandbox.ts";
import type { Settings } from "./schema.ts";
import type { Surroundings } from "./surroundings.ts";

type Around = Pick<Surroundings, "source" | "file" | "dir" | "workspace" | "stateDir" | "warnings">;

/** What the agent may touch in its workspace. It cannot change its config, and can read it unless the store's password is there. */
export function boundaryOf(settings: Settings, { file, dir, workspace, stateDir }: Around): Boundary {
  const inWorkspace = (paths: string[] = []) => paths.map((path) => resolvePath(workspace, path));
  return {
    root: workspace,
    hidden: [
      stateDir,
      ...(file !== undefined && holdsPassword(file, settings.store) ? [file] : []),
      ...inWorkspace(settings.hidden),
      ...(settings.memory ? [resolvePath(dir, settings.memory.folder)] : []),
    ],
    readOnly: [
      ...(file === undefined ? [] : [file]),
      ...[join(dir, LOCK_FILE)].filter(existsSync),
      ...specFiles(settings.openapi, dir),
      ...inWorkspace(settings.protected),
    ],
  };
}

function holdsPassword(file: string, store = ""): boolean {
  const spellings = passwordsIn(store).flatMap((password) => [
    `:${password}@`,
    `password=${password}`,
    `:-${password}}`,
  ]);
  return spellings.some((spelling) => readFileSync(file, "utf8").includes(spelling));
}

/** What reads AGENTS.md, unless that is turned off. Its labels come with the built-ins, where there are any. */
export function readAgentsMd(settings: Settings, around: Around, hasBuiltins: boolean): Tools[] {
  const { agentsMd: wanted = true } = settings;
  const { root: workspace, hidden } = boundaryOf(settings, around);
  if (!wanted) return [];
  const labels = hasBuiltins
    ? {}
    : instructionLabels({ workspace, stateDir: around.stateDir, labels: settings.labels });
  return [agentsMd({ workspace, hidden, ...(wanted !== true && wanted) }), labels];
}

/** Nothing, if neither the config nor the command line asks for a built-in, a check or a setup. */
export function readBuiltins(settings: Settings, flags: LoadOptions, around: Around): BuiltinOptions | undefined {
  const { source, warnings, dir, workspace, stateDir } = around;
  const names = flags.builtins ?? settings.builtins ?? [];
  for (const [index, name] of names.entries()) {
    if (BUILTINS.some((known) => known === name)) continue;
    const problem = `There is no built-in \`${name}\`.${suggest(name, BUILTINS)}`;
    throw flags.builtins ? new FairleadError("usage", problem) : source.mistake(["builtins", index], problem);
  }

  const { setup, timeoutMs } = settings.sandbox ?? {};
  const sandbox: SandboxSettings = {
    ...readSandbox(settings.sandbox, ["sandbox"], around),
    timeoutMs,
    setup: typeof setup === "string" || Array.isArray(setup) ? { commands: [setup].flat() } : setup,
  };
  const use = BUILTINS.filter((name) => names.includes(name));
  const checks = [settings.checks ?? []].flat();
  const worktree = flags.worktree ?? settings.worktree;
  if (worktree && !use.includes("files") && !use.includes("shell")) {
    const problem = "A worktree is for the built-in `files` and `shell`, and neither is in use. Add one to `builtins`.";
    throw flags.worktree ? new FairleadError("usage", problem) : source.mistake(["worktree"], problem);
  }
  const { fileChecks, web, code, labels, browser, desktop } = settings;
  source.check(["labels"], () => checkMarkedPaths(labels ?? {}));
  if (labels && !flags.builtins && !use.includes("files") && !use.includes("shell")) {
    const note = "It holds only for the built-in `files` and `shell`. Mark a server's results in its own entry.";
    warnings.push(source.describe(["labels"], note));
  }
  const skills = settings.skills && { folders: settings.skills.folders.map((folder) => resolvePath(dir, folder)) };
  const memory = settings.memory && { folder: resolvePath(dir, settings.memory.folder) };
  for (const [key, limit] of Object.entries(code ?? {})) source.check(["code", key], () => codeTools({ [key]: limit }));
  source.check(["memory", "folder"], () => checkMemory({ use, workspace, memory }));
  source.check(["browser"], () => checkBrowserOptions(browser ?? {}));
  source.check(desktop ? ["desktop"] : ["builtins"], () => checkDesktop({ use, desktop }));
  for (const name of ["code", "skills", "memory", "browser", "desktop"] as const) {
    if (settings[name] && !flags.builtins && !use.includes(name)) {
      warnings.push(source.describe([name], `It has no effect until \`${name}\` is added to \`builtins\`.`));
    }
  }
  if (use.length === 0 && checks.length === 0 && !setup) return undefined;
  const { hidden, readOnly } = boundaryOf(settings, around);
  return {
    use,
    workspace,
    stateDir,
    hidden: hidden.filter((path) => path !== stateDir),
    // It holds every agent's instructions and every principal's rules.
    hiddenFromCopies: around.file === undefined ? [] : [around.file],
    protected: readOnly,
    labels,
    worktree,
    sandbox,
    checks,
    fileChecks,
    web,
    code,
    skills,
    memory,
    browser,
    desktop,
  };
}
