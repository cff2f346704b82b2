import { SEARCH_TOOLS } from "../../core/gate/exposure.ts";
import type { LoadedAgent } from "../../core/host.ts";
import type { Limits } from "../../core/limits.ts";
import type { Policy } from "../../core/policy.ts";
import { type Tool, tool } from "../../core/tool.ts";
import { recordedClassifier, recordedModel } from "./recorded-model.ts";
import { recordedTool, recordedTools } from "./recorded-tools.ts";
import type { Stage } from "./stage.ts";

/** The runtime adds these as a model's window calls for them, and a replay has no window. */
const RUNTIME_TOOLS = [SEARCH_TOOLS, "read_result"];

/** The time that a recorded process spent dead would count against the limit. */
export function withoutTime<T extends Limits | undefined>(limits: T): T {
  return limits && { ...limits, seconds: undefined };
}

/** Gives a function from an agent as it is now to that agent with the recording for its model and its tools. */
export function recordedAgents(stage: Stage): (agent: LoadedAgent) => LoadedAgent {
  const model = recordedModel(stage);
  const called = new Set(
    [...stage.take.state.calls.values()].filter(({ attempts }) => attempts > 0).map((call) => call.tool),
  );
  const own = tool({
    description: "",
    inputSchema: { type: "object" },
    effect: "read",
    untrusted: false,
    exposure: "direct",
    execute() {},
  });
  const added = Object.fromEntries(RUNTIME_TOOLS.filter((name) => called.has(name)).map((name) => [name, own]));
  const sources = new WeakMap<object, Readonly<Record<string, Tool>>>();
  /** The standing approvals of then, and none of now. */
  const grants: Policy = {
    grant({ callId }) {
      const granted = stage.take.eventsOf(stage.recorded(callId), "call.granted").at(-1);
      return granted && { id: granted.grant, reason: granted.reason };
    },
  };

  return (agent) => ({
    ...agent,
    model: agent.handOver === undefined ? model : undefined,
    modelProblem: undefined,
    compaction: false,
    limits: { ...withoutTime(agent.limits), perDay: undefined },
    retry: { attempts: 100, initialDelayMs: 0 },
    policies: [
      ...agent.policies.map((policy) => ({
        ...policy,
        grant: undefined,
        classifier: policy.classifier && recordedClassifier(stage, policy.classifier),
      })),
      grants,
    ],
    search: { ...agent.search, tool: (tools) => recordedTool(stage, agent.search.tool(tools)) },
    toolset: {
      async list(listing) {
        const source = await agent.toolset.list(listing);
        const tools = sources.get(source) ?? recordedTools(stage, { ...added, ...source });
        sources.set(source, tools);
        return tools;
      },
    },
  });
}
