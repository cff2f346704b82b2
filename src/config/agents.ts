import { isRecord } from "../core/json.ts";
import type { AgentLimits } from "../core/limits.ts";
import { compileConditions } from "../policies/conditions.ts";
import type { Agent } from "../runtime/agents/agent.ts";
import type { Tools } from "../tools/combine.ts";
import type { SearchSettings } from "../tools/search/tool.ts";
import { selectTools } from "../tools/select.ts";
import { DEFAULT_AGENT } from "./config.ts";
import type { Settings } from "./schema.ts";
import type { Path, Source } from "./source.ts";

/** The top-level agent, then those that inherit from it. All share `tools`, and so their servers and throttles. */
export function readAgents(settings: Settings, tools: Tools, search: SearchSettings, source: Source): Agent[] {
  const { model, instructions, policy, limits, retry, batch, rollback } = settings;
  const { effort, output, requiredTools, compaction } = settings;
  checkConditions(policy, ["policy"], source);
  const hosts = (settings.sandbox?.allowedHosts ?? []).filter((host) => !host.includes("*"));
  const top: Agent = {
    name: DEFAULT_AGENT,
    model,
    handOver: settings.handOver,
    pool: settings.pool,
    instructions,
    effort,
    output,
    requiredTools,
    compaction,
    tools,
    search,
    policy: withSafe(policy, hosts),
    limits,
    retry,
    batch,
    rollback,
  };

  const others = Object.entries(settings.agents ?? {}).map(([name, own]): Agent => {
    if (name.trim() === "") throw source.mistake(["agents", name], "An agent needs a name.");
    if (name === DEFAULT_AGENT) {
      throw source.mistake(["agents", name], "That is the top-level agent's name. Move these keys to the top level.");
    }
    checkConditions(own.policy, ["agents", name, "policy"], source);
    return {
      ...top,
      handOver: undefined,
      ...own,
      name,
      tools: own.tools ? selectTools(tools, `the agent \`${name}\``, { only: own.tools }) : tools,
      search: { ...search, ...own.search },
      policy: withSafe(inherit(policy, own.policy), hosts),
      limits: mergeLimits(limits, own.limits),
      retry: { ...retry, ...own.retry },
    };
  });
  return [top, ...others];
}

/** `own` wins unit by unit, in `perDay` too. */
export function mergeLimits(base: AgentLimits = {}, own: AgentLimits = {}): AgentLimits {
  const perDay = (base.perDay ?? own.perDay) && { ...base.perDay, ...own.perDay };
  return { ...base, ...own, ...(perDay && { perDay }) };
}

/** What the top level denies or calls public stays so. */
function inherit(top: Settings["policy"] = {}, own: Settings["policy"] = {}): Settings["policy"] {
  const open = [...(top.destinations?.public ?? []), ...(own.destinations?.public ?? [])];
  const destinations = (top.destinations ?? own.destinations) && {
    ...top.destinations,
    ...own.destinations,
    public: open,
  };
  const deny = [...(top.deny ?? []), ...(own.deny ?? [])];
  const mode = top.mode === "read-only" ? top.mode : (own.mode ?? top.mode);
  return { ...top, ...own, deny, ...(mode && { mode }), ...(destinations && { destinations }) };
}

/** A host that commands may reach unasked is one that the user has called safe. A wildcard may cover strangers' hosts. */
function withSafe(policy: Settings["policy"], hosts: readonly string[]): Settings["policy"] {
  if (hosts.length === 0) return policy;
  return {
    ...policy,
    destinations: { ...policy?.destinations, safe: [...(policy?.destinations?.safe ?? []), ...hosts] },
  };
}

/** One condition at a time, so that a mistake gets its own line. */
function checkConditions(policy: Settings["policy"], path: Path, source: Source): void {
  for (const action of ["allow", "ask", "deny"] as const) {
    for (const [index, rule] of (policy?.[action] ?? []).entries()) {
      if (typeof rule === "string" || !isRecord(rule.when)) continue;
      for (const [key, condition] of Object.entries(rule.when)) {
        source.check([...path, action, index, "when", key], () => compileConditions({ [key]: condition }, "some"));
      }
    }
  }
}
