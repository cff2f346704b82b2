import type { ElicitationPropertySchema, ElicitationSchema } from "@agentclientprotocol/sdk";
import type { Wait } from "../../core/journal/view.ts";
import type { Json } from "../../core/json.ts";
import { parseExactJson } from "../../core/schema/arguments.ts";
import { validator } from "../../core/schema/schema.ts";
import { type Field, fieldsOf } from "../../display/fields.ts";

export type QuestionWait = Extract<Wait, { kind: "question" }>;

/** The one field of a form that asks for something other than an object. */
const ANSWER = "answer";

export interface Form {
  schema: ElicitationSchema;
  answerOf(content: Record<string, unknown>): unknown;
}

/** Absent where the answer has a shape that a form cannot take. */
export function formOf({ schema = { type: "string" } }: QuestionWait): Form | undefined {
  const own = fieldsOf(schema);
  const fields = own ?? fieldsOf({ type: "object", properties: { [ANSWER]: schema }, required: [ANSWER] });
  const properties = fields?.flatMap((field) => {
    const property = propertyOf(field);
    return property ? [[field.name, property] as const] : [];
  });
  if (!fields || properties?.length !== fields.length) return undefined;
  const required = fields.filter(({ isRequired }) => isRequired).map(({ name }) => name);
  return {
    schema: { type: "object", properties: Object.fromEntries(properties), required },
    answerOf: (content) => (own ? content : content[ANSWER]),
  };
}

/** Bounds and patterns are left to the runtime, which says what is wrong with an answer. */
function propertyOf({ about: description, schema, kind, choices }: Field): ElicitationPropertySchema | undefined {
  if (kind === "text") return { type: "string", description };
  if (kind === "number")
    return schema.type === "integer" ? { type: "integer", description } : { type: "number", description };
  if (schema.type === "boolean") return { type: "boolean", description };
  const options = choices.flatMap(({ value, label }) =>
    typeof value === "string" ? { const: value, title: label } : [],
  );
  if (options.length < choices.length) return undefined;
  return kind === "list"
    ? { type: "array", description, items: { anyOf: options } }
    : { type: "string", description, oneOf: options };
}

/** The first reading of typed text that fits: as it is, as JSON, as yes or no, or as the only field of an object. */
export async function answerIn(text: string, { schema = {} }: QuestionWait): Promise<Json> {
  const parsed = parseExactJson(text);
  const values: Json[] = [text];
  if (parsed.problem === undefined) values.push(parsed.value);
  if (/^(yes|no)$/i.test(text)) values.push(text.toLowerCase() === "yes");
  const [field, ...others] = fieldsOf(schema) ?? [];
  const wrapped = field && others.length === 0 ? values.map((value) => ({ [field.name]: value })) : [];
  for (const value of [...values, ...wrapped]) if ((await validator(schema)(value)).problem === undefined) return value;
  return parsed.problem === undefined ? parsed.value : text;
}
