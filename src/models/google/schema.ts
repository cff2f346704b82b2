import type { Json, JsonObject } from "../../core/json.ts";
import { mapSubschemas } from "../../core/schema/json-schema.ts";
import { objectOf, objectsOf, textOf } from "../fields.ts";
import { namesOf, without } from "../schema/keywords.ts";
import { strictOutput } from "../schema/strict.ts";

const CONSTRAINTS = ["format", "minimum", "maximum", "minItems", "maxItems"];
/** The part of JSON Schema that Google's SDK lists as supported, less references. */
const SUPPORTED = new Set([
  ...CONSTRAINTS,
  "type",
  "title",
  "description",
  "enum",
  "anyOf",
  "oneOf",
  "items",
  "prefixItems",
  "properties",
  "additionalProperties",
  "required",
]);

/** A schema with no references, in the keywords that Gemini supports. What the others say moves into the description. */
export function geminiSchema(original: JsonObject): JsonObject {
  const { const: constant, ...schema } = flatten(original);
  if (constant !== undefined) schema.enum = [constant];
  // Gemini refuses to require a property that is not described.
  const undescribed = namesOf(schema.required).filter((name) => !Object.hasOwn(objectOf(schema.properties), name));
  if (undescribed.length > 0) {
    const anything = Object.fromEntries(undescribed.map((name) => [name, {}]));
    schema.properties = { ...objectOf(schema.properties), ...anything };
  }

  const entries = Object.entries(schema).filter(([keyword]) => !/^(x-|\$)/.test(keyword));
  const { kept = [], moved = [] } = Object.groupBy(entries, (entry) => (isSupported(...entry) ? "kept" : "moved"));
  const note = moved.map(([keyword, value]) => `${keyword}: ${JSON.stringify(value)}`).join(", ");
  return {
    ...mapSubschemas(Object.fromEntries(kept), geminiSchema),
    ...(note !== "" && { description: `${textOf(schema.description)} (${note})`.trimStart() }),
  };
}

/** An agent's `output` as a `responseJsonSchema`, unless enforcing it would rule out an answer that it allows. */
export function responseSchema(output: JsonObject): JsonObject | undefined {
  const strict = strictOutput(output, {
    allowsOptional: true,
    takes: (name) => CONSTRAINTS.includes(name),
    maxDepth: 10,
  });
  return strict && geminiSchema(strict.schema);
}

function isSupported(keyword: string, value: Json): boolean {
  if (keyword !== "enum") return SUPPORTED.has(keyword);
  const isPlain = (item: Json) => typeof item === "number" || (typeof item === "string" && item !== "");
  return Array.isArray(value) && value.length > 0 && value.every(isPlain);
}

/** Folds the parts of an `allOf` into one schema. Where they disagree the last wins, which can only allow more. */
function flatten(schema: JsonObject): JsonObject {
  if (schema.allOf === undefined) return schema;
  const parts = [...objectsOf(schema.allOf).map(flatten), without(schema, ["allOf"])];
  const merged = Object.fromEntries(parts.flatMap((part) => Object.entries(part)));
  const properties = parts.flatMap((part) => Object.entries(objectOf(part.properties)));
  const required = namesOf(parts.flatMap((part) => namesOf(part.required)));
  return {
    ...without(merged, ["additionalProperties"]),
    ...(properties.length > 0 && { properties: Object.fromEntries(properties) }),
    ...(required.length > 0 && { required }),
  };
}
