import { type CallToolResult, isSpecType } from "@modelcontextprotocol/server";
import type { Success } from "../../../core/gate/results.ts";
import { isJsonObject, type JsonObject } from "../../../core/json.ts";
import { readNative } from "../../../tools/mcp/native.ts";

/** An upstream tool's result as its server wrote it. Nothing if that was not kept, or if a client would refuse it. */
export function nativeResult(outcome: Success): CallToolResult | undefined {
  const native = readNative(outcome);
  const content: unknown = native?.content;
  if (!native || !Array.isArray(content) || !content.every(isSpecType.ContentBlock)) return undefined;
  return { content, ...(native.isStructured === true && { structuredContent: outcome.output }), ...metaOf(native) };
}

export function metaOf({ _meta: meta }: JsonObject): { _meta: JsonObject } | undefined {
  return isJsonObject(meta) ? { _meta: meta } : undefined;
}
