import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { requestHeaders } from "./credentials.ts";
import type { HttpServerOptions } from "./options.ts";

export function httpTransport(options: HttpServerOptions): StreamableHTTPClientTransport {
  const url = Object.assign(new URL(options.url), { username: "", password: "" });
  return new StreamableHTTPClientTransport(url, {
    requestInit: { headers: requestHeaders(options) },
    fetch: fetchKeepingRetryAfter,
  });
}

/** The SDK's own error drops the response's headers. */
async function fetchKeepingRetryAfter(url: string | URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
  const { status, headers } = response;
  if (status < 400 || !headers.has("retry-after")) return response;
  const text = await response.text().catch(() => "");
  throw Object.assign(new Error(text || response.statusText), { status, headers });
}
