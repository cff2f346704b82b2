import { isUtf8 } from "node:buffer";
import type { Json } from "../core/json.ts";
import { parseExactJson } from "../core/schema/arguments.ts";
import { plural } from "../core/text.ts";
import { Refusal } from "./refusal.ts";

/** Leaves room under the journal's own limit for what a run wraps round a value. */
export const MAX_NESTING = 64;

const JSON_TYPE = /^application\/([\w.-]+\+)?json\s*(;|$)/i;
const UTF8 = new TextDecoder();

export function isJsonType({ headers }: Request): boolean {
  return JSON_TYPE.test(headers.get("content-type") ?? "");
}

/** A request's JSON, held to the limits on size and nesting. An empty body gives `undefined`. */
export async function readJson(request: Request, maxBytes: number): Promise<Json | undefined> {
  const bytes = await readBytes(request, maxBytes).catch((error: unknown) => {
    throw error instanceof Refusal ? error : new Refusal("usage", "The body could not be read to its end.");
  });
  if (bytes.length === 0) return undefined;
  if (!isJsonType(request))
    throw new Refusal("usage", "The body must be JSON, sent with `Content-Type: application/json`.");
  if (!isUtf8(bytes)) throw new Refusal("usage", "The body is not valid UTF-8.");
  const text = UTF8.decode(bytes);
  if (isNestedBeyond(text, MAX_NESTING))
    throw new Refusal("too_large", `The body is nested more than ${MAX_NESTING} levels deep.`);
  const parsed = parseExactJson(text);
  if (parsed.problem !== undefined) throw new Refusal("usage", `The body cannot be used: ${parsed.problem}.`);
  return parsed.value;
}

export async function readBytes(request: Request, maxBytes: number): Promise<Uint8Array> {
  const tooLarge = () => new Refusal("too_large", `The body is over the limit of ${plural(maxBytes, "byte")}.`);
  const length = request.headers.get("content-length");
  if (length !== null && !request.headers.has("transfer-encoding")) {
    if (!(Number(length) <= maxBytes)) throw tooLarge();
    // The HTTP parser holds a body to its stated length, and this is much quicker than a stream.
    const whole = new Uint8Array(await request.arrayBuffer());
    // A host app may have inflated it since.
    if (whole.length > maxBytes) throw tooLarge();
    return whole;
  }
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  // Cancelling would drop the connection before the refusal is sent.
  for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
    if ((bytes += chunk.length) > maxBytes) throw tooLarge();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Counts brackets outside strings, so it needs no stack and no valid JSON. */
export function isNestedBeyond(text: string, limit: number): boolean {
  let depth = 0;
  let isInString = false;
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (character === '"') isInString = !isInString;
    else if (isInString) index += character === "\\" ? 1 : 0;
    else if (character === "}" || character === "]") depth--;
    else if ((character === "{" || character === "[") && ++depth > limit) return true;
  }
  return false;
}
