import { MAX_TIMER_MS } from "../../core/clock.ts";
import { type Tool, tool } from "../../core/tool.ts";
import type { Duty } from "./duties.ts";
import type { DutyOptions, ShellOptions } from "./options.ts";

const COMMAND_MS = 120_000;
const LONG_COMMAND_MS = 600_000;
/** For starting a sandbox and taking checkpoints: a command's own timeout must always come before the tool's. */
const MARGIN_MS = 300_000;

/** `shell`: one long-lived bash for each run tree, and one for each child's worktree. */
export function shellTools(given: ShellOptions): Record<string, Tool> {
  const options = { ...given };
  const { timeoutMs: defaultMs = COMMAND_MS } = options;
  const maxMs = Math.max(defaultMs, LONG_COMMAND_MS);
  const shell = tool({
    description: describeShell(options),
    inputSchema: {
      type: "object",
      properties: {
        command: { type: "string", description: "The bash command. Required unless `restart` is true." },
        timeoutMs: { type: "integer", minimum: 1, maximum: maxMs, description: `${defaultMs} by default.` },
        restart: { type: "boolean", description: "First replace the shell with a new one, at the workspace root." },
      },
      additionalProperties: false,
    },
    shape: "shell",
    ...commandTraits(options, maxMs, 1),
    async execute({ command, timeoutMs = defaultMs, restart = false }, context) {
      const { runCommand } = await import("./command.ts");
      return runCommand(options, { command, timeoutMs, restart }, context);
    },
  });
  return { shell };
}

/** `sandbox_setup` and `run_checks`, each only if it has commands. The runtime calls them, and the model cannot. */
export function dutyTools({ setup, checks = [], ...options }: DutyOptions): Record<string, Tool> {
  const tools: Record<string, Tool> = {};
  if (setup && setup.commands.length > 0) {
    const { commands, allowedHosts = [], timeoutMs = LONG_COMMAND_MS } = setup;
    const egress = { allowedHosts, credentials: options.egress.credentials };
    tools.sandbox_setup = dutyTool({ ...options, kind: "setup", egress, commands, timeoutMs });
  }
  if (checks.length > 0)
    tools.run_checks = dutyTool({
      ...options,
      kind: "check",
      commands: checks,
      timeoutMs: options.timeoutMs ?? COMMAND_MS,
    });
  return tools;
}

function dutyTool(duty: Duty): Tool {
  const { kind } = duty;
  return tool({
    description: kind === "setup" ? "Prepare the workspace." : "Run the checks that must pass before the run is done.",
    inputSchema: { type: "object" },
    duty: kind,
    idempotent: true,
    preview: () => duty.commands.join("\n"),
    // Checks may take two rounds.
    ...commandTraits(duty, duty.timeoutMs, duty.commands.length * 2),
    async execute(_, context): Promise<unknown> {
      const { runSetup, runChecks } = await import("./duties.ts");
      return kind === "setup" ? runSetup(duty, context) : runChecks(duty, context);
    },
  });
}

function commandTraits({ sandbox, workspace }: ShellOptions, commandMs: number, commands: number) {
  return {
    effect: sandbox.confines ? "local" : "write",
    timeoutMs: Math.min((commandMs + MARGIN_MS) * commands, MAX_TIMER_MS),
    ...workspace.undoing,
  } as const;
}

function describeShell({ sandbox, egress: { allowedHosts = [] } }: ShellOptions): string {
  const network =
    allowedHosts.length > 0 ? `The network reaches only ${allowedHosts.join(", ")}.` : "There is no network.";
  return [
    "Run a bash command, and get its output, errors and exit code. The shell starts at the workspace root, and its",
    "folder, variables and functions persist between calls. There is no terminal and no input.",
    "Start a server or other long job with `&`: the call returns at once, and later calls show what the job printed.",
    "A timeout, `exit` or a failure under `set -e` ends the shell and its jobs.",
    sandbox.confines
      ? `It runs in a sandbox, where only files in the workspace last. .env files are hidden and cannot be made, and git's config and hooks are read-only. ${network}`
      : "It runs on the user's own machine, with no sandbox.",
  ].join(" ");
}
