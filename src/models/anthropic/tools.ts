import type { BetaSystemMessageParam, BetaTool } from "@anthropic-ai/sdk/resources/beta/messages";
import { canonical } from "../../core/json.ts";
import type { ToolDefinition } from "../../core/model.ts";
import { member, memoize } from "../body.ts";

type Tools = readonly ToolDefinition[];

/** The first allows a change of tools among the messages, and the second allows it to hold a definition. */
export const TOOL_CHANGE_BETAS = ["mid-conversation-tool-changes-2026-07-01", "inline-tools-2026-09-15"];

export const encodeTools = memoize((tools: Tools) => member("tools", tools.map(toTool)));

/** The system message that turns one list of tools into another, or `null` if they are the same. */
export const encodeToolChange = memoize((before: Tools) =>
  memoize((after: Tools) => {
    const known = new Set(before.map(canonical));
    const kept = new Set(after.map(({ name }) => name));
    const removed = before.filter(({ name }) => !kept.has(name));
    const added = after.filter((tool) => !known.has(canonical(tool)));
    if (removed.length + added.length === 0) return null;
    const message: BetaSystemMessageParam = {
      role: "system",
      content: [
        ...removed.map(({ name }) => ({ type: "tool_removal", tool: { type: "tool_reference", name } }) as const),
        ...added.map(
          (tool) => ({ type: "tool_addition", tool: { type: "tool_definition", definition: toTool(tool) } }) as const,
        ),
      ],
    };
    return Buffer.from(JSON.stringify(message));
  }),
);

function toTool({ name, description, inputSchema }: ToolDefinition): BetaTool {
  return { name, ...(description && { description }), input_schema: { ...inputSchema, type: "object" } };
}
