import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { FairleadError, messageOf } from "../core/errors.ts";
import { plural } from "../core/text.ts";
import { decodeText } from "../tools/text-file.ts";

const MAX_BYTES = 1_000_000;

/** What a byte that belongs to no character is read as. */
export const UNREADABLE = "\uFFFD";

/** A small file in UTF-8 or UTF-16, with or without a byte order mark. Its lines end in `\n`. */
export async function readText(file: string): Promise<string> {
  const bytes = await buffer(createReadStream(file, { end: MAX_BYTES })).catch((error: unknown) => {
    throw new FairleadError("usage", `${file} could not be read: ${messageOf(error)}.`);
  });
  if (bytes.length > MAX_BYTES) {
    throw new FairleadError("usage", `${file} is over the limit of ${plural(MAX_BYTES, "byte")}.`);
  }
  return decodeText(bytes);
}
