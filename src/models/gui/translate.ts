import type { Asides, BrowserActions } from "../../core/gui.ts";
import type { ModelReply } from "../../core/model.ts";
import { parseArguments } from "../../core/schema/arguments.ts";
import { shorten } from "../../core/text.ts";
import { type Arguments, readAll, Untranslatable } from "./arguments.ts";
import type { Screen } from "./screens.ts";

export type Call = ModelReply["calls"][number];
export type Action = {
  [Name in keyof BrowserActions]: { does: Name } & BrowserActions[Name] & Asides;
}[keyof BrowserActions];
/** Reads one of a provider's actions. It throws `Untranslatable` if none of ours does the same. */
export type Reader = (given: Arguments, screen: Screen) => Action;

const MAX_CAUTION_LENGTH = 1500;

/** Our form of a call to the action `written.name` of a provider's tool, which is named `family`. */
export function translate(
  family: string,
  written: Call,
  readers: Readonly<Record<string, Reader>>,
  screen: Screen | undefined,
  asides: Asides = {},
): Call {
  const read = Object.hasOwn(readers, written.name) ? readers[written.name] : undefined;
  if (!screen) return refused(family, written, "that tool is not on offer now");
  if (!read) return refused(family, written, "there is no such action here");
  const parsed = parseArguments(written.arguments);
  if (parsed.problem !== undefined) return refused(family, written, parsed.problem);
  try {
    const { does, ...input } = readAll(parsed.value, (given) => read(given, screen));
    const name = screen.tools.get(does);
    if (name === undefined) return refused(family, written, `this ${screen.kind} has no such action`);
    const screenshot = does === "screenshot" ? undefined : asides.screenshot;
    return { name, arguments: JSON.stringify({ ...input, ...asides, screenshot }) };
  } catch (error) {
    if (error instanceof Untranslatable) return refused(family, written, error.message);
    throw error;
  }
}

/** A call that runs nothing. No tool can have its name. */
export function refused(family: string, written: Call, why: string): Call {
  const name = `${family}.${shorten(written.name, 100)}`;
  return { name, arguments: written.arguments, problem: `Not run: \`${name}\`: ${shorten(why, 300)}.`.toWellFormed() };
}

/** Never blank, since a blank `caution` asks nobody. */
export function cautionOf(explanation: string): string {
  return shorten(explanation.trim(), MAX_CAUTION_LENGTH).toWellFormed() || "It gave no reason.";
}

export function towards(
  direction: string,
  pixels: (axis: "width" | "height") => number,
): { dx: number } | { dy: number } {
  if (direction === "up" || direction === "down") return { dy: pixels("height") * (direction === "up" ? -1 : 1) };
  if (direction === "left" || direction === "right") return { dx: pixels("width") * (direction === "left" ? -1 : 1) };
  throw new Untranslatable("the direction must be up, down, left or right");
}

/** Keys that are held together. A `+` or a space would read as a separator, so those two go by name. */
export function chordOf(keys: readonly string[]): string {
  const named = keys.map((key) => (key === "+" ? "plus" : key === " " ? "space" : key));
  if (named.length > 0 && named.every((key) => /^[^\s+]+$/.test(key))) return named.join("+");
  throw new Untranslatable("each key must be given by itself, by its name");
}
