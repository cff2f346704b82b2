import type { Json, JsonObject } from "../core/json.ts";
import { parseExactJson } from "../core/schema/arguments.ts";
import { validator } from "../core/schema/schema.ts";
import { isNestedBeyond, MAX_NESTING } from "./body.ts";

type Fit = { value: Json; problem?: undefined } | { problem: string };

/** A message as the answer to a question: its `data` if it has any, or else its text, as it is or read as JSON. */
export async function fitAnswer(schema: JsonObject | undefined, text: string, data?: Json): Promise<Fit> {
  let problem = "";
  for (const value of data === undefined ? [text, ...parsed(text)] : [data]) {
    const checked = await validator(schema ?? {})(value);
    if (checked.problem === undefined) return { value };
    ({ problem } = checked);
  }
  return { problem };
}

function parsed(text: string): Json[] {
  if (isNestedBeyond(text, MAX_NESTING)) return [];
  const read = parseExactJson(text);
  return read.problem === undefined ? [read.value] : [];
}
