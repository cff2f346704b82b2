import { isUtf8 } from "node:buffer";
import { isRecord } from "../../core/json.ts";
import type { Document, Image } from "../../core/model.ts";
import { plural, shorten } from "../../core/text.ts";
import { imageTypeOf, MAX_IMAGE_BYTES } from "../image-type.ts";

const MAX_ATTACHMENTS = 8;
const MAX_PDF_PAGES = 100;
const MAX_FACT_LENGTH = 2000;
const TEXT_TYPE = /^text\/|^application\/([\w.-]+\+|x-)?(json|xml|yaml|toml|javascript|sql)\b/i;

export interface Content {
  /** One for each block. */
  texts: string[];
  images: Image[];
  files: Document[];
}

/** Content blocks as a model can take them. Bytes that are not text, an image or a PDF become one line. */
export function readContent(blocks: unknown[], { maxAttachments = MAX_ATTACHMENTS } = {}): Content {
  const images: Image[] = [];
  const files: Document[] = [];
  const texts = blocks.map((block) => {
    if (!isRecord(block)) return typeof block === "string" ? block : "[unreadable content]";
    if (typeof block.text === "string") return block.text;
    const source = isRecord(block.resource) ? block.resource : block;
    if (typeof source.text === "string") return `${label(block, source)}\n${source.text}`;
    const data = encodedData(block);
    if (data === undefined) return label(block, source);

    const bytes = decodeData(data);
    const size = plural(bytes.length, "byte");
    const fits = bytes.length <= MAX_IMAGE_BYTES && images.length + files.length < maxAttachments;
    // One attachment that a provider refuses would fail every later request, so the bytes decide its type.
    const mediaType = imageTypeOf(bytes);
    if (fits && mediaType) {
      images.push({ mediaType, data: bytes.toString("base64") });
      return label(block, { ...source, mimeType: mediaType }, size);
    }
    if (fits && isReadablePdf(bytes)) {
      files.push({ mediaType: "application/pdf", name: fileName(source), data: bytes.toString("base64") });
      return label(block, { ...source, mimeType: "application/pdf" }, size);
    }
    const isText = typeof source.mimeType === "string" && TEXT_TYPE.test(source.mimeType) && isUtf8(bytes);
    return isText ? `${label(block, source)}\n${bytes.toString()}` : label(block, source, `${size}, not shown`);
  });
  return { texts, images, files };
}

/** Providers refuse one that is cut short, encrypted or long. Pages in compressed objects escape the count. */
function isReadablePdf(bytes: Buffer): boolean {
  const text = bytes.toString("latin1");
  if (!text.startsWith("%PDF-") || !text.slice(-1024).includes("%%EOF") || text.includes("/Encrypt")) return false;
  return (text.match(/\/Type\s{0,8}\/Page\b/g)?.length ?? 0) <= MAX_PDF_PAGES;
}

function fileName({ uri }: Record<string, unknown>): string {
  const last = typeof uri === "string" ? uri.slice(uri.lastIndexOf("/") + 1) : "";
  return /^[\w.-]{1,100}\.pdf$/i.test(last) ? last : "document.pdf";
}

/** The base64 in a block. */
export function encodedData(block: unknown): string | undefined {
  if (!isRecord(block)) return undefined;
  const data = isRecord(block.resource) ? block.resource.blob : block.data;
  return typeof data === "string" ? data : undefined;
}

/** Base64, which some servers send as a `data:` URL. */
export function decodeData(data: string): Buffer {
  return Buffer.from(data.replace(/^data:[^,]{0,200},/, ""), "base64");
}

function label({ type }: Record<string, unknown>, source: Record<string, unknown>, size?: string): string {
  const kind = typeof type === "string" ? shorten(type, 40).replaceAll("_", " ") : "content";
  const facts = [source.name, source.uri, source.mimeType, source.description, size].flatMap((fact) =>
    typeof fact === "string" ? shorten(fact, MAX_FACT_LENGTH) : [],
  );
  return facts.length > 0 ? `[${kind}: ${facts.join(", ")}]` : `[${kind}]`;
}
