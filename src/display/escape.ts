/** What can move the cursor, start an escape sequence or reorder a line. Line feeds and tabs are left out. */
const UNSAFE = /(?![\n\t])[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]/gu;
/** Those, and whatever else cannot be seen or told from a space. */
const HIDDEN = /(?![\n ])[\p{Cc}\p{Cs}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}]/gu;

function spellOut(character: string): string {
  const units = Array.from({ length: character.length }, (_, index) => character.charCodeAt(index));
  return units.map((unit) => `\\u${unit.toString(16).padStart(4, "0")}`).join("");
}

/** Prose that is safe to print. Lines, tabs and the joiners that scripts and emoji need are kept. */
export function escapeText(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(UNSAFE, spellOut);
}

/** A name or a summary: one line, with nothing in it hidden. */
export function escapeLine(text: string): string {
  return text.replace(/[\t\n]|\r\n/g, " ").replace(HIDDEN, spellOut);
}

/** JSON that is safe to print and hides nothing, and that parses to the same value. */
export function escapeJson(json: string): string {
  return json.replace(HIDDEN, spellOut);
}

/** A text in pieces, of which every second is a run of hidden characters, spelt out. Lines and tabs are not hidden. */
export function splitHidden(text: string): string[] {
  return text
    .split(new RegExp(`((?:(?!\\t)${HIDDEN.source}){1,1000})`, "u"))
    .map((piece, index) => (index % 2 === 0 ? piece : piece.replace(HIDDEN, spellOut)));
}

export function showJson(value: unknown, indent?: number): string {
  return escapeJson(JSON.stringify(value ?? null, undefined, indent));
}

/** Escapes text that arrives in pieces, where a piece may end inside a line break or a character. */
export class StreamEscaper {
  #held = "";

  push(piece: string): string {
    const text = this.#held + piece;
    this.#held = /[\r\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : "";
    return escapeText(text.slice(0, text.length - this.#held.length));
  }

  end(): string {
    const rest = escapeText(this.#held);
    this.#held = "";
    return rest;
  }
}
