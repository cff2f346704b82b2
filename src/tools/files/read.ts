import type { FileHandle } from "node:fs/promises";
import { ToolError } from "../../core/errors.ts";
import { plural, sliceText } from "../../core/text.ts";
import { ToolResult } from "../../core/tool-result.ts";
import { imageTypeOf, MAX_IMAGE_BYTES } from "../image-type.ts";
import { withFile } from "./disk.ts";
import { type Encoding, encodingOf, isBinary } from "./encoding.ts";
import type { Place } from "./locate.ts";
import type { InputOf, READ } from "./schemas.ts";

const PAGE_LINES = 2000;
const PAGE_LENGTH = 50_000;
const LINE_LENGTH = 2000;

export function readPage(place: Place, input: InputOf<typeof READ>, signal: AbortSignal): Promise<ToolResult> {
  const { offset = 1, limit = PAGE_LINES } = input;
  const path = place.name;
  return withFile(place, async (file, { size }) => {
    const { buffer, bytesRead } = await file.read({ position: 0 });
    const mediaType = imageTypeOf(buffer);
    if (mediaType) {
      if (size > MAX_IMAGE_BYTES) {
        throw new ToolError(`${path} is an image of over ${MAX_IMAGE_BYTES / 1e6} MB. Make a smaller copy to look at.`);
      }
      const image = { mediaType, data: (await file.readFile()).toString("base64") };
      return new ToolResult({ path, mediaType, bytes: size }, `${path}: an image of ${plural(size, "byte")}`, [image]);
    }
    const start = buffer.subarray(0, bytesRead);
    if (isBinary(start)) {
      throw new ToolError(`${path} is a binary file of ${plural(size, "byte")}. Convert it to text to read it.`);
    }

    const lines: string[] = [];
    const shown: string[] = [];
    let [number, length] = [0, 0];
    let nextOffset: number | undefined;
    for await (const text of linesOf(file, encodingOf(start), signal)) {
      if (++number < offset) continue;
      if (lines.length >= limit || length >= PAGE_LENGTH) {
        nextOffset = number;
        shown.push(`[The file goes on. Read from offset ${number} for more.]`);
        break;
      }
      const whole = text.replace(/\r$/, "");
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
async function* linesOf(file: FileHandle, encoding: Encoding, signal: AbortSignal): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding);
  const buffer = Buffer.allocUnsafe(1 << 17);
  let head = "";
  for (let position = 0, bytesRead = -1; bytesRead !== 0; position += bytesRead) {
    signal.throwIfAborted();
    ({ bytesRead } = await file.read({ buffer, position }));
    const lines = (head + decoder.decode(buffer.subarray(0, bytesRead), { stream: bytesRead > 0 })).split("\n");
    // One more for a carriage return, and one to show that the line goes on.
    head = (lines.pop() ?? "").slice(0, LINE_LENGTH + 2);
    yield* lines;
  }
  if (head !== "") yield head;
}
