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
export function toJson(value: unknown, mapText?: (text: string) => string): Json {
  return convert(value, mapText, []);
}

type MapText = ((text: string) => string) | undefined;

function convertText(text: string, mapText: MapText): string {
  return mapText ? mapText(text.toWellFormed()) : text.toWellFormed();
}

function convert(item: unknown, mapText: MapText, ancestors: object[]): Json {
  if (typeof item === "string") return convertText(item, mapText);
  if (typeof item === "boolean") return item;
  // Adding 0 turns -0, which JSON cannot hold, into 0.
  if (typeof item === "number") return Number.isFinite(item) ? item + 0 : String(item);
  if (typeof item === "bigint") return item.toString();
  if (typeof item !== "object" || item === null) return null;
  if (ancestors.includes(item)) throw new TypeError("it refers to itself");
  if (ancestors.length >= MAX_DEPTH) throw new TypeError(`it is nested more than ${MAX_DEPTH} levels deep`);
  ancestors.push(item);
  const converted = convertObject(item, mapText, ancestors);
  ancestors.pop();
  return converted;
}

function convertObject(item: object, mapText: MapText, ancestors: object[]): Json {
  if (item instanceof Uint8Array) {
    const bytes = Buffer.from(item);
    return (mapText ? Buffer.from(mapText(bytes.toString("latin1")), "latin1") : bytes).toString("base64");
  }
  if (Array.isArray(item) || item instanceof Set) return Array.from(item, (each) => convert(each, mapText, ancestors));
  if (item instanceof Error) return convertText(item.message, mapText);
  if ("toJSON" in item && typeof item.toJSON === "function") return convert(item.toJSON(), mapText, ancestors);
  const kept: [string, Json][] = [];
  for (const [key, member] of item instanceof Map ? item : Object.entries(item)) {
    if (member !== undefined && typeof member !== "function")
      kept.push([convertText(String(key), mapText), convert(member, mapText, ancestors)]);
  }
  return Object.fromEntries(kept);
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
  return typeof value === "object" ? JSON.stringify(value, withSortedKeys) : JSON.stringify(value);
}

function withSortedKeys(_: string, item: unknown): unknown {
  if (!isRecord(item)) return item;
  const keys = Object.keys(item);
  return keys.length < 2 ? item : Object.fromEntries(keys.toSorted().map((key) => [key, item[key]]));
}

export function digest(value: unknown): string {
  return hash("sha256", canonical(value));
}

/** Text as it is, and any other value as JSON. */
export function asText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** Text that is a JSON object or array, as that value. Anything else as it is. */
export function readAsJson<T>(result: T): T | Json {
  if (typeof result !== "string" || !/^\s*[[{]/.test(result)) return result;
  try {
    return toJson(JSON.parse(result));
  } catch {
    return result;
  }
}
