import { FairleadError, rejectUnknownOptions } from "../core/errors.ts";
import { isJson, isRecord, type JsonObject } from "../core/json.ts";
import { closest, suggest } from "../core/text.ts";
import { type Api, BUILT_IN_PROVIDERS, builtInProvider } from "./built-in.ts";

/** Dollars per million tokens. The cache rates default to `input`. */
export interface Rates {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
}

export interface ModelConfig {
  contextWindow?: number;
  maxOutputTokens?: number;
  usdPerMTok?: Rates;
  /** `false` for a model that takes no images: a line of text stands in for those in tool results. */
  images?: boolean;
  /** `false` offers a Claude model the shell and file tools as they are, and not as Anthropic's own. */
  nativeTools?: boolean;
  /** More fields for the request body, such as `temperature`; `null` leaves a field out. They are journaled. */
  options?: JsonObject;
}

export interface ProviderConfig {
  /** `openai-chat` by default. */
  api?: Api;
  baseUrl?: string;
  apiKey?: string;
  headers?: Record<string, string>;
  models?: Record<string, ModelConfig>;
}

export type Providers = Record<string, ProviderConfig>;

const APIS = ["anthropic", "openai-chat"];
const SUBSTITUTES = new Map([
  ["openai-responses", 'Use "openai-chat", which OpenAI serves at the same URL.'],
  ["google", `Use "openai-chat" with the baseUrl ${BUILT_IN_PROVIDERS.google.baseUrl}, as \`google/MODEL\` does.`],
]);

/** Body fields that the adapters write themselves, and what to do in place of setting them. */
const RESERVED_OPTIONS = new Map([
  ["model", "The model is named as `provider/model`."],
  ["messages", "The run supplies them."],
  ["system", "Set the agent's `instructions`."],
  ["tools", "Set the agent's `tools`."],
  ["stream", "Replies are always streamed."],
  ["n", "A run reads one reply."],
  ...["max_tokens", "max_completion_tokens", "n_predict"].map(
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
  const { api, baseUrl, apiKey, headers, models } = fieldsOf(key, provider, [
    "api",
    "baseUrl",
    "apiKey",
    "headers",
    "models",
  ]);
  if (api !== undefined) checkApi(`${key}.api`, api);
  if (baseUrl !== undefined) checkBaseUrl(`${key}.baseUrl`, baseUrl);
  else if (!builtInProvider(name)) {
    const meant = closest(name, Object.keys(BUILT_IN_PROVIDERS));
    const hint = meant === undefined ? "" : ` If you meant the built-in provider, its name is \`${meant}\`.`;
    refuse(key, `needs a \`baseUrl\`, such as "http://127.0.0.1:8080/v1".${hint}`);
  }
  if (apiKey !== undefined) checkHeaderValue(`${key}.apiKey`, apiKey);
  for (const [header, value] of entriesOf(`${key}.headers`, headers)) {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(header)) refuse(`${key}.headers`, "has a name that is not legal in HTTP.");
    checkHeaderValue(`${key}.headers.${header}`, value);
  }
  for (const [model, config] of entriesOf(`${key}.models`, models)) checkModel(`${key}.models.${model}`, config);
}

function checkApi(key: string, api: unknown): void {
  if (typeof api !== "string") refuse(key, `must be text.${suggest("", APIS)}`);
  if (SUBSTITUTES.has(api)) refuse(key, `cannot be "${api}" in this version. ${SUBSTITUTES.get(api)}`);
  if (!APIS.includes(api)) refuse(key, `cannot be "${api}".${suggest(api, APIS)}`);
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
  const { usdPerMTok, options, images, nativeTools, ...sizes } = fieldsOf(key, config, [
    "contextWindow",
    "maxOutputTokens",
    "usdPerMTok",
    "options",
    "images",
    "nativeTools",
  ]);
  for (const [name, flag] of Object.entries({ images, nativeTools })) {
    if (flag !== undefined && typeof flag !== "boolean") refuse(`${key}.${name}`, "must be true or false.");
  }
  for (const [name, size] of Object.entries(sizes)) {
    if (size !== undefined && !(typeof size === "number" && Number.isSafeInteger(size) && size > 0)) {
      refuse(`${key}.${name}`, "must be a whole number of tokens, above 0.");
    }
  }
  if (usdPerMTok !== undefined) checkRates(`${key}.usdPerMTok`, usdPerMTok);
  for (const [name, value] of entriesOf(`${key}.options`, options)) {
    if (RESERVED_OPTIONS.has(name)) refuse(`${key}.options.${name}`, `cannot be set. ${RESERVED_OPTIONS.get(name)}`);
    if (value !== undefined && !isJson(value)) refuse(`${key}.options.${name}`, "must be a JSON value.");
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
