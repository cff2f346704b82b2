import { isJsonObject, type Json, type JsonObject } from "../core/json.ts";
import { showJson } from "./escape.ts";

/** One property of a flat object. None of its text is escaped. */
export interface Field {
  name: string;
  /** Its description, or else its title. */
  about: string | undefined;
  schema: JsonObject;
  isRequired: boolean;
  /** `list` takes any number of its choices. */
  kind: "text" | "number" | "choice" | "list";
  choices: { value: Json; label: string }[];
}

const MAX_FIELDS = 50;
const FLAT_KEYS = new Set([
  "$schema",
  "type",
  "title",
  "description",
  "properties",
  "required",
  "additionalProperties",
]);
const YES_OR_NO = [
  { value: true, label: "yes" },
  { value: false, label: "no" },
];

/** The fields of a schema that can be asked for one by one, as those of an MCP form can. */
export function fieldsOf(schema: JsonObject | undefined): Field[] | undefined {
  const { type, properties, required = [] } = schema ?? {};
  if (type !== "object" || !isJsonObject(properties) || !Array.isArray(required)) return undefined;
  const entries = Object.entries(properties);
  if (entries.length === 0 || entries.length > MAX_FIELDS) return undefined;
  if (Object.keys(schema ?? {}).some((key) => !FLAT_KEYS.has(key))) return undefined;
  if (required.some((name) => typeof name !== "string" || !Object.hasOwn(properties, name))) return undefined;
  const fields = entries.map(([name, each]) =>
    isJsonObject(each) ? fieldOf(name, each, required.includes(name)) : undefined,
  );
  return fields.every((field) => field !== undefined) ? fields : undefined;
}

function fieldOf(name: string, schema: JsonObject, isRequired: boolean): Field | undefined {
  const { type, title, description = title, items } = schema;
  const base = { name, about: typeof description === "string" ? description : undefined, schema, isRequired };
  const choices = type === "array" ? (isJsonObject(items) ? choicesOf(items) : []) : choicesOf(schema);
  if (choices.length > 0) return { ...base, kind: type === "array" ? "list" : "choice", choices };
  if (type === "string") return { ...base, kind: "text", choices };
  return type === "number" || type === "integer" ? { ...base, kind: "number", choices } : undefined;
}

function choicesOf({ type, enum: values, enumNames, oneOf, anyOf }: JsonObject): Field["choices"] {
  const choice = (value: Json, title: Json | undefined) => ({
    value,
    label: typeof title === "string" ? title : typeof value === "string" ? value : showJson(value),
  });
  if (Array.isArray(values))
    return values.map((value, index) => choice(value, Array.isArray(enumNames) ? enumNames[index] : undefined));
  const options = oneOf ?? anyOf;
  if (!Array.isArray(options)) return type === "boolean" ? YES_OR_NO : [];
  const titled = options.flatMap((each) =>
    isJsonObject(each) && each.const !== undefined ? [choice(each.const, each.title)] : [],
  );
  return titled.length === options.length ? titled : [];
}

/** Enough to write the answer as JSON, such as `age (integer; at least 0; required): Your age`. */
export function describeField({ name, about, schema, isRequired, kind, choices }: Field): string {
  const values = choices.map(({ value }) => showJson(value)).join(", ");
  const form = schema.format ?? schema.type;
  const said = (words: string, value: Json | undefined) => value !== undefined && `${words} ${showJson(value)}`;
  const facts = [
    choices.length > 0 ? `${kind === "list" ? "a list from" : "one of"} ${values}` : typeof form === "string" && form,
    said("at least", schema.minimum),
    said("at most", schema.maximum),
    said("by default", schema.default),
    isRequired && "required",
  ];
  return `${name} (${facts.filter(Boolean).join("; ")})${about ? `: ${about}` : ""}`;
}
