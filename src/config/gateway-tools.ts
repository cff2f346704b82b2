import { ToolError } from "../core/errors.ts";
import { ToolResult } from "../core/tool-result.ts";
import { composite, type LeafTool, type Tool } from "../core/tool.ts";
import type { Toolset } from "../core/toolset.ts";
import { hideOutages } from "../runtime/policy/outages.ts";
import { codeTools } from "../tools/code/index.ts";
import type { Tools } from "../tools/combine.ts";
import { reshape } from "../tools/reshape.ts";
import { selectTools } from "../tools/select.ts";

/** How stale a look at the workspace's instructions and skills may be. */
const LOOK_MS = 5000;

/** Tools as a gateway serves them. `only` does not narrow `agents`, which were chosen by name. */
export function servedTools(
  tools: Tools,
  agents: Tools,
  { only, compact }: { only: readonly string[] | undefined; compact: boolean },
): Toolset<Tool> {
  const all = compact ? withCode(tools) : tools;
  const patterns = only && compact ? [...only, "run_code"] : only;
  const kept = patterns ? hideOutages(selectTools(all, "the gateway", { only: patterns }), patterns) : all;
  const setUp = new Set<string>();
  const served = reshape([kept, agents], (listed) => {
    const adapted = Object.entries(listed).flatMap(([name, tool]): [string, Tool][] => {
      if (tool.duty)
        return isNeeded(tool, listed) ? [[name, tool.kind === "leaf" ? once(name, tool, setUp) : tool]] : [];
      const runsCode = tool.kind === "composite" && tool.runsCode;
      return [[name, { ...tool, exposure: !runsCode && (compact || tool.exposure === "code") ? "code" : "direct" }]];
    });
    return { tools: Object.fromEntries(adapted), warnings: [], absences: [] };
  });
  // Toolsets read AGENTS.md and skills once for each run. Here each call is a run, so those of a few seconds count as one.
  return {
    ...served,
    list: (listing) => served.list({ ...listing, runId: `gateway-${Math.floor(Date.now() / LOOK_MS)}` }),
  };
}

/** A `run_code` that is there already keeps its limits. */
function withCode(tools: Tools): Tools {
  const code = codeTools();
  return reshape(tools, (listed) => ({ tools: { ...code, ...listed }, warnings: [], absences: [] }));
}

/** A check judges a model's answer, and the labels of the workspace's instructions reach a client only with a skill. */
function isNeeded(duty: Tool, listed: Readonly<Record<string, Tool>>): boolean {
  const isReading = duty.kind === "leaf" && duty.effect === "read";
  return duty.duty === "setup" && (!isReading || "use_skill" in listed);
}

/** A setup that changes a workspace is done once for it, and not for each call. */
function once(name: string, tool: LeafTool, done: Set<string>): LeafTool {
  if (tool.effect === "read") return tool;
  return {
    ...tool,
    async execute(input, context) {
      const key = JSON.stringify([name, context.workspace]);
      if (done.has(key)) return "Done by an earlier call.";
      const result = await tool.execute(input, context);
      done.add(key);
      return result;
    },
  };
}

/** Each runs its agent as a child, under the gateway's policy and budget as well as its own. */
export function agentTools(agents: readonly string[] | Readonly<Record<string, string>>): Record<string, Tool> {
  const described: [string, string][] = Array.isArray(agents)
    ? agents.map((name: string) => [name, `Give a task to the agent \`${name}\`, and get its answer.`])
    : Object.entries(agents);
  return Object.fromEntries(described.map(([name, description]) => [`agent__${name}`, agentTool(name, description)]));
}

function agentTool(name: string, description: string): Tool {
  return composite({
    description,
    inputSchema: {
      type: "object",
      properties: { prompt: { type: "string", minLength: 1, description: "The whole task. Nothing else is seen." } },
      required: ["prompt"],
      additionalProperties: false,
    },
    async execute({ prompt }, context) {
      const run = await context.run(name, prompt);
      if (run.status !== "done") throw new ToolError(`The agent \`${name}\` did not finish. ${run.reason ?? ""}`);
      return run.output === undefined ? run.text : new ToolResult(run.output, run.text);
    },
  });
}
