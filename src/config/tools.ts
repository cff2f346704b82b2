import { isTool } from "../core/tool.ts";
import { isAiSdkTool } from "../tools/ai-sdk.ts";
import type { ToolRecord, Tools } from "../tools/combine.ts";
import { toolPrefix } from "../tools/names.ts";
import { overrideTools } from "../tools/overrides/index.ts";
import { checkOverrides } from "../tools/overrides/options.ts";
import type { Settings } from "./schema.ts";
import type { Source } from "./source.ts";

export function readFunctions(functions: Record<string, unknown>, source: Source): ToolRecord {
  return Object.fromEntries(
    Object.entries(functions).map(([name, value]) => {
      if (isTool(value) || isAiSdkTool(value)) return [name, value];
      throw source.mistake(["tools", name], "It is not a tool. Make one with tool(), or put a toolset in `toolsets`.");
    }),
  );
}

export function readTools(
  settings: Settings,
  tools: Tools[],
  { on, off }: Record<"on" | "off", string[]>,
  source: Source,
): Tools {
  checkOverrides(settings.tools ?? {}, (path, check) => source.check(["tools", ...path], check));
  // The overrides of a server that is switched off would only warn that they match nothing.
  const isOf = (names: string[], pattern: string) => names.some((name) => pattern.startsWith(toolPrefix(name)));
  const overrides = Object.entries(settings.tools ?? {}).filter(([key]) => isOf(on, key) || !isOf(off, key));
  return source.check(["toolsets"], () =>
    overrideTools([...tools, ...(settings.toolsets ?? [])], Object.fromEntries(overrides)),
  );
}
