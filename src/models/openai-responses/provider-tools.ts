import { FairleadError } from "../../core/errors.ts";
import type { JsonObject } from "../../core/json.ts";
import type { ProviderCall } from "../../core/model.ts";
import type { Endpoint } from "../endpoint.ts";
import { objectOf, textOf } from "../fields.ts";
import type { ProviderTool } from "../provider-tools.ts";
import { without } from "../schema/keywords.ts";

/** Their calls wait for an answer from the client, and a history in which they have none is refused. */
const RUN_BY_CLIENT = /^(function|custom|namespace|computer.*|local_shell|apply_patch|programmatic_tool_calling)$/;
/** The fields of a call that are not its input. */
const NOT_INPUT = ["id", "call_id", "type", "status", "created_by", "result", "results", "output", "outputs"];

export function checkProviderTools({ provider, model, config }: Endpoint): void {
  for (const [index, { definition }] of (config.providerTools ?? []).entries()) {
    const problem = problemWith(definition);
    const key = `providers.${provider}.models.${model}.providerTools.${index}.definition`;
    if (problem) throw new FairleadError("usage", `\`${key}\` ${problem}`);
  }
}

function problemWith({ type, execution, environment }: JsonObject): string | undefined {
  if (textOf(type) === "") return 'needs a `type`, such as "web_search".';
  if (type === "mcp") return "cannot be an MCP server. List it in `mcpServers`, so that its calls pass the gate.";
  const isLocalShell = type === "shell" && !textOf(objectOf(environment).type).startsWith("container");
  if (RUN_BY_CLIENT.test(textOf(type)) || isLocalShell || execution === "client") {
    return "is not a tool that the provider runs by itself. Give the agent a tool of your own, or a built-in one.";
  }
  return undefined;
}

/** The API has one limit for all its tools, so it is as many calls of the dearest as the budget has reserved for. */
export function maxToolCalls(tools: readonly ProviderTool[]): number {
  const dearest = dearestOf(tools);
  const uses = tools.reduce(
    (sum, { usdPerCall, maxUses }) => sum + maxUses * (usdPerCall === dearest ? 1 : usdPerCall / dearest),
    0,
  );
  return Math.floor(uses);
}

/** A call to a tool that is not among the configured ones is priced as the dearest of them. */
export function providerCallsOf(items: JsonObject[], tools: readonly ProviderTool[]): ProviderCall[] {
  return items.flatMap((item) => {
    const tool = /^(?!(?:function|computer)_call$)(.+)_call$/.exec(textOf(item.type))?.[1];
    if (tool === undefined) return [];
    const declared = tools.find(({ definition }) => textOf(definition.type).includes(tool));
    return [{ tool, input: item.action ?? without(item, NOT_INPUT), usd: declared?.usdPerCall ?? dearestOf(tools) }];
  });
}

function dearestOf(tools: readonly ProviderTool[]): number {
  return Math.max(0, ...tools.map(({ usdPerCall }) => usdPerCall));
}
