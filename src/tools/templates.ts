import { FairleadError } from "../core/errors.ts";
import { asText, isJsonObject, type Json } from "../core/json.ts";
import { shorten, suggest } from "../core/text.ts";

export type Root = "input" | "output" | "idempotencyKey";
/** What references are looked up in. */
export type Facts = Partial<Record<Root, Json>>;

/** Literal text, or the steps of a reference. */
type Part = string | string[];

/** Throws a usage error if a reference anywhere in the template is malformed, or starts from anything but `roots`. */
export function checkTemplate(template: Json, roots: readonly Root[]): void {
  mapStrings(template, (text) => {
    for (const [root = "", ...rest] of referencesIn(text)) {
      if (!roots.some((known) => known === root)) {
        throw new FairleadError("usage", `A reference here cannot start with \`${root}\`.${suggest(root, roots)}`);
      }
      if (root === "idempotencyKey" && rest.length > 0) {
        throw new FairleadError("usage", "`{{idempotencyKey}}` is text, and has no fields.");
      }
    }
    return text;
  });
}

/**
 * Replaces each `{{path}}`. A string that is one reference and nothing else becomes that value, of whatever type.
 * Throws if a value is missing. `quote` prepares the values that go inside longer text.
 */
export function fillTemplate(template: Json, facts: Facts, quote?: (text: string) => string): Json {
  return mapStrings(template, (text) => {
    const parts = parse(text);
    const [only] = parts;
    if (parts.length === 1 && Array.isArray(only) && !quote) return lookUp(facts, only);
    return parts
      .map((part) => {
        if (typeof part === "string") return part;
        const value = lookUp(facts, part);
        if (value === null) throw new Error(`\`{{${part.join(".")}}}\` is null, which cannot go into text.`);
        const spelt = asText(value);
        return quote ? quote(spelt) : spelt;
      })
      .join("");
  });
}

export function hasReference(template: Json | undefined): boolean {
  return typeof template === "string" && referencesIn(template).length > 0;
}

/** The steps of each reference in a text. */
export function referencesIn(text: string): string[][] {
  return parse(text).filter((part) => typeof part !== "string");
}

/** The value at a path such as `items.0.id`. */
export function valueAt(value: Json | undefined, steps: readonly string[]): Json | undefined {
  return steps.reduce((current, step) => {
    if (Array.isArray(current)) return /^\d+$/.test(step) ? current[Number(step)] : undefined;
    return isJsonObject(current) && Object.hasOwn(current, step) ? current[step] : undefined;
  }, value);
}

function lookUp(facts: Facts, steps: string[]): Json {
  const value = valueAt({ ...facts }, steps);
  if (value === undefined) throw new Error(`\`{{${steps.join(".")}}}\` has no value for this call.`);
  return value;
}

function parse(text: string): Part[] {
  const parts: Part[] = [];
  let position = 0;
  // In `{"id":{{{input.id}}}}` and the like, the reference opens at the last two braces. `{{{{` is a literal `{{`.
  for (const match of text.matchAll(/\{\{\{\{|\{\{(?!\{)(?:([^{}]*)\}\})?/g)) {
    const [whole, inside = ""] = match;
    parts.push(text.slice(position, match.index));
    position = match.index + whole.length;
    const path = inside.trim().replace(/\[(\d+)\]/g, ".$1");
    if (whole === "{{{{") parts.push("{{");
    else if (/^[^\s.[\]|]+(\.[^\s.[\]|]+)*$/.test(path)) parts.push(path.split("."));
    else {
      throw new FairleadError(
        "usage",
        `\`${shorten(text.slice(match.index), 40)}\` is not a reference. Write one as {{input.orderId}}, or a literal {{ as {{{{.`,
      );
    }
  }
  return [...parts, text.slice(position)].filter((part) => part !== "");
}

function mapStrings(value: Json, map: (text: string) => Json): Json {
  if (typeof value === "string") return map(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, map));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapStrings(item, map)]));
}
