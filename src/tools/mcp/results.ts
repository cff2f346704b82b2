import { ToolError } from "../../core/errors.ts";
import { canonical, isRecord } from "../../core/json.ts";
import { plural } from "../../core/text.ts";
import { ToolResult } from "../../core/tool.ts";
import { readAsJson } from "../result-conditions.ts";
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
  if (!Array.isArray(blocks) || typeof isError !== "boolean" || isForeign) {
    throw new ToolError("The server's reply is not a tool result.", { kind: "contract", uncertain: true });
  }
  const text = blocks.map(describe).join("\n");
  const shown = structured === undefined ? text : withStructure(text, structured, blocks);
  if (isError) {
    const isInvalid = /^(MCP error -32602: )?(Input validation error|Invalid arguments)/.test(text);
    throw reportedFailure(shown || "The tool reported an error, with no message.", isInvalid ? "input" : "logic");
  }
  if (structured !== undefined) return new ToolResult(structured, shown);
  return tool.outputSchema ? new ToolResult(readAsJson(text), text) : text;
}

/** The model gets the text and the data, and neither twice. */
function withStructure(text: string, structured: unknown, blocks: unknown[]): string {
  const values = isRecord(structured) ? Object.values(structured) : [];
  const forms = [structured, ...(values.length === 1 ? values : [])];
  const written = canonical(readAsJson(text));
  if (text !== "" && forms.some((form) => form === text || canonical(form) === written)) return text;
  const media = new Set(blocks.map(encodedData).filter(Boolean));
  const json = JSON.stringify(structured, (_, value: unknown) =>
    typeof value === "string" && media.has(value) ? "[not shown]" : value,
  );
  const repeats = (block: unknown) => canonical(readAsJson(describe(block))) === canonical(structured);
  if (blocks.some(repeats)) return text;
  return text.trim() === "" ? json : `${text}\n${json}`;
}

function encodedData(block: unknown): string | undefined {
  if (!isRecord(block)) return undefined;
  const data = isRecord(block.resource) ? block.resource.blob : block.data;
  return typeof data === "string" ? data : undefined;
}

function describe(block: unknown): string {
  if (!isRecord(block)) return typeof block === "string" ? block : "[unreadable content]";
  if (typeof block.text === "string") return block.text;
  const source = isRecord(block.resource) ? block.resource : block;
  const data = encodedData(block);
  const size = data === undefined ? undefined : `${plural(Buffer.byteLength(data, "base64"), "byte")}, not shown`;
  const facts = [source.name, source.uri, source.mimeType, source.description, size].filter(
    (fact) => typeof fact === "string",
  );
  const kind = typeof block.type === "string" ? block.type.replaceAll("_", " ") : "content";
  const label = facts.length > 0 ? `[${kind}: ${facts.join(", ")}]` : `[${kind}]`;
  return typeof source.text === "string" ? `${label}\n${source.text}` : label;
}
