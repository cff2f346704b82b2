import { ToolError } from "../../core/errors.ts";
import { asText, isJsonObject, type Json } from "../../core/json.ts";
import type { Encoding } from "./parameters.ts";

// The parameter styles of OpenAPI. Delimiters are written as they are and values are escaped, so no value can add one.

export type Pair = [name: string, value: string];
type Escape = (text: string) => string;

const DELIMITERS = new Map(Object.entries({ spaceDelimited: " ", pipeDelimited: "|" }));

export function escape(text: string): string {
  const hex = (character: string) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
  return encodeURIComponent(text.toWellFormed()).replace(/[!'()*]/g, hex);
}

export function invalid(name: string, problem: string): ToolError {
  return new ToolError(`Not sent: \`${name}\` ${problem}.`, { kind: "input" });
}

/** What stands in for a placeholder in a path. */
export function inPath(encoding: Encoding, given: Json): string {
  const { name, style, explode } = encoding;
  const value = prepared(encoding, given);
  // A slash is escaped, but some proxies decode it and then resolve the dots.
  if (flatten(value).some((text) => /(^|[/\\])\.\.?([/\\;]|$)/.test(text))) {
    throw invalid(name, "is part of a path, so it cannot be or hold `.` or `..` as a segment");
  }
  if (style === "matrix") {
    const pairs = inPairs({ name, style: "form", explode }, value);
    return pairs.map(([key, text]) => (text === "" ? `;${key}` : `;${key}=${text}`)).join("");
  }
  if (style === "label") return `.${joined(value, explode, explode ? "." : ",", escape)}`;
  const text = joined(value, explode, ",", escape);
  if (text === "") throw invalid(name, "is part of a path, so it cannot be empty");
  return text;
}

/** A header has no escapes, so what it cannot hold is refused. */
export function inHeader(encoding: Encoding, given: Json): string {
  const { name, explode } = encoding;
  const value = encoding.isJson ? asciiJson(given) : given;
  return joined(value, explode, ",", (text) => {
    if (/[^\t -~]/.test(text)) throw invalid(name, "goes in a header, so it must be one line of ASCII text");
    if (typeof value === "object" && text.includes(",")) throw invalid(name, "cannot have a comma inside an item");
    return text;
  });
}

/** The escaped pairs of a query, a cookie or a form. */
export function inPairs(encoding: Encoding, given: Json): Pair[] {
  const { name, style, explode } = encoding;
  const value = prepared(encoding, given);
  const write = encoding.allowReserved ? escapeUnsafe : escape;
  if (value === null) return [];
  if (style === "deepObject") return bracketed(name, escape(name), value, write);
  if (typeof value !== "object") return [[escape(name), write(String(value))]];
  if (explode) {
    const entries = Array.isArray(value) ? value.map((item) => [name, item] as const) : Object.entries(value);
    return entries.flatMap(([key, items]) =>
      [items].flat().flatMap((item): Pair[] => (item === null ? [] : [[escape(key), write(asText(item))]])),
    );
  }
  const items = flatten(value);
  const delimiter = DELIMITERS.get(style);
  if (delimiter && items.some((item) => item.includes(delimiter))) {
    throw invalid(name, `cannot have "${delimiter}" inside an item`);
  }
  return items.length === 0 ? [] : [[escape(name), items.map(write).join(delimiter ? escape(delimiter) : ",")]];
}

/** `filter[tags][0]=a`, to any depth. */
function bracketed(name: string, prefix: string, value: Json, write: Escape): Pair[] {
  if (value === null) return [];
  if (typeof value !== "object") return [[prefix, write(String(value))]];
  return Object.entries(value).flatMap(([key, item]) => {
    if (/[[\]]/.test(key)) throw invalid(name, "cannot have a square bracket in a key");
    return bracketed(name, `${prefix}%5B${escape(key)}%5D`, item, write);
  });
}

function joined(value: Json, explode: boolean, delimiter: string, write: Escape): string {
  if (!explode || !isJsonObject(value)) return flatten(value).map(write).join(delimiter);
  const entries = Object.entries(value).filter(([, item]) => item !== null);
  return entries.map(([key, item]) => `${write(key)}=${write(asText(item))}`).join(delimiter);
}

/** A list's items, an object's keys and values in turn, or the one value. */
function flatten(value: Json): string[] {
  const entries = isJsonObject(value) ? Object.entries(value).filter(([, item]) => item !== null) : undefined;
  return (entries?.flat() ?? [value].flat()).filter((item) => item !== null).map(asText);
}

function prepared({ isJson }: Encoding, value: Json): Json {
  return isJson ? JSON.stringify(value) : value;
}

/** `allowReserved`, short of the characters that would end the value or change its meaning. */
function escapeUnsafe(text: string): string {
  return escape(text).replace(/%(2F|3A|3F|40|21|24|28|29|2A|2C|5B|5D)/g, decodeURIComponent);
}

function asciiJson(value: Json): string {
  return JSON.stringify(value).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
