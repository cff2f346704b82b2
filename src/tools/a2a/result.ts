import { ToolError } from "../../core/errors.ts";
import { type Json, type JsonObject, readAsJson } from "../../core/json.ts";
import { validator } from "../../core/schema/schema.ts";
import { plural, shorten } from "../../core/text.ts";
import { ToolResult } from "../../core/tool-result.ts";
import { textOf } from "../../models/fields.ts";
import { readContent } from "../mcp/content.ts";
import type { Settings } from "./options.ts";
import { malformed, type Reply } from "./reply.ts";

const MAX_PARTS = 1000;

/** A file has a `url`, which is never fetched, or a size and, unless that is over the limit, its content. */
export interface RemoteFile {
  name: string;
  mediaType: string;
  url?: string;
  bytes?: number;
  base64?: string;
}

export interface RemoteResult {
  text: string;
  /** The data part, or a list of them if there are several. */
  data?: Json;
  files: RemoteFile[];
  /** Absent if the agent answered with no task. */
  taskId?: string;
  contextId?: string;
}

/** A completed task or a message as the tool's result. One that fails a check was still carried out. */
export async function toResult(reply: Reply, settings: Settings): Promise<ToolResult<RemoteResult>> {
  const { parts, contextId } = reply;
  if (parts.length > MAX_PARTS) throw malformed(`It has more than ${plural(MAX_PARTS, "part")}.`);
  if (!parts.every((part) => ["text", "data", "raw", "url"].some((key) => part[key] !== undefined)))
    throw malformed("A part has no content.");
  const text = parts.flatMap((part) => (typeof part.text === "string" ? part.text : [])).join("\n");
  const values = parts.flatMap(({ data }) => (data === undefined ? [] : [data]));
  const files = parts.flatMap((part) => fileIn(part, settings.maxFileBytes));
  let data = values.length > 1 ? values : values[0];
  if (settings.outputSchema) {
    // Many agents write their JSON as text.
    data ??= readAsJson(text);
    const { problem } = await validator(settings.outputSchema)(data ?? null);
    if (problem !== undefined)
      throw new ToolError(`Its result does not match \`outputSchema\`: ${problem}`, {
        kind: "contract",
        uncertain: true,
      });
  }
  const shown = readContent(files.map(toBlock));
  const lines = [text, ...values.map((value) => JSON.stringify(value)), ...shown.texts].filter((line) => line !== "");
  if (lines.length === 0) lines.push("The agent finished, and gave no result.");
  if (contextId !== "") lines.push(`[contextId: ${contextId}]`);
  const output = {
    text,
    ...(data !== undefined && { data }),
    files,
    ...(reply.kind === "task" && { taskId: reply.id }),
    ...(contextId !== "" && { contextId }),
  };
  return new ToolResult(output, lines.join("\n"), shown.images, shown.files);
}

function fileIn({ raw, url, filename, mediaType }: JsonObject, maxBytes: number): RemoteFile[] {
  const file = { name: shorten(textOf(filename), 200), mediaType: shorten(textOf(mediaType), 100) };
  if (typeof url === "string") return [{ ...file, url: shorten(url, 8000) }];
  if (typeof raw !== "string") return [];
  const bytes = Buffer.byteLength(raw, "base64");
  return [{ ...file, bytes, ...(bytes <= maxBytes && { base64: raw }) }];
}

function toBlock({ name, mediaType, url, bytes = 0, base64 }: RemoteFile) {
  const leftOut = url === undefined ? `${plural(bytes, "byte")}, over the limit and left out` : "not fetched";
  return {
    type: "file",
    name: name || undefined,
    uri: url,
    mimeType: mediaType || undefined,
    ...(base64 === undefined ? { description: leftOut } : { data: base64 }),
  };
}
