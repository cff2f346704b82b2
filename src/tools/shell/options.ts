import type { EgressRules } from "../../sandbox/egress/types.ts";
import type { Sandbox } from "../../sandbox/sandbox.ts";
import type { Workspace } from "../workspace/types.ts";

export interface ShellOptions {
  workspace: Workspace;
  sandbox: Sandbox;
  egress: EgressRules;
  /** For one command. 120,000 by default. */
  timeoutMs?: number;
}

export interface DutyOptions extends ShellOptions {
  /** Run before the agent starts, under an allowlist of their own. `timeoutMs` is for one command, 600,000 by default. */
  setup?: { commands: readonly string[]; allowedHosts?: readonly string[]; timeoutMs?: number };
  /** Commands that must pass before a run may be done. */
  checks?: readonly string[];
}
