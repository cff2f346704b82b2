import { isRecord } from "../../../core/json.ts";
import type { Env } from "../../../models/credentials.ts";
import { resolveEndpoint } from "../../../models/endpoint.ts";
import { readText } from "../../../models/response-body.ts";
import { createTransport, isAnswered, type Route } from "../../../models/transport.ts";
import type { Embed, EmbeddingOptions } from "./options.ts";

/** Several times what a batch of the widest vectors takes as JSON. */
const MAX_REPLY_MB = 32;

/** An OpenAI-compatible `/embeddings`. What it throws may quote the server, and so needs redacting. */
export function remoteEmbedder({ model, baseUrl, apiKey, headers }: EmbeddingOptions, env: Env): Embed {
  const endpoint = resolveEndpoint(`embeddings/${model}`, { embeddings: { baseUrl, apiKey, headers } }, {});
  const address = `${endpoint.baseUrl.replace(/\/embeddings$/, "")}/embeddings`;
  const url = Object.assign(new URL(address), { search: new URLSearchParams(endpoint.query).toString() });
  const sent = {
    "content-type": "application/json",
    ...(endpoint.apiKey !== undefined && { authorization: `Bearer ${endpoint.apiKey}` }),
    ...endpoint.headers,
  };
  let route: Route | undefined;

  return async (input, signal) => {
    route ??= (await createTransport(address, env))(url, sent);
    const body = Buffer.from(JSON.stringify({ model, input }));
    const response = await route(body, signal).catch((cause: unknown) => {
      throw new Error(`${address} gave no answer`, { cause });
    });
    const text = await readText(response.body, MAX_REPLY_MB).catch((error: unknown) => {
      throw error instanceof RangeError ? new Error(`${address} answered with more than ${MAX_REPLY_MB} MB`) : error;
    });
    if (!isAnswered(response)) throw new Error(`${address} answered ${response.status}: ${text}`);
    const vectors = vectorsIn(text);
    if (vectors?.length === input.length) return vectors;
    throw new Error(`${address} did not answer with one embedding for each text`);
  };
}

/** In the order of their `index`, which some servers leave out. */
function vectorsIn(text: string): number[][] | undefined {
  let reply: unknown;
  try {
    reply = JSON.parse(text);
  } catch {
    return undefined;
  }
  const entries: unknown[] = isRecord(reply) && Array.isArray(reply.data) ? reply.data : [];
  const vectors = entries
    .filter(isRecord)
    .toSorted((a, b) => Number(a.index ?? 0) - Number(b.index ?? 0))
    .map(({ embedding }) => embedding);
  return vectors.every(isVector) ? vectors : undefined;
}

function isVector(value: unknown): value is number[] {
  return Array.isArray(value) && value.length > 0 && value.every((number) => Number.isFinite(number));
}
