import { resolve } from "node:path";
import { messageOf } from "../../core/errors.ts";
import type { Tool } from "../../core/tool.ts";
import { ServerUnavailable, type Toolset } from "../../core/toolset.ts";
import { toolPrefix } from "../names.ts";
import { CALL_KEYS } from "../override-options.ts";
import { overrideTools, type ToolOverrides } from "../overrides.ts";
import type { LoadedApi } from "./load.ts";
import { checkApiOptions, isUrl, type OpenApiOptions } from "./options.ts";
import { secretsOf } from "./secrets.ts";

export type { OpenApiAuth, OpenApiOptions, OperationFilter } from "./options.ts";

/** A toolset is listed before every step and call, and a spec that cannot be fetched must not delay each of them. */
const RELOAD_AFTER_MS = 30_000;

/**
 * The operations of an OpenAPI document as tools, named `name__operationId`. The document is read when the toolset is
 * first listed, and again if it is listed after `close`. Throws at once if the options are malformed.
 */
export function openApiTools(name: string, given: OpenApiOptions): Required<Toolset<Tool>> {
  checkApiOptions(name, given);
  const options = { ...given, spec: isUrl(given.spec) ? given.spec : resolve(given.spec) };
  let api: Promise<LoadedApi> | undefined;
  let reloadAt = Infinity;

  async function load(): Promise<LoadedApi> {
    reloadAt = Infinity;
    try {
      return await (await import("./load.ts")).loadApi(name, options);
    } catch (error) {
      reloadAt = Date.now() + RELOAD_AFTER_MS;
      throw new ServerUnavailable(name, `The API \`${name}\` is unavailable. ${messageOf(error)}`, { cause: error });
    }
  }

  const toolset: Required<Toolset<Tool>> = {
    secrets: secretsOf(options),
    async list(listing) {
      if (!api || Date.now() >= reloadAt) api = load();
      const { tools, warnings } = await api;
      for (const warning of warnings) listing.warn(warning);
      return tools;
    },
    close: async () => void (api = undefined),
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
