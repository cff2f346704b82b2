import type { Config } from "../config/config.ts";
import type { Agent } from "../runtime/agent.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { IN_MEMORY, warn, withRuntime } from "./open.ts";
import { type AgentOptions, identityFrom } from "./options.ts";
import { withSpinner } from "./terminal/live.ts";

/** Starts the agent's servers, lists their tools and stops them again. Only the config's warnings are printed. */
export function listToolsOf(config: Config, agent: Agent, options: AgentOptions): ReturnType<Runtime["tools"]> {
  const viewer = identityFrom(options);
  for (const warning of config.warnings) warn(warning);
  return withRuntime({ ...config.runtimeOptions, agents: [agent], store: IN_MEMORY }, (runtime) =>
    withSpinner("Listing tools", runtime.tools(agent, viewer)),
  );
}
