import type { Config } from "../config/config.ts";
import type { Agent } from "../runtime/agents/agent.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { isPostgresUrl } from "../stores/postgres/address.ts";
import { mayHaveLogin } from "../tools/mcp/oauth/options.ts";
import { withRuntime } from "./open.ts";
import { type AgentOptions, identityFrom } from "./options.ts";
import { IN_MEMORY } from "./store.ts";
import { withSpinner } from "./terminal/live.ts";
import { warn } from "./terminal/warn.ts";

/** Listing tools records nothing, so it needs the real store only for the logins that one on Postgres holds. */
export function storeForListing({ servers, runtimeOptions: { store } }: Config): string {
  const needsLogins = Object.values(servers).some((each) => each.status === "enabled" && mayHaveLogin(each.options));
  return needsLogins && isPostgresUrl(store) ? store : IN_MEMORY;
}

/** Starts the agent's servers, lists their tools and stops them again. Only the config's warnings are printed. */
export function listToolsOf(config: Config, agent: Agent, options: AgentOptions): ReturnType<Runtime["tools"]> {
  const viewer = identityFrom(options);
  for (const warning of config.warnings) warn(warning);
  return withRuntime({ ...config.runtimeOptions, agents: [agent], store: storeForListing(config) }, (runtime) =>
    withSpinner("Listing tools", runtime.tools(agent, viewer)),
  );
}
