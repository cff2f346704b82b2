import { isJsonObject, type Json, type JsonObject } from "../json.ts";

/** Enough for a form, and too little to spell out a message in enums or digits. */
const MAX_VALUES = 200;

/** Where a schema admits text that it does not list, or `undefined` if it holds only enums, numbers and booleans. */
export function openingIn(schema: Json | undefined, path = "the output"): string | undefined {
  if (!isJsonObject(schema) || "$ref" in schema) return path;
  if ("enum" in schema || "const" in schema) return undefined;
  const options = schema.anyOf ?? schema.oneOf;
  if (Array.isArray(options)) return options.map((option) => openingIn(option, path)).find(Boolean);
  const openings = [schema.type].flat().map((type) => {
    if (type === "array") return openingIn(schema.items, `each item of ${path}`);
    if (type !== "object")
      return ["number", "integer", "boolean", "null"].some((each) => each === type) ? undefined : path;
    if (!isJsonObject(schema.properties)) return path;
    return Object.entries(schema.properties)
      .map(([name, property]) => openingIn(property, `\`${name}\``))
      .find(Boolean);
  });
  return openings.find(Boolean);
}

/** Whether every key and text in the value is one that the schema lists. It holds whatever a validator lets through. */
export function isClosedOver(schema: JsonObject, value: Json): boolean {
  const listed = new Set(wordsOf(schema));
  const parts = [...partsOf(value)];
  return parts.length <= MAX_VALUES && parts.every((part) => typeof part !== "string" || listed.has(part));
}

function* partsOf(value: Json): Generator<Json> {
  if (Array.isArray(value)) for (const item of value) yield* partsOf(item);
  else if (isJsonObject(value)) for (const entry of Object.entries(value)) yield* partsOf(entry);
  else yield value;
}

function wordsOf(schema: Json | undefined): Json[] {
  if (Array.isArray(schema)) return schema.flatMap(wordsOf);
  if (!isJsonObject(schema)) return [];
  const properties = isJsonObject(schema.properties) ? schema.properties : {};
  return [
    ...partsOf([schema.enum ?? null, schema.const ?? null, Object.keys(properties)]),
    ...[...Object.values(properties), schema.items, schema.anyOf, schema.oneOf].flatMap(wordsOf),
  ];
}
