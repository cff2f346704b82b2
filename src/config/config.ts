import type { Source } from "../core/journal/events.ts";
import type { Providers } from "../models/providers.ts";
import type { Agent } from "../runtime/agents/agent.ts";
import type { NotificationOptions } from "../runtime/notifications/options.ts";
import type { PrincipalOptions } from "../runtime/policy/principals.ts";
import type { TriggerOptions } from "../runtime/triggers/options.ts";
import type { SandboxOptions } from "../sandbox/sandbox.ts";
import type { RemoteAgentOptions } from "../tools/a2a/options.ts";
import type { BuiltinOptions } from "../tools/builtins/options.ts";
import type { McpServerOptions } from "../tools/mcp/options.ts";
import type { OpenApiOptions } from "../tools/openapi/options.ts";
import type { Settings } from "./schema.ts";

/** The name of the agent that a config's top level is. */
export const DEFAULT_AGENT = "default";

export type Env = Readonly<Record<string, string | undefined>>;

export interface LoadOptions {
  cwd: string;
  /** The config file, relative to `cwd`. Unset, it is looked for in `cwd`, and there need be none. */
  file?: string;
  /** Replaces the top-level model. */
  model?: string;
  /** These replace the config's own. */
  builtins?: string[];
  worktree?: boolean;
  /** MCP servers that an editor brings, by name. One of the config's own wins over one of these. */
  editorServers?: [string, McpServerOptions][];
  /** For a trial of an eval: the folders that stand in for the workspace, and for the state that tools keep. */
  trial?: { workspace: string; stateDir: string };
  env: Env;
}

export type ConfiguredServer =
  | { status: "enabled"; options: McpServerOptions }
  /** Switched off in the config. */
  | { status: "disabled"; reason: string }
  /** Wanted, but it cannot be used as things are, as when a variable is not set. */
  | { status: "unusable"; reason: string };

export interface Config extends Pick<Settings, "serve" | "worker" | "auth" | "gateway" | "telemetry"> {
  /** Absolute. Absent when there is no config file. */
  file: string | undefined;
  /** The config's folder, or else the working folder. */
  dir: string;
  /** `.fairlead/` in `dir`. Loading does not create it. */
  stateDir: string;
  /** What built-in tools work on, and where stdio servers run unless they say otherwise. */
  workspace: string;
  sandbox: SandboxOptions;
  /** Absent if nothing works on the workspace. */
  builtins: BuiltinOptions | undefined;
  /** The top-level agent, named "default", comes first. No server starts until an agent's tools are listed. */
  agents: Agent[];
  servers: Record<string, ConfiguredServer>;
  /** Those that are switched on and usable. */
  apis: Record<string, OpenApiOptions>;
  remoteAgents: Record<string, RemoteAgentOptions>;
  /** The readers and the teams that have a model of their own. */
  children: Pick<Agent, "name" | "model">[];
  warnings: string[];
  /** What keeps a server from listening for the triggers, such as a secret that is not set. */
  unservable: string[];
  /** The environment, over what the `.env` files add. */
  env: Env;
  /** Ready for `createRuntime`. */
  runtimeOptions: {
    agents: Agent[];
    store: string;
    providers: Providers;
    secrets: string[];
    principals: Record<string, PrincipalOptions>;
    triggers: Record<string, TriggerOptions>;
    notifications: Record<string, NotificationOptions>;
    stateDir: string;
    source: Source;
    env: Env;
  };
}
