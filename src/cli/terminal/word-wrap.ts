import width from "fast-string-width";

/** A longer word is shown as it comes, so that a script with no spaces still streams. */
const LONGEST_HELD = 24;

/** Breaks streamed text between words. Fenced code is left whole, so that it can be copied. */
export class WordWrapper {
  readonly #columns: () => number;
  /** The last word, which may not be complete, and the spaces before it. */
  #held = "";
  #line = "";
  #column = 0;
  #isCode = false;

  constructor(columns: () => number) {
    this.#columns = columns;
  }

  push(piece: string): string {
    const tokens = (this.#held + piece).match(/\n|[ \t]+[^ \t\n]*|[^ \t\n]+/g) ?? [];
    const last = tokens.at(-1) ?? "";
    this.#held = last !== "\n" && last.length <= LONGEST_HELD ? (tokens.pop() ?? "") : "";
    return tokens.map((token) => this.#place(token)).join("");
  }

  end(): string {
    const rest = this.#place(this.#held);
    [this.#held, this.#line, this.#column, this.#isCode] = ["", "", 0, false];
    return rest;
  }

  #place(token: string): string {
    if (token === "\n") {
      if (/^\s*(```|~~~)/.test(this.#line)) this.#isCode = !this.#isCode;
      [this.#line, this.#column] = ["", 0];
      return token;
    }
    const columns = this.#columns();
    const word = token.trimStart();
    const end = this.#column + width(token);
    const breaks = end > columns && word !== token && word !== "" && this.#column > 0 && !this.#isCode;
    this.#line += token;
    // The terminal wraps what is still too long.
    this.#column = (((breaks ? width(word) : end) - 1) % columns) + 1;
    return breaks ? `\n${word}` : token;
  }
}
