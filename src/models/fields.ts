import { isJsonObject, type Json, type JsonObject } from "../core/json.ts";
import { parseArguments } from "../core/schema/arguments.ts";

// Servers that call themselves compatible leave fields out, or send null for them. These read such a field as empty.

export function textOf(value: Json | undefined): string {
  return typeof value === "string" ? value : "";
}

export function objectOf(value: Json | undefined): JsonObject {
  return isJsonObject(value) ? value : {};
}

export function objectsOf(value: Json | undefined): JsonObject[] {
  return Array.isArray(value) ? value.filter(isJsonObject) : [];
}

export function countOf(value: Json | undefined): number {
  return typeof value === "number" && Number.isSafeInteger(value) && value > 0 ? value : 0;
}

/**
 * The source text of each object or array that is the value of `key` in valid JSON, in order.
 * Parsing such a value and writing it again would round long numbers and hide repeated keys from the gate.
 */
export function sourcesOf(key: string, json: string): string[] {
  const sources: string[] = [];
  let previous = "";
  let start = 0;
  let depth = 0;
  for (const { 0: token, index } of json.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],]/g)) {
    if (token === "{" || token === "[") {
      if (depth > 0) depth++;
      else if (previous === `"${key}"`) [start, depth] = [index, 1];
    } else if ((token === "}" || token === "]") && depth > 0 && --depth === 0) {
      sources.push(json.slice(start, index + 1));
    }
    previous = token;
  }
  return sources;
}

/** The model's own text of a call's arguments, where an API would take it back. */
export function objectText(text: string): string {
  const parsed = parseArguments(text);
  if (parsed.problem !== undefined) return "{}";
  return text.trimStart().startsWith("{") ? text : JSON.stringify(parsed.value);
}

/** Nothing, unless the text is the JSON of an object. */
export function parseObject(text: string): JsonObject | undefined {
  try {
    const value: Json = JSON.parse(text);
    return isJsonObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
