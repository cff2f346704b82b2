import { type FetchLike, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { requestHeaders } from "./credentials.ts";
import type { ServerAccess } from "./oauth/access.ts";
import { Account } from "./oauth/account.ts";
import { bearerFetch } from "./oauth/bearer.ts";
import { hasOwnAuthorization } from "./oauth/options.ts";
import type { HttpServerOptions } from "./options.ts";
import { postingFetch } from "./post.ts";

interface HttpSettings {
  url: URL;
  requestInit: RequestInit;
  fetch: FetchLike;
}

export function httpTransport(options: HttpServerOptions, access: ServerAccess): StreamableHTTPClientTransport {
  const { url, ...settings } = httpSettings(options, access);
  return new StreamableHTTPClientTransport(url, settings);
}

/** How any HTTP transport reaches a server: with the config's headers, and the token of a login. */
export function httpSettings(options: HttpServerOptions, access: ServerAccess): HttpSettings {
  const usesOAuth = options.oauth !== false && !hasOwnAuthorization(options);
  return {
    url: Object.assign(new URL(options.url), { username: "", password: "" }),
    requestInit: { headers: requestHeaders(options) },
    fetch: keepingRetryAfter(usesOAuth ? bearerFetch(new Account(access, options), postingFetch) : postingFetch),
  };
}

/** The SDK's own error drops the response's headers. */
function keepingRetryAfter(send: FetchLike): FetchLike {
  return async (url, init) => {
    const response = await send(url, init);
    const { status, headers } = response;
    if (status < 400 || !headers.has("retry-after")) return response;
    const text = await response.text().catch(() => "");
    throw Object.assign(new Error(text || response.statusText), { status, headers });
  };
}
