import { createHash } from "node:crypto";
import type { CallContext } from "../core/tool-context.ts";

/** No name of an agent or a principal comes out as this. */
const NO_PRINCIPAL = "_local";

const PLAIN_FOLDER = /^[a-z0-9]([a-z0-9@._-]{0,62}[a-z0-9])?$/;

/** The names that Windows keeps for its devices. */
export const DEVICE = /^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)/i;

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
