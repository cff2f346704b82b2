import type { Size } from "../../core/gui.ts";
import type { Box } from "./scale.ts";

/** Rows from the top, with three bytes for each pixel: red, green and blue. */
export interface Raster extends Size {
  pixels: Uint8Array;
}

/** The box must lie within the raster. */
export function crop(from: Raster, { x, y, width, height }: Box): Raster {
  const pixels = new Uint8Array(width * height * 3);
  for (let row = 0; row < height; row++) {
    const start = ((y + row) * from.width + x) * 3;
    pixels.set(from.pixels.subarray(start, start + width * 3), row * width * 3);
  }
  return { width, height, pixels };
}

/** Each pixel is the mean of those that it covers, so that thin lines survive shrinking. */
export function resize(from: Raster, { width, height }: Size): Raster {
  if (width === from.width && height === from.height) return from;
  const pixels = new Uint8Array(width * height * 3);
  const source = from.pixels;
  let to = 0;
  for (let y = 0; y < height; y++) {
    const top = Math.floor((y * from.height) / height);
    const bottom = Math.max(top + 1, Math.floor(((y + 1) * from.height) / height));
    for (let x = 0; x < width; x++) {
      const left = Math.floor((x * from.width) / width);
      const right = Math.max(left + 1, Math.floor(((x + 1) * from.width) / width));
      let red = 0;
      let green = 0;
      let blue = 0;
      for (let row = top; row < bottom; row++) {
        for (let at = (row * from.width + left) * 3; at < (row * from.width + right) * 3; at += 3) {
          red += source[at] ?? 0;
          green += source[at + 1] ?? 0;
          blue += source[at + 2] ?? 0;
        }
      }
      const count = (bottom - top) * (right - left);
      pixels[to++] = red / count;
      pixels[to++] = green / count;
      pixels[to++] = blue / count;
    }
  }
  return { width, height, pixels };
}
