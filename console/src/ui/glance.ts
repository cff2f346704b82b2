import { isJsonObject, type Json } from "../../../src/core/json.ts";
import { shorten } from "../../../src/core/text.ts";
import { showJson } from "../../../src/display/escape.ts";
import { targetIn } from "../../../src/display/target.ts";

/** The start of a call's arguments, on one line. */
export function glance(input: Json): string {
  const brief = (value: Json) =>
    typeof value === "string" ? showJson(shorten(value, 120)).slice(1, -1) : shorten(showJson(value), 120);
  if (!isJsonObject(input)) return brief(input);
  const { on, ...rest } = input;
  const target = targetIn(on);
  const entries = Object.entries(target ? rest : input).filter(([name]) => !target || name !== "ref");
  const parts = entries.slice(0, 8).map(([name, value]) => `${brief(name)}: ${brief(value)}`);
  return shorten([...(target ? [target] : []), ...parts].join(", "), 240);
}
