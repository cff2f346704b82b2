import { randomUUID } from "node:crypto";
import { asText, isJsonObject, type Json, type JsonObject } from "../../core/json.ts";
import { objectOf } from "../../models/fields.ts";
import type { Body } from "./body.ts";
import { isJsonType } from "./parameters.ts";
import { inPairs, invalid, type Pair } from "./styles.ts";

interface Payload {
  contentType: string;
  bytes: Buffer<ArrayBuffer>;
}

const OCTETS = "application/octet-stream";

/** The body as it is sent. `admit` throws if a field of a form may not be sent as these pairs. */
export function encodeBody(body: Body, value: Json, admit: (field: string, pairs: Pair[]) => void): Payload {
  const { format, mediaType } = body;
  const written = (text: string) => ({ contentType: mediaType, bytes: Buffer.from(text) });
  if (format === "json") return written(JSON.stringify(value));
  if (format === "text") return written(asText(value));
  if (format === "file") return readFile("body", objectOf(value), mediaType.includes("*") ? OCTETS : mediaType);
  if (!isJsonObject(value)) throw invalid("body", "is a form, so it must be an object");
  const fields = Object.entries(value).filter(([, field]) => field !== null);
  if (format === "multipart") {
    for (const [name] of fields) admit(name, []);
    return multipart(body, fields);
  }
  const pairs = fields.flatMap(([name, field]) => {
    // With no style declared, a list repeats its name and an object is JSON.
    const isJson = isJsonObject(field) || isJsonType(body.contentTypes.get(name) ?? "");
    const own = inPairs(body.styles.get(name) ?? { name, style: "form", explode: true, isJson }, field);
    admit(name, own);
    return own;
  });
  return written(pairs.map((pair) => pair.join("=")).join("&"));
}

/** `FormData` would rewrite the line ends in a text, and cannot type a part without making it a file. */
function multipart({ files, contentTypes }: Body, fields: [string, Json][]): Payload {
  const boundary = randomUUID();
  const quoted = (text: string) => `"${text.replace(/["\\\r\n]/g, encodeURIComponent)}"`;
  const chunks = fields.flatMap(([name, field]) => {
    const declared = contentTypes.get(name);
    const isWhole = !Array.isArray(field) || (isJsonType(declared ?? "") && !files.has(name));
    return (isWhole ? [field] : field).flatMap((item) => {
      const file = files.has(name) ? objectOf(item) : undefined;
      const { contentType, bytes } = file
        ? readFile(name, file, declared ?? OCTETS)
        : {
            contentType: declared ?? (typeof item === "object" && "application/json"),
            bytes: Buffer.from(asText(item)),
          };
      const filename = file ? `; filename=${quoted(asText(file.filename || name))}` : "";
      const type = contentType ? `Content-Type: ${contentType}\r\n` : "";
      const head = `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(name)}${filename}\r\n${type}\r\n`;
      return [Buffer.from(head), bytes, Buffer.from("\r\n")];
    });
  });
  const bytes = Buffer.concat([...chunks, Buffer.from(`--${boundary}--\r\n`)]);
  return { contentType: `multipart/form-data; boundary=${boundary}`, bytes };
}

function readFile(name: string, { text, base64, contentType }: JsonObject, usualType: string): Payload {
  if ((text === undefined) === (base64 === undefined)) throw invalid(name, "needs either `text` or `base64`");
  const type = asText(contentType ?? usualType);
  if (!/^[\w.+-]+\/[\w.+-]+( *;[ -~]*)?$/.test(type)) throw invalid(name, 'needs a `contentType` such as "image/png"');
  if (text !== undefined) return { contentType: type, bytes: Buffer.from(asText(text)) };
  const digits = asText(base64 ?? "").replace(/\s/g, "");
  // Node would skip what it cannot read, and send a damaged file.
  if (/[^\w+/=-]|=[^=]/.test(digits) || digits.length % 4 === 1) throw invalid(name, "has `base64` that is not valid");
  return { contentType: type, bytes: Buffer.from(digits, "base64") };
}
