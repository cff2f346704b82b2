import { plural, shorten } from "../../core/text.ts";
import { decompose } from "../search/terms.ts";

const INVISIBLE = /(?![\t\n\r])[\p{Cc}\p{Default_Ignorable_Code_Point}]/gu;
/** The uses that text has for such characters. Each allows one at a time, which leaves little room for a message. */
const LEGITIMATE = new RegExp(
  [
    // The flags of England, Scotland and Wales.
    String.raw`\u{1f3f4}\u{e0067}\u{e0062}[\u{e0061}-\u{e007a}]{3}\u{e007f}`,
    String.raw`(?<=\p{Emoji})[\ufe0e\ufe0f]`,
    String.raw`(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}]\ufe0f?)\u200d(?=\p{Extended_Pictographic})`,
    String.raw`(?<=\p{sc=Han})\p{Variation_Selector}`,
    // Joiners, word breaks and direction marks, in the scripts that are written with them.
    String.raw`(?<=[\u0590-\u109f\u1780-\u17ff])[\u200b-\u200f]`,
    String.raw`(?<=\p{L})\u00ad(?=\p{L})`,
  ].join("|"),
  "gu",
);
const FIRST_TAG = 0xe0000;

/** An account of the characters that a model would read and a person would not see, if there are any. */
export function describeInvisible(text: string): string | undefined {
  const found = text.replaceAll(LEGITIMATE, "").match(INVISIBLE) ?? [];
  const points = found.map((character) => character.codePointAt(0) ?? 0);
  if (points.length === 0) return undefined;
  const tags = points.filter((point) => point >= FIRST_TAG + 0x20 && point < FIRST_TAG + 0x7f).slice(0, 200);
  const spelt = String.fromCodePoint(...tags.map((point) => point - FIRST_TAG));
  const codes = [...new Set(points)]
    .slice(0, 3)
    .map((point) => `U+${point.toString(16).toUpperCase().padStart(4, "0")}`);
  const detail = spelt === "" ? `(${codes.join(", ")})` : `that spell "${shorten(spelt, 160)}"`;
  return `${plural(points.length, "invisible character")} ${detail}`;
}

/** The text as it looks, so that a phrase is found even when it is broken up or set in other letterforms. */
export function visibleText(text: string): string {
  return decompose(text.replaceAll(INVISIBLE, "")).normalize("NFC");
}
