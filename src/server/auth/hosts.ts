import type { MiddlewareHandler } from "hono";
import { cors } from "hono/cors";
import { isLoopbackName } from "../../config/schema-auth.ts";
import { FairleadError } from "../../core/errors.ts";
import { shorten } from "../../core/text.ts";
import type { ServerEnv } from "../identity.ts";
import { Refusal } from "../refusal.ts";

export interface HostSettings {
  /** Where clients reach the server. It may be taken from the request, where none is configured. */
  publicUrl(this: void, request: Request): URL;
  allowedHosts?: readonly string[];
  allowedOrigins?: readonly string[];
}

const HOST = /^([\w.-]{1,253}|\[[\da-f:.]{2,45}\])(?::\d{1,5})?$/;
const EXPOSED_HEADERS = ["www-authenticate", "retry-after", "location", "mcp-session-id", "mcp-protocol-version"];

/** The name in a Host header, without its port. Nothing, if there is anything else in it. */
export function hostnameIn(host: string): string | undefined {
  return HOST.exec(host.toLowerCase())?.[1];
}

/** Refuses a name that is not ours, against DNS rebinding, and a page that is neither ours nor allowed. */
export function hostCheck(settings: HostSettings): MiddlewareHandler<ServerEnv> {
  const hosts = new Set(settings.allowedHosts?.map(readHost));
  const origins = new Set(settings.allowedOrigins);
  const allowCors = cors({ origin: [...origins], exposeHeaders: EXPOSED_HEADERS, maxAge: 600 });
  // Asked with a request of our own, since an answer taken from the caller's would vouch for any Host.
  const configured = () => settings.publicUrl(new Request("http://localhost/"));
  let own: URL | undefined;

  return async (c, next) => {
    own ??= configured();
    const host = c.req.header("host") ?? new URL(c.req.url).host;
    const hostname = hostnameIn(host) ?? "";
    if (!isLoopbackName(hostname) && hostname !== own.hostname && !hosts.has(hostname)) {
      const fix = "If it should, set `serve.publicUrl`, or add the name to `serve.allowedHosts`.";
      return forbid(`This server does not answer to the host \`${shorten(host, 100)}\`. ${fix}`);
    }
    const origin = c.req.header("origin");
    if (origin === undefined) return next();
    if (origins.has(origin)) return allowCors(c, next);
    const isPublic = origin === own.origin && origin !== "http://localhost";
    if (isPublic || ["http", "https"].some((scheme) => origin === `${scheme}://${host.toLowerCase()}`)) return next();
    const fix = "If they should, add it to `serve.allowedOrigins`.";
    return forbid(`Pages from the origin \`${shorten(origin, 100)}\` may not call this server. ${fix}`);
  };
}

function forbid(message: string): Response {
  return new Refusal("forbidden", message).toResponse();
}

function readHost(entry: string): string {
  const hostname = hostnameIn(entry);
  if (hostname !== undefined) return hostname;
  const fix = 'Give a whole name with no scheme or path, as in "fairlead.internal".';
  throw new FairleadError("usage", `\`serve.allowedHosts\` cannot hold \`${entry}\`. ${fix}`);
}
