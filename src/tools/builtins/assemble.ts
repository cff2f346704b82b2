import { resolve } from "node:path";
import { type Tool, tool } from "../../core/tool.ts";
import type { Toolset } from "../../core/toolset.ts";
import { createSandbox } from "../../sandbox/create.ts";
import { browserTools } from "../browser/index.ts";
import type { Tools } from "../combine.ts";
import { desktopTools } from "../desktop/index.ts";
import type { FileCheck } from "../files/change.ts";
import { fileTools } from "../files/index.ts";
import { asCommand, labelCommands } from "../provenance/commands.ts";
import { labelFileTools } from "../provenance/files.ts";
import { dutyTools, shellTools } from "../shell/index.ts";
import { skillPlaces } from "../skills/folders.ts";
import { sandboxWithSkills } from "../skills/sandbox.ts";
import type { Workspace, WorkspaceOptions } from "../workspace/types.ts";
import { createWorkspace } from "../workspace/workspace.ts";
import { fileCheck } from "./file-check.ts";
import { type BuiltinOptions, sandboxOptionsOf } from "./options.ts";
import { hiddenPaths, labelledPlace, skillRootsOf } from "./places.ts";

export function workspaceOptions(options: BuiltinOptions, storePath: string | undefined): WorkspaceOptions {
  const { workspace: root = ".", stateDir = ".fairlead", worktree, use } = options;
  const fixed = (options.protected ?? []).map((path) => resolve(root, path));
  return {
    root,
    stateDir,
    worktree,
    hidden: hiddenPaths(options, storePath),
    hiddenFromCopies: options.hiddenFromCopies?.map((path) => resolve(root, path)),
    // Skills come and go while a server runs.
    get readOnly() {
      return use.includes("skills") ? [...fixed, ...skillPlaces(skillRootsOf(options, storePath))] : fixed;
    },
  };
}

/** The tools that share the workspace, its checkpoints and the sandbox. */
export function workspaceTools(options: BuiltinOptions, storePath: string | undefined): Tools {
  const { use, worktree, checks, fileChecks, sandbox: { setup, timeoutMs, allowedHosts, credentials } = {} } = options;
  const workspace = createWorkspace(workspaceOptions(options, storePath));
  const sandbox = use.includes("skills")
    ? sandboxWithSkills(sandboxOptionsOf(options), skillRootsOf(options, storePath))
    : createSandbox(sandboxOptionsOf(options));
  const commands = { workspace, sandbox, egress: { allowedHosts, credentials }, timeoutMs };
  const place = labelledPlace(options);
  const around = { workspace, sandbox, egress: commands.egress, place };
  const run = fileChecks && fileCheck(sandbox, fileChecks);
  const check: FileCheck | undefined =
    run && ((boundary, path, context) => asCommand(place, context, () => run(boundary, path, context)));
  return [
    worktree ? worktreeTools(workspace) : {},
    labelCommands(dutyTools({ ...commands, setup, checks }), workspace, place, sandbox),
    use.includes("files") ? labelFileTools(fileTools({ workspace, check }), workspace, place) : {},
    use.includes("shell") ? labelCommands(shellTools(commands), workspace, place, sandbox) : {},
    use.includes("browser") ? browserTools({ ...around, ...options.browser }) : {},
    use.includes("desktop") && options.desktop ? desktopTools({ ...around, ...options.desktop }) : {},
  ];
}

/** A run with a named workspace needs no worktree. */
function worktreeTools(workspace: Workspace): Toolset<Tool> {
  const [tools, none] = [Object.freeze({ make_worktree: worktreeTool(workspace) }), Object.freeze({})];
  return { list: (listing) => (listing.workspace === undefined ? tools : none) };
}

function worktreeTool(workspace: Workspace): Tool {
  return tool({
    description: "Give the run a git worktree of its own.",
    inputSchema: { type: "object" },
    duty: "setup",
    effect: "local",
    idempotent: true,
    untrusted: false,
    timeoutMs: 600_000,
    hasEffect: () => false,
    execute: (_, context) => workspace.prepare(context),
  });
}
