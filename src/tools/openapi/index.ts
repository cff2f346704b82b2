import { resolve } from "node:path";
import { messageOf } from "../../core/errors.ts";
import type { Tool } from "../../core/tool.ts";
import { ServerUnavailable, type Toolset } from "../../core/toolset.ts";
import { Loaded } from "../loaded.ts";
import { toolPrefix } from "../names.ts";
import { overrideTools, type ToolOverrides } from "../overrides/index.ts";
import { CALL_KEYS } from "../overrides/options.ts";
import { checkApiOptions, isUrl, type OpenApiOptions } from "./options.ts";
import { secretsOf } from "./secrets.ts";

export type { OpenApiAuth, OpenApiOptions, OperationFilter } from "./options.ts";

/**
 * The operations of an OpenAPI document as tools, named `name__operationId`. The document is read when the toolset is
 * first listed, and again if it is listed after `close`. Throws at once if the options are malformed.
 */
export function openApiTools(name: string, given: OpenApiOptions): Required<Toolset<Tool>> {
  checkApiOptions(name, given);
  const options = { ...given, spec: isUrl(given.spec) ? given.spec : resolve(given.spec) };
  const api = new Loaded(async () => {
    try {
      return await (await import("./load.ts")).loadApi(name, options);
    } catch (error) {
      throw new ServerUnavailable(name, `The API \`${name}\` is unavailable. ${messageOf(error)}`, { cause: error });
    }
  });

  const toolset: Required<Toolset<Tool>> = {
    secrets: secretsOf(options),
    async list(listing) {
      const { tools, warnings } = await api.get(listing);
      for (const warning of warnings) listing.warn(warning);
      return tools;
    },
    close: async () => api.forget(),
  };
  return options.tools ? overrideTools(toolset, withFullNames(options.tools, toolPrefix(name))) : toolset;
}

function withFullNames(overrides: ToolOverrides, prefix: string): ToolOverrides {
  const full = (tool: string) => (tool.startsWith(prefix) ? tool : prefix + tool);
  return Object.fromEntries(
    Object.entries(overrides).map(([pattern, override]) => {
      const named = { ...override, ...(override.fallback && { fallback: [override.fallback].flat().map(full) }) };
      for (const key of CALL_KEYS) {
        const call = override[key];
        if (call) Object.assign(named, { [key]: { ...call, tool: full(call.tool) } });
      }
      return [full(pattern), named];
    }),
  );
}
