import type { JsonObject } from "../../core/json.ts";
import { type TokenUsage, totalTokens } from "../../core/model.ts";
import { countOf, objectOf } from "../fields.ts";

/** Reads the usage in a `finish` part, of any version of the specification. */
export function usageOf(finish: JsonObject): TokenUsage | undefined {
  const usage = objectOf(finish.usage);
  const tokens =
    typeof usage.inputTokens === "number" ? flatUsage(usage, objectOf(finish.providerMetadata)) : nestedUsage(usage);
  return totalTokens(tokens) > 0 ? tokens : undefined;
}

function nestedUsage(usage: JsonObject): TokenUsage {
  const [input, output] = [objectOf(usage.inputTokens), objectOf(usage.outputTokens)];
  const [cacheReadTokens, cacheWriteTokens] = [countOf(input.cacheRead), countOf(input.cacheWrite)];
  const uncached =
    input.total === undefined ? input.noCache : countOf(input.total) - cacheReadTokens - cacheWriteTokens;
  return {
    inputTokens: countOf(uncached),
    cacheReadTokens,
    cacheWriteTokens,
    outputTokens: countOf(output.total) || countOf(output.text) + countOf(output.reasoning),
  };
}

/** In version 2 each provider counts in its own way: Anthropic and Bedrock leave the cache out, and Google thoughts. */
function flatUsage(usage: JsonObject, { anthropic, bedrock, google }: JsonObject): TokenUsage {
  const cacheReadTokens = countOf(usage.cachedInputTokens);
  const written =
    objectOf(anthropic).cacheCreationInputTokens ?? objectOf(objectOf(bedrock).usage).cacheWriteInputTokens;
  return {
    inputTokens: countOf(countOf(usage.inputTokens) - ((anthropic ?? bedrock) ? 0 : cacheReadTokens)),
    cacheReadTokens,
    cacheWriteTokens: countOf(written),
    outputTokens: countOf(usage.outputTokens) + (google ? countOf(usage.reasoningTokens) : 0),
  };
}
