import { ToolError } from "../../core/errors.ts";
import { shorten } from "../../core/text.ts";
import type { CallContext } from "../../core/tool-context.ts";
import { DEVICE, folderName, principalFolder } from "../folder-names.ts";

const NOTE_NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N} .,_@+'()-]*$/u;
const MAX_NOTE_NAME_LENGTH = 60;

/** Whose notes a call reaches, as a relative path. */
export function scopeOf({ agent, principal }: Pick<CallContext, "agent" | "principal">): string {
  return `${folderName(agent)}/${principalFolder(principal)}`;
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
