import { messageOf } from "../../core/errors.ts";
import type { Tool } from "../../core/tool.ts";
import type { Toolset } from "../../core/toolset.ts";
import { withDeclared } from "../provenance/declared.ts";
import { credentialsOf } from "./credentials.ts";
import { type ListedTool, readListing } from "./listing.ts";
import { checkServerOptions, type McpServerOptions, toolPrefix } from "./options.ts";
import { SupervisedServer } from "./server.ts";

export type { McpServerOptions } from "./options.ts";

/**
 * The tools of one MCP server, named `name__tool`. It connects when it is first listed, and again if it is listed
 * after `close`. Throws at once if the options are malformed.
 */
export function mcpServer(name: string, options: McpServerOptions): Required<Toolset<Tool>> {
  checkServerOptions(name, options);
  let server: SupervisedServer | undefined;
  let closed: Promise<unknown> | undefined;
  const toolset: Required<Toolset<Tool>> = {
    secrets: credentialsOf(options),
    list: (listing) => (server ??= new SupervisedServer(name, options)).list(listing),
    async close() {
      // Agents that share the server each close it, and each must wait until it has gone.
      closed = Promise.all([closed, server?.close()]);
      server = undefined;
      await closed;
    },
  };
  return withDeclared(toolset, options);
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

/** Starts a server, asks what it offers and stops it again. No tool is called. */
export async function probeServer(name: string, options: McpServerOptions, signal?: AbortSignal): Promise<ServerProbe> {
  try {
    checkServerOptions(name, options);
    const { connect } = await import("./connect.ts");
    const { connection, offer } = await connect(name, options, { signal });
    const { protocolVersion } = connection;
    await connection.close();
    const { tools, warnings } = readListing(name, offer.entries, offer);
    const named = tools.map((tool) => ({ ...tool, name: toolPrefix(name) + tool.name }));
    return { ok: true, protocolVersion, tools: named, warnings };
  } catch (error) {
    return { ok: false, error: messageOf(error) };
  }
}
