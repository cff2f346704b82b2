import { ToolError } from "../../core/errors.ts";
import type { Size } from "../../core/gui.ts";
import type { Raster } from "./raster.ts";

const HEADER_BYTES = 100;
const COLOUR_BYTES = 12;
/** For the header, the window's name and the table of colours. */
const MAX_PREAMBLE_BYTES = 65_536;
/** Where each field is, counted in big-endian words. */
const FIELDS = { length: 0, version: 1, format: 2, width: 4, height: 5, order: 7, bits: 11, stride: 12, colours: 19 };
const [VERSION, Z_PIXMAP, LEAST_FIRST] = [7, 2, 0];

export function maxXwdBytes({ width, height }: Size): number {
  return MAX_PREAMBLE_BYTES + width * height * 4;
}

/** Reads the frame that Xvfb keeps. The application can write it, so nothing in it decides how much is allocated or read. */
export function readXwd(file: Buffer, { width, height }: Size): Raster {
  const damaged = () => new ToolError(`The desktop's frame is not an image of ${width} by ${height} pixels.`);
  if (file.length < HEADER_BYTES) throw damaged();
  const field = (name: keyof typeof FIELDS) => file.readUInt32BE(FIELDS[name] * 4);
  const start = field("length") + field("colours") * COLOUR_BYTES;
  const end = start + width * height * 4;
  const isKnown = field("version") === VERSION && field("format") === Z_PIXMAP && field("bits") === 32;
  const hasSize = field("width") === width && field("height") === height && field("stride") === width * 4;
  if (!isKnown || !hasSize || start < HEADER_BYTES || end > file.length) throw damaged();

  const [red, green, blue] = field("order") === LEAST_FIRST ? [2, 1, 0] : [1, 2, 3];
  const pixels = new Uint8Array(width * height * 3);
  for (let from = start, to = 0; from < end; from += 4) {
    pixels[to++] = file[from + red] ?? 0;
    pixels[to++] = file[from + green] ?? 0;
    pixels[to++] = file[from + blue] ?? 0;
  }
  return { width, height, pixels };
}
