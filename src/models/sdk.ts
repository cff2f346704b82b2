import type { Endpoint } from "./endpoint.ts";
import { type Fetch, IDLE_TIMEOUT_MS } from "./transport.ts";

/** The options that both SDKs share. Each is given, since a missing one would be read from the environment. */
export function clientOptions({ baseUrl, apiKey, headers, query }: Endpoint, fetch: Fetch) {
  return {
    baseURL: baseUrl,
    // With no key the SDKs look for one in variables and profiles. The header below keeps this stand-in off the wire.
    apiKey: apiKey ?? "none",
    defaultHeaders: {
      ...(apiKey === undefined && { authorization: null }),
      "content-type": "application/json",
      ...headers,
    },
    defaultQuery: query,
    fetch,
    maxRetries: 0,
    logLevel: "off",
    // Later than the transport's own, whose error says more.
    timeout: 2 * IDLE_TIMEOUT_MS,
  } as const;
}

/** Hides a variable from a constructor. The SDKs have no option that stops them adding its headers to every request. */
export function withoutVariable<T>(name: string, construct: () => T): T {
  const value = process.env[name];
  if (value === undefined) return construct();
  delete process.env[name];
  try {
    return construct();
  } finally {
    process.env[name] = value;
  }
}
