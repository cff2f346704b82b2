import { isJsonObject, type Json, type JsonObject } from "../../core/json.ts";
import { shorten } from "../../core/text.ts";

const MAX_DEPTH = 16;
/** References can make a small schema unfold into a huge type. Past so many parts, the rest is `unknown`. */
const MAX_PARTS = 400;
const MAX_CHOICES = 50;
const MAX_FIELD_COMMENT_LENGTH = 200;
const PRIMITIVES = new Map<Json, string>([
  ["string", "string"],
  ["number", "number"],
  ["integer", "number"],
  ["boolean", "boolean"],
  ["null", "null"],
]);

/** The TypeScript type nearest to a JSON Schema, on one line. What it cannot express is `unknown`. */
export function typeOf(root: Json | undefined): string {
  const ancestors = new Set<Json>();
  let parts = 0;

  /** Gives the members of a union, so that a caller knows when it needs parentheses. */
  function union(schema: Json | undefined): string[] {
    if (schema === false) return ["never"];
    const isSpent = ++parts > MAX_PARTS || ancestors.size >= MAX_DEPTH;
    if (!isJsonObject(schema) || ancestors.has(schema) || isSpent) return ["unknown"];
    ancestors.add(schema);
    const factors = [
      own(schema),
      typeof schema.$ref === "string" ? union(resolve(root, schema.$ref)) : [],
      ...list(schema.allOf).map(union),
      list(schema.anyOf).flatMap(union),
      list(schema.oneOf).flatMap(union),
    ].filter((members) => members.length > 0 && !members.includes("unknown"));
    ancestors.delete(schema);
    const telling = factors.filter((members) => members.join() !== "Record<string, unknown>");
    const [first = factors[0] ?? ["unknown"]] = telling;
    const members = telling.length > 1 ? [telling.map(grouped).join(" & ")] : first;
    return [...new Set(schema.nullable === true ? [...members, "null"] : members)];
  }

  function own(schema: JsonObject): string[] {
    if (schema.const !== undefined) return [literal(schema.const)];
    if (Array.isArray(schema.enum) && schema.enum.length <= MAX_CHOICES) return schema.enum.map(literal);
    const implied = schema.properties ? "object" : schema.items ? "array" : [];
    return [...new Set([schema.type ?? implied].flat())].map((type) => {
      if (type === "object") return object(schema);
      return type === "array" ? array(schema) : (PRIMITIVES.get(type) ?? "unknown");
    });
  }

  function array({ items, prefixItems = items }: JsonObject): string {
    if (Array.isArray(prefixItems)) return `[${prefixItems.map((item) => union(item).join(" | ")).join(", ")}]`;
    const members = union(items);
    return members.length > 1 || members[0]?.includes(" & ") ? `(${members.join(" | ")})[]` : `${members.join()}[]`;
  }

  function object({ properties, required, additionalProperties }: JsonObject): string {
    const needed = new Set(list(required));
    const fields = Object.entries(isJsonObject(properties) ? properties : {}).map(([name, schema]) => {
      const field = `${propertyName(name)}${needed.has(name) ? "" : "?"}: ${union(schema).join(" | ")}`;
      return [comment(notesOn(schema), MAX_FIELD_COMMENT_LENGTH), field].filter(Boolean).join(" ");
    });
    if (fields.length > 0) return `{ ${fields.join("; ")} }`;
    return additionalProperties === false ? "{}" : `Record<string, ${union(additionalProperties).join(" | ")}>`;
  }

  return union(root).join(" | ");
}

/** Outside text as a comment of one line, which nothing in the text can end. */
export function comment(text: string, length: number): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, " ").trim();
  return line && `/** ${shorten(line, length).replaceAll("*/", "*\\/")} */`;
}

export function propertyName(name: string): string {
  return /^[A-Za-z_$][\w$]*$/.test(name) && name !== "new" ? name : literal(name);
}

function literal(value: Json): string {
  if (typeof value === "object" && value !== null) return "unknown";
  return JSON.stringify(value).replace(/[\u2028\u2029]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16)}`);
}

function notesOn(schema: Json): string {
  if (!isJsonObject(schema)) return "";
  const { description, format, default: usual } = schema;
  const notes = [description, format, usual === undefined ? undefined : `Default: ${JSON.stringify(usual)}`];
  return notes.filter((note) => typeof note === "string").join(" ");
}

/** Follows a pointer into the same schema. */
function resolve(root: Json | undefined, reference: string): Json | undefined {
  const [base, ...path] = reference.split("/");
  let target = base === "#" ? root : undefined;
  for (const part of path) {
    const key = part.replaceAll("~1", "/").replaceAll("~0", "~");
    const isThere = typeof target === "object" && target !== null && Object.hasOwn(target, key);
    target = isThere ? Reflect.get(Object(target), key) : undefined;
  }
  return target;
}

const list = (value: Json | undefined) => (Array.isArray(value) ? value : []);
const grouped = (members: string[]) => (members.length > 1 ? `(${[...new Set(members)].join(" | ")})` : members.join());
