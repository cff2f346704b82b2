import { isUtf8 } from "node:buffer";
import { causes, messageOf, ToolError } from "../../core/errors.ts";
import { classify } from "../../core/failure.ts";
import { isRecord } from "../../core/json.ts";
import type { Image } from "../../core/model.ts";
import type { Secrets } from "../../core/secrets.ts";
import { plural, shorten } from "../../core/text.ts";
import { ToolResult } from "../../core/tool-result.ts";
import { decodeBody } from "../charset.ts";
import { imageTypeOf, MAX_IMAGE_BYTES } from "../image-type.ts";
import { isRead, readBytes } from "./http.ts";
import { isJsonType } from "./parameters.ts";

const MAX_ERROR_BYTES = 64_000;
const MAX_ERROR_LENGTH = 4000;
/** Where the next page or the new resource is. */
const SHOWN_HEADERS = ["link", "location", "x-total-count"];
const HEAD_HEADERS = ["content-type", "content-length", "etag", "last-modified", "allow"];
const TEXT_TYPE = /^text\/|[/+](json|xml|yaml|x-ndjson|javascript|x-www-form-urlencoded)$/;
/** No byte of a request is written before the connection and its TLS handshake succeed. */
const HANDSHAKE_FAILED = /CERT|^UNABLE_TO_|^ERR_SSL_(WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG|.*HANDSHAKE_FAILURE)$/;

/** The output is the body: parsed JSON, text, bytes with their type, or null. Any failure is a `ToolError`. */
export async function readResponse(
  method: string,
  response: Response,
  limit: number,
  secrets: Secrets,
): Promise<ToolResult> {
  const { status, headers } = response;
  const contentType = headers.get("content-type") ?? "";
  const isDone = response.ok || status === 304 || (status === 303 && !isRead(method));
  if (!isDone) throw await readFailure(response, secrets);
  const notes = [...SHOWN_HEADERS, ...(method === "HEAD" || method === "OPTIONS" ? HEAD_HEADERS : [])]
    .filter((name) => headers.has(name))
    .map((name) => `\n[${name}: ${headers.get(name)}]`);
  const result = (output: unknown, text: string, images?: Image[]) =>
    new ToolResult(output, secrets.redact(text + notes.join("")), images);

  let bytes: Buffer;
  try {
    bytes = await readWhole(response, limit);
  } catch (error) {
    // The status says that the write happened. Reporting a failure would invite a repeat.
    if (isRead(method)) throw error;
    return result(null, `${statusLine(response)}. The call succeeded, but its response was lost: ${messageOf(error)}`);
  }
  if (bytes.length === 0) return result(null, statusLine(response));

  const mediaType = contentType.replace(/;.*/s, "").trim().toLowerCase() || "application/octet-stream";
  if (TEXT_TYPE.test(mediaType) || (isUtf8(bytes) && !bytes.includes(0))) {
    const { output, text } = readText(bytes, contentType, secrets);
    return result(output, text);
  }
  const imageType = imageTypeOf(bytes);
  const images =
    imageType && bytes.length <= MAX_IMAGE_BYTES ? [{ mediaType: imageType, data: bytes.toString("base64") }] : [];
  const label = `[${mediaType}, ${plural(bytes.length, "byte")}${images.length > 0 ? "" : ", not shown"}]`;
  // The journal redacts bytes, and then keeps them in base64.
  return result({ mediaType, bytes: bytes.length, base64: bytes }, label, images);
}

/** The error for a response whose status is no success, with the start of its body. Never rejects. */
export async function readFailure(response: Response, secrets: Secrets): Promise<ToolError> {
  const { bytes } = await readBytes(response, MAX_ERROR_BYTES).catch(() => ({ bytes: Buffer.alloc(0) }));
  return statusError(response, readText(bytes, response.headers.get("content-type") ?? "", secrets).text, secrets);
}

/** A 4xx is a definite refusal. A 5xx is not, and nor is a redirect that servers also send after acting. */
export function statusError(response: Response, text: string, secrets?: Secrets): ToolError {
  const { status, headers } = response;
  if (status < 400) {
    const target = shorten(secrets?.redact(headers.get("location") ?? "") || "elsewhere", 500);
    const message = `${statusLine(response)}: the redirect to ${target} was not followed.`;
    return new ToolError(message, { kind: "contract", uncertain: status !== 307 && status !== 308 });
  }
  const { kind, uncertain, retryAfterMs } = classify({ status, headers }, Date.now());
  const detail = text.trim() === "" ? "." : `: ${shorten(text.trim(), MAX_ERROR_LENGTH)}`;
  return new ToolError(statusLine(response) + detail, { kind, uncertain, retryAfterMs });
}

/** Definite only if the connection was never made. */
export function connectionError(origin: string, error: unknown): ToolError {
  const chain = causes(error).filter(isRecord);
  const isUntrusted = chain.some(({ code }) => HANDSHAKE_FAILED.test(String(code)));
  const isUnreachable = chain.some(({ syscall, message }) => syscall === "connect" || message === "bad port");
  const uncertain = !isUntrusted && !isUnreachable && classify(error, Date.now()).uncertain;
  const cause = messageOf(error).replace(/^(fetch failed|terminated): /, "");
  const message = uncertain
    ? `No whole answer came from ${origin}: ${cause}`
    : `Could not connect to ${origin}: ${cause}`;
  return new ToolError(message, { kind: isUntrusted ? "permission" : "transient", uncertain });
}

async function readWhole(response: Response, limit: number): Promise<Buffer> {
  const { bytes, isCut } = await readBytes(response, limit).catch((error: unknown) => {
    throw connectionError(new URL(response.url).origin, error);
  });
  if (!isCut) return bytes;
  // The call was carried out, which matters if the config says that this GET is a write.
  throw new ToolError(`The response is over the limit of ${plural(limit, "byte")}.`, {
    kind: "contract",
    uncertain: true,
  });
}

/** JSON is written again before it is redacted, since a server may spell a secret with escapes, as in `\/`. */
export function readText(bytes: Buffer, contentType: string, secrets: Secrets): { output: unknown; text: string } {
  let text = decodeBody(bytes, contentType);
  if (isJsonType(contentType) || /^\s*[[{]/.test(text)) {
    try {
      text = secrets.redact(JSON.stringify(JSON.parse(text, /\d{16}/.test(text) ? keepLongIntegers : undefined)));
      return { output: JSON.parse(text), text };
    } catch {
      // What is not JSON after all is text.
    }
  }
  text = secrets.redact(text);
  return { output: text, text };
}

/** An integer that a JavaScript number would round, such as a 64-bit id, is kept as text. */
function keepLongIntegers(_: string, value: unknown, { source = "" }: { source?: string } = {}): unknown {
  return typeof value === "number" && !Number.isSafeInteger(value) && /^-?\d+$/.test(source) ? source : value;
}

function statusLine({ status, statusText }: Response): string {
  return `HTTP ${status} ${shorten(statusText, 60)}`.trim();
}
