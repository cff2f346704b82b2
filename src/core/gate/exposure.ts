import { isJsonObject, type Json } from "../json.ts";
import type { ToolDefinition } from "../model.ts";
import { parseArguments } from "../schema/arguments.ts";
import type { Exposure, Tool, ToolSummary } from "../tool.ts";

/** How an agent finds the tools that are not in every request. */
export interface ToolSearch {
  /** Definitions past this size together are deferred. */
  aboveTokens: number;
  tool(tools: readonly ToolSummary[]): Tool;
}

interface Exposed {
  originalName: string;
  tool: Tool;
  definition: ToolDefinition;
  exposure: Exposure;
}

export const SEARCH_TOOLS = "search_tools";

/** Lets a model call what it found, where a change to its tools would cost the prompt cache. It is never a call itself. */
export const CALL_TOOL: ToolDefinition = {
  name: "call_tool",
  description: `Call a tool that ${SEARCH_TOOLS} gave.`,
  inputSchema: {
    type: "object",
    properties: {
      name: { type: "string" },
      input: { type: "object", properties: {}, additionalProperties: true, description: "Its arguments." },
    },
    required: ["name", "input"],
  },
};

const CHARACTERS_PER_TOKEN = 4;
/** OpenAI refuses more than 128, and the runtime may add a few. */
const MAX_DIRECT = 124;

/**
 * Settles each tool's exposure, and gives that of the search tool if there is a use for one.
 * Past the limit the tools of servers and APIs are deferred first, and the agent's own only if that is not enough.
 */
export function assignExposure(entries: Exposed[], aboveTokens: number, warnings: string[]): Exposure | undefined {
  const runsCode = entries.some(({ tool }) => tool.kind === "composite" && tool.runsCode);
  const stranded = runsCode ? [] : entries.filter(({ exposure }) => exposure === "code");
  for (const entry of stranded) entry.exposure = "deferred";
  if (stranded.length > 0)
    warnings.push(
      'Some tools are exposed to code only, but nothing runs code, so they are deferred. Add "code" to `builtins`.',
    );

  const fits = () => {
    const direct = entries.filter(({ exposure }) => exposure === "direct").map(({ definition }) => definition);
    return direct.length <= MAX_DIRECT && JSON.stringify(direct).length <= aboveTokens * CHARACTERS_PER_TOKEN;
  };
  const undeclared = entries.filter(({ tool }) => !tool.exposure && !tool.describe && !("shape" in tool));
  for (const group of [undeclared.filter(({ originalName }) => originalName.includes("__")), undeclared]) {
    if (!fits()) for (const entry of group) entry.exposure = "deferred";
  }
  if (entries.some(({ exposure }) => exposure !== "direct")) return "direct";
  return runsCode ? "code" : undefined;
}

interface Definitions {
  definitions: readonly ToolDefinition[];
  entries: ReadonlyMap<string, Exposed>;
}

const extended = new WeakMap<ReadonlySet<string>, { base: Definitions; count: number; all: ToolDefinition[] }>();

/** The direct tools, then the found ones. While neither changes, it gives the same list. */
export function withFound(base: Definitions, found: ReadonlySet<string>): readonly ToolDefinition[] {
  if (found.size === 0) return base.definitions;
  const last = extended.get(found);
  if (last?.base === base && last.count === found.size) return last.all;
  const more = [...found].flatMap((name) => {
    const entry = base.entries.get(name);
    return entry?.exposure === "deferred" ? { ...entry.definition, found: true as const } : [];
  });
  const all = [...base.definitions, ...more];
  extended.set(found, { base, count: found.size, all });
  return all;
}

/** The call that a model means. Policy, approvers and the journal see that one, and never `call_tool`. */
export function dispatch(
  offered: readonly ToolDefinition[],
  tool: string,
  input: Json,
): { tool: string; input: Json; problem?: string } {
  const isWrapped =
    tool === CALL_TOOL.name &&
    offered.some(({ name, description }) => name === tool && description === CALL_TOOL.description);
  if (!isWrapped || !isJsonObject(input)) return { tool, input };
  const { name, input: inner = {}, ...strays } = input;
  if (typeof name !== "string" || Object.keys(strays).length > 0)
    return {
      tool,
      input,
      problem: `Not run: \`${tool}\` takes only a tool's \`name\`, and all of its arguments in \`input\`.`,
    };
  const parsed = typeof inner === "string" ? parseArguments(inner) : undefined;
  return { tool: name, input: parsed && parsed.problem === undefined ? parsed.value : inner };
}
