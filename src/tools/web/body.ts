import type { IncomingMessage } from "node:http";
import { promisify } from "node:util";
import { brotliDecompress, gunzip, inflate, inflateRaw } from "node:zlib";
import { messageOf, ToolError } from "../../core/errors.ts";

const MAX_MB = 5;
const MAX_BYTES = MAX_MB * 1024 * 1024;

/** The whole body, decompressed. The limit holds both before and after that. */
export async function readBody(url: URL, reply: IncomingMessage): Promise<Buffer> {
  const tooLarge = () => new ToolError(`${url.href} is larger than ${MAX_MB} MB. Look for a smaller page or an API.`);
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of reply as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > MAX_BYTES) throw tooLarge();
    chunks.push(chunk);
  }
  const raw = Buffer.concat(chunks);
  const encoding = reply.headers["content-encoding"]?.toLowerCase() || "identity";
  if (encoding === "identity" || bytes === 0) return raw;
  // Some servers send `deflate` without its zlib header, whose low four bits are 8.
  const deflate = raw.readUInt8(0) % 16 === 8 ? inflate : inflateRaw;
  const decoders = new Map(Object.entries({ gzip: gunzip, "x-gzip": gunzip, br: brotliDecompress, deflate }));
  const decoder = decoders.get(encoding);
  if (!decoder) throw new ToolError(`${url.href} came in the encoding "${encoding}", which cannot be read.`);
  try {
    return await promisify<Buffer, { maxOutputLength: number }, Buffer>(decoder)(raw, { maxOutputLength: MAX_BYTES });
  } catch (error) {
    if (error instanceof RangeError) throw tooLarge();
    throw new ToolError(`${url.href} is not valid ${encoding}: ${messageOf(error)}`);
  }
}
