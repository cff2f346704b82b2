import type { Host, LoadedAgent } from "../host.ts";
import type { RunState } from "../journal/state.ts";
import { listTools } from "./offer.ts";

/** A run's agent. A child's may be one that this process knows only through the tool that started it. */
export async function agentOf(host: Host, { agent, parent }: RunState): Promise<LoadedAgent> {
  try {
    return await host.loadAgent(agent);
  } catch (error) {
    if (!parent) throw error;
    const { catalog } = await listTools(host, await agentOf(host, parent.run), parent.run);
    const tool = catalog.entries.get(parent.tool)?.tool;
    const named = tool?.kind === "composite" ? tool.agents : undefined;
    const found = named?.find((each) => typeof each !== "string" && each.name === agent);
    if (!found) throw error;
    return host.loadAgent(found);
  }
}
