import { messageOf } from "../errors.ts";
import { isJsonObject, type Json, type JsonObject, MAX_DEPTH } from "../json.ts";
import { shorten } from "../text.ts";

export type Parsed<T> = { value: T; problem?: undefined } | { problem: string };

const MAX_LENGTH = 8_000_000;

/** Reads a model's arguments. Empty text is `{}`, and an object encoded twice is decoded; nothing is repaired. */
export function parseArguments(text: string): Parsed<JsonObject> {
  let parsed = text.trim() === "" ? { value: null } : parseExactJson(text);
  if (parsed.problem === undefined && typeof parsed.value === "string") parsed = parseExactJson(parsed.value);
  if (parsed.problem !== undefined) return parsed;
  if (parsed.value === null) return { value: {} };
  return isJsonObject(parsed.value) ? { value: parsed.value } : { problem: "they must be a JSON object" };
}

/** `JSON.parse`, refusing what it would silently change: a number that does not fit, a repeated key, broken Unicode. */
export function parseExactJson(text: string): Parsed<Json> {
  if (text.length > MAX_LENGTH) return { problem: `the JSON is over the limit of ${MAX_LENGTH} characters` };
  try {
    const value: Json = JSON.parse(text);
    const problem = findInexact(text);
    return problem === undefined ? { value } : { problem };
  } catch (error) {
    return { problem: `the JSON is cut short or malformed (${messageOf(error)})` };
  }
}

/** Scans text that is known to be valid JSON. */
function findInexact(text: string): string | undefined {
  const tokens = /["{}[\]]|-?\d[\d.eE+-]*/g;
  const colon = /\s*:/y;
  const open: Set<string>[] = [];
  for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
    const [token] = match;
    if (token === "{" || token === "[") {
      if (open.push(new Set()) > MAX_DEPTH) return `the JSON is nested more than ${MAX_DEPTH} levels deep`;
    } else if (token === "}" || token === "]") {
      open.pop();
    } else if (token === '"') {
      tokens.lastIndex = colon.lastIndex = endOfString(text, match.index);
      const string: string = JSON.parse(text.slice(match.index, tokens.lastIndex));
      if (!string.isWellFormed()) return "a string holds half of a surrogate pair";
      if (!colon.test(text)) continue;
      if (string === "__proto__") return "the key `__proto__` cannot be carried safely";
      if (open.at(-1)?.has(string)) return `the key \`${shorten(string, 60)}\` appears twice`;
      open.at(-1)?.add(string);
    } else if (significand(token) !== significand(String(Number(token)))) {
      return `the number ${shorten(token, 60)} cannot be carried exactly; use fewer digits, or a string if the schema allows one`;
    }
  }
  return undefined;
}

function endOfString(text: string, start: number): number {
  let index = start + 1;
  while (text[index] !== '"') index += text[index] === "\\" ? 2 : 1;
  return index + 1;
}

/** The digits that matter. Parsing keeps a number's size, so two spellings with the same digits are equal. */
function significand(number: string): string {
  const digits = number.replace(/[eE].*/, "").replace(/[-.]/g, "");
  let end = digits.length;
  while (digits[end - 1] === "0") end--;
  return digits.slice(0, end).replace(/^0+/, "");
}
