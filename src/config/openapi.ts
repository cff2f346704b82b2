import { messageOf } from "../core/errors.ts";
import { ServerUnavailable } from "../core/toolset.ts";
import type { Tools } from "../tools/combine.ts";
import { toolPrefix } from "../tools/names.ts";
import { openApiTools } from "../tools/openapi/index.ts";
import { checkApiOptions, isUrl, type OpenApiOptions } from "../tools/openapi/options.ts";
import { checkOverrides } from "../tools/override-options.ts";
import { resolvePath } from "./places.ts";
import type { ApiEntries } from "./schema-openapi.ts";
import { isWithin, type Surroundings } from "./servers.ts";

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

    const causes = gaps.filter((gap) => isWithin(gap.path, path)).map((gap) => source.describe(gap.path, gap.problem));
    if (causes.length > 0) {
      const reason = `The API \`${name}\` is disabled. ${causes.slice(0, 5).join("\n")}`;
      apis.toolsets.push({ list: () => Promise.reject(new ServerUnavailable(name, reason)) });
      continue;
    }
    checkOverrides(entry.tools ?? {}, (steps, check) => {
      try {
        check();
      } catch (error) {
        throw source.mistake([...path, "tools", ...steps], messageOf(error));
      }
    });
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
