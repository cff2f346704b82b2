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
  return { schema, answerIn: (filled) => (isJsonObject(filled) ? (filled.answer ?? null) : filled) };
}

/** The value that a form for this schema starts with. */
export function defaultsOf(schema: JsonObject): Json {
  const fields = fieldsOf(schema);
  if (!fields) return schema.default ?? (schema.type === "array" ? [] : {});
  return Object.fromEntries(
    fields.flatMap(({ name, kind, isRequired, schema: { default: given } }) => {
      const value = given ?? (kind === "list" && isRequired ? [] : undefined);
      return value === undefined ? [] : [[name, value]];
    }),
  );
}
