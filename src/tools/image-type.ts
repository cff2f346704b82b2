import type { Image } from "../core/model.ts";

/** By its first bytes, whatever the file is called. */
export function imageTypeOf(bytes: Buffer): Image["mediaType"] | undefined {
  const start = bytes.toString("latin1", 0, 12);
  if (start.startsWith("\x89PNG\r\n\x1a\n")) return "image/png";
  if (start.startsWith("\xff\xd8\xff")) return "image/jpeg";
  if (/^GIF8[79]a/.test(start)) return "image/gif";
  return /^RIFF.{4}WEBP/s.test(start) ? "image/webp" : undefined;
}

/** What comes to 5 MB in base64, the most that providers take. */
export const MAX_IMAGE_BYTES = 3_750_000;
