import { isUtf8 } from "node:buffer";
import { closeSync, constants, fstatSync, openSync, readFileSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { messageOf } from "../core/errors.ts";
import { isRecord } from "../core/json.ts";
import { plural } from "../core/text.ts";

const { O_NOFOLLOW, O_NONBLOCK, O_RDONLY } = constants;

/** UTF-8 or UTF-16, with or without a byte order mark. The lines of the result end in `\n`. */
export function decodeText(bytes: Uint8Array, encoding = encodingOf(bytes)): string {
  // Streaming avoids a shortcut in some versions of Node that reads windows-1252 as Latin-1.
  const decoder = new TextDecoder(encoding);
  return (decoder.decode(bytes, { stream: true }) + decoder.decode())
    .replace(/^\uFEFF+/, "")
    .replace(/\r{0,2}\n|\r/g, "\n");
}

/** Without a mark, UTF-16 shows in the zero half of its first character, which is most often ASCII. */
export function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "utf-16le";
  return (first === 0xfe && second === 0xff) || first === 0 ? "utf-16be" : "utf-8";
}

/** `decodeText` for Markdown, where a guess at Windows-1252 is better than a refusal. Nothing, if it is not text. */
export function decodeProse(bytes: Uint8Array): string | undefined {
  const text = decodeText(bytes);
  if (text.includes("\0")) return undefined;
  const isLegacy = encodingOf(bytes) === "utf-8" && !isUtf8(bytes) && !/[\u0080-\uFFFC]/.test(text);
  return isLegacy ? decodeText(bytes, "windows-1252") : text;
}

/** Follows no last link, and never waits on a pipe. `whyUnreadable` explains what it throws. */
export function readSmallFile(path: string, maxBytes: number): Buffer {
  const file = openSync(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  try {
    const stats = fstatSync(file);
    if (!stats.isFile()) throw new Error("it is not a regular file");
    if (stats.size > maxBytes) throw new Error(`it is over the limit of ${plural(maxBytes, "byte")}`);
    return readFileSync(file);
  } finally {
    closeSync(file);
  }
}

export function proseOf(bytes: Uint8Array): string {
  const text = decodeProse(bytes);
  if (text === undefined) throw new Error("it is not text in UTF-8 or UTF-16");
  return text;
}

/** A clause to follow a file's name. It names no path. */
export function whyUnreadable(error: unknown): string {
  if (!isRecord(error) || typeof error.errno !== "number") return messageOf(error);
  if (error.code === "ELOOP") return "it is a link that cannot be followed";
  if (error.code === "ENOENT") return "it does not exist, or is a link to nothing";
  return getSystemErrorMap().get(error.errno)?.[1] ?? messageOf(error);
}
