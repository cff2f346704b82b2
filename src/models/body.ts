import { canonical, type JsonObject } from "../core/json.ts";
import type { Settings } from "./protocol.ts";

const COMMA = Buffer.from(",");
const MESSAGES = Buffer.from(',"messages":[');
const END = Buffer.from("]}");

/** Remembers a result for as long as its argument lives. The argument must never change. */
export function memoize<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const values = new WeakMap<Key, Value>();
  return (key) => {
    let value = values.get(key);
    if (value === undefined) values.set(key, (value = compute(key)));
    return value;
  };
}

/** Some providers refuse blank text, and every one refuses half of a surrogate pair. */
export function sendable(text: string, whenBlank: string): string {
  return text.trim() === "" ? whenBlank : text.toWellFormed();
}

export const BLANK = { user: "(empty message)", assistant: "(no reply)", result: "(no output)" };

/** The fields of a body that are not the conversation. Ours come last, so that no option overrides them. */
export function fixedFields({ model, options, limitField }: Settings, limit: number | undefined): JsonObject {
  const kept = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== null));
  return { ...kept, model, stream: true, ...(limit !== undefined && { [limitField]: limit }) };
}

/** `"name":value`, to go among the members of a body. */
export function member(name: string, value: unknown): Buffer {
  return Buffer.from(`${JSON.stringify(name)}:${JSON.stringify(value)}`);
}

/** Puts a body together from parts that are JSON already, so that a step copies the history but never encodes it again. */
export function joinBody(fields: JsonObject, members: readonly Buffer[], messages: readonly Buffer[]): Buffer {
  const parts: Buffer[] = [Buffer.from(canonical(fields).slice(0, -1))];
  for (const part of members) parts.push(COMMA, part);
  parts.push(MESSAGES);
  for (const message of messages) parts.push(message, COMMA);
  if (messages.length > 0) parts.pop();
  parts.push(END);
  return Buffer.concat(parts);
}
