import { FairleadError } from "../core/errors.ts";
import { suggest } from "../core/text.ts";
import { rulesPolicy } from "../policies/rules.ts";
import { type Agent, checkAgent } from "../runtime/agents/agent.ts";
import { mergeLimits } from "./agents.ts";
import { agentTools, servedTools } from "./gateway-tools.ts";
import { gateway, type GatewaySettings } from "./schema-gateway.ts";
import type { Settings } from "./schema.ts";
import type { Source } from "./source.ts";

export const GATEWAY_AGENT = "gateway";

/** The settings that make the agent. The others are the server's. */
const SHAPING = ["tools", "policy", "limits", "agents", "compact"] as const;

/** By an agent's tools, which its copies share. */
const shapedBy = new WeakMap<object, GatewaySettings>();

/** The agent that a gateway serves: the tools of `from` under its policy and limits, as far as `settings` leave them. */
export function gatewayAgent(from: Partial<Agent>, settings: GatewaySettings = {}): Agent {
  checkAgent({ ...from, name: GATEWAY_AGENT });
  checkGateway(settings);
  const { tools: own = {}, policy = {}, limits, search, retry, pool } = from;
  const { tools: only, compact = false, agents = [], policy: more = {} } = settings;
  const tools = servedTools(own, agentTools(agents), { only, compact });
  shapedBy.set(tools, settings);
  return {
    name: GATEWAY_AGENT,
    tools,
    search,
    retry,
    pool,
    policy: {
      ...policy,
      ...more,
      ask: [...(policy.ask ?? []), ...(more.ask ?? [])],
      deny: [...(policy.deny ?? []), ...(more.deny ?? [])],
    },
    limits: mergeLimits(limits, settings.limits),
  };
}

/** Given the agent, it also refuses a setting that the agent was made without, which would be ignored. */
export function checkGateway(settings: GatewaySettings, served?: Agent): void {
  const [issue] = gateway.safeParse(settings).error?.issues ?? [];
  if (issue) throw new FairleadError("usage", `\`${["gateway", ...issue.path].join(".")}\`: ${issue.message}`);
  const applied = served?.tools && shapedBy.get(served.tools);
  const ignored = served && SHAPING.find((key) => settings[key] !== undefined && applied?.[key] === undefined);
  if (ignored)
    throw new FairleadError("usage", `\`gateway.${ignored}\` shapes the served agent, so give it to gatewayAgent().`);
}

/** The agent is in every runtime of the config, so that any process can carry its calls on. */
export function readGateway(settings: Settings["gateway"] = {}, agents: Agent[], source: Source): Agent {
  const names = agents.map(({ name }) => name);
  if (names.includes(GATEWAY_AGENT))
    throw source.mistake(["agents", GATEWAY_AGENT], "That is the name of the gateway's own agent. Choose another.");
  const { agents: served = [] } = settings;
  const unknown = (Array.isArray(served) ? served : Object.keys(served)).find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw source.mistake(["gateway", "agents"], `There is no agent named \`${unknown}\`.${suggest(unknown, names)}`);
  source.check(["gateway", "policy"], () => rulesPolicy(settings.policy ?? {}));
  return gatewayAgent(agents[0] ?? {}, settings);
}
