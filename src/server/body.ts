import type { Json } from "../core/json.ts";
import { parseExactJson } from "../core/schema/arguments.ts";
import { plural } from "../core/text.ts";
import { Refusal } from "./context.ts";

/** Leaves room under the journal's own limit for what a run wraps round a value. */
export const MAX_NESTING = 64;

const JSON_TYPE = /^application\/([\w.-]+\+)?json\s*(;|$)/i;

/** A request's JSON, held to the limits on size and nesting. An empty body gives `undefined`. */
export async function readJson(request: Request, maxBytes: number): Promise<Json | undefined> {
  const text = await readText(request, maxBytes).catch((error: unknown) => {
    throw error instanceof Refusal ? error : new Refusal("usage", "The body could not be read to its end.");
  });
  if (text === "") return undefined;
  if (!JSON_TYPE.test(request.headers.get("content-type") ?? ""))
    throw new Refusal("usage", "The body must be JSON, sent with `Content-Type: application/json`.");
  if (isNestedBeyond(text, MAX_NESTING))
    throw new Refusal("too_large", `The body is nested more than ${MAX_NESTING} levels deep.`);
  const parsed = parseExactJson(text);
  if (parsed.problem !== undefined) throw new Refusal("usage", `The body cannot be used: ${parsed.problem}.`);
  return parsed.value;
}

async function readText(request: Request, maxBytes: number): Promise<string> {
  const tooLarge = () => new Refusal("too_large", `The body is over the limit of ${plural(maxBytes, "byte")}.`);
  const length = request.headers.get("content-length");
  if (length !== null && !request.headers.has("transfer-encoding")) {
    if (!(Number(length) <= maxBytes)) throw tooLarge();
    // The HTTP parser holds a body to its stated length, and `text` is much quicker than a stream.
    const text = await request.text();
    // A host app may have inflated it since.
    if (text.length > maxBytes) throw tooLarge();
    return text;
  }
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  // Cancelling would drop the connection before the refusal is sent.
  for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
    if ((bytes += chunk.length) > maxBytes) throw tooLarge();
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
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
