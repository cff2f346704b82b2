import { type JsonObject, toJson } from "../../core/json.ts";
import type { NativeReply } from "../../core/model.ts";
import { objectsOf, textOf } from "../fields.ts";
import { without } from "../schema/keywords.ts";

/** What the neutral form of a call holds. */
const CALL_FIELDS = ["call_id", "name", "arguments"];

/** The items of a reply as the API takes them back when it has stored nothing. */
export function replayable(origin: string, items: JsonObject[]): NativeReply {
  // Reasoning is refused without the item that followed it.
  const answered = items.slice(0, items.findLastIndex(isSubstantial) + 1);
  // Reasoning that does not hold its own content cannot come back, and the ids of the items after it would ask for it.
  const whole = answered.filter((item) => item.type !== "reasoning" || hasContent(item));
  const kept = whole.map(clean).map((item) => (whole.length < answered.length ? unlinked(item) : item));
  const pictures = kept.filter(({ type }) => type === "computer_call").length;
  return { origin, data: toJson(kept), ...(pictures > 0 && { pictures }) };
}

/** All that a message says, a refusal included. Some servers give it as plain text. */
export function saidIn({ content }: JsonObject): string {
  return objectsOf(content).reduce((text, part) => text + textOf(part.text ?? part.refusal), textOf(content));
}

/** Without the fields that are only ever output, and the nulls that some servers write and do not read. */
export function clean(item: JsonObject): JsonObject {
  const dropped = ["created_by", ...(item.type === "function_call" ? CALL_FIELDS : [])];
  const isPlain = /^(function_call|computer_call|message|reasoning)$/.test(textOf(item.type));
  return without(item, [...dropped, ...Object.keys(item).filter((name) => isPlain && item[name] === null)]);
}

function isSubstantial(item: JsonObject): boolean {
  return item.type === "message" ? saidIn(item).trim() !== "" : item.type !== "reasoning";
}

function hasContent(reasoning: JsonObject): boolean {
  return textOf(reasoning.encrypted_content) !== "" || saidIn(reasoning) !== "";
}

function unlinked(item: JsonObject): JsonObject {
  if (item.type === "message") return { ...without(item, ["id", "status"]), content: saidIn(item) };
  return item.type === "function_call" ? without(item, ["id"]) : item;
}
