import { z } from "@hono/zod-openapi";
import { Hono } from "hono";
import type { Log } from "../core/log.ts";
import type { Store } from "../core/store.ts";
import { isScope } from "../tools/mcp/oauth/options.ts";
import type { McpServerOptions } from "../tools/mcp/options.ts";
import { listOf } from "./api/replies/parts.ts";
import { PRIVATE_HEADERS, type Routes } from "./api/route.ts";
import { AccountLinks } from "./auth/account-links.ts";
import { baseOf } from "./auth/metadata.ts";
import type { ServerEnv } from "./identity.ts";

const CALLBACK_PATH = "/oauth/callback";

const account = z.object({ server: z.string(), linked: z.boolean(), scopes: z.array(z.string()) }).openapi("Account");
const scope = z.string().refine(isScope, "A scope is one word, with no quotes in it.");
const linkRequest = z.strictObject({
  scopes: z.array(scope).max(50).describe("Asked for beside the usual ones, and those of the last link.").optional(),
});
const link = z.object({ url: z.string().describe("For a person to open, once."), expiresAt: z.iso.datetime() });
const unlinked = z.object({
  wasLinked: z.boolean(),
  revoked: z.boolean().describe("The authorization server confirmed that the tokens no longer work."),
});

export interface AccountsOptions {
  /** Only those with `oauth.perPrincipal` take accounts. */
  servers: Readonly<Record<string, McpServerOptions>>;
  store: Store;
  publicUrl(this: void, request: Request): URL;
  log: Log;
}

export interface AccountRoutes {
  /** Declares the routes by which a principal sees, links and unlinks their own accounts. */
  add(this: void, routes: Routes): void;
  /** Where a browser comes back to. It has no credential but its `state`. */
  callback: Hono<ServerEnv>;
}

export function accountRoutes({ servers, store, publicUrl, log }: AccountsOptions): AccountRoutes {
  const links = new AccountLinks(servers, store, log);
  const roles = ["run"] as const;

  function add(routes: Routes): void {
    routes.add(
      {
        id: "listAccounts",
        method: "get",
        path: "/v1/accounts",
        summary: "List the MCP servers at which you can link an account",
        roles,
        reply: listOf(account),
      },
      async ({ identity }) => ({ items: await links.list(identity.principal) }),
    );

    routes.add(
      {
        id: "linkAccount",
        method: "post",
        path: "/v1/accounts/{server}/link",
        summary: "Start linking your account at an MCP server",
        roles,
        body: linkRequest,
        reply: link,
      },
      async ({ identity, params, body: { scopes = [] }, request }) => {
        const wanted = { uri: baseOf(publicUrl(request)) + CALLBACK_PATH, scopes, signal: request.signal };
        const { url, expiresAt } = await links.start(params.server, identity.principal, wanted);
        return { url: url.href, expiresAt: new Date(expiresAt).toISOString() };
      },
    );

    routes.add(
      {
        id: "unlinkAccount",
        method: "post",
        path: "/v1/accounts/{server}/unlink",
        summary: "Delete and revoke the tokens of your account at an MCP server",
        roles,
        reply: unlinked,
      },
      ({ identity, params }) => links.unlink(params.server, identity.principal),
    );
  }

  const callback = new Hono<ServerEnv>();
  callback.get(CALLBACK_PATH, async (c) => {
    const { isLinked, message } = await links.finish(c.req.url);
    return c.text(message, isLinked ? 200 : 400, PRIVATE_HEADERS);
  });
  return { add, callback };
}
