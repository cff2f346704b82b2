import { type Json, toJson } from "./json.ts";
import { escapeRegExp } from "./text.ts";

const REDACTED = "[redacted]";
/** Shorter values would match ordinary words. */
export const MIN_SECRET_LENGTH = 8;

/** The values that must reach no journal, log or model. */
export class Secrets {
  readonly #spellings = new Set<string>();
  /** By how they start, longest first. A server that refreshes many accounts' tokens has too many for one pattern. */
  readonly #lengths = new Map<string, number[]>();
  #starts: RegExp | undefined;

  constructor(values: Iterable<string | undefined> = []) {
    this.add(values);
  }

  /** Also covers the value as it looks inside JSON text, in a URL, in a form and in base64. */
  add(values: Iterable<string | undefined>): void {
    for (const value of values) {
      if (value === undefined || value.length < MIN_SECRET_LENGTH) continue;
      this.#addSpelling(value);
      this.#addSpelling(JSON.stringify(value).slice(1, -1));
      this.#addSpelling(encodeURIComponent(value.toWellFormed()));
      this.#addSpelling(new URLSearchParams({ "": value }).toString().slice(1));
      this.#addSpelling(Buffer.from(value).toString("base64").replace(/=+$/, ""));
    }
  }

  #addSpelling(spelling: string): void {
    const start = spelling.slice(0, MIN_SECRET_LENGTH);
    const lengths = this.#lengths.get(start) ?? [];
    if (lengths.length === 0) this.#starts = undefined;
    this.#lengths.set(
      start,
      [...new Set([...lengths, spelling.length])].toSorted((a, b) => b - a),
    );
    this.#spellings.add(spelling);
  }

  readonly keep = (value: string): void => this.add([value]);

  /** Well-formed text with no secret in it. */
  redact(text: string): string {
    const clean = text.toWellFormed();
    if (this.#spellings.size === 0) return clean;
    const starts = (this.#starts ??= new RegExp([...this.#lengths.keys()].map(escapeRegExp).join("|"), "g"));
    let [redacted, copiedTo] = ["", 0];
    for (let match; (match = starts.exec(clean));) {
      const { index, 0: start } = match;
      const length = this.#lengths.get(start)?.find((each) => this.#spellings.has(clean.slice(index, index + each)));
      starts.lastIndex = index + (length ?? 1);
      if (length === undefined) continue;
      redacted += clean.slice(copiedTo, index) + REDACTED;
      copiedTo = index + length;
    }
    return redacted + clean.slice(copiedTo);
  }

  /** A JSON copy with no secret in it. Throws where `toJson` does. */
  redactValue(value: unknown): Json {
    return toJson(value, (text) => this.redact(text));
  }

  foundIn(value: Json): boolean {
    if (this.#spellings.size === 0 || value === null) return false;
    if (typeof value === "string") return this.redact(value) !== value;
    if (typeof value !== "object") return false;
    if (Array.isArray(value)) return value.some((item) => this.foundIn(item));
    return Object.entries(value).some(([key, item]) => this.foundIn(key) || this.foundIn(item));
  }
}
