import { stem } from "porter2";

/** English function words. Particles that tell actions apart, as in "sign out" or "scale up", are not among them. */
const STOP_WORDS = new Set(
  `a about also am an and any are as at be because been being both but by can could d did do does doing don each for from
  had has have having he her here hers him his how i if in into is it its itself just ll m may me might must my myself
  no nor not of on or our ours please re s shall she should so some such t than that the their theirs them then there
  these they this those to too us ve very was we were what when where which while who whom whose why will with would
  you your yours yourself`.split(/\s+/),
);

/** Scripts that put no spaces between words, or join particles to them. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const WORD = new RegExp(String.raw`([${UNSPACED}]{1,256})|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}]){1,256}`, "gu");
/** The joints of `getURLPath2`. A plural such as `IDs` has none. */
const JOINT =
  /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})(?!\p{Lu}s(?!\p{Ll}))|(?<=\p{L})(?=\p{N})|(?<=\p{N})(?=\p{L})/u;
const ACCENT = /[\u0300-\u036f]/g;
const IGNORABLE = /\p{Default_Ignorable_Code_Point}/gu;
/** Normalising takes quadratic time in a run of marks, and no language stacks so many. */
const MANY_MARKS = /[\p{M}\uff9e\uff9f]{30}/gu;

/** The text without its invisible characters, in plain letterforms, and with accents apart from their letters. */
export function decompose(text: string): string {
  return text.replaceAll(IGNORABLE, "").replaceAll(MANY_MARKS, "$& ").normalize("NFKD");
}

/**
 * The terms under which a text is indexed or sought: the stems of its words, without case, accents or stop words.
 * A caller with much text passes the same `known` each time, so that no word is analysed twice.
 */
export function termsOf(text: string, known: Map<string, string[]> = new Map()): string[] {
  const terms: string[] = [];
  const plain = decompose(text).replaceAll(ACCENT, "").normalize("NFC");
  for (const [word, unspaced] of plain.matchAll(WORD)) {
    let found = known.get(word);
    if (found === undefined) known.set(word, (found = unspaced ? charactersAndPairs(word) : stemsOf(word)));
    terms.push(...found);
  }
  return terms;
}

/** An identifier as the words that it is made of: `getUser_byID` gives "get User by ID". */
export function spaceOut(identifier: string): string {
  return identifier
    .split(JOINT)
    .join(" ")
    .replaceAll(/[\s_./-]+/g, " ");
}

/** A compound is kept whole as well, so that `github` finds `GitHub`. */
function stemsOf(word: string): string[] {
  const parts = word.split(JOINT);
  return (parts.length > 1 ? [...parts, word] : parts)
    .map((part) => part.toLowerCase())
    .filter((part) => !STOP_WORDS.has(part))
    .map((part) => stem(part));
}

function charactersAndPairs(run: string): string[] {
  const characters = Array.from(run);
  return [...characters, ...characters.slice(1).map((second, index) => `${characters[index]}${second}`)];
}
