import type { Json } from "../../core/json.ts";
import { textOf } from "../../models/fields.ts";
import { demand } from "./rules.ts";

const SIGNATURES = new Map([
  ["image/png", /^\x89PNG/],
  ["image/jpeg", /^\xff\xd8\xff/],
  ["image/gif", /^GIF8/],
  ["image/webp", /^RIFF.{4}WEBP/s],
]);

export function checkPdf(where: string, mediaType: Json | undefined, data: Json | undefined): void {
  demand(mediaType === "application/pdf", `${where}: a file must be a PDF.`);
  const bytes = Buffer.from(textOf(data), "base64");
  demand(
    bytes.toString("base64") === data && bytes.toString("latin1", 0, 5) === "%PDF-",
    `${where}: a PDF is not valid.`,
  );
}

export function checkImage(where: string, mediaType: Json | undefined, data: Json | undefined): void {
  const signature = SIGNATURES.get(textOf(mediaType));
  demand(signature, `${where}: the media type of an image must be one of ${[...SIGNATURES.keys()].join(", ")}.`);
  const bytes = Buffer.from(textOf(data), "base64");
  demand(bytes.length > 0 && bytes.toString("base64") === data, `${where}: an image is not valid base64.`);
  demand(signature.test(bytes.toString("latin1", 0, 12)), `${where}: an image does not match its media type.`);
}

/** An image in base64, alone or in a data URL, up to the end of its string. */
const IMAGE_START = /"(?:data:image\/\w+;base64,)?(?=iVBORw0KGgo|\/9j\/|R0lGOD|UklGR)/g;

/** How many images the text of a request holds, in any API, and how many of its characters they take. */
export function imagesIn(text: string): { count: number; length: number } {
  const lengths = [...text.matchAll(IMAGE_START)].map(({ index }) => text.indexOf('"', index + 1) - index);
  return { count: lengths.length, length: lengths.reduce((sum, length) => sum + length, 0) };
}

/** Both parts are absent unless it is a data URL in base64. */
export function readDataUrl(url: Json | undefined): { mediaType?: string; data?: string } {
  const [, mediaType, data] = /^data:([^;,]*);base64,(.*)$/s.exec(textOf(url)) ?? [];
  return { mediaType, data };
}
