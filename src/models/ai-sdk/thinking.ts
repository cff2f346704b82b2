import type { JsonObject } from "../../core/json.ts";
import type { Effort } from "../../core/model.ts";
import { withOptions } from "../body.ts";
import { claudeVersion, fitThinkingBudget, thinkingBudgetFor } from "../claude.ts";
import { countOf, objectOf } from "../fields.ts";
import type { AiSdkModel } from "./detect.ts";

/**
 * The packages add Claude's thinking budget to the output limit, which would pass what was reserved. So this gives the
 * options with a budget that fits, and the limit with that taken out. `undefined` where there is nothing to fit.
 */
export function withinLimit(
  { provider, modelId, specificationVersion }: AiSdkModel,
  options: JsonObject,
  effort: Effort | undefined,
  limit: number | undefined,
): JsonObject | undefined {
  const isBedrock = provider === "amazon-bedrock";
  if (limit === undefined || claudeVersion(modelId) === undefined || !(isBedrock || provider.includes("anthropic")))
    return undefined;
  const given = objectOf(options.providerOptions);
  const name = isBedrock ? (given.amazonBedrock ? "amazonBedrock" : "bedrock") : "anthropic";
  const field = isBedrock ? "reasoningConfig" : "thinking";
  const own = objectOf(objectOf(given[name])[field]);
  const heeded = specificationVersion === "v4" ? effort : undefined;
  const wanted = own.type === undefined ? heeded && thinkingBudgetFor(heeded, modelId) : countOf(own.budgetTokens);
  if (!wanted || (own.type ?? "enabled") !== "enabled") return undefined;

  const budgetTokens = fitThinkingBudget(wanted, limit);
  const thinking: JsonObject = budgetTokens
    ? { type: "enabled", budgetTokens }
    : { type: "disabled", ...("budgetTokens" in own && { budgetTokens: null }) };
  const fitted = withOptions(options, { providerOptions: { [name]: { [field]: thinking } } });
  return { ...fitted, maxOutputTokens: limit - (budgetTokens ?? 0) };
}
