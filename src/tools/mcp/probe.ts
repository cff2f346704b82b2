import { messageOf } from "../../core/errors.ts";
import { withShared } from "../../stores/with-shared.ts";
import { toolPrefix } from "../names.ts";
import { type ListedTool, readListing } from "./listing.ts";
import { ServerAccess } from "./oauth/access.ts";
import { asPrincipal } from "./oauth/index.ts";
import { mayHaveLogin } from "./oauth/options.ts";
import { checkServerOptions, type McpServerOptions } from "./options.ts";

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
