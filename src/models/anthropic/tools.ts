import type { BetaSystemMessageParam, BetaTool } from "@anthropic-ai/sdk/resources/beta/messages";
import { canonical, type JsonObject, toJson } from "../../core/json.ts";
import type { ToolDefinition } from "../../core/model.ts";
import { member, memoize } from "../body.ts";
import { countOf, objectOf, textOf } from "../fields.ts";
import type { Settings } from "../protocol.ts";
import type { ProviderTool } from "../provider-tools.ts";
import { ANTHROPIC_STRICT, strictSchema } from "../schema/strict.ts";
import { BASH, EDITOR, type NativeTools, nativeToolsOf } from "./native-tools.ts";
import { isCovered, type Toolset, toolsetOf, toolsetsFor } from "./toolsets.ts";

type Tools = readonly ToolDefinition[];
type Declaration = BetaTool | typeof BASH | typeof EDITOR | Toolset;

/** The first allows a change of tools among the messages, and the second allows it to hold a definition. */
export const TOOL_CHANGE_BETAS = ["mid-conversation-tool-changes-2026-07-01", "inline-tools-2026-09-15"];

const MAX_STRICT_TOOLS = 20;
/** Half of what one request may hold. The tools get one half and the answer the other, so that neither changes the other. */
export const STRICT_SHARE = { optionals: 12, unions: 8 };

export function nativesFor({ nativeTools }: Settings, tools: Tools): NativeTools {
  return nativeTools ? nativeToolsOf(tools) : new Map();
}

export function toolEncoders(settings: Settings) {
  function declare(tools: Tools): Declaration[] {
    const screens = toolsetsFor(settings, tools);
    const others = tools.filter((tool) => !isCovered(tool, screens));
    return [...screens.map(toolsetOf), ...others.flatMap((tool) => declarationOf(tool, nativesFor(settings, tools)))];
  }
  return {
    encodeTools: memoize((tools: Tools) => {
      const ours = settings.strict ? makeStrict(declare(tools)) : declare(tools);
      return member("tools", [...ours, ...(settings.providerTools ?? []).map(providerDeclaration)]);
    }),
    encodeToolChange: memoize((before: Tools) => memoize((after: Tools) => change(declare(before), declare(after)))),
  };
}

/** Makes tools strict, in order, while the request's limits have room. One that is added later is never strict. */
function makeStrict(declarations: Declaration[]): Declaration[] {
  const room = { tools: MAX_STRICT_TOOLS, ...STRICT_SHARE };
  return declarations.map((tool) => {
    if (room.tools === 0 || !("input_schema" in tool)) return tool;
    const strict = strictSchema(objectOf(toJson(tool.input_schema)), ANTHROPIC_STRICT);
    if (!strict || strict.optionals > room.optionals || strict.unions > room.unions) return tool;
    room.tools--;
    room.optionals -= strict.optionals;
    room.unions -= strict.unions;
    return { ...tool, input_schema: { ...strict.schema, type: "object" }, strict: true };
  });
}

/** Only some of the provider's tools take a limit. */
function providerDeclaration({ definition, maxUses }: ProviderTool): JsonObject {
  const takesLimit = /^(web_search|web_fetch|advisor)_/.test(textOf(definition.type));
  const limit = Math.min(maxUses, countOf(definition.max_uses) || maxUses);
  // The journal does not keep the order of keys, and a request must be rebuilt from it byte for byte.
  return objectOf(JSON.parse(canonical(takesLimit ? { ...definition, max_uses: limit } : definition)));
}

/** The system message that turns one list of tools into another, or `null` if they are the same. */
function change(before: Declaration[], after: Declaration[]): Buffer | null {
  const known = new Set(before.map(canonical));
  // A toolset has no name to be withdrawn by. A call to one that has gone is told so.
  const named = (tools: Declaration[]) => tools.filter((tool) => "name" in tool);
  const kept = new Set(named(after).map(({ name }) => name));
  const removed = named(before).filter(({ name }) => !kept.has(name));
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
