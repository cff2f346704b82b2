import { canonical, isJsonObject, type Json, type JsonObject } from "../core/json.ts";
import type { Settings } from "./protocol.ts";

const COMMA = Buffer.from(",");
const COMMA_BYTE = 0x2c;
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
export function fixedFields(
  { model, options, limitField }: Settings,
  limit: number | undefined,
  defaults: JsonObject = {},
): JsonObject {
  return {
    ...withOptions(defaults, options),
    model,
    stream: true,
    ...(limit !== undefined && { [limitField]: limit }),
  };
}

/** The user's options win. Objects are merged, and `null` leaves a field out. */
export function withOptions(defaults: JsonObject, options: JsonObject): JsonObject {
  const merged = Object.entries({ ...defaults, ...options }).flatMap(([name, value]): [string, Json][] => {
    const ours = defaults[name];
    if (value === null) return [];
    return [[name, ours !== value && isJsonObject(ours) && isJsonObject(value) ? withOptions(ours, value) : value]];
  });
  return Object.fromEntries(merged);
}

/** `"name":value`, to go among the members of a body. */
export function member(name: string, value: unknown): Buffer {
  return Buffer.from(`${JSON.stringify(name)}:${JSON.stringify(value)}`);
}

/** Puts a body together from parts that are JSON already, so that a step copies the history but never encodes it again. */
export function joinBody(
  fields: JsonObject,
  members: readonly Buffer[],
  messages: readonly Buffer[],
  listName = "messages",
): Buffer {
  const parts: Buffer[] = [Buffer.from(canonical(fields).slice(0, -1))];
  if (Object.keys(fields).length > 0) parts.push(COMMA);
  for (const part of members) parts.push(part, COMMA);
  parts.push(Buffer.from(`"${listName}":[`));
  const head = Buffer.concat(parts);

  // `Buffer.concat` would check each message and each comma, at every step.
  let length = head.length + Math.max(0, messages.length - 1) + END.length;
  for (const message of messages) length += message.length;
  const body = Buffer.allocUnsafe(length);
  let at = head.copy(body);
  messages.forEach((message, index) => {
    if (index > 0) body[at++] = COMMA_BYTE;
    body.set(message, at);
    at += message.length;
  });
  END.copy(body, at);
  return body;
}
