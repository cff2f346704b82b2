import { FairleadError } from "../../core/errors.ts";
import type { Endpoint } from "../endpoint.ts";
import { objectOf } from "../fields.ts";
import type { Post, Protocol } from "../protocol.ts";
import { isAnswered, readRefusal, type Transport } from "../transport.ts";
import { isGoogleClient, postThrough } from "./client.ts";
import { statusError } from "./errors.ts";
import { geminiAssembler } from "./reply.ts";
import { geminiEncoder } from "./request.ts";
import { takesComputerUse } from "./traits.ts";

const DEFAULT_VERSION = "v1beta";
const RESERVED = new Map([
  ["maxOutputTokens", "Set `maxOutputTokens` beside `options`, so that budgets can count on it."],
  ["candidateCount", "A run reads one reply."],
]);

/** Gemini's `streamGenerateContent`. It needs no SDK. */
export const google: Protocol = {
  settings(endpoint) {
    checkEndpoint(endpoint);
    const { baseUrl, client, config } = endpoint;
    const { maxOutputTokens, options = {} } = config;
    const { thinkingBudget, thinkingLevel } = objectOf(objectOf(options.generationConfig).thinkingConfig);
    const isVertex = client ? "vertexai" in client && client.vertexai === true : baseUrl.includes("/publishers/");
    return {
      maxOutputTokens,
      limitField: "maxOutputTokens",
      options,
      ...(config.files !== false && { files: true }),
      ...(config.strict !== false && { strict: true }),
      // Gemini refuses a level beside a budget, so the user's own takes the place of the agent's effort.
      traits: { isVertex, setsThinking: thinkingBudget !== undefined || thinkingLevel !== undefined },
    };
  },
  usesComputers: ({ model }) => takesComputerUse(model),
  encoder: geminiEncoder,
  assembler: (settings, _, { tools }) => geminiAssembler(settings, tools),
  async connect(endpoint, transport) {
    const { client } = endpoint;
    return client && isGoogleClient(client) ? postThrough(client, endpoint) : post(endpoint, transport);
  },
};

function checkEndpoint({ provider, model, client, keySource, config: { options = {} } }: Endpoint): void {
  if (client && !isGoogleClient(client)) {
    throw new FairleadError("usage", `${keySource} must be a \`GoogleGenAI\`, from the package \`@google/genai\`.`);
  }
  const key = `providers.${provider}.models.${model}.options`;
  for (const [name, fix] of RESERVED) {
    if (objectOf(options.generationConfig)[name] === undefined) continue;
    throw new FairleadError("usage", `\`${key}.generationConfig.${name}\` cannot be set. ${fix}`);
  }
}

function post(endpoint: Endpoint, transport: Transport): Post {
  const {
    baseUrl,
    model,
    query: { key, ...query },
    apiKey = key,
    headers,
  } = endpoint;
  const hasVersion = /\/v\d\w*(\/|$)/.test(new URL(baseUrl).pathname);
  const [, collection = "models", name = model] = /^(models|tunedModels)\/(.+)/.exec(model) ?? [];
  const path = `${hasVersion ? "" : `/${DEFAULT_VERSION}`}/${collection}/${encodeURIComponent(name)}`;
  const url = `${baseUrl}${path}:streamGenerateContent?${new URLSearchParams({ ...query, alt: "sse" }).toString()}`;
  const all = { "content-type": "application/json", ...(apiKey && { "x-goog-api-key": apiKey }), ...headers };
  const route = transport(url, all);

  return async ({ body }, signal) => {
    const response = await route(body, signal);
    if (isAnswered(response)) return response.body;
    const refusal = await readRefusal(response);
    throw statusError(refusal.status, refusal.text, refusal.headers);
  };
}
