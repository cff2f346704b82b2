import type { JsonObject } from "../core/json.ts";
import type { Model, TokenUsage } from "../core/model.ts";
import type { ModelConfig, Rates } from "./config.ts";
import { type Endpoint, isLoopback, isServedBy } from "./endpoint.ts";
import { objectOf } from "./fields.ts";

type Pricing = { price?: Model["price"]; contextWindow?: number };

const LISTED_PROVIDERS = ["anthropic", "openai", "google", "openrouter"];
/** Request fields that select another rate. */
const RATE_OPTIONS = new Set(["service_tier", "speed", "inference_geo"]);

/** The config's rates, else those bundled with genai-prices. With neither there is no `price`: unknown is not free. */
export async function loadPricing(endpoint: Endpoint): Promise<Pricing> {
  const { model, config } = endpoint;
  const usdPerMTok = config.usdPerMTok ?? (runsOnThisMachine(endpoint) ? { input: 0, output: 0 } : undefined);
  const providerId = usdPerMTok && config.contextWindow ? undefined : await listedProvider(endpoint);
  return pricingFor(providerId, model, { ...config, usdPerMTok });
}

/** The same, given the provider's id in the bundled data. */
export async function pricingFor(providerId: string | undefined, model: string, config: ModelConfig): Promise<Pricing> {
  const { usdPerMTok: rates, contextWindow } = config;
  const listed =
    providerId === undefined || (rates && contextWindow) ? {} : await listedPricing(providerId, model, config);
  return rates ? { ...listed, price: (usage) => priceAt(rates, usage) } : listed;
}

/** Any other server on loopback may be a gateway to a paid one, as Ollama is for its cloud models. */
function runsOnThisMachine({ provider, baseUrl, model }: Endpoint): boolean {
  return provider === "ollama" && isLoopback(baseUrl) && !/[:-]cloud$/.test(model);
}

export function priceAt({ input, output, cacheRead = input, cacheWrite = input }: Rates, usage: TokenUsage): number {
  const cached = usage.cacheReadTokens * cacheRead + usage.cacheWriteTokens * cacheWrite;
  return (usage.inputTokens * input + cached + usage.outputTokens * output) / 1e6;
}

/** The price list is chosen by who serves the model, never by the model's name. */
async function listedProvider(endpoint: Endpoint): Promise<string | undefined> {
  const { baseUrl } = endpoint;
  const builtIn = LISTED_PROVIDERS.find((name) => isServedBy(endpoint, name));
  if (builtIn !== undefined || isLoopback(baseUrl) || !baseUrl.startsWith("https:")) return builtIn;
  const { findProvider } = await import("@pydantic/genai-prices");
  const provider = findProvider({ providerApiUrl: baseUrl });
  return provider && isAt(provider.api_pattern, baseUrl) ? provider.id : undefined;
}

async function listedPricing(providerId: string, model: string, { options = {} }: ModelConfig): Promise<Pricing> {
  const { calcPrice, findProvider } = await import("@pydantic/genai-prices");
  if (findProvider({ providerId })?.id !== providerId) return {};

  const lookUp = { providerId, priceContext: rateOptions(options) };
  const cachesForAnHour = objectOf(options.cache_control).ttl === "1h";
  const found = calcPrice({ input_tokens: 1000, output_tokens: 1000 }, model, lookUp);
  const contextWindow = found?.model.context_window;
  // The data also lists routers and previews, which have no price of their own.
  if (!found || (found.total_price === 0 && !model.endsWith(":free"))) return { contextWindow };
  return {
    contextWindow,
    price({ inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens }) {
      const usage = {
        input_tokens: inputTokens + cacheReadTokens + cacheWriteTokens,
        cache_read_tokens: cacheReadTokens,
        cache_write_tokens: cacheWriteTokens,
        ...(cachesForAnHour && { cache_write_1h_tokens: cacheWriteTokens }),
        output_tokens: outputTokens,
      };
      return calcPrice(usage, model, lookUp)?.total_price;
    },
  };
}

/** The data's patterns are not anchored, so they also match a gateway that has a provider's address in its own. */
function isAt(pattern: string, baseUrl: string): boolean {
  const match = new RegExp(`^(?:${pattern})`).exec(baseUrl);
  return match !== null && match[0].length >= new URL(baseUrl).origin.length;
}

function rateOptions(options: JsonObject): Record<string, string> {
  return Object.fromEntries(
    Object.entries(options).flatMap(([name, value]) =>
      RATE_OPTIONS.has(name) && typeof value === "string" ? [[name, value]] : [],
    ),
  );
}
