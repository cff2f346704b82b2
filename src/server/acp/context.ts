import type { AgentContext, ClientCapabilities } from "@agentclientprotocol/sdk";
import type { Agent } from "../../runtime/agents/agent.ts";
import type { RunOptions } from "../../runtime/inputs/start.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import type { BuiltinOptions } from "../../tools/builtins/options.ts";

/** The other end of the connection. */
export interface Editor {
  client: AgentContext;
  capabilities: ClientCapabilities;
  /** Who sits at it, for the audit trail and for lists of approvers. */
  user: string | undefined;
}

/** A folder's config, opened for one session. */
export interface Project {
  runtime: Runtime;
  agent: Agent;
  workspace: string;
  builtins: BuiltinOptions | undefined;
  runOptions: Pick<RunOptions, "context" | "principal" | "limits">;
  warnings: string[];
  /** How to call the command from any folder, so that it finds the same store. */
  command: string;
  /** Leaves its runs resumable. */
  close(): Promise<void>;
}
