import { FairleadError, rejectUnknownOptions } from "../core/errors.ts";
import { isJson, isRecord, type JsonObject } from "../core/json.ts";
import { closest, suggest } from "../core/text.ts";
import { type Api, APIS, BUILT_IN_PROVIDERS, builtInProvider } from "./built-in.ts";

/** Dollars per million tokens. The cache rates default to `input`. */
export interface Rates {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
}

/** A tool that the provider runs by itself, such as web search. Its calls do not pass the gate. */
export interface ProviderToolConfig {
  /** As the provider's API takes it. */
  definition: JsonObject;
  usdPerCall: number;
  /** In one request. 5 by default. */
  maxUses?: number;
}

export interface ModelConfig {
  contextWindow?: number;
  maxOutputTokens?: number;
  usdPerMTok?: Rates;
  /** `false` for a model that takes no images: a line of text stands in for them. */
  images?: boolean;
  /** Whether the model takes PDFs. By default only hosted models that are known to. */
  files?: boolean;
  /** Whether to ask the provider to enforce schemas. By default only where it is known to. */
  strict?: boolean;
  /** Whether the provider compacts a long history and clears old results. By default only where it is known to. */
  serverCompaction?: boolean;
  providerTools?: ProviderToolConfig[];
  /** `false` offers a Claude model the shell and file tools as they are, and not as Anthropic's own. */
  nativeTools?: boolean;
  /** Whether the browser and the desktop are offered as the provider's own tools. By default only where it is known to have them. */
  computerUse?: boolean;
  /** The most images in one request. 100 by default, and 50 at Azure. The history is compacted to stay within it. */
  maxImages?: number;
  /** More fields for the request body, such as `temperature`; `null` leaves a field out. They are journaled. */
  options?: JsonObject;
}

export interface ProviderConfig {
  /** `openai-chat` by default. */
  api?: Api;
  baseUrl?: string;
  apiKey?: string;
  headers?: Record<string, string>;
  /** A client of the API's official SDK, used in place of ours. It brings its own address and credentials. */
  client?: object;
  models?: Record<string, ModelConfig>;
}

export type Providers = Record<string, ProviderConfig>;

/** Body fields that the adapters write themselves, and what to do in place of setting them. */
const RESERVED_OPTIONS = new Map([
  ["model", "The model is named as `provider/model`."],
  ...["messages", "input", "contents", "previous_response_id", "conversation"].map(
    (name) => [name, "The run supplies the history."] as const,
  ),
  ...["system", "instructions", "systemInstruction"].map((name) => [name, "Set the agent's `instructions`."] as const),
  ["tools", "Set the agent's `tools`, or `providerTools` beside `options`."],
  ["stream", "Replies are always streamed."],
  ["n", "A run reads one reply."],
  ...["max_tokens", "max_completion_tokens", "max_output_tokens", "n_predict"].map(
    (name) => [name, "Set `maxOutputTokens` beside `options`, so that budgets can count on it."] as const,
  ),
]);

/** Throws for the first mistake, naming its key and the likely fix. Never quotes a value that may be a credential. */
export function checkProviders(providers: unknown): asserts providers is Providers {
  for (const [name, provider] of entriesOf("providers", providers)) checkProvider(name, provider);
}

function checkProvider(name: string, provider: unknown): void {
  const key = `providers.${name}`;
  if (name === "" || name.includes("/")) refuse(key, "needs a name with no slash: models are named `provider/model`.");
  const { api, baseUrl, apiKey, headers, client, models } = fieldsOf(key, provider, [
    "api",
    "baseUrl",
    "apiKey",
    "headers",
    "client",
    "models",
  ]);
  if (api !== undefined) checkApi(`${key}.api`, api);
  if (client !== undefined) checkClient(key, client, { baseUrl, apiKey, headers });
  else if (baseUrl !== undefined) checkBaseUrl(`${key}.baseUrl`, baseUrl);
  else if (!builtInProvider(name)) {
    // An entry with nothing but `models` describes those of an AI SDK provider.
    const onlyDescribes = models !== undefined && [api, apiKey, headers].every((value) => value === undefined);
    if (!onlyDescribes || closest(name, Object.keys(BUILT_IN_PROVIDERS))) refuseWithoutUrl(name);
  }
  if (apiKey !== undefined) checkHeaderValue(`${key}.apiKey`, apiKey);
  for (const [header, value] of entriesOf(`${key}.headers`, headers)) {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(header)) refuse(`${key}.headers`, "has a name that is not legal in HTTP.");
    checkHeaderValue(`${key}.headers.${header}`, value);
  }
  for (const [model, config] of entriesOf(`${key}.models`, models)) checkModel(`${key}.models.${model}`, config);
}

export function refuseWithoutUrl(name: string): never {
  const meant = closest(name, Object.keys(BUILT_IN_PROVIDERS));
  const hint = meant === undefined ? "" : ` If you meant the built-in provider, its name is \`${meant}\`.`;
  refuse(`providers.${name}`, `needs a \`baseUrl\`, such as "http://127.0.0.1:8080/v1".${hint}`);
}

function checkApi(key: string, api: unknown): void {
  if (typeof api !== "string") refuse(key, `must be text.${suggest("", APIS)}`);
  if (!APIS.some((known) => known === api)) refuse(key, `cannot be "${api}".${suggest(api, APIS)}`);
}

function checkClient(key: string, client: unknown, others: Record<string, unknown>): void {
  if (!isRecord(client) || (typeof client.post !== "function" && !isRecord(client.models))) {
    refuse(`${key}.client`, "must be a client of the provider's SDK, such as `new OpenAI()`.");
  }
  for (const [name, value] of Object.entries(others)) {
    if (value !== undefined) refuse(`${key}.${name}`, "cannot be set beside `client`. Set it on the client.");
  }
}

export function checkBaseUrl(key: string, baseUrl: unknown): void {
  const url = typeof baseUrl === "string" ? URL.parse(baseUrl) : null;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    refuse(key, 'must be a URL that starts with http:// or https://, such as "http://127.0.0.1:8080/v1".');
  }
}

export function checkHeaderValue(key: string, value: unknown): void {
  if (typeof value !== "string") refuse(key, "must be text.");
  if (/[^\t -~]/.test(value.trim())) {
    refuse(key, "holds a line break or a character outside ASCII, which HTTP cannot carry. Copy it again.");
  }
}

function checkModel(key: string, config: unknown): void {
  const {
    usdPerMTok,
    options,
    providerTools,
    contextWindow,
    maxOutputTokens,
    maxImages = 1,
    ...flags
  } = fieldsOf(key, config, [
    "contextWindow",
    "maxOutputTokens",
    "usdPerMTok",
    "options",
    "images",
    "files",
    "nativeTools",
    "computerUse",
    "maxImages",
    "strict",
    "serverCompaction",
    "providerTools",
  ]);
  for (const [name, flag] of Object.entries(flags)) {
    if (flag !== undefined && typeof flag !== "boolean") refuse(`${key}.${name}`, "must be true or false.");
  }
  for (const [name, size] of Object.entries({ contextWindow, maxOutputTokens })) {
    if (size !== undefined && !(typeof size === "number" && Number.isSafeInteger(size) && size > 0)) {
      refuse(`${key}.${name}`, "must be a whole number of tokens, above 0.");
    }
  }
  if (!(Number.isSafeInteger(maxImages) && Number(maxImages) > 0))
    refuse(`${key}.maxImages`, "must be a whole number, above 0.");
  if (usdPerMTok !== undefined) checkRates(`${key}.usdPerMTok`, usdPerMTok);
  if (providerTools !== undefined) checkProviderTools(`${key}.providerTools`, providerTools);
  for (const [name, value] of entriesOf(`${key}.options`, options)) {
    if (RESERVED_OPTIONS.has(name)) refuse(`${key}.options.${name}`, `cannot be set. ${RESERVED_OPTIONS.get(name)}`);
    if (value !== undefined && !isJson(value)) refuse(`${key}.options.${name}`, "must be a JSON value.");
  }
}

function checkProviderTools(key: string, tools: unknown): void {
  if (!Array.isArray(tools)) refuse(key, "must be a list of `{ definition, usdPerCall }`.");
  for (const [index, tool] of tools.entries()) {
    const at = `${key}.${index}`;
    const { definition, usdPerCall, maxUses = 1 } = fieldsOf(at, tool, ["definition", "usdPerCall", "maxUses"]);
    if (!isJson(definition) || !isRecord(definition))
      refuse(`${at}.definition`, "must be the tool as the provider's API takes it.");
    if (!(typeof usdPerCall === "number" && Number.isFinite(usdPerCall) && usdPerCall >= 0)) {
      refuse(`${at}.usdPerCall`, "must be a number, 0 or more: budgets need the price of a call.");
    }
    if (!(Number.isSafeInteger(maxUses) && Number(maxUses) > 0))
      refuse(`${at}.maxUses`, "must be a whole number, above 0.");
  }
}

function checkRates(key: string, value: unknown): void {
  const names = ["input", "output", "cacheRead", "cacheWrite"];
  const rates = fieldsOf(key, value, names);
  for (const name of names) {
    const rate = rates[name];
    if (rate === undefined && name.startsWith("cache")) continue;
    if (!(typeof rate === "number" && Number.isFinite(rate) && rate >= 0)) {
      refuse(`${key}.${name}`, "must be a number, 0 or more: dollars per million tokens.");
    }
  }
}

function fieldsOf(key: string, value: unknown, known: readonly string[]): Record<string, unknown> {
  rejectUnknownOptions(`\`${key}\``, value, known);
  return Object.fromEntries(entriesOf(key, value));
}

function entriesOf(key: string, value: unknown = {}): [string, unknown][] {
  return isRecord(value) ? Object.entries(value) : refuse(key, "must be an object.");
}

function refuse(key: string, problem: string): never {
  throw new FairleadError("usage", `\`${key}\` ${problem}`);
}
