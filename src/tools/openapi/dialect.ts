import { isJsonObject, type Json, type JsonObject } from "../../core/json.ts";

/** The keywords that say something about a request's value. `xml`, `$id`, extensions and the like are dropped. */
const KEPT = new Set(
  `$ref type enum const title description default deprecated format pattern contentMediaType contentEncoding
  minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength
  items prefixItems contains minContains maxContains minItems maxItems uniqueItems unevaluatedItems
  properties patternProperties additionalProperties unevaluatedProperties propertyNames required
  minProperties maxProperties dependentRequired dependentSchemas allOf anyOf oneOf not if then else`.split(/\s+/),
);
const BOUNDS = { exclusiveMinimum: "minimum", exclusiveMaximum: "maximum" };
const NUMERIC = /^(m(in|ax)[A-Zi]|exclusiveM|multipleOf)/;
const MAX_EXAMPLE_LENGTH = 100;

/**
 * One level of an OpenAPI schema as JSON Schema 2020-12. The forms of 3.0 mean nothing else in 3.1, where people
 * still write them, so they are read in both.
 */
export function toStandardDialect(original: JsonObject): JsonObject {
  const isKept = ([keyword, value]: [string, Json]) => KEPT.has(keyword) && (value !== null || keyword === "const");
  const schema = Object.fromEntries(Object.entries(original).filter(isKept));
  for (const [keyword, value] of Object.entries(schema)) {
    if (!NUMERIC.test(keyword) || typeof value !== "string") continue;
    // Generators often quote their bounds, and a provider would refuse the whole request for one.
    if (/^-?\d+(\.\d+)?$/.test(value)) schema[keyword] = Number(value);
    else delete schema[keyword];
  }
  for (const [exclusive, inclusive] of Object.entries(BOUNDS)) {
    if (typeof schema[exclusive] !== "boolean") continue;
    const bound = schema[exclusive] ? schema[inclusive] : undefined;
    delete schema[bound === undefined ? exclusive : inclusive];
    if (bound !== undefined) schema[exclusive] = bound;
  }
  if (!Array.isArray(schema.required)) delete schema.required;
  // The discriminator tells the alternatives apart, so their own schemas often overlap.
  if (original.discriminator && schema.oneOf && !schema.anyOf) {
    schema.anyOf = schema.oneOf;
    delete schema.oneOf;
  }
  const example = Array.isArray(original.examples) ? original.examples[0] : original.example;
  if (typeof example === "string" && example.length <= MAX_EXAMPLE_LENGTH && !schema.enum) schema.examples = [example];
  return original.nullable === true ? withNull(schema) : schema;
}

function withNull(schema: JsonObject): JsonObject {
  if (["$ref", "allOf", "anyOf", "oneOf"].some((keyword) => keyword in schema)) {
    const { description, ...rest } = schema;
    return { ...(description !== undefined && { description }), anyOf: [rest, { type: "null" }] };
  }
  const { type, enum: values } = schema;
  return {
    ...schema,
    ...(type !== undefined && { type: [...new Set([type, "null"].flat())] }),
    ...(Array.isArray(values) && { enum: [...new Set([...values, null])] }),
  };
}

/** Whether the schema stands for the bytes of a file. */
export function isBinary(schema: Json | undefined): boolean {
  if (!isJsonObject(schema)) return false;
  const { format, contentEncoding, contentMediaType, type } = schema;
  return format === "binary" || contentEncoding === "binary" || (contentMediaType !== undefined && type === undefined);
}
