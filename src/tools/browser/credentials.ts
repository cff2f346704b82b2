import { ToolError } from "../../core/errors.ts";
import { escapeRegExp, shorten, suggest } from "../../core/text.ts";
import type { BrowserOptions } from "./options.ts";

export const MASK = "[hidden]";

export const squeeze = (text: string) =>
  text
    .replace(/[\u200b\u00ad]/g, "")
    .replace(/\s+/g, " ")
    .trim();

/** The values that are typed by name. All text from a page passes through here, since the runtime redacts only long ones. */
export class Credentials {
  /** Once one has been typed, the clipboard or a selection may hold it. */
  hasTyped = false;
  /** Matches any of them, in any case, however its characters are percent-encoded, and in JSON or base64. */
  readonly pattern: RegExp | undefined;
  readonly #known: Map<string, { origin: string; value: string }>;

  constructor(credentials: BrowserOptions["credentials"] = {}) {
    this.#known = new Map(Object.entries(credentials));
    const values = [...this.#known.values()].map(({ value }) => value).toSorted((a, b) => b.length - a.length);
    this.pattern = values.length > 0 ? new RegExp(values.flatMap(spellingsOf).join("|"), "gi") : undefined;
  }

  /** Throws unless the credential is for this origin. */
  valueFor(name: string, origin: string): string {
    const credential = this.#known.get(name);
    if (!credential)
      throw new ToolError(`There is no credential \`${name}\`.${suggest(name, this.#known.keys())}`, { kind: "input" });
    const own = new URL(credential.origin).origin;
    if (own === origin) return credential.value;
    throw new ToolError(`\`${name}\` is typed only at ${own}, and this field is at ${origin}.`, { kind: "permission" });
  }

  isOne(value: string): boolean {
    return [...this.#known.values()].some((credential) => credential.value === value);
  }

  scrub(text: string): string {
    return this.pattern ? text.replace(this.pattern, MASK) : text;
  }

  /** One short line. It is cut only afterwards, so that no half of a value is left. */
  line(text: string, length = 200): string {
    return shorten(squeeze(this.scrub(text)), length);
  }

  /** The origin is left whole: it must stay true, and a short value may occur in it by chance. */
  url(address: string, length = 500): string {
    const origin = URL.parse(address)?.origin ?? "";
    const kept = address.startsWith(`${origin}/`) ? origin : "";
    return kept + this.line(address.slice(kept.length), length);
  }
}

function spellingsOf(value: string): string[] {
  const characters = Array.from(squeeze(value), (character) => {
    if (character === " ") return String.raw`(?:\s|\+|%(?:25)?20)+`;
    const bytes = Buffer.from(character).toString("hex").replace(/../g, "%(?:25)?$&");
    const latin = `%${character.charCodeAt(0).toString(16)}`;
    const forms = new Set([JSON.stringify(character).slice(1, -1), character, character.toUpperCase()]);
    return `(?:${[bytes, ...(/[\u0080-\u00ff]/.test(character) ? [latin] : []), ...[...forms].map(escapeRegExp)].join("|")})`;
  });
  const base64 = Buffer.from(value).toString("base64").replace(/=+$/, "");
  return [escapeRegExp(value), characters.join(String.raw`[\u200b\u00ad]*`), escapeRegExp(base64)];
}
