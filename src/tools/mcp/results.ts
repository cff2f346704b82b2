import { ToolError } from "../../core/errors.ts";
import { canonical, isRecord, readAsJson } from "../../core/json.ts";
import { ToolResult } from "../../core/tool-result.ts";
import { encodedData, readContent } from "./content.ts";
import { reportedFailure } from "./failures.ts";
import type { ListedTool } from "./listing.ts";

const RESULT_KEYS = new Set(["content", "structuredContent", "isError", "resultType", "_meta"]);

/** The output of a `tools/call`: its structured content, or else its text. Throws a `ToolError` for an error result. */
export function readResult(tool: Pick<ListedTool, "outputSchema">, result: Record<string, unknown>): unknown {
  const blocks = result.content ?? [];
  const structured = result.structuredContent ?? undefined;
  const isError = result.isError ?? false;
  const isForeign =
    !result.content && structured === undefined && Object.keys(result).some((key) => !RESULT_KEYS.has(key));
  if (
    (result.resultType ?? "complete") !== "complete" ||
    !Array.isArray(blocks) ||
    typeof isError !== "boolean" ||
    isForeign
  ) {
    throw new ToolError("The server's reply is not a tool result.", { kind: "contract", uncertain: true });
  }
  const { texts, images, files } = readContent(blocks, isError ? { maxAttachments: 0 } : {});
  const text = texts.join("\n");
  const shown = structured === undefined ? text : withStructure(texts, structured, blocks);
  if (isError) {
    const isInvalid = /^(MCP error -32602: )?(Input validation error|Invalid arguments)/.test(text);
    throw reportedFailure(shown || "The tool reported an error, with no message.", isInvalid ? "input" : "logic");
  }
  if (structured !== undefined) return new ToolResult(structured, shown, images, files);
  if (tool.outputSchema) return new ToolResult(readAsJson(text), text, images, files);
  return images.length + files.length > 0 ? new ToolResult(text, text, images, files) : text;
}

/** What a client is given of a `tools/call`. Nothing for plain text, which the output says as well. */
export function nativeResult(result: Record<string, unknown>, returned: unknown): Record<string, unknown> | undefined {
  const { content, structuredContent } = result;
  const meta = ownMeta(result);
  const blocks = Array.isArray(content) ? content : [];
  const [first] = blocks;
  const isPlain = blocks.length === 1 && isRecord(first) && first.type === "text" && Object.keys(first).length === 2;
  if (isPlain && typeof returned === "string" && !meta) return undefined;
  return { content: blocks, isStructured: structuredContent !== undefined && structuredContent !== null, ...meta };
}

/** A result's `_meta`, without the protocol's own keys, which are about the connection that it came on. */
export function ownMeta({ _meta: meta }: Record<string, unknown>): { _meta: Record<string, unknown> } | undefined {
  const own = Object.entries(isRecord(meta) ? meta : {}).filter(([key]) => !key.startsWith("io.modelcontextprotocol/"));
  return own.length > 0 ? { _meta: Object.fromEntries(own) } : undefined;
}

/** The model gets the text and the data, and neither twice. */
function withStructure(texts: string[], structured: unknown, blocks: unknown[]): string {
  const text = texts.join("\n");
  const values = isRecord(structured) ? Object.values(structured) : [];
  const whole = canonical(structured);
  // The Python SDK wraps a plain value in an object of one field, and writes a list as a block for each item.
  const forms = new Set([whole, ...(values.length === 1 ? values.map(canonical) : [])]);
  const items = texts.map(readAsJson);
  const readings = [text, readAsJson(text), texts, items];
  if (text !== "" && readings.some((reading) => forms.has(canonical(reading)))) return text;
  if (items.some((item) => canonical(item) === whole)) return text;
  const media = new Set(blocks.map(encodedData).filter(Boolean));
  const json = JSON.stringify(structured, (_, value: unknown) =>
    typeof value === "string" && media.has(value) ? "[not shown]" : value,
  );
  return text.trim() === "" ? json : `${text}\n${json}`;
}
