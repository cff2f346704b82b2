import { isJsonObject, type Json, type JsonObject } from "../../core/json.ts";
import { mapSubschemas } from "../../core/schema/json-schema.ts";
import { objectOf, objectsOf, textOf } from "../fields.ts";
import { adaptSchema } from "./adapt.ts";
import { namesOf, without } from "./keywords.ts";

/** What one provider can enforce while it decodes. */
export interface StrictRules {
  allowsOptional: boolean;
  /** Whether it takes this constraint on a value. One that it does not take moves into the description. */
  takes(keyword: string, value: Json): boolean;
  maxDepth: number;
}

export interface StrictSchema {
  schema: JsonObject;
  /** Providers limit these, some over all the schemas of a request. */
  optionals: number;
  unions: number;
}

const FORMATS = ["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"];
const BOUNDS = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minItems", "maxItems"];

export const OPENAI_STRICT: StrictRules = {
  allowsOptional: false,
  takes: (keyword, value) => (keyword === "format" ? FORMATS.includes(textOf(value)) : BOUNDS.includes(keyword)),
  maxDepth: 10,
};

export const ANTHROPIC_STRICT: StrictRules = {
  allowsOptional: true,
  takes: (keyword, value) =>
    keyword === "format"
      ? [...FORMATS, "uri"].includes(textOf(value))
      : keyword === "minItems" && (value === 0 || value === 1),
  maxDepth: 5,
};

const STRUCTURE = [
  "type",
  "properties",
  "required",
  "additionalProperties",
  "items",
  "anyOf",
  "enum",
  "const",
  "description",
  "title",
];
/** Leaving one of these out lets more through, which the check against the original schema then catches. */
const CONSTRAINTS = [...BOUNDS, "format", "pattern", "minLength", "maxLength", "uniqueItems", "default", "examples"];
const MAX_LENGTH = 15_000;
const MAX_ENUM_VALUES = 250;

/**
 * An adapted schema in the form for strict decoding, or `undefined` if that would rule out a value that it accepts.
 * No object is closed that was open, and no optional property becomes a `null` that the tool would then receive.
 */
export function strictSchema(root: JsonObject, rules: StrictRules): StrictSchema | undefined {
  if (JSON.stringify(root).length > MAX_LENGTH) return undefined;
  let [fits, optionals, unions, enumValues] = [true, 0, 0, 0];

  function visit(schema: JsonObject, depth: number): JsonObject {
    const optional = Object.keys(objectOf(schema.properties)).length - namesOf(schema.required).length;
    fits &&= depth <= rules.maxDepth && isExact(schema) && (rules.allowsOptional || optional === 0);
    if (!fits) return schema;
    optionals += optional;
    if (schema.anyOf || Array.isArray(schema.type)) unions++;
    if (Array.isArray(schema.enum)) enumValues += schema.enum.length;
    const moved = Object.entries(schema).filter(
      ([name, value]) => CONSTRAINTS.includes(name) && !rules.takes(name, value),
    );
    const note = moved.map(([name, value]) => `${name}: ${JSON.stringify(value)}`).join(", ");
    const kept = without(
      schema,
      moved.map(([name]) => name),
    );
    return {
      ...mapSubschemas(kept, (inner) => visit(inner, depth + 1)),
      ...(note !== "" && { description: `${textOf(schema.description)} (${note})`.trimStart() }),
      ...(schema.properties !== undefined && { required: namesOf(schema.required) }),
    };
  }

  const schema = visit(root, 0);
  return fits && enumValues <= MAX_ENUM_VALUES ? { schema, optionals, unions } : undefined;
}

/** The same for an agent's `output`. An answer needs no field that its schema does not name, so its objects may be closed. */
export function strictOutput(output: JsonObject, rules: StrictRules): StrictSchema | undefined {
  // Adapting merges a root's alternatives and puts oddly named fields into words, so closing it would then lose some.
  if (output.type !== "object" || output.anyOf || output.oneOf || output.allOf) return undefined;
  try {
    const adapted = adaptSchema(output);
    const isWhole = Object.keys(objectOf(output.properties)).every((name) =>
      Object.hasOwn(objectOf(adapted.properties), name),
    );
    return isWhole ? strictSchema(close(adapted), rules) : undefined;
  } catch {
    // The instructions still give the schema, and the runtime still checks the answer.
    return undefined;
  }
}

function close(schema: JsonObject): JsonObject {
  const namesFields = Object.keys(objectOf(schema.properties)).length > 0;
  return { ...(namesFields && { additionalProperties: false }), ...mapSubschemas(schema, close) };
}

/** Whether this one schema says exactly which shapes it allows, in words that strict decoding knows. */
function isExact(schema: JsonObject): boolean {
  const { type, anyOf, properties, required, additionalProperties, items } = schema;
  if (Object.keys(schema).some((name) => !STRUCTURE.includes(name) && !CONSTRAINTS.includes(name))) return false;
  if ([schema.const, schema.enum].flat().some((value) => typeof value === "object" && value !== null)) return false;
  if (Array.isArray(anyOf))
    return anyOf.length === objectsOf(anyOf).length && anyOf.length > 0 && !type && !properties && !items;
  const types = namesOf([type ?? null].flat());
  if (types.length === 0 || (types.includes("array") && !isJsonObject(items))) return false;
  if (!types.includes("object")) return properties === undefined;
  return (
    additionalProperties === false &&
    isJsonObject(properties) &&
    namesOf(required).every((name) => Object.hasOwn(properties, name))
  );
}
