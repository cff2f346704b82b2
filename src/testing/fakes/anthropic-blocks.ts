import { digest, type JsonObject } from "../../core/json.ts";
import { objectsOf, textOf } from "../../models/fields.ts";

export function blocksOf({ content }: JsonObject): JsonObject[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : objectsOf(content);
}

export function isThinking({ type }: JsonObject): boolean {
  return type === "thinking" || type === "redacted_thinking";
}

export function isCompaction(message: JsonObject = {}): boolean {
  return blocksOf(message)[0]?.type === "compaction";
}

/** Of a compaction block. */
export function signatureOf({ content, encrypted_content: encrypted, tool_changes: changes }: JsonObject): string {
  return digest([content ?? null, encrypted ?? null, changes ?? null]);
}

/** The ids of the calls to the provider's own tools that have no result yet. */
export function openProviderCalls(messages: JsonObject[]): string[] {
  const blocks = messages.flatMap(blocksOf);
  const answered = new Set(blocks.map((block) => block.tool_use_id));
  return blocks.filter(({ type, id }) => type === "server_tool_use" && !answered.has(id)).map(({ id }) => textOf(id));
}
