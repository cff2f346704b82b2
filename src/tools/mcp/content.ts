import { isUtf8 } from "node:buffer";
import { isRecord } from "../../core/json.ts";
import type { Image } from "../../core/model.ts";
import { plural, shorten } from "../../core/text.ts";

const MAX_IMAGES = 8;
const MAX_IMAGE_BYTES = 3_750_000;
const MAX_FACT_LENGTH = 2000;
const TEXT_TYPE = /^text\/|^application\/([\w.-]+\+|x-)?(json|xml|yaml|toml|javascript|sql)\b/i;

const SIGNATURES: readonly [Image["mediaType"], RegExp][] = [
  ["image/png", /^89504e470d0a1a0a/],
  ["image/jpeg", /^ffd8ff/],
  ["image/gif", /^474946383[79]61/],
  ["image/webp", /^52494646.{8}57454250/],
];

export interface Content {
  /** One for each block. */
  texts: string[];
  images: Image[];
}

/** Content blocks as a model can take them. Bytes that are neither text nor an image that it can see become one line. */
export function readContent(blocks: unknown[], { maxImages = MAX_IMAGES } = {}): Content {
  const images: Image[] = [];
  const texts = blocks.map((block) => {
    if (!isRecord(block)) return typeof block === "string" ? block : "[unreadable content]";
    if (typeof block.text === "string") return block.text;
    const source = isRecord(block.resource) ? block.resource : block;
    if (typeof source.text === "string") return `${label(block, source)}\n${source.text}`;
    const data = encodedData(block);
    if (data === undefined) return label(block, source);

    const bytes = Buffer.from(data.replace(/^data:[^,]{0,200},/, ""), "base64");
    const size = plural(bytes.length, "byte");
    // One image that a provider refuses would fail every later request, so the bytes decide its type.
    const [mediaType] = SIGNATURES.find(([, signature]) => signature.test(bytes.toString("hex", 0, 12))) ?? [];
    if (mediaType && bytes.length <= MAX_IMAGE_BYTES && images.length < maxImages) {
      images.push({ mediaType, data: bytes.toString("base64") });
      return label(block, { ...source, mimeType: mediaType }, size);
    }
    const isText = typeof source.mimeType === "string" && TEXT_TYPE.test(source.mimeType) && isUtf8(bytes);
    return isText ? `${label(block, source)}\n${bytes.toString()}` : label(block, source, `${size}, not shown`);
  });
  return { texts, images };
}

/** The base64 in a block. */
export function encodedData(block: unknown): string | undefined {
  if (!isRecord(block)) return undefined;
  const data = isRecord(block.resource) ? block.resource.blob : block.data;
  return typeof data === "string" ? data : undefined;
}

function label({ type }: Record<string, unknown>, source: Record<string, unknown>, size?: string): string {
  const kind = typeof type === "string" ? shorten(type, 40).replaceAll("_", " ") : "content";
  const facts = [source.name, source.uri, source.mimeType, source.description, size].flatMap((fact) =>
    typeof fact === "string" ? shorten(fact, MAX_FACT_LENGTH) : [],
  );
  return facts.length > 0 ? `[${kind}: ${facts.join(", ")}]` : `[${kind}]`;
}
