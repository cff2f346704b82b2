import { promisify } from "node:util";
import { crc32, deflate } from "node:zlib";
import type { Raster } from "./raster.ts";

const SIGNATURE = Buffer.from("89504e470d0a1a0a", "hex");
/** In base64 this stays under the 5 MB that providers take. */
const MAX_BYTES = 3_700_000;
/** The bits of each colour to keep. A photograph or noise loses the low ones until it fits, and the last always does. */
const DEPTHS = [0xff, 0xf8, 0xe0, 0x80];

export async function toPng(raster: Raster): Promise<{ mediaType: "image/png"; data: string }> {
  let packed = Buffer.alloc(0);
  for (const mask of DEPTHS) {
    packed = await promisify(deflate)(scanlines(raster, mask), { level: 4 });
    if (packed.length <= MAX_BYTES) break;
  }
  const header = Buffer.concat([word(raster.width), word(raster.height), Buffer.from([8, 2, 0, 0, 0])]);
  const file = Buffer.concat([SIGNATURE, chunk("IHDR", header), chunk("IDAT", packed), chunk("IEND", Buffer.alloc(0))]);
  return { mediaType: "image/png", data: file.toString("base64") };
}

/** Each row follows a zero, which says that it is not filtered. */
function scanlines({ width, height, pixels }: Raster, mask: number): Uint8Array {
  const stride = width * 3;
  const lines = new Uint8Array((stride + 1) * height);
  for (let row = 0; row < height; row++)
    lines.set(pixels.subarray(row * stride, (row + 1) * stride), row * (stride + 1) + 1);
  return mask === 0xff ? lines : lines.map((byte) => byte & mask);
}

function chunk(type: string, data: Buffer): Buffer {
  const body = Buffer.concat([Buffer.from(type), data]);
  return Buffer.concat([word(data.length), body, word(crc32(body))]);
}

function word(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}
