import { isJsonObject, type Json, type JsonObject } from "../json.ts";
import { parseExactJson } from "./arguments.ts";

const SCHEMAS = [
  "additionalItems",
  "additionalProperties",
  "allOf",
  "anyOf",
  "contains",
  "else",
  "if",
  "items",
  "not",
  "oneOf",
  "prefixItems",
  "propertyNames",
  "then",
  "unevaluatedItems",
  "unevaluatedProperties",
];
const NAMED_SCHEMAS = ["$defs", "definitions", "dependentSchemas", "patternProperties", "properties"];

/** A copy of the schema with `map` applied to each schema directly inside it. Values such as `default` are left alone. */
export function mapSubschemas(schema: JsonObject, map: (subschema: JsonObject) => Json): JsonObject {
  const visit = (item: Json): Json => (Array.isArray(item) ? item.map(visit) : isJsonObject(item) ? map(item) : item);
  return mapValues(schema, (value, key) => {
    if (SCHEMAS.includes(key)) return visit(value);
    return NAMED_SCHEMAS.includes(key) && isJsonObject(value) ? mapValues(value, visit) : value;
  });
}

/** What a local reference such as `#/$defs/Node` points to. */
export function resolveRef(root: JsonObject, ref: string): Json | undefined {
  if (ref !== "#" && !ref.startsWith("#/")) return undefined;
  let target: Json | undefined = root;
  for (const token of ref.split("/").slice(1)) {
    const key = decodeURIComponent(token).replaceAll("~1", "/").replaceAll("~0", "~");
    target = Array.isArray(target) ? target[Number(key)] : member(target, key);
  }
  return target;
}

/** Decodes JSON that arrived inside a string, only where the schema asks for an object or an array and not a string. */
export function decodeEmbeddedJson(value: Json, root: JsonObject, schemas: (Json | undefined)[] = [root]): Json {
  const options = alternatives(schemas, root);
  if (options.length === 0) return value;
  if (Array.isArray(value)) {
    return value.map((item, index) => {
      const items = options.map(
        (option) => (Array.isArray(option.prefixItems) && option.prefixItems[index]) || option.items,
      );
      return decodeEmbeddedJson(item, root, items);
    });
  }
  if (isJsonObject(value)) {
    return mapValues(value, (item, key) => {
      const properties = options.map((option) => member(option.properties, key) ?? option.additionalProperties);
      return decodeEmbeddedJson(item, root, properties);
    });
  }
  const types = options.flatMap((option) => option.type ?? (option.properties ? "object" : []));
  if (typeof value !== "string" || types.includes("string") || !/^\s*[[{]/.test(value)) return value;
  const parsed = parseExactJson(value);
  if (parsed.problem !== undefined) return value;
  const wanted = types.includes(Array.isArray(parsed.value) ? "array" : "object");
  return wanted ? decodeEmbeddedJson(parsed.value, root, schemas) : value;
}

/** The schemas, with everything that they refer to or combine. */
function alternatives(schemas: (Json | undefined)[], root: JsonObject): JsonObject[] {
  const found = new Set(schemas.filter(isJsonObject));
  for (const schema of found) {
    const target = typeof schema.$ref === "string" ? resolveRef(root, schema.$ref) : undefined;
    for (const next of [target, schema.allOf, schema.anyOf, schema.oneOf].flat())
      if (isJsonObject(next)) found.add(next);
  }
  return [...found];
}

function member(object: Json | undefined, key: string): Json | undefined {
  return isJsonObject(object) && Object.hasOwn(object, key) ? object[key] : undefined;
}

function mapValues(object: JsonObject, map: (value: Json, key: string) => Json): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value, key)]));
}
