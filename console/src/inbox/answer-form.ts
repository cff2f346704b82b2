import { isJsonObject, type Json, type JsonObject } from "../../../src/core/json.ts";
import { fieldsOf } from "../../../src/display/fields.ts";

interface AnswerForm {
  /** Absent when the question has nothing to fill in. */
  schema?: JsonObject;
  answerIn(this: void, filled: Json): Json;
}

/** A question that wants a lone value, or any text, gets a form of one field. */
export function formFor(wanted: JsonObject = { type: "string" }): AnswerForm {
  const { type, properties } = wanted;
  if (type === "object" && isJsonObject(properties) && Object.keys(properties).length === 0)
    return { answerIn: () => ({}) };
  const schema = { type: "object", properties: { answer: wanted }, required: ["answer"] };
  if (!fieldsOf(schema)) return { schema: wanted, answerIn: (filled) => filled };
  // An empty list is an answer too, and is all that a form with no box ticked can mean.
  return { schema, answerIn: (filled) => (isJsonObject(filled) ? (filled.answer ?? []) : filled) };
}
