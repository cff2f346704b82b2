import { type Context, Hono } from "hono";
import type { AuthSettings } from "../../config/schema-auth.ts";
import type { ServerEnv } from "../identity.ts";
import { scopeToRun } from "./claims.ts";
import type { Rejection } from "./rejection.ts";

const WELL_KNOWN = "/.well-known/oauth-protected-resource";

type PublicUrl = (request: Request) => URL;

/** RFC 9728, for the API, `/mcp` and each `/mcp/:server`. Any name gets an answer, so none is given away. */
export function metadataRoutes({ oidc }: AuthSettings, publicUrl: PublicUrl): Hono<ServerEnv> {
  const scope = oidc && scopeToRun(oidc);
  const describe = (c: Context) =>
    c.json({
      resource: baseOf(publicUrl(c.req.raw)) + resourcePath(c.req.raw),
      resource_name: "Fairlead",
      bearer_methods_supported: ["header"],
      ...(oidc && { authorization_servers: [oidc.issuer] }),
      ...(scope && { scopes_supported: [scope] }),
    });
  const routes = new Hono<ServerEnv>();
  routes.on("GET", [WELL_KNOWN, `${WELL_KNOWN}/mcp`, `${WELL_KNOWN}/mcp/:server`], describe);
  return routes;
}

/** The WWW-Authenticate of a 401. */
export function challenge(request: Request, { kind }: Rejection, { oidc }: AuthSettings, publicUrl: PublicUrl): string {
  const path = resourcePath(request);
  const scope = oidc && path !== "" && scopeToRun(oidc);
  const parameters = [
    kind !== "missing" && 'error="invalid_token"',
    scope && `scope="${scope}"`,
    `resource_metadata="${baseOf(publicUrl(request))}${WELL_KNOWN}${path}"`,
  ];
  return `Bearer ${parameters.filter(Boolean).join(", ")}`;
}

/** With no slash at its end. */
export function baseOf({ origin, pathname }: URL): string {
  return origin + pathname.replace(/\/$/, "");
}

/** Read from the end, since the app may be mounted under any path. */
function resourcePath({ url }: Request): string {
  return /\/mcp(\/[^/]+)?$/.exec(new URL(url).pathname)?.[0] ?? "";
}
