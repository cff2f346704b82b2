import { isRecord } from "../../core/json.ts";
import { shorten } from "../../core/text.ts";
import type { Part } from "./parts.ts";

const MAX_NAMED = 10;

/** A call is judged several times in a row. */
let last: { command: unknown; parts: Part[] } | undefined;

/** The parts of a call's `command`. The parser is loaded by the first call that has one. */
export async function commandParts(input: unknown): Promise<Part[]> {
  const command = isRecord(input) ? input.command : undefined;
  if (command === undefined || command === null) return [];
  const { partsOf } = await import("./parts.ts");
  if (typeof command !== "string" || last?.command !== command) last = { command, parts: partsOf(command) };
  return last.parts;
}

export function describeParts(parts: Part[]): string {
  const doubts = new Map<string, string | undefined>();
  for (const { text, doubt } of parts) doubts.set(text, doubts.get(text) ?? doubt);
  const named = [...doubts]
    .slice(0, MAX_NAMED)
    .map(([text, doubt]) => `\`${shorten(text, 200)}\`${doubt === undefined ? "" : ` (${doubt})`}`);
  return named.join(", ") + (doubts.size > MAX_NAMED ? ` and ${doubts.size - MAX_NAMED} more` : "");
}

/** The commands as the line spells them, without those that they go on to run. Allow rules see only these. */
export async function writtenParts(input: unknown): Promise<Part[]> {
  return (await commandParts(input)).filter(({ isInner }) => !isInner);
}
