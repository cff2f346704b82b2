import { FairleadError } from "../core/errors.ts";
import { suggest } from "../core/text.ts";
import { type Api, BUILT_IN_PROVIDERS, type BuiltInProvider, builtInProvider } from "./built-in.ts";
import {
  checkBaseUrl,
  checkHeaderValue,
  type ModelConfig,
  type ProviderConfig,
  type Providers,
  refuseWithoutUrl,
} from "./config.ts";
import { basicCredentials, type Env, isCredentialName } from "./credentials.ts";

/** Where one model is served, and how to be let in. */
export interface Endpoint {
  provider: string;
  model: string;
  api: Api;
  /** With no credentials, query or final slash, so it may be shown and journaled. */
  baseUrl: string;
  query: Record<string, string>;
  apiKey: string | undefined;
  /** The variable or the config key to look at when the key is refused. */
  keySource: string;
  /** Names are in lower case. */
  headers: Record<string, string>;
  /** The user's own SDK client. With one, `baseUrl` only tells who serves the model, and there is no key. */
  client?: object;
  config: ModelConfig;
}

/** The part of a request's URL that the SDK adds. People often paste it along with the base. */
const REQUEST_PATHS: Record<Api, RegExp> = {
  anthropic: /(\/v1(\/messages)?)?\/*$/,
  google: /(\/models(\/[^/]+:\w+)?)?\/*$/,
  "openai-chat": /(\/chat\/completions)?\/*$/,
  "openai-responses": /(\/responses)?\/*$/,
};

const VERTEX_URL = "https://aiplatform.googleapis.com";

export function resolveEndpoint(id: string, providers: Providers, env: Env): Endpoint {
  const [provider, model] = splitId(id, providers);
  const builtIn = builtInProvider(provider);
  const entry = own(providers, provider) ?? {};
  const config = own(entry.models ?? {}, model) ?? {};
  if (entry.client)
    return { provider, model, config, ...clientEndpoint(provider, entry.client, entry.api ?? builtIn?.api) };
  if (!builtIn && entry.baseUrl === undefined) refuseWithoutUrl(provider);
  const url = new URL(entry.baseUrl ?? builtInBaseUrl(builtIn, env));
  const api = entry.api ?? defaultApi(builtIn, url);
  const basic = basicCredentials(url);
  const headers = Object.fromEntries([
    ...(basic === undefined ? [] : [["authorization", `Basic ${basic}`] as const]),
    ...Object.entries(entry.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value.trim()] as const),
  ]);
  const key = findKey(provider, entry, env);
  if (key.apiKey === undefined && builtIn?.keyVariables.length && !Object.keys(headers).some(isCredentialName)) {
    const variables = builtIn.keyVariables.join(" or ");
    throw new FairleadError("usage", `${id} needs an API key. Set ${variables}, or \`providers.${provider}.apiKey\`.`);
  }
  return {
    provider,
    model,
    api,
    baseUrl: url.origin + url.pathname.replace(REQUEST_PATHS[api], ""),
    query: Object.fromEntries(url.searchParams),
    ...key,
    headers,
    config,
  };
}

/** People point the built-in providers at servers that speak only Chat Completions. */
function defaultApi(builtIn: BuiltInProvider | undefined, url: URL): Api {
  if (builtIn === BUILT_IN_PROVIDERS.openai && !isOpenAiHost(url.href)) return "openai-chat";
  if (builtIn === BUILT_IN_PROVIDERS.google && /\/openai(\/|$)/.test(url.pathname)) return "openai-chat";
  return builtIn?.api ?? "openai-chat";
}

function clientEndpoint(
  provider: string,
  client: object,
  chosen: Api | undefined,
): Omit<Endpoint, "provider" | "model" | "config"> {
  const api = "post" in client ? ("messages" in client ? "anthropic" : (chosen ?? "openai-chat")) : "google";
  const keySource = `\`providers.${provider}.client\``;
  if (chosen !== undefined && (chosen !== api || "chat" in client !== api.startsWith("openai"))) {
    throw new FairleadError("usage", `${keySource} is not a client of the SDK for the API "${chosen}".`);
  }
  const google = "vertexai" in client && client.vertexai === true ? VERTEX_URL : BUILT_IN_PROVIDERS.google.baseUrl;
  const url = URL.parse("baseURL" in client ? String(client.baseURL) : google);
  if (!url) throw new FairleadError("usage", `${keySource} has no usable \`baseURL\`.`);
  const baseUrl = url.origin + url.pathname.replace(REQUEST_PATHS[api], "");
  return { api, baseUrl, query: {}, apiKey: undefined, keySource, headers: {}, client };
}

/** OpenAI's own API, in any region, or Azure's. */
export function isOpenAiHost(url: string): boolean {
  return /(^|\.)(api\.openai|(openai|cognitiveservices|services\.ai)\.azure)\.com$/.test(new URL(url).hostname);
}

export function isLoopback(url: string): boolean {
  return /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(new URL(url).hostname);
}

function splitId(id: string, providers: Providers): [provider: string, model: string] {
  const known = [...new Set([...Object.keys(providers), ...Object.keys(BUILT_IN_PROVIDERS)])];
  const [provider = "", ...rest] = id.split("/");
  const model = rest.join("/");
  if (provider === "" || model === "") {
    const example = `anthropic/${BUILT_IN_PROVIDERS.anthropic.defaultModel}`;
    const form = `Name it as \`provider/model\`, such as \`${example}\`. Providers: ${known.join(", ")}.`;
    throw new FairleadError("usage", `\`${id}\` does not name a model. ${form}`);
  }
  if (!known.includes(provider)) {
    const fix = `To add it, set \`providers.${provider}.baseUrl\`.`;
    throw new FairleadError("usage", `No provider is named \`${provider}\`.${suggest(provider, known)} ${fix}`);
  }
  return [provider, model];
}

function builtInBaseUrl(builtIn: BuiltInProvider | undefined, env: Env): string {
  const { baseUrl = "", baseUrlVariable = "" } = builtIn ?? {};
  const value = env[baseUrlVariable]?.trim();
  if (!value) return baseUrl;
  const url = builtIn === BUILT_IN_PROVIDERS.ollama ? ollamaUrl(value) : value;
  checkBaseUrl(baseUrlVariable, url);
  return url;
}

/** `OLLAMA_HOST` is also the address that the server listens on, so it may lack a scheme, a host or a port. */
function ollamaUrl(value: string): string {
  const hasScheme = value.includes("://");
  const url = URL.parse(hasScheme ? value : `http://${value.replace(/^:/, "127.0.0.1:")}`);
  if (!url) return value;
  if (!hasScheme && !/:\d+(\/|$)/.test(value)) url.port = new URL(BUILT_IN_PROVIDERS.ollama.baseUrl).port;
  if (url.hostname === "0.0.0.0") url.hostname = "127.0.0.1";
  url.pathname = url.pathname.replace(/(\/v1)?\/*$/, "/v1");
  return url.href;
}

/** A provider of the user's own is never sent a key from the environment. */
function findKey(provider: string, entry: ProviderConfig, env: Env): Pick<Endpoint, "apiKey" | "keySource"> {
  const configured = entry.apiKey?.trim() || undefined;
  const variable = builtInProvider(provider)?.keyVariables.find((name) => env[name]?.trim());
  if (configured || !variable) return { apiKey: configured, keySource: `\`providers.${provider}.apiKey\`` };
  checkHeaderValue(variable, env[variable]);
  return { apiKey: env[variable]?.trim(), keySource: variable };
}

function own<T>(record: Record<string, T>, key: string): T | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

/** Whether the endpoint is this built-in provider: at its usual host, or under its name behind some gateway. */
export function isServedBy({ provider, api, baseUrl }: Endpoint, name: string): boolean {
  const builtIn = builtInProvider(name);
  if (!builtIn) return false;
  if (baseUrl === VERTEX_URL) return name === "google";
  return (
    new URL(baseUrl).host === new URL(builtIn.baseUrl).host ||
    (provider === name && (api === "anthropic") === (builtIn.api === "anthropic"))
  );
}
