// What keeps a form from sending anything other than what it shows.
import { canonical, isJsonObject, type Json } from "../../../src/core/json.ts";
import { splitHidden } from "../../../src/display/escape.ts";
import type { Field } from "../../../src/display/fields.ts";

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

export const isAmong = (choice: Json, among: Json[]) => among.some((each) => canonical(each) === canonical(choice));

/** A browser's field turns every line break into LF. */
export const usesCrlf = (text: string) => text.includes("\r\n") && !/(?<!\r)\n/.test(text);

/** Whether these fields would show all of a value, and give back what is not changed in it. */
export function fitsFields(value: Json, fields: Field[]): boolean {
  return (
    isJsonObject(value) &&
    Object.entries(value).every(([name, member]) => {
      const { kind, choices = [] } = fields.find((field) => field.name === name) ?? {};
      const isOffered = (each: Json) =>
        isAmong(
          each,
          choices.map((choice) => choice.value),
        );
      if (kind === "list") return Array.isArray(member) && member.every(isOffered);
      if (kind === "choice") return isOffered(member);
      if (kind === "number") return typeof member === "number";
      if (kind !== "text" || typeof member !== "string") return false;
      return splitHidden(usesCrlf(member) ? member.replaceAll("\r\n", "\n") : member).length === 1;
    })
  );
}

/** Why a number in this JSON cannot be sent, as with an id of 19 digits, which parsing rounds. Empty if all can. */
export function roundingIn(json: string): string {
  const rounded = json.match(STRING_OR_NUMBER)?.find((token) => {
    if (token.startsWith('"')) return false;
    const number = Number(token);
    const isLongInteger = /^-?\d+$/.test(token) && !Number.isSafeInteger(number);
    return isLongInteger ? String(number) !== token : Math.abs(number) === Infinity;
  });
  return rounded === undefined ? "" : `${rounded} is too large to be sent exactly as a number.`;
}

/** Why a text cannot be sent as JSON. Empty if it can. */
export function problemInJson(text: string): string {
  try {
    JSON.parse(text);
  } catch (error) {
    return `This is not JSON yet. ${error instanceof Error ? error.message : ""}`;
  }
  return roundingIn(text);
}
