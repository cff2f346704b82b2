import { resolve } from "node:path";
import type { Path } from "../../config/source.ts";
import { messageOf } from "../../core/errors.ts";
import { isRecord } from "../../core/json.ts";
import { parseExactJson } from "../../core/schema/arguments.ts";
import { loadCheckFunction } from "../checks/function.ts";
import { type Field, mistakeIn } from "./entry.ts";

/** Here a number is meant as it was written: 1.10 and 007 stay so. */
const TEXTS = [
  "id",
  "prompt",
  "tags",
  "principal",
  "expect",
  "contains",
  "equals",
  "matches",
  "check",
  "judge",
  "fixture",
  "files",
  "checkFiles",
];
const NAME_LISTS = ["tags", "approve", "calls", "notCalls", "mayCall", "unchanged"];
const STRUCTURED = ["context", "files", "output", "answers"];
/** A comma inside brackets belongs to a command's pattern or to a glob. */
const LIST_ITEM = /(?:\([^()]*\)|\{[^{}]*\}|[^,;\n])+/g;

/** What a field gives its task. Paths are relative to `dir`. */
export async function valueOf(key: string, field: Field, dir: string): Promise<unknown> {
  const written = field.isCell ? fromCell(key, field) : field.value;
  const value = TEXTS.includes(key) ? asText(written, field, []) : written;
  if (typeof value !== "string") return value;
  if (key === "id") return value.trim();
  if (key === "fixture" || key === "checkFiles") return resolve(dir, value.replaceAll("\\", "/"));
  if (key !== "function") return value;
  return loadCheckFunction(dir, value).catch((error: unknown) => Promise.reject(mistakeIn(field, messageOf(error))));
}

function asText(value: unknown, field: Field, path: Path): unknown {
  if (typeof value === "number" || typeof value === "boolean") return field.spelling?.(path) ?? String(value);
  if (Array.isArray(value)) return value.map((item, index) => asText(item, field, [index]));
  if (!isRecord(value) || path.length > 0) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, asText(item ?? "", field, [name])]));
}

function fromCell(key: string, field: Field): unknown {
  const text = String(field.value);
  const isList = NAME_LISTS.includes(key);
  if (STRUCTURED.includes(key) || ((isList || key === "checkFiles") && /^(\[\s*[\]"{]|\{\s*["}])/.test(text))) {
    const parsed = parseExactJson(text);
    if (parsed.problem === undefined) return parsed.value;
    throw mistakeIn(field, `The cell must hold JSON: ${parsed.problem}.`);
  }
  return isList ? (text.match(LIST_ITEM) ?? []).map((item) => item.trim()).filter(Boolean) : text;
}
