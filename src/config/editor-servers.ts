import { messageOf } from "../core/errors.ts";
import type { Tools } from "../tools/combine.ts";
import { mcpServer } from "../tools/mcp/index.ts";
import { checkServerOptions, type McpServerOptions } from "../tools/mcp/options.ts";
import { toolPrefix } from "../tools/names.ts";
import type { ConfiguredServer } from "./config.ts";

/**
 * Adds an editor's MCP servers to the config's, and gives their names. Their values are taken as they are, with no
 * variables. One that is malformed, or whose name is taken, is left out with a warning.
 */
export function addEditorServers(
  given: readonly [string, McpServerOptions][],
  { servers, toolsets }: { servers: Record<string, ConfiguredServer>; toolsets: Tools[] },
  apis: readonly string[],
  { workspace, warnings }: { workspace: string; warnings: string[] },
): string[] {
  const taken = new Set([...Object.keys(servers), ...apis].map(toolPrefix));
  return given.flatMap(([name, address]) => {
    const options = "url" in address ? address : { ...address, cwd: workspace };
    try {
      checkServerOptions(name, options);
      if (taken.has(toolPrefix(name)) || name in servers) throw new Error(`The name \`${name}\` is taken.`);
    } catch (error) {
      warnings.push(`One of the editor's MCP servers is left out. ${messageOf(error)}`);
      return [];
    }
    taken.add(toolPrefix(name));
    servers[name] = { status: "enabled", options };
    toolsets.push(mcpServer(name, options));
    return name;
  });
}
