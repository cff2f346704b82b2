import { messageOf } from "../../core/errors.ts";
import type { Tool } from "../../core/tool.ts";
import { ServerUnavailable, type Toolset } from "../../core/toolset.ts";
import { withShared } from "../../stores/with-shared.ts";
import { toolPrefix } from "../names.ts";
import { withDeclared } from "../provenance/declared.ts";
import { credentialsOf } from "./credentials.ts";
import { type ListedTool, readListing } from "./listing.ts";
import { ServerAccess } from "./oauth/access.ts";
import { asPrincipal } from "./oauth/index.ts";
import { isPerPrincipal, mayHaveLogin } from "./oauth/options.ts";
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

export type ServerProbe =
  | {
      ok: true;
      protocolVersion: string;
      /** `name` is the full one, as in `github__create_issue`. The hints are the server's, trusted or not. */
      tools: ListedTool[];
      warnings: string[];
    }
  /** The cause and the fix, free of the server's credentials. */
  | { ok: false; error: string };

/** Starts a server, asks what it offers and stops it again. No tool is called. A login may be in `store`. */
export async function probeServer(
  name: string,
  options: McpServerOptions,
  signal?: AbortSignal,
  principal?: string,
  store?: string,
): Promise<ServerProbe> {
  try {
    checkServerOptions(name, options);
    const { connect } = await import("./connect.ts");
    const own = asPrincipal(name, options, principal);
    const { protocolVersion, offer } = await withShared(mayHaveLogin(own) ? store : undefined, async (shared) => {
      const access = new ServerAccess(name, own, shared?.documents);
      const { connection, offer: offered } = await connect(name, own, { access, signal });
      const found = { protocolVersion: connection.protocolVersion, offer: offered };
      await connection.close();
      return found;
    });
    const { tools, warnings } = readListing(name, offer.entries, offer);
    const named = tools.map((tool) => ({ ...tool, name: toolPrefix(name) + tool.name }));
    return { ok: true, protocolVersion, tools: named, warnings };
  } catch (error) {
    return { ok: false, error: messageOf(error) };
  }
}
