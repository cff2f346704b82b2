import { ServerUnavailable } from "../core/toolset.ts";
import type { Tools } from "../tools/combine.ts";
import { toolPrefix } from "../tools/names.ts";
import { openApiTools } from "../tools/openapi/index.ts";
import { checkApiOptions, isUrl, type OpenApiOptions } from "../tools/openapi/options.ts";
import { checkOverrides } from "../tools/overrides/options.ts";
import { resolvePath } from "./places.ts";
import type { ApiEntries } from "./schema-openapi.ts";
import { isUnder } from "./source.ts";
import type { Surroundings } from "./surroundings.ts";
import { whyDisabled } from "./variables.ts";

interface ConfiguredApis {
  toolsets: Tools[];
  usable: Record<string, OpenApiOptions>;
  secrets: string[];
  /** The names of those that are switched off in the config. */
  disabled: string[];
}

/** The toolsets of the APIs in the config. No spec is read. `servers` are the names that MCP servers have taken. */
export function readApis(
  entries: ApiEntries | undefined,
  servers: readonly string[],
  { source, dir, gaps }: Pick<Surroundings, "source" | "dir" | "gaps">,
): ConfiguredApis {
  const owners = new Map(servers.map((name) => [toolPrefix(name), `the MCP server \`${name}\``]));
  const apis: ConfiguredApis = { toolsets: [], usable: {}, secrets: [], disabled: [] };
  for (const [name, { disabled, ...entry }] of Object.entries(entries ?? {})) {
    const path = ["openapi", name];
    if (disabled) {
      apis.disabled.push(name);
      continue;
    }
    const prefix = toolPrefix(name);
    const rival = owners.get(prefix);
    if (rival)
      throw source.mistake(path, `Its tools would start with \`${prefix}\`, like those of ${rival}. Rename one.`);
    owners.set(prefix, `the API \`${name}\``);

    const own = gaps.filter((gap) => isUnder(gap.path, path));
    if (own.length > 0) {
      const reason = whyDisabled(`The API \`${name}\``, own, source);
      apis.toolsets.push({ list: () => Promise.reject(new ServerUnavailable(name, reason)) });
      continue;
    }
    checkOverrides(entry.tools ?? {}, (steps, check) => source.check([...path, "tools", ...steps], check));
    const options = { ...entry, spec: isUrl(entry.spec) ? entry.spec : resolvePath(dir, entry.spec) };
    checkApiOptions(name, options, (key, problem) => source.mistake([...path, key], problem));
    const toolset = openApiTools(name, options);
    apis.usable[name] = options;
    apis.toolsets.push(toolset);
    apis.secrets.push(...toolset.secrets);
  }
  return apis;
}

/** A spec says where credentials go and which calls are reads, so an agent must no more edit it than the config. */
export function specFiles(entries: ApiEntries | undefined, dir: string): string[] {
  return Object.values(entries ?? {}).flatMap(({ spec }) => (isUrl(spec) ? [] : resolvePath(dir, spec)));
}
