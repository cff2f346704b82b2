import type { Providers } from "../models/providers.ts";
import type { Agent } from "../runtime/agents/agent.ts";
import type { ReaderOptions } from "../runtime/agents/quarantined-reader.ts";
import type { NotificationOptions } from "../runtime/notifications/options.ts";
import type { PrincipalOptions } from "../runtime/policy/principals.ts";
import type { TriggerOptions } from "../runtime/triggers/options.ts";
import type { SandboxOptions } from "../sandbox/sandbox.ts";
import type { RemoteAgentOptions } from "../tools/a2a/options.ts";
import type { BuiltinOptions } from "../tools/builtins/options.ts";
import type { ToolRecord, Tools } from "../tools/combine.ts";
import type { HttpServerOptions, StdioServerOptions } from "../tools/mcp/options.ts";
import type { ToolOverride } from "../tools/overrides/options.ts";
import type { AuthSettings } from "./schema-auth.ts";
import type { GatewaySettings } from "./schema-gateway.ts";
import type { ServeSettings } from "./schema-serve.ts";
import type { TelemetrySettings } from "./schema-telemetry.ts";
import type { Settings } from "./schema.ts";

type AgentSettings = Omit<Agent, "name" | "tools" | "context" | "~output">;

type Server = (Omit<StdioServerOptions, "sandbox"> | HttpServerOptions) & {
  sandbox?: boolean | Pick<SandboxOptions, "allowedHosts" | "credentials" | "readOnly">;
  disabled?: boolean;
  envFile?: string;
  includeTools?: readonly string[];
  excludeTools?: readonly string[];
};

/** The default export of fairlead.config.ts. The top level is itself an agent, named "default". */
export interface FairleadConfig extends AgentSettings, Omit<BuiltinOptions, "use" | "stateDir" | "workspace"> {
  providers?: Providers;
  mcpServers?: Record<string, Server>;
  /** A2A agents, by the name of the tool that each becomes. */
  remoteAgents?: Record<string, RemoteAgentOptions & { disabled?: boolean }>;
  /** Function tools by name, and overrides by name or pattern. */
  tools?: Record<string, ToolRecord[string] | ToolOverride>;
  toolsets?: readonly Tools[];
  /** Quarantined readers, by the name of the tool that each becomes. The top-level model is theirs by default. */
  readers?: Record<string, Omit<ReaderOptions, "name" | "model"> & Partial<Pick<ReaderOptions, "model">>>;
  /** Each inherits from the top level, whose deny rules always hold. `tools` narrows by name or pattern. */
  agents?: Record<string, AgentSettings & { tools?: readonly string[] }>;
  /** Tools, by name, that give work to other agents. In code they can also go in `tools`. */
  teams?: Settings["teams"];
  /** What each principal may see, do and spend, by id or pattern. */
  principals?: Record<string, PrincipalOptions>;
  /** What events from outside start or wake runs, by name. */
  triggers?: Record<string, TriggerOptions>;
  /** Signed webhooks that say when a run waits or ends, by name. */
  notifications?: Record<string, NotificationOptions>;
  serve?: ServeSettings;
  worker?: Settings["worker"];
  auth?: AuthSettings;
  gateway?: GatewaySettings;
  telemetry?: TelemetrySettings;
  /** More values to redact. */
  secrets?: readonly string[];
  /** The journal's SQLite file, relative to the config, or a Postgres URL. */
  store?: string;
  /** What built-in tools work on and stdio servers run in, relative to the config. The working folder by default. */
  workspace?: string;
  builtins?: BuiltinOptions["use"];
  /** Whether AGENTS.md is read into the instructions, as it is by default. */
  agentsMd?: boolean | { maxLength: number };
}

/** Gives a TypeScript config its type. The config is checked when it is loaded. */
export function defineConfig(config: FairleadConfig): FairleadConfig {
  return config;
}
