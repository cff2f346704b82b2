import type { JsonObject } from "../../core/json.ts";
import type { ModelRequest } from "../../core/model.ts";
import { fixedFields, memoize } from "../body.ts";
import { nearestLevel } from "../effort.ts";
import { effortsOf } from "../openai-responses/efforts.ts";
import type { Settings } from "../protocol.ts";
import { OPENAI_STRICT, strictOutput } from "../schema/strict.ts";

/** From GPT-5.4 on, a level above `none` beside function tools needs the Responses API. */
const REFUSES_EFFORT_WITH_TOOLS = /^gpt-(5\.([4-9]|\d\d)|[6-9])/;

const formatOf = memoize((output: JsonObject): JsonObject | null => {
  const schema = strictOutput(output, OPENAI_STRICT)?.schema;
  return schema ? { type: "json_schema", json_schema: { name: "answer", strict: true, schema } } : null;
});

/** The body apart from the conversation. */
export function fieldsOf(settings: Settings, request: ModelRequest): JsonObject {
  const { outputSchema, maxOutputTokens = settings.maxOutputTokens } = request;
  const format =
    outputSchema && settings.traits?.takesFormat && !settings.options.response_format && formatOf(outputSchema);
  return fixedFields(settings, maxOutputTokens, {
    ...effortFields(settings, request),
    ...(format && { response_format: format }),
  });
}

/** Other servers each have their own field, and some refuse it for a model that does not think. */
function effortFields({ traits, model }: Settings, { effort, tools }: ModelRequest): JsonObject {
  if (effort === undefined) return {};
  // OpenRouter finds the nearest level itself, but refuses `none` for a model that must think.
  if (traits?.effort === "openrouter")
    return { reasoning: { effort: nearestLevel(effort, ["minimal", "low", "medium", "high", "xhigh"]) ?? effort } };
  const level = traits?.effort === "openai" ? nearestLevel(effort, effortsOf(model) ?? []) : undefined;
  const isRefused = tools.length > 0 && level !== "none" && REFUSES_EFFORT_WITH_TOOLS.test(model);
  return level && !isRefused ? { reasoning_effort: level } : {};
}
