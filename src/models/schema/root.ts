import { canonical, type Json, type JsonObject } from "../../core/json.ts";
import { objectOf, objectsOf, textOf } from "../fields.ts";
import { namesOf, without } from "./keywords.ts";

/** What a schema and the schemas that it combines say about an object. */
interface Shape {
  properties: Map<string, Json>;
  required: string[];
  /** Constraints that a plain object schema cannot hold. */
  notes: string[];
}

const CHOICES = { oneOf: "exactly one", anyOf: "at least one" };
/** Refused at the root by at least one provider. */
const CONDITIONS = ["not", "enum", "const", "if", "then", "else"];
const COMBINATIONS = ["allOf", ...Object.keys(CHOICES)];
/** Anthropic refuses a request in which any tool has an argument named otherwise. */
const PORTABLE_NAME = /^[\w.-]{1,64}$/;

/** Turns a schema with no references into `{ type: "object", properties }`, and says in words what that leaves out. */
export function plainRoot(schema: JsonObject): JsonObject {
  if (!allowsObject(schema)) throw new Error("its schema does not describe an object, which arguments must be");
  const { properties, required, notes } = shapeOf(schema);
  for (const name of required) if (!properties.has(name)) properties.set(name, {});

  const odd = [...properties].filter(([name]) => !PORTABLE_NAME.test(name));
  for (const [name, property] of odd) {
    const need = required.includes(name) ? "a required" : "an optional";
    notes.push(`${JSON.stringify(name)} is ${need} argument too, with the schema ${JSON.stringify(property)}.`);
    properties.delete(name);
  }
  const loosened = odd.length > 0 ? ["additionalProperties", "unevaluatedProperties"] : [];
  const description = [textOf(schema.description), ...notes].filter((text) => text !== "").join("\n");
  const listed = required.filter((name) => properties.has(name));
  return {
    type: "object",
    ...without(schema, ["type", "required", "description", ...COMBINATIONS, ...CONDITIONS, ...loosened]),
    ...(description !== "" && { description }),
    properties: Object.fromEntries(properties),
    ...(listed.length > 0 && { required: listed }),
  };
}

function allowsObject(schema: JsonObject): boolean {
  if (schema.type !== undefined && ![schema.type].flat().includes("object")) return false;
  const choices = Object.keys(CHOICES).map((keyword) => objectsOf(schema[keyword]));
  return (
    objectsOf(schema.allOf).every(allowsObject) &&
    choices.every((options) => options.length === 0 || options.some(allowsObject))
  );
}

function shapeOf(schema: JsonObject): Shape {
  const conditions = Object.entries(schema).filter(([keyword]) => CONDITIONS.includes(keyword));
  const rule = JSON.stringify(Object.fromEntries(conditions));
  const own: Shape = {
    properties: new Map(Object.entries(objectOf(schema.properties))),
    required: namesOf(schema.required),
    notes: conditions.length > 0 ? [`The arguments must also match ${rule}.`] : [],
  };
  const choices = Object.entries(CHOICES).flatMap(([keyword, howMany]) => {
    const options = objectsOf(schema[keyword]).filter(allowsObject).map(shapeOf);
    return options.length > 1 ? [either(options, howMany)] : options;
  });
  const parts = [own, ...objectsOf(schema.allOf).map(shapeOf), ...choices];
  return {
    properties: mergeProperties(parts, "allOf"),
    required: namesOf(parts.flatMap(({ required }) => required)),
    notes: parts.flatMap(({ notes }) => notes),
  };
}

function either(options: Shape[], howMany: string): Shape {
  const common = options
    .map(({ required }) => new Set(required))
    .reduce((a, b) => new Set([...a].filter((name) => b.has(name))));
  const properties = mergeProperties(options, "anyOf");
  for (const name of options.flatMap(({ required }) => required)) if (!properties.has(name)) properties.set(name, {});
  const forms = options.map((option) => `(${describe(option)})`).join(" or ");
  return { properties, required: [...common], notes: [`The arguments must fit ${howMany} of these forms: ${forms}.`] };
}

/** One alternative in words, such as `kind = "circle", radius, optional color`. */
function describe({ properties, required, notes }: Shape): string {
  const needed = new Set(required);
  const names = namesOf([...required, ...properties.keys()]).map((name) => {
    const { const: constant, enum: values } = objectOf(properties.get(name));
    const fixed = Array.isArray(values) && values.length === 1 ? values[0] : constant;
    return `${needed.has(name) ? "" : "optional "}${name}${fixed === undefined ? "" : ` = ${JSON.stringify(fixed)}`}`;
  });
  return [names.join(", ") || "no required arguments", ...notes].join(". ");
}

/** A property that the shapes describe differently gets all of their descriptions, joined by `keyword`. */
function mergeProperties(shapes: Shape[], keyword: "allOf" | "anyOf"): Map<string, Json> {
  const byName = Map.groupBy(
    shapes.flatMap(({ properties }) => [...properties]),
    ([name]) => name,
  );
  const merged = new Map<string, Json>();
  for (const [name, entries] of byName) {
    const distinct = new Map(entries.map(([, schema]) => [entries.length > 1 ? canonical(schema) : "", schema]));
    if (keyword === "allOf") distinct.delete("{}");
    const schemas = [...distinct.values()];
    merged.set(name, schemas.length > 1 ? { [keyword]: schemas } : (schemas[0] ?? {}));
  }
  return merged;
}
