import { isUtf8 } from "node:buffer";
import { asText, isJsonObject, isRecord, type Json, type JsonObject, toJson } from "../../core/json.ts";
import type { Attachments } from "../../core/model.ts";
import { ToolResult } from "../../core/tool-result.ts";
import { decodeData, encodedData } from "./content.ts";

type Fields = Record<string, unknown>;
type Redact = (text: string) => string;
/** A result, as a tool returns it or as the journal has it. */
type Kept = { output: unknown; text?: string } & { [Key in keyof Attachments]: Readonly<Attachments[Key]> };

const MIN_SHARED_LENGTH = 200;
const WITHHELD = "[withheld: the data holds a credential]";

/**
 * The result, with the server's own form beside it. That has `null` in place of long text or data which the result has
 * already, and `shared` says for each null, in order, what it stands for.
 */
export function withNative(returned: unknown, form: Fields): ToolResult {
  const result = returned instanceof ToolResult ? returned : asResult(returned);
  const known = sharable(result);
  const shared: number[] = [];
  const mcp = mapLeaves(toJson(form), (leaf) => {
    const index = typeof leaf === "string" && leaf.length >= MIN_SHARED_LENGTH ? known.indexOf(leaf) : -1;
    if (index < 0 && leaf !== null) return leaf;
    shared.push(index);
    return null;
  });
  return result.withNative({ mcp, shared });
}

/** What the server wrote, if the outcome kept it. */
export function readNative(outcome: Kept & { native?: Json }): JsonObject | undefined {
  const { mcp, shared } = isJsonObject(outcome.native) ? outcome.native : {};
  if (!isJsonObject(mcp) || !Array.isArray(shared)) return undefined;
  const known = sharable(outcome);
  let nulls = 0;
  const form = mapLeaves(mcp, (leaf) => leaf ?? known[Number(shared[nulls++])] ?? null);
  return isJsonObject(form) ? form : undefined;
}

/** Redaction cannot see into base64, and a client is given those bytes. Text is redacted, and other data withheld. */
export function redactEncoded(result: Fields, redact: Redact): Fields {
  const each = (key: string, change: (item: Fields) => unknown) => {
    const items = result[key];
    return Array.isArray(items) && { [key]: items.map((item: unknown) => (isRecord(item) ? change(item) : item)) };
  };
  return {
    ...result,
    ...each("content", (block) => redactBlock(block, redact)),
    ...each("contents", (resource) => redactResource(resource, redact)),
    ...each("messages", (message) => ({ ...message, content: redactBlock(message.content, redact) })),
  };
}

function redactBlock(block: unknown, redact: Redact): unknown {
  if (!isRecord(block)) return block;
  if (isRecord(block.resource)) return { ...block, resource: redactResource(block.resource, redact) };
  const text = decodeData(encodedData(block) ?? "").toString();
  return redact(text) === text ? block : { type: "text", text: WITHHELD };
}

function redactResource(resource: Fields, redact: Redact): Fields {
  if (typeof resource.blob !== "string") return resource;
  const bytes = decodeData(resource.blob);
  const text = bytes.toString();
  const redacted = redact(text);
  if (redacted === text) return resource;
  if (isUtf8(bytes)) return { ...resource, blob: Buffer.from(redacted).toString("base64") };
  return { uri: resource.uri, mimeType: "text/plain", text: WITHHELD };
}

function asResult(output: unknown): ToolResult {
  return new ToolResult(output, asText(output));
}

function sharable({ text, images = [], files = [] }: Kept): (string | undefined)[] {
  return [text, ...[...images, ...files].map(({ data }) => data)];
}

function mapLeaves(value: Json, change: (leaf: Json) => Json): Json {
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, change));
  if (!isJsonObject(value)) return change(value);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapLeaves(item, change)]));
}
