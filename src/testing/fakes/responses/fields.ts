import type { ResponseCompactParams, ResponseCreateParamsBase } from "openai/resources/responses/responses";
import type { Json, JsonObject } from "../../../core/json.ts";
import { mapSubschemas } from "../../../core/schema/json-schema.ts";
import { countOf, objectOf, textOf } from "../../../models/fields.ts";
import { namesOf } from "../../../models/schema/keywords.ts";
import { checkSchema, checkToolName, demand } from "../rules.ts";
import type { FakeOptions } from "../types.ts";

const COMPACT_FIELDS: string[] = [
  "image",
  "input",
  "instructions",
  "model",
  "prompt_cache_key",
  "prompt_cache_options",
  "prompt_cache_retention",
  "reasoning",
  "safety_identifier",
  "service_tier",
  "tools",
] satisfies (keyof ResponseCompactParams)[];

const CREATE_FIELDS: string[] = [
  "access_programs",
  "context_management",
  "include",
  "max_output_tokens",
  "max_tool_calls",
  "metadata",
  "moderation",
  "parallel_tool_calls",
  "storage_routing",
  "store",
  "stream",
  "stream_options",
  "temperature",
  "text",
  "tool_choice",
  "top_logprobs",
  "top_p",
  "truncation",
  "user",
] satisfies (keyof ResponseCreateParamsBase)[];

const EFFORT = /^(none|minimal|low|medium|high|xhigh|max)$/;
const NOT_STRICT = ["oneOf", "allOf", "not", "if", "patternProperties", "dependentRequired", "uniqueItems"];

export function checkFields(body: JsonObject, isCompaction: boolean): void {
  for (const name of Object.keys(body)) {
    const isKnown = COMPACT_FIELDS.includes(name) || (!isCompaction && CREATE_FIELDS.includes(name));
    demand(isKnown, `Unknown parameter: \`${name}\`.`);
  }
  const { store, max_output_tokens: limit = 16, prompt_cache_key: cacheKey, reasoning, text } = body;
  demand(isCompaction || store === false, "This fake stores nothing, so `store` must be false.");
  demand(countOf(limit) >= 16, "`max_output_tokens` must be at least 16.");
  demand(textOf(cacheKey).length <= 64, "`prompt_cache_key` is longer than 64 characters.");
  demand(EFFORT.test(textOf(objectOf(reasoning).effort ?? "none")), "`reasoning.effort` is not a known level.");
  const format = objectOf(objectOf(text).format);
  if (format.type !== "json_schema") return;
  checkToolName(format.name);
  checkSchema(format.name, format.schema, {});
  if (format.strict === true) checkStrict(format.name, format.schema);
}

/** Those at the head of the request and those that were added among its input, together. */
export function checkTools(tools: JsonObject[], options: FakeOptions): void {
  const names = new Set<string>();
  for (const { type, name, parameters, strict } of tools) {
    demand(textOf(type) !== "", "A tool has no `type`.");
    if (type !== "function") continue;
    checkToolName(name);
    demand(!names.has(name), `Two tools are named \`${name}\`.`);
    names.add(name);
    checkSchema(name, parameters, options);
    if (strict !== false) checkStrict(name, parameters);
  }
}

function checkStrict(name: string, root: Json | undefined): void {
  const subject = `The schema of \`${name}\` is strict, so`;
  function visit(schema: JsonObject): JsonObject {
    for (const keyword of NOT_STRICT) demand(!(keyword in schema), `${subject} it cannot have \`${keyword}\`.`);
    demand(schema.type ?? schema.anyOf ?? schema.$ref, `${subject} every value needs a \`type\`.`);
    if ([schema.type].flat().includes("object")) {
      demand(schema.additionalProperties === false, `${subject} \`additionalProperties\` must be false.`);
      const required = namesOf(schema.required);
      const optional = Object.keys(objectOf(schema.properties)).find((key) => !required.includes(key));
      demand(optional === undefined, `${subject} \`required\` must include \`${optional}\`.`);
    }
    return mapSubschemas(schema, visit);
  }
  visit(objectOf(root));
}
