import { hash } from "node:crypto";

export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

/** The deepest nesting accepted in arguments, results and context. */
export const MAX_DEPTH = 100;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isJsonObject(value: Json | undefined): value is JsonObject {
  return isRecord(value);
}

/** Whether storing the value as JSON and reading it back gives the same value. An `undefined` property counts as absent. */
export function isJson(value: unknown, depth = 0): value is Json {
  if (typeof value === "string") return value.isWellFormed();
  if (typeof value === "number") return Number.isFinite(value);
  if (typeof value !== "object" || value === null) return value === null || typeof value === "boolean";
  if (depth >= MAX_DEPTH) return false;
  if (Array.isArray(value)) return Array.from(value).every((item) => isJson(item, depth + 1));
  const prototype: unknown = Object.getPrototypeOf(value);
  if (prototype !== Object.prototype && prototype !== null) return false;
  return Object.values(value).every((item) => item === undefined || isJson(item, depth + 1));
}

/**
 * The nearest JSON to any value, as a copy. `mapText` sees every string and key.
 * Throws on a circular value, or one nested deeper than `MAX_DEPTH`.
 */
export function toJson(value: unknown, mapText: (text: string) => string = (text) => text): Json {
  const ancestors = new Set<object>();
  const text = (raw: string) => mapText(raw.toWellFormed());

  function convert(item: unknown): Json {
    if (typeof item === "string") return text(item);
    if (typeof item === "boolean") return item;
    if (typeof item === "number") return Number.isFinite(item) ? item + 0 : String(item);
    if (typeof item === "bigint") return item.toString();
    if (typeof item !== "object" || item === null) return null;
    if (ancestors.has(item)) throw new TypeError("it refers to itself");
    if (ancestors.size >= MAX_DEPTH) throw new TypeError(`it is nested more than ${MAX_DEPTH} levels deep`);
    ancestors.add(item);
    const converted = convertObject(item);
    ancestors.delete(item);
    return converted;
  }

  function convertObject(item: object): Json {
    if (item instanceof Uint8Array)
      return Buffer.from(mapText(Buffer.from(item).toString("latin1")), "latin1").toString("base64");
    if (Array.isArray(item) || item instanceof Set) return Array.from(item, convert);
    if (item instanceof Error) return text(item.message);
    if ("toJSON" in item && typeof item.toJSON === "function") return convert(item.toJSON());
    const entries: [unknown, unknown][] = item instanceof Map ? [...item] : Object.entries(item);
    const kept = entries.filter(([, member]) => member !== undefined && typeof member !== "function");
    return Object.fromEntries(kept.map(([key, member]) => [text(String(key)), convert(member)]));
  }

  return convert(value);
}

/** The type of what `toJson` makes of a `T`. */
export type AsJson<T> = unknown extends T
  ? T
  : T extends Uint8Array | Error | bigint
    ? string
    : T extends { toJSON(): infer Converted }
      ? Converted
      : T extends ReadonlySet<infer Item>
        ? AsJson<Item>[]
        : T extends ReadonlyMap<unknown, infer Item>
          ? Record<string, AsJson<Item>>
          : T extends object
            ? { [Key in keyof T]: AsJson<T[Key]> }
            : T;

/** JSON text with sorted keys, so that equal values give equal text. */
export function canonical(value: unknown): string {
  return JSON.stringify(value, (_, item: unknown) =>
    isRecord(item) ? Object.fromEntries(Object.entries(item).toSorted(([a], [b]) => (a < b ? -1 : 1))) : item,
  );
}

export function digest(value: unknown): string {
  return hash("sha256", canonical(value));
}
