import { messageOf } from "../../core/errors.ts";
import type { Tool } from "../../core/tool.ts";
import { ServerUnavailable, type Toolset } from "../../core/toolset.ts";
import { withDeclared } from "../provenance/declared.ts";
import { credentialsOf } from "./credentials.ts";
import { isPerPrincipal } from "./oauth/options.ts";
import { checkServerOptions, type McpServerOptions } from "./options.ts";
import { PerPrincipalServer } from "./per-principal.ts";
import { SupervisedServer } from "./server.ts";

export type { McpServerOptions } from "./options.ts";

/**
 * The tools of one MCP server, named `name__tool`. It connects when it is first listed, and again if it is listed
 * after `close`. Throws at once if the options are malformed.
 */
export function mcpServer(name: string, options: McpServerOptions): Required<Toolset<Tool>> {
  checkServerOptions(name, options);
  const start = () =>
    isPerPrincipal(options) ? new PerPrincipalServer(name, options) : new SupervisedServer(name, options);
  let server: ReturnType<typeof start> | undefined;
  let closed: Promise<unknown> | undefined;
  const toolset: Required<Toolset<Tool>> = {
    secrets: credentialsOf(options),
    async list(listing) {
      try {
        return await (server ??= start()).list(listing);
      } catch (error) {
        listing.reportServer?.(name, messageOf(error));
        throw new ServerUnavailable(name, messageOf(error), { cause: error });
      }
    },
    async close() {
      // Agents that share the server each close it, and each must wait until it has gone.
      closed = Promise.all([closed, server?.close()]);
      server = undefined;
      await closed;
    },
  };
  // Tools that are shared between principals have these already: a copy would not be the same tool.
  return isPerPrincipal(options) ? toolset : withDeclared(toolset, options);
}
