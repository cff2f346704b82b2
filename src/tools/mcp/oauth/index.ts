import { FairleadError, rejectUnknownOptions } from "../../../core/errors.ts";
import type { Documents } from "../../../core/shared.ts";
import { withShared } from "../../../stores/with-shared.ts";
import { checkServerOptions, type McpServerOptions } from "../options.ts";
import { ServerAccess } from "./access.ts";
import type { Account } from "./account.ts";
import type { Login, McpLoginOptions } from "./login.ts";
import type { Logout } from "./logout.ts";
import { forPrincipal, hasOwnAuthorization, isPerPrincipal, isScope } from "./options.ts";
import { loginFailure } from "./refusal.ts";

export type { McpLoginOptions } from "./login.ts";
export type { OAuthOptions } from "./options.ts";

/**
 * Signs in to the server that `mcpServer(name, server)` connects to, and stores its tokens.
 * A login that fails throws a `ToolError` with the cause, and leaves the earlier one as it was.
 */
export async function mcpLogin(name: string, server: McpServerOptions, options: McpLoginOptions): Promise<Login> {
  rejectUnknownOptions("mcpLogin()", options, ["onUrl", "scopes", "principal", "store", "signal"]);
  const { scopes = [] } = options;
  if (typeof options.onUrl !== "function") throw usage("mcpLogin() needs `onUrl`, to show a person the URL.");
  if (!Array.isArray(scopes) || !scopes.every(isScope)) throw usage("A scope is one word, with no quotes in it.");
  const account = await accountOf(name, server, options.principal);
  const where = `The MCP server \`${name}\``;
  if ("url" in server && server.oauth === false) throw usage(`${where} has \`oauth\` switched off.`);
  if ("url" in server && hasOwnAuthorization(server)) {
    throw usage(`${where} has an Authorization of its own, in \`headers\` or its \`url\`. Remove that to sign in.`);
  }
  if (account.isMachine && scopes.length > 0) throw usage(`${where} takes its scopes only from \`oauth.scopes\`.`);
  const { login } = await import("./login.ts");
  return onStore(account, options.store, async () => {
    try {
      return await login(account, options);
    } catch (error) {
      options.signal?.throwIfAborted();
      throw loginFailure(account.access, error);
    }
  });
}

/** Deletes a server's tokens, and revokes them where its authorization server allows. */
export async function mcpLogout(
  name: string,
  server: McpServerOptions,
  options: Pick<McpLoginOptions, "principal" | "store"> = {},
): Promise<Logout> {
  rejectUnknownOptions("mcpLogout()", options, ["principal", "store"]);
  const account = await accountOf(name, server, options.principal);
  const { logout } = await import("./logout.ts");
  return onStore(account, options.store, () => logout(account));
}

function onStore<T>({ access }: Account, store: unknown, work: () => Promise<T>): Promise<T> {
  if (store !== undefined && typeof store !== "string") throw usage("`store` must be a path or a Postgres URL.");
  return withShared(store, (shared) => {
    access.documents = shared?.documents;
    return work();
  });
}

export async function accountOf(
  name: string,
  server: McpServerOptions,
  principal?: string,
  documents?: Documents,
): Promise<Account> {
  checkServerOptions(name, server);
  if (!("url" in server)) {
    throw usage(`The MCP server \`${name}\` is a local program, which has no login. Give it credentials in \`env\`.`);
  }
  const own = asPrincipal(name, server, principal);
  const { Account } = await import("./account.ts");
  return new Account(new ServerAccess(name, own, documents), own);
}

/** Throws a usage error unless a principal is given exactly where each has their own account. */
export function asPrincipal<Server extends McpServerOptions>(name: string, server: Server, principal?: string): Server {
  const where = `The MCP server \`${name}\``;
  if (!isPerPrincipal(server)) {
    if (principal === undefined) return server;
    throw usage(`${where} has one login for all. To give each principal their own, set its \`oauth.perPrincipal\`.`);
  }
  if (typeof principal === "string" && principal !== "") return forPrincipal(server, principal);
  throw usage(`${where} has an account for each principal. Say whose, with \`--principal\` or \`principal\`.`);
}

function usage(message: string): FairleadError {
  return new FairleadError("usage", message);
}
