import type { BetaSystemMessageParam, BetaTool } from "@anthropic-ai/sdk/resources/beta/messages";
import { canonical } from "../../core/json.ts";
import type { ToolDefinition } from "../../core/model.ts";
import { member, memoize } from "../body.ts";
import type { Settings } from "../protocol.ts";
import { BASH, EDITOR, type NativeTools, nativeToolsOf } from "./native-tools.ts";

type Tools = readonly ToolDefinition[];
type Declaration = BetaTool | typeof BASH | typeof EDITOR;

/** The first allows a change of tools among the messages, and the second allows it to hold a definition. */
export const TOOL_CHANGE_BETAS = ["mid-conversation-tool-changes-2026-07-01", "inline-tools-2026-09-15"];

export function nativesFor({ nativeTools }: Settings, tools: Tools): NativeTools {
  return nativeTools ? nativeToolsOf(tools) : new Map();
}

export function toolEncoders(settings: Settings) {
  const declare = (tools: Tools) => tools.flatMap((tool) => declarationOf(tool, nativesFor(settings, tools)));
  return {
    encodeTools: memoize((tools: Tools) => member("tools", declare(tools))),
    encodeToolChange: memoize((before: Tools) => memoize((after: Tools) => change(declare(before), declare(after)))),
  };
}

/** The system message that turns one list of tools into another, or `null` if they are the same. */
function change(before: Declaration[], after: Declaration[]): Buffer | null {
  const known = new Set(before.map(canonical));
  const kept = new Set(after.map(({ name }) => name));
  const removed = before.filter(({ name }) => !kept.has(name));
  const added = after.filter((tool) => !known.has(canonical(tool)));
  if (removed.length + added.length === 0) return null;
  const message: BetaSystemMessageParam = {
    role: "system",
    content: [
      ...removed.map(({ name }) => ({ type: "tool_removal", tool: { type: "tool_reference", name } }) as const),
      ...added.map((definition) => ({ type: "tool_addition", tool: { type: "tool_definition", definition } }) as const),
    ],
  };
  return Buffer.from(JSON.stringify(message));
}

/** The editor takes the place of one of its three tools, and the other two are left out. */
function declarationOf({ name, description, inputSchema, shape }: ToolDefinition, natives: NativeTools): Declaration[] {
  if (shape && natives.has(shape)) return shape === "shell" ? [BASH] : shape === "edit-file" ? [EDITOR] : [];
  return [{ name, ...(description && { description }), input_schema: { ...inputSchema, type: "object" } }];
}
