import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { FairleadError, messageOf } from "../core/errors.ts";
import { plural } from "../core/text.ts";
import { decodeText } from "../tools/text-file.ts";

const MAX_BYTES = 1_000_000;

/** What a byte that belongs to no character is read as. */
export const UNREADABLE = "\uFFFD";

/** A small file in UTF-8 or UTF-16, with or without a byte order mark. Its lines end in `\n`. */
export async function readText(file: string, maxBytes = MAX_BYTES): Promise<string> {
  const bytes = await buffer(createReadStream(file, { end: maxBytes })).catch((error: unknown) => {
    throw new FairleadError("usage", `${file} could not be read: ${messageOf(error)}.`);
  });
  if (bytes.length > maxBytes) {
    throw new FairleadError("usage", `${file} is over the limit of ${plural(maxBytes, "byte")}.`);
  }
  return decodeText(bytes);
}
