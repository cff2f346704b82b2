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

/** As much of the Anthropic and OpenAI clients as we use. */
interface SdkClient {
  post(path: string, options: object): { asResponse(): Promise<Response> };
}

type Send = (
  path: string,
  body: Buffer,
  options: { signal: AbortSignal; headers?: Record<string, string> },
) => Promise<Response>;

/** Posts through the user's own client, or else through the one that `create` makes. */
export async function sender({ client }: Endpoint, create: () => Promise<SdkClient>): Promise<Send> {
  if (isSdkClient(client)) {
    // The clients for Azure, Bedrock and Vertex read and rewrite the body, so it cannot go as bytes.
    return (path, body, options) =>
      client.post(path, { ...options, body: JSON.parse(body.toString()), stream: true, maxRetries: 0 }).asResponse();
  }
  const ours = await create();
  return (path, body, options) => ours.post(path, { ...options, body, stream: true }).asResponse();
}

function isSdkClient(client: object | undefined): client is SdkClient {
  return client !== undefined && "post" in client;
}

/** For both of OpenAI's APIs. */
export function openAiSender(endpoint: Endpoint, fetch: Fetch): Promise<Send> {
  return sender(endpoint, async () => {
    const { OpenAI } = await import("./sdks/openai.ts");
    const ambient = { adminAPIKey: null, organization: null, project: null, webhookSecret: null };
    return withoutVariable(
      "OPENAI_CUSTOM_HEADERS",
      () => new OpenAI({ ...clientOptions(endpoint, fetch), ...ambient }),
    );
  });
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
