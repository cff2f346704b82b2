import { escape, type Pair } from "./styles.ts";

export interface ApiRequest {
  method: string;
  url: URL;
  headers: Headers;
  body?: Buffer<ArrayBuffer>;
}

/** What the config adds to a request, unescaped. */
export type Credentials = Record<"header" | "query" | "cookie", Pair[]>;

export const NO_CREDENTIALS: Credentials = { header: [], query: [], cookie: [] };

const MAX_REDIRECTS = 5;

export function isRead(method: string): boolean {
  return ["GET", "HEAD", "OPTIONS"].includes(method);
}

/**
 * Follows redirects within the request's origin only, and gives any other as the response. A write follows only 307
 * and 308, which say that it was not carried out.
 */
export async function send(request: ApiRequest, credentials: Credentials, signal: AbortSignal): Promise<Response> {
  const { method, body } = request;
  const headers = withCredentials(request.headers, credentials);
  const followed = isRead(method) ? [301, 302, 303, 307, 308] : [307, 308];
  let { url } = request;
  for (let redirects = 0; ; redirects++) {
    const response = await fetch(withQuery(url, credentials.query), {
      method,
      headers,
      body,
      signal,
      redirect: "manual",
    });
    const location = response.headers.get("location");
    const next = location !== null && followed.includes(response.status) ? URL.parse(location, url.href) : null;
    if (next?.origin !== url.origin || redirects === MAX_REDIRECTS) return response;
    await response.body?.cancel();
    url = next;
  }
}

/** The body, decompressed. Reading stops as soon as it passes the limit. */
export async function readBytes(response: Response, limit: number): Promise<{ bytes: Buffer; isCut: boolean }> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of response.body ?? []) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > limit) break;
  }
  return { bytes: Buffer.concat(chunks), isCut: length > limit };
}

function withCredentials(own: Headers, credentials: Credentials): Headers {
  const headers = new Headers(own);
  for (const [name, value] of credentials.header) headers.set(name, value);
  const cookies = new Set([
    credentials.header.find(([name]) => name.toLowerCase() === "cookie")?.[1],
    ...credentials.cookie.map(([name, value]) => `${name}=${value.replace(/[\s",;\\]/g, escape)}`),
    own.get("cookie"),
  ]);
  const cookie = [...cookies].filter(Boolean).join("; ");
  if (cookie !== "") headers.set("cookie", cookie);
  return headers;
}

/** A redirect may already repeat them. */
function withQuery(url: URL, pairs: Pair[]): URL {
  const added = pairs.filter(([name]) => !url.searchParams.has(name)).map((pair) => pair.map(escape).join("="));
  const full = new URL(url);
  full.search = [url.search.slice(1), ...added].filter((part) => part !== "").join("&");
  return full;
}
