import { type Json, toJson } from "./json.ts";

const REDACTED = "[redacted]";
/** Shorter values would match ordinary words. */
const MIN_LENGTH = 8;

/** The values that must reach no journal, log or model. */
export class Secrets {
  readonly #spellings = new Set<string>();
  #pattern: RegExp | undefined;

  /** Also covers the value as it looks inside JSON text, in a URL, in a form and in base64. */
  add(values: Iterable<string | undefined>): void {
    const before = this.#spellings.size;
    for (const value of values) {
      if (value === undefined || value.length < MIN_LENGTH) continue;
      this.#spellings
        .add(value)
        .add(JSON.stringify(value).slice(1, -1))
        .add(encodeURIComponent(value.toWellFormed()))
        .add(new URLSearchParams({ "": value }).toString().slice(1))
        .add(Buffer.from(value).toString("base64").replace(/=+$/, ""));
    }
    if (this.#spellings.size === before) return;
    const longestFirst = [...this.#spellings].toSorted((a, b) => b.length - a.length);
    this.#pattern = new RegExp(longestFirst.map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|"), "g");
  }

  readonly keep = (value: string): void => this.add([value]);

  /** Well-formed text with no secret in it. */
  redact(text: string): string {
    const clean = text.toWellFormed();
    return this.#pattern ? clean.replace(this.#pattern, REDACTED) : clean;
  }

  /** A JSON copy with no secret in it. Throws where `toJson` does. */
  redactValue(value: unknown): Json {
    return toJson(value, (text) => this.redact(text));
  }

  foundIn(value: Json): boolean {
    return this.#pattern !== undefined && JSON.stringify(this.redactValue(value)) !== JSON.stringify(value);
  }
}
