import type { Json } from "../../core/json.ts";
import { isNestedBeyond, MAX_NESTING } from "../body.ts";
import { Refusal } from "../refusal.ts";

const UTF8 = new TextDecoder();

/** A signed body is never refused for its form: JSON and forms are parsed, and anything else is kept as text. */
export function readPayload(body: Uint8Array, contentType: string | null): Json {
  const text = UTF8.decode(body);
  const json = parsed(text);
  if (json !== undefined) return json;
  if (!contentType?.toLowerCase().startsWith("application/x-www-form-urlencoded")) return text;
  const fields = Object.fromEntries(new URLSearchParams(text));
  // This is how GitHub sends JSON, unless it is told otherwise.
  return (Object.keys(fields).length === 1 ? parsed(fields.payload ?? "") : undefined) ?? fields;
}

/** A number that JavaScript would change, such as a 64-bit id, is kept as text. */
function parsed(text: string): Json | undefined {
  if (isNestedBeyond(text, MAX_NESTING) && /^\s*[[{]/.test(text))
    throw new Refusal("too_large", `The body is nested more than ${MAX_NESTING} levels deep.`);
  try {
    return JSON.parse(text, (_, value: unknown, { source }: { source?: string } = {}) =>
      typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER ? source : value,
    );
  } catch {
    return undefined;
  }
}
