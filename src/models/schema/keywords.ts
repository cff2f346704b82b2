import type { Json, JsonObject } from "../../core/json.ts";

export function without(schema: JsonObject, keywords: readonly string[]): JsonObject {
  return Object.fromEntries(Object.entries(schema).filter(([keyword]) => !keywords.includes(keyword)));
}

/** The distinct names in a list such as `required`. */
export function namesOf(list: Json | undefined): string[] {
  return Array.isArray(list) ? [...new Set(list.filter((name) => typeof name === "string"))] : [];
}
