import { FairleadError, messageOf } from "../../core/errors.ts";
import { canonical, isJson, isJsonObject, isRecord, type Json, type JsonObject, toJson } from "../../core/json.ts";
import { shorten } from "../../core/text.ts";

export const LOCK_FILE = "fairlead.lock.json";
const VERSION = 1;
/** Schema keywords whose lists are sets. Some servers give them in another order each time that they start. */
const UNORDERED = new Set(["required", "enum", "type"]);

export interface LockedTool {
  name: string;
  description: string;
  effect: string;
  inputSchema: JsonObject;
  outputSchema?: JsonObject;
  examples?: readonly Json[];
}

/** Each tool's definition, by name, in a form that only a real change alters. */
export type Definitions = ReadonlyMap<string, JsonObject>;

export function definitionsOf(tools: readonly LockedTool[]): Definitions {
  return new Map(
    tools.map(({ name, description, effect, inputSchema, outputSchema, examples = [] }) => {
      const definition = {
        description,
        effect,
        inputSchema,
        ...(outputSchema && { outputSchema }),
        ...(examples.length > 0 && { examples: [...examples] }),
      };
      return [name, settle(definition)];
    }),
  );
}

/** The file's value. It holds nothing of the time or the machine, so the same tools give the same bytes. */
export function lockOf(definitions: Definitions): JsonObject {
  return { version: VERSION, tools: Object.fromEntries([...definitions].toSorted(byKey)) };
}

/** Throws a usage error, which `file` starts, if the text is not a lock file. */
export function parseLock(file: string, text: string): Definitions {
  const refuse = (problem: string, fix = "Restore it, or run `fairlead tools lock` and review the result.") =>
    new FairleadError("usage", `${file} ${problem}. ${fix}`);
  if (text.includes("\n<<<<<<< ") || text.startsWith("<<<<<<< ")) throw refuse("holds a merge conflict");
  let lock: unknown;
  try {
    lock = JSON.parse(text);
  } catch (error) {
    throw refuse(text.trim() === "" ? "is empty" : `is not valid JSON: ${messageOf(error)}`);
  }
  if (isRecord(lock) && typeof lock.version === "number" && lock.version > VERSION) {
    throw refuse(`has version ${lock.version}, and this Fairlead reads ${VERSION}`, "Upgrade Fairlead.");
  }
  if (!isRecord(lock) || lock.version !== VERSION || !isRecord(lock.tools)) {
    throw refuse(`is not a lock file, which has \`"version": ${VERSION}\` and an object of \`tools\``);
  }
  return new Map(
    Object.entries(lock.tools).map(([name, definition]) => {
      // A schema may be as deep as any value, and here it is one level down.
      if (isJson(definition, -1) && isJsonObject(definition)) return [name, settle(definition)];
      throw refuse(`has an entry for \`${shorten(name, 100)}\` that is not a tool's definition`);
    }),
  );
}

function settle(object: JsonObject): JsonObject {
  const members = Object.entries(object).filter(([, value]) => value !== undefined);
  return Object.fromEntries(
    members.toSorted(byKey).map(([key, value]) => [key.toWellFormed(), settleValue(value, key)]),
  );
}

function settleValue(value: Json, key = ""): Json {
  if (isJsonObject(value)) return settle(value);
  if (!Array.isArray(value)) return toJson(value);
  const items = value.map((item) => settleValue(item));
  if (!UNORDERED.has(key)) return items;
  return items
    .map((item): [string, Json] => [canonical(item), item])
    .toSorted(byKey)
    .map(([, item]) => item);
}

function byKey([a]: readonly [string, unknown], [b]: readonly [string, unknown]): number {
  return Number(a > b) - Number(a < b);
}
