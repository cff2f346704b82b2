import { isJsonObject, type JsonObject, toJson } from "../core/json.ts";
import type { Model, ModelRequest } from "../core/model.ts";
import { anthropic } from "./anthropic/protocol.ts";
import type { Api } from "./built-in.ts";
import type { Env } from "./credentials.ts";
import type { Endpoint } from "./endpoint.ts";
import { requestFailure } from "./failures.ts";
import { objectOf } from "./fields.ts";
import { openAiChat } from "./openai-chat/protocol.ts";
import { loadPricing } from "./prices.ts";
import { type Post, type Protocol, type Settings } from "./protocol.ts";
import { readReply } from "./read-reply.ts";
import { adaptSchema } from "./schema/adapt.ts";
import { createFetch } from "./transport.ts";

const PROTOCOLS: Record<Api, Protocol> = { anthropic, "openai-chat": openAiChat };

/** The SDK is loaded by the first request. */
export async function createModel(endpoint: Endpoint, env: Env): Promise<Model> {
  const { provider, api, baseUrl, model, config } = endpoint;
  const protocol = PROTOCOLS[api];
  const own = protocol.settings(endpoint);
  const settings: Settings = {
    api,
    baseUrl,
    model,
    ...own,
    options: objectOf(toJson(own.options)),
    ...(config.images === false && { images: false }),
  };
  const encode = protocol.encoder(settings);
  const { price, contextWindow } = await loadPricing(endpoint);
  let connecting: Promise<Post> | undefined;

  return {
    id: `${provider}/${model}`,
    settings,
    contextWindow: config.contextWindow ?? contextWindow,
    maxOutputTokens: settings.maxOutputTokens,
    addsTools: protocol.addsTools?.(settings),
    price,
    adaptSchema,
    async *stream(request, signal) {
      const post = await (connecting ??= createFetch(baseUrl, env).then((fetch) => protocol.connect(endpoint, fetch)));
      const response = await post(encode(request), signal).catch((error: unknown) => {
        throw requestFailure(error, endpoint);
      });
      yield* readReply(response, protocol.assembler(settings, endpoint, request), endpoint);
    },
  };
}

export function renderBody(settings: JsonObject | undefined, request: ModelRequest): string | undefined {
  return isSettings(settings) ? PROTOCOLS[settings.api].encoder(settings)(request).body.toString() : undefined;
}

function isSettings(value: JsonObject | undefined): value is Settings {
  const { api, baseUrl, model, limitField, maxOutputTokens = 0, options } = value ?? {};
  return (
    typeof api === "string" &&
    Object.hasOwn(PROTOCOLS, api) &&
    [baseUrl, model, limitField].every((field) => typeof field === "string") &&
    typeof maxOutputTokens === "number" &&
    isJsonObject(options)
  );
}
