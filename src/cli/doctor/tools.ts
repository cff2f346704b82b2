import type { Config } from "../../config/config.ts";
import { plural } from "../../core/text.ts";
import { toolPrefix } from "../../tools/names.ts";
import { withRuntime } from "../open.ts";
import { IN_MEMORY } from "../store.ts";
import { storeForListing } from "../tool-listing.ts";
import type { Check } from "./check.ts";
import { type Powers, powersOf } from "./powers.ts";

export function checkPrivate({ builtins, servers, apis }: Config, agents: Powers[]): Check {
  const name = "private data";
  const whole = Object.entries({ ...servers, ...apis }).flatMap(([key, entry]) => {
    const isPrivate = "status" in entry ? entry.status === "enabled" && entry.options.private : entry.private;
    return isPrivate ? key : [];
  });
  const tools = agents
    .flatMap((powers) => powers.private)
    .filter((tool) => !whole.some((key) => tool.startsWith(toolPrefix(key))));
  const hasFiles = builtins?.use.some((each) => each === "files" || each === "shell");
  const sources = [...new Set([...whole, ...tools, ...((hasFiles && builtins?.labels?.private) || [])])];
  if (sources.length > 0) return { name, status: "ok", message: `in ${sources.join(", ")}` };
  if (agents.every(({ outward }) => outward.length === 0) && !builtins && Object.keys(servers).length === 0)
    return { name, status: "skipped", message: "no tool sends anything outward" };
  return {
    name,
    status: "warning",
    message: "nothing is marked private, so the guard on outward calls cannot fire",
    remedy: "Run `fairlead init --private SERVER`, or list the workspace's paths under `labels.private`.",
  };
}

/** What is wrong with the agents' tools and rules, but for what an earlier check has said. */
export function checkTools(config: Config, earlier: Check[]): Promise<{ checks: Check[]; agents: Powers[] }> {
  const { agents, runtimeOptions } = config;
  const hasStore = earlier.some(({ name, status }) => name === "store" && status !== "failed");
  return withRuntime({ ...runtimeOptions, store: hasStore ? storeForListing(config) : IN_MEMORY }, async (runtime) => {
    const said = new Set(earlier.map(({ message }) => message));
    const checks: Check[] = [];
    const powers: Powers[] = [];
    for (const agent of agents) {
      const name = agents.length > 1 ? `tools of ${agent.name}` : "tools";
      const { tools, warnings } = await runtime.tools(agent);
      powers.push(powersOf(agent, tools));
      const deferred = tools.filter(({ exposure }) => exposure === "deferred").length;
      const message = plural(tools.length, "tool") + (deferred > 0 ? `, of which ${deferred} are found by search` : "");
      checks.push({ name, status: "ok", message });
      for (const warning of warnings.filter((each) => !said.has(each))) {
        said.add(warning);
        checks.push({ name, status: "warning", message: warning });
      }
    }
    return { checks, agents: powers };
  });
}
