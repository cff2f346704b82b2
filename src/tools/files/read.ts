import type { FileHandle } from "node:fs/promises";
import { ToolError } from "../../core/errors.ts";
import type { Image } from "../../core/model.ts";
import { plural, sliceText } from "../../core/text.ts";
import { ToolResult } from "../../core/tool.ts";
import { isBinary, withFile } from "./disk.ts";
import type { Place } from "./locate.ts";
import type { InputOf, READ } from "./schemas.ts";

const PAGE_LINES = 2000;
const PAGE_LENGTH = 50_000;
const LINE_LENGTH = 2000;
/** Enough for one character more than `LINE_LENGTH`, however they are encoded. */
const LINE_BYTES = (LINE_LENGTH + 1) * 4;
/** What the gate accepts as base64. */
const MAX_IMAGE_BYTES = 3_750_000;

const SIGNATURES: readonly [Image["mediaType"], RegExp][] = [
  ["image/png", /^89504e470d0a1a0a/],
  ["image/jpeg", /^ffd8ff/],
  ["image/gif", /^474946383[79]61/],
  ["image/webp", /^52494646.{8}57454250/],
];

export function readPage(place: Place, input: InputOf<typeof READ>, signal: AbortSignal): Promise<ToolResult> {
  const { offset = 1, limit = PAGE_LINES } = input;
  const path = place.name;
  return withFile(place, async (file, { size }) => {
    const { buffer, bytesRead } = await file.read({ position: 0 });
    const [mediaType] = SIGNATURES.find(([, signature]) => signature.test(buffer.toString("hex", 0, 12))) ?? [];
    if (mediaType) {
      if (size > MAX_IMAGE_BYTES) {
        throw new ToolError(`${path} is an image of over ${MAX_IMAGE_BYTES / 1e6} MB. Make a smaller copy to look at.`);
      }
      const image = { mediaType, data: (await file.readFile()).toString("base64") };
      return new ToolResult({ path, mediaType, bytes: size }, `${path}: an image of ${plural(size, "byte")}`, [image]);
    }
    if (isBinary(buffer.subarray(0, bytesRead))) {
      throw new ToolError(`${path} is a binary file of ${plural(size, "byte")}. Convert it to UTF-8 text to read it.`);
    }

    const lines: string[] = [];
    const shown: string[] = [];
    let [number, length] = [0, 0];
    let nextOffset: number | undefined;
    for await (const bytes of linesOf(file, signal)) {
      if (++number < offset) continue;
      if (lines.length >= limit || length >= PAGE_LENGTH) {
        nextOffset = number;
        shown.push(`[The file goes on. Read from offset ${number} for more.]`);
        break;
      }
      const whole = bytes.toString().replace(/^\uFEFF|\r$/g, "");
      const line = whole.length > LINE_LENGTH ? `${sliceText(whole, 0, LINE_LENGTH)} [rest of line left out]` : whole;
      lines.push(line);
      shown.push(`${number}\t${line}`);
      length += line.length + 8;
    }
    if (lines.length === 0 && offset > 1) {
      throw new ToolError(`${path} has only ${plural(number, "line")}. Use a smaller offset.`, { kind: "input" });
    }
    return new ToolResult({ path, offset, lines, nextOffset }, shown.join("\n") || `[${path} is empty.]`);
  });
}

/** Holds one chunk and the start of one line at a time, whatever the file's size. */
async function* linesOf(file: FileHandle, signal: AbortSignal): AsyncGenerator<Buffer> {
  let head: Buffer = Buffer.alloc(0);
  const joined = (rest: Buffer) =>
    head.length === 0 ? rest : Buffer.concat([head, rest], Math.min(LINE_BYTES, head.length + rest.length));
  for (let position = 0; ;) {
    signal.throwIfAborted();
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.allocUnsafe(1 << 17), position });
    if (bytesRead === 0) break;
    position += bytesRead;
    let rest = buffer.subarray(0, bytesRead);
    for (let end = rest.indexOf("\n"); end >= 0; end = rest.indexOf("\n")) {
      yield joined(rest.subarray(0, end));
      [head, rest] = [head.subarray(0, 0), rest.subarray(end + 1)];
    }
    head = joined(rest);
  }
  if (head.length > 0) yield head;
}
