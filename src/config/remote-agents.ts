import { ServerUnavailable } from "../core/toolset.ts";
import { remoteAgent } from "../tools/a2a/index.ts";
import { checkRemoteOptions, type RemoteAgentOptions, titleOf } from "../tools/a2a/options.ts";
import type { Tools } from "../tools/combine.ts";
import type { RemoteAgentEntries } from "./schema-remote-agents.ts";
import { isUnder } from "./source.ts";
import type { Surroundings } from "./surroundings.ts";
import { whyDisabled } from "./variables.ts";

interface ConfiguredRemoteAgents {
  toolsets: Tools[];
  usable: Record<string, RemoteAgentOptions>;
  secrets: string[];
}

/** The toolsets of the remote agents in the config. No card is read. */
export function readRemoteAgents(
  entries: RemoteAgentEntries | undefined,
  { source, gaps }: Pick<Surroundings, "source" | "gaps">,
): ConfiguredRemoteAgents {
  const agents: ConfiguredRemoteAgents = { toolsets: [], usable: {}, secrets: [] };
  for (const [name, { disabled, ...options }] of Object.entries(entries ?? {})) {
    if (disabled) continue;
    const path = ["remoteAgents", name];
    const own = gaps.filter((gap) => isUnder(gap.path, path));
    if (own.length > 0) {
      const reason = whyDisabled(titleOf(name), own, source);
      agents.toolsets.push({ list: () => Promise.reject(new ServerUnavailable(name, reason)) });
      continue;
    }
    checkRemoteOptions(name, options, (key, problem) => source.mistake(key === "" ? path : [...path, key], problem));
    const toolset = remoteAgent(name, options);
    agents.usable[name] = options;
    agents.toolsets.push(toolset);
    agents.secrets.push(...toolset.secrets);
  }
  return agents;
}
