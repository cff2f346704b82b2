import { isJsonObject, type JsonObject, toJson } from "../core/json.ts";
import { type Model, ModelError, type ModelRequest } from "../core/model.ts";
import type { Api } from "./built-in.ts";
import type { Env } from "./credentials.ts";
import type { Endpoint } from "./endpoint.ts";
import { requestFailure } from "./failures.ts";
import { objectOf } from "./fields.ts";
import { promptAfterPauses } from "./paused.ts";
import { loadPricing } from "./prices.ts";
import { type EncodedRequest, originOf, type Post, type Protocol, type Settings } from "./protocol.ts";
import { maxUsdOf, providerToolsOf } from "./provider-tools.ts";
import { readReply, readUnstreamed } from "./read-reply.ts";
import { adaptSchema } from "./schema/adapt.ts";
import { createTransport } from "./transport.ts";

const PROTOCOLS: Record<Api, () => Promise<Protocol>> = {
  anthropic: async () => (await import("./anthropic/protocol.ts")).anthropic,
  google: async () => (await import("./google/protocol.ts")).google,
  "openai-chat": async () => (await import("./openai-chat/protocol.ts")).openAiChat,
  "openai-responses": async () => (await import("./openai-responses/protocol.ts")).openAiResponses,
};

const AZURE_MAX_IMAGES = 50;

/** The SDK is loaded by the first request. */
export async function createModel(endpoint: Endpoint, env: Env): Promise<Model> {
  const { provider, api, baseUrl, model, config } = endpoint;
  const protocol = await PROTOCOLS[api]();
  const { price, contextWindow: listedWindow } = await loadPricing(endpoint);
  const { contextWindow = listedWindow } = config;
  const own = protocol.settings(endpoint, contextWindow);
  const providerTools = providerToolsOf(config);
  const usesComputers = protocol.usesComputers && (config.computerUse ?? protocol.usesComputers(endpoint));
  const settings: Settings = {
    api,
    baseUrl,
    model,
    ...own,
    options: objectOf(toJson(own.options)),
    ...(config.images === false ? { images: false } : usesComputers && { computerUse: true }),
    ...(providerTools.length > 0 && { providerTools }),
  };
  const encode = encoderOf(protocol, settings);
  const connect = async () => protocol.connect(endpoint, await createTransport(baseUrl, env));
  let connecting: Promise<Post> | undefined;

  return {
    id: `${provider}/${model}`,
    settings,
    contextWindow,
    maxOutputTokens: settings.maxOutputTokens,
    maxImages:
      config.maxImages ??
      (/\.azure\.(com|us)$/.test(URL.parse(baseUrl)?.hostname ?? "") ? AZURE_MAX_IMAGES : undefined),
    addsTools: protocol.addsTools?.(settings),
    compacts: settings.compacts,
    maxProviderUsd: maxUsdOf(providerTools),
    price,
    adaptSchema,
    async *stream(request, signal) {
      const post = await (connecting ??= connect());
      const encoded = encode(request);
      const body = await post(encoded, signal).catch((error: unknown) => {
        throw error instanceof ModelError ? error : requestFailure(error, endpoint);
      });
      const read = encoded.isUnstreamed ? readUnstreamed : readReply;
      yield* read(body, protocol.assembler(settings, endpoint, request), endpoint);
    },
  };
}

export async function renderBody(settings: JsonObject | undefined, request: ModelRequest): Promise<string | undefined> {
  if (!isSettings(settings)) return undefined;
  const protocol = await PROTOCOLS[settings.api]();
  return encoderOf(protocol, settings)(request).body.toString();
}

function encoderOf(protocol: Protocol, settings: Settings): (request: ModelRequest) => EncodedRequest {
  const encode = protocol.encoder(settings);
  const origin = originOf(settings);
  return (request) => encode({ ...request, messages: promptAfterPauses(request.messages, origin) });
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
