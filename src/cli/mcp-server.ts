import { FairleadError } from "../core/errors.ts";
import { suggest } from "../core/text.ts";
import type { McpServerOptions } from "../tools/mcp/options.ts";
import { configFor } from "./config.ts";
import type { GlobalOptions } from "./options.ts";
import { warn } from "./terminal/warn.ts";

/** The options of a server in the config, and the store, which may hold its login. Throws a usage error if it is not there, or cannot be used. */
export async function serverNamed(
  name: string,
  { config }: GlobalOptions,
): Promise<{ server: McpServerOptions; store: string }> {
  const { servers, warnings, runtimeOptions } = await configFor({ config });
  for (const warning of warnings) warn(warning);
  const server = Object.hasOwn(servers, name) ? servers[name] : undefined;
  if (server?.status === "enabled") return { server: server.options, store: runtimeOptions.store };
  const missing = `The config has no MCP server named \`${name}\`.${suggest(name, Object.keys(servers))}`;
  throw new FairleadError("usage", server?.reason ?? missing);
}
