import { createHash } from "node:crypto";
import { ToolError } from "../../core/errors.ts";
import { shorten } from "../../core/text.ts";
import type { CallContext } from "../../core/tool-context.ts";

/** No name of an agent or a principal comes out as this. */
const NO_PRINCIPAL = "_local";
const PLAIN_FOLDER = /^[a-z0-9]([a-z0-9@._-]{0,62}[a-z0-9])?$/;
const DEVICE = /^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)/i;
const NOTE_NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N} .,_@+'()-]*$/u;
const MAX_NOTE_NAME_LENGTH = 60;

/** Whose notes a call reaches, as a relative path. */
export function scopeOf({ agent, principal }: Pick<CallContext, "agent" | "principal">): string {
  return `${folderName(agent)}/${principalFolder(principal)}`;
}

export function principalFolder(principal: CallContext["principal"]): string {
  return principal ? folderName(principal.id) : NO_PRINCIPAL;
}

/** Plain lower-case text is its own name. Any other gets a digest, so that no two share a folder on any file system. */
export function folderName(text: string): string {
  if (PLAIN_FOLDER.test(text) && !DEVICE.test(text)) return text;
  const words =
    text
      .slice(0, 32)
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  // UTF-8 would give every lone surrogate the same bytes.
  const digest = createHash("sha256").update(text, "utf16le").digest("hex");
  return `${words.join("-")}+${digest.slice(0, 32)}`;
}

/** A note among those that exist. Case counts only between names that differ in nothing else. */
export function matchName(names: readonly string[], given: string): string | undefined {
  const fold = (name: string) => name.normalize().toLowerCase();
  const wanted = fold(bare(given));
  return names.find((name) => name === given) ?? names.find((name) => fold(name) === wanted);
}

export function newName(given: string): string {
  const name = bare(given).normalize();
  if (name.length <= MAX_NOTE_NAME_LENGTH && NOTE_NAME.test(name) && !DEVICE.test(name)) return name;
  throw new ToolError(
    `\`${shorten(given, 100)}\` cannot name a file. Use up to ${MAX_NOTE_NAME_LENGTH} letters, digits and hyphens, as in \`deploy-steps\`.`,
    { kind: "input" },
  );
}

function bare(name: string): string {
  return name.trim().replace(/\.md$/i, "");
}
