import { isJsonObject, type Json, type JsonObject } from "../../core/json.ts";
import { textOf } from "../fields.ts";

/** Text that is streamed in pieces. Any other string, such as a signature, comes whole and may be repeated. */
const PROSE = /^(reasoning|thinking|thought)(_content|_text)?$/;

/** Adds a delta's fields to those gathered so far, leaving out the ones that we read ourselves. */
export function gatherOpaque(gathered: JsonObject, delta: JsonObject, known: ReadonlySet<string> = new Set()): void {
  for (const name in delta) {
    const value = delta[name];
    if (known.has(name) || value === null || value === undefined || name in Object.prototype) continue;
    gathered[name] = combine(name, gathered[name], value);
  }
}

function combine(name: string, old: Json | undefined, value: Json): Json {
  if (typeof value === "string") return PROSE.test(name) ? textOf(old) + value : value || textOf(old);
  if (Array.isArray(value)) {
    const items = Array.isArray(old) ? old : [];
    for (const item of value) if (name !== "reasoning_details" || !extendDetail(items.at(-1), item)) items.push(item);
    return items;
  }
  if (!isJsonObject(old) || !isJsonObject(value)) return value;
  gatherOpaque(old, value);
  return old;
}

/** OpenRouter streams one block of reasoning as many details, and its signature holds only for their whole text. */
function extendDetail(last: Json | undefined, detail: Json): boolean {
  if (!isJsonObject(last) || !isJsonObject(detail)) return false;
  if (last.type !== detail.type || last.index !== detail.index || last.signature) return false;
  if (detail.type !== "reasoning.text" && detail.type !== "reasoning.summary") return false;
  const field = detail.type === "reasoning.text" ? "text" : "summary";
  const text = textOf(last[field]) + textOf(detail[field]);
  gatherOpaque(last, detail);
  last[field] = text;
  return true;
}
