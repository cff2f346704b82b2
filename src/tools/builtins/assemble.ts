import { resolve } from "node:path";
import { type Tool, tool } from "../../core/tool.ts";
import type { Toolset } from "../../core/toolset.ts";
import type { EgressRules } from "../../sandbox/egress/types.ts";
import type { Sandbox } from "../../sandbox/sandbox.ts";
import { storeFiles } from "../../stores/sqlite/files.ts";
import { combine } from "../combine.ts";
import { fileTools } from "../files/index.ts";
import { dutyTools, shellTools } from "../shell/index.ts";
import { webTools } from "../web/index.ts";
import type { Workspace, WorkspaceOptions } from "../workspace/types.ts";
import { createWorkspace } from "../workspace/workspace.ts";
import { fileCheck } from "./file-check.ts";
import type { BuiltinOptions } from "./options.ts";

interface Parts {
  storePath: string | undefined;
  sandbox: Sandbox;
  egress: EgressRules;
}

export function workspaceOptions(options: BuiltinOptions, storePath: string | undefined): WorkspaceOptions {
  const { workspace: root = ".", stateDir = ".fairlead", worktree } = options;
  const inRoot = (paths: readonly string[] = []) => paths.map((path) => resolve(root, path));
  const hidden = [...inRoot(options.hidden), ...(storePath === undefined ? [] : storeFiles(storePath))];
  return { root, stateDir, hidden, readOnly: inRoot(options.protected), worktree };
}

export function assemble(options: BuiltinOptions, { storePath, sandbox, egress }: Parts): Toolset<Tool> {
  const { use, worktree, checks, fileChecks, sandbox: { setup, timeoutMs } = {} } = options;
  const workspace = createWorkspace(workspaceOptions(options, storePath));
  const commands = { workspace, sandbox, egress, timeoutMs };
  return combine([
    worktree ? { make_worktree: worktreeTool(workspace) } : {},
    dutyTools({ ...commands, setup, checks }),
    use.includes("files") ? fileTools({ workspace, check: fileChecks && fileCheck(sandbox, fileChecks) }) : {},
    use.includes("shell") ? shellTools(commands) : {},
    use.includes("web") ? webTools({ ...egress, ...options.web }) : {},
  ]);
}

function worktreeTool(workspace: Workspace): Tool {
  return tool({
    description: "Give the run a git worktree of its own.",
    inputSchema: { type: "object" },
    duty: "setup",
    effect: "local",
    idempotent: true,
    timeoutMs: 600_000,
    hasEffect: () => false,
    execute: (_, context) => workspace.prepare(context),
  });
}
