import type { JsonObject } from "../../core/json.ts";
import type { Effort, ModelRequest } from "../../core/model.ts";
import { fixedFields, memoize } from "../body.ts";
import { claudeVersion, fitThinkingBudget, thinkingBudgetFor } from "../claude.ts";
import { nearestLevel } from "../effort.ts";
import { countOf, objectOf } from "../fields.ts";
import type { Settings } from "../protocol.ts";
import { without } from "../schema/keywords.ts";
import { ANTHROPIC_STRICT, strictOutput } from "../schema/strict.ts";
import { STRICT_SHARE } from "./tools.ts";

/** A request for a compaction gets no reply, so the API refuses what shapes one. */
const REPLY_FIELDS = ["context_management", "stop_sequences", "tool_choice"];

const formatOf = memoize((output: JsonObject): JsonObject | null => {
  const strict = strictOutput(output, ANTHROPIC_STRICT);
  const fits = strict && strict.optionals <= STRICT_SHARE.optionals && strict.unions <= STRICT_SHARE.unions;
  return fits ? { type: "json_schema", schema: strict.schema } : null;
});

/** The body apart from the conversation. `isThoughtless` says that the turn under way began with no thinking. */
export function fieldsOf(settings: Settings, request: ModelRequest, isThoughtless: boolean): JsonObject {
  const { effort, outputSchema, compact, maxOutputTokens = settings.maxOutputTokens } = request;
  const { level, thinking } = effort ? reasoningFor(effort, settings.model) : {};
  // A format cannot be combined with the citations that the provider's own tools produce.
  const format = outputSchema && settings.strict && !settings.providerTools && formatOf(outputSchema);
  const output = { ...(level && { effort: level }), ...(format && { format }) };
  const defaults = {
    ...(thinking && !settings.options.thinking && { thinking }),
    ...(Object.keys(output).length > 0 && { output_config: output }),
  };
  const fields = fitThinking(fixedFields(settings, maxOutputTokens, defaults), isThoughtless);
  return compact ? forCompaction(fields) : fields;
}

/** The newest models cannot be told not to think, so `none` is their lowest level. */
function reasoningFor(effort: Effort, model: string): { level?: string; thinking?: JsonObject } {
  const version = claudeVersion(model) ?? 0;
  if (version >= 4.6) {
    const level = nearestLevel(effort, ["low", "medium", "high", "max"]);
    return effort === "none" ? { level } : { level, thinking: { type: "adaptive" } };
  }
  const budget = thinkingBudgetFor(effort, model);
  return budget ? { thinking: { type: "enabled", budget_tokens: budget } } : {};
}

/**
 * The API refuses a thinking budget that fills `max_tokens`, which a run's budget may have lowered.
 * It also refuses one in a turn that began without thinking, as after a compaction or on another model.
 */
function fitThinking(fields: JsonObject, isThoughtless: boolean): JsonObject {
  const thinking = objectOf(fields.thinking);
  const limit = countOf(fields.max_tokens);
  if (thinking.type === "enabled" && isThoughtless) return { ...fields, thinking: { type: "disabled" } };
  if (countOf(thinking.budget_tokens) < limit) return fields;
  const budget = fitThinkingBudget(countOf(thinking.budget_tokens), limit);
  return { ...fields, thinking: budget ? { ...thinking, budget_tokens: budget } : { type: "disabled" } };
}

function forCompaction({ output_config: given, ...fields }: JsonObject): JsonObject {
  const output = without(objectOf(given), ["format"]);
  return {
    ...without(fields, REPLY_FIELDS),
    ...(Object.keys(output).length > 0 && { output_config: output }),
    compaction: { type: "summarize" },
  };
}
