import { isRecord } from "../core/json.ts";
import type { Endpoint } from "./endpoint.ts";
import { parseObject } from "./fields.ts";
import { bodyOfStream, type ResponseBody } from "./response-body.ts";
import { isAnswered, readRefusal, type Route, type Transport } from "./transport.ts";

/** The options that both SDKs share. Each is given, since a missing one would be read from the environment. */
export function clientOptions({ baseUrl, apiKey, headers, query }: Endpoint) {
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
    logLevel: "off",
  } as const;
}

/** As much of a user's own Anthropic or OpenAI client as we use. */
interface OwnClient {
  post(path: string, options: object): { asResponse(): Promise<Response> };
}

/** What an SDK knows that the transport does not: how a request is addressed and signed, and what a refusal means. */
interface Sdk {
  client: {
    buildRequest(options: {
      method: "post";
      path: string;
      headers?: Record<string, string>;
      body: Uint8Array;
      stream: true;
    }): Promise<{ url: string; req: { headers: Headers } }>;
  };
  errorOf(status: number, body: object | undefined, text: string | undefined, headers: Headers): Error;
}

type Send = (
  path: string,
  body: Buffer,
  options: { signal: AbortSignal; headers?: Record<string, string> },
) => Promise<ResponseBody>;

/** Posts through the user's own client, or else over the transport, as the SDK that `load` gives would. */
export async function sender({ client }: Endpoint, transport: Transport, load: () => Promise<Sdk>): Promise<Send> {
  if (isOwnClient(client)) {
    return async (path, body, options) => {
      // The clients for Azure, Bedrock and Vertex read and rewrite the body, so it cannot go as bytes.
      const request = client.post(path, { ...options, body: JSON.parse(body.toString()), stream: true, maxRetries: 0 });
      return bodyOfStream((await request.asResponse()).body);
    };
  }
  const sdk = await load();
  // Our key is fixed, so all requests to a path are alike but for their bodies.
  const routes = new Map<string, Route>();
  return async (path, body, { signal, headers }) => {
    const key = headers ? path + JSON.stringify(headers) : path;
    let route = routes.get(key);
    if (!route) {
      const { url, req } = await sdk.client.buildRequest({ method: "post", path, headers, body, stream: true });
      // These describe this machine, and retries that the SDK does not make.
      const sent = [...req.headers].filter(([name]) => !name.startsWith("x-stainless-"));
      routes.set(key, (route = transport(url, Object.fromEntries(sent))));
    }
    const response = await route(body, signal);
    if (isAnswered(response)) return response.body;
    const refusal = await readRefusal(response);
    const parsed = parseObject(refusal.text);
    throw sdk.errorOf(refusal.status, parsed, parsed ? undefined : refusal.text, refusal.headers);
  };
}

function isOwnClient(client: object | undefined): client is OwnClient {
  return client !== undefined && "post" in client;
}

/** For both of OpenAI's APIs. */
export function openAiSender(endpoint: Endpoint, transport: Transport): Promise<Send> {
  return sender(endpoint, transport, async () => {
    const { OpenAI } = await import("openai");
    const ambient = { adminAPIKey: null, organization: null, project: null, webhookSecret: null };
    return {
      client: withoutVariable("OPENAI_CUSTOM_HEADERS", () => new OpenAI({ ...clientOptions(endpoint), ...ambient })),
      // Some servers do not wrap their error.
      errorOf: (status, body, ...rest) =>
        OpenAI.APIError.generate(status, isRecord(body) && !body.error ? { error: body } : body, ...rest),
    };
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
