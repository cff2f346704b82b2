import type { GoogleGenAI } from "@google/genai";
import { messageOf } from "../../core/errors.ts";
import { classify } from "../../core/failure.ts";
import { isRecord } from "../../core/json.ts";
import { ModelError } from "../../core/model.ts";
import type { Endpoint } from "../endpoint.ts";
import type { Post } from "../protocol.ts";
import { bodyOfStream } from "../response-body.ts";
import { NotSentError } from "../transport.ts";
import { errorIn, statusError } from "./errors.ts";

export function isGoogleClient(client: object): client is Pick<GoogleGenAI, "models"> {
  return "models" in client && isRecord(client.models) && typeof client.models.generateContentStream === "function";
}

/** Posts through the user's own client, which knows the address and the credentials: Vertex's, for one. */
export function postThrough({ models }: Pick<GoogleGenAI, "models">, { model, keySource }: Endpoint): Post {
  return async ({ body }, abortSignal) => {
    // The SDK lays `extraBody` over what it made of `contents`, so the body is ours, as it is without a client.
    const httpOptions = { extraBody: JSON.parse(body.toString()), retryOptions: { attempts: 1 } };
    const config = { abortSignal, httpOptions, automaticContinuation: false };
    const chunks = await models.generateContentStream({ model, contents: "-", config }).catch((error: unknown) => {
      throw failureOf(error, keySource);
    });
    return bodyOfStream(ReadableStream.from(frames(chunks)));
  };
}

async function* frames(chunks: AsyncIterable<object>): AsyncGenerator<Uint8Array> {
  const frame = (event: object) => Buffer.from(`data: ${JSON.stringify(event)}\n\n`);
  try {
    for await (const chunk of chunks) yield frame(chunk);
  } catch (thrown) {
    // The SDK throws an error event, as text with its JSON at the end.
    const error = errorIn(messageOf(thrown).replace(/^[^{]*/, ""));
    if (error.code === undefined) throw thrown;
    yield frame({ error });
  }
}

function failureOf(error: unknown, keySource: string): unknown {
  if (error instanceof Error && "status" in error && typeof error.status === "number") {
    return statusError(error.status, error.message);
  }
  const { kind, message, uncertain } = classify(error, 0);
  if (kind === "transient") return uncertain ? error : new NotSentError(message, { cause: error });
  // It is a `TypeError` that `fetch` throws. Anything else came before the request, as missing credentials do.
  if (error instanceof TypeError || (error instanceof Error && error.name === "AbortError")) return error;
  return new ModelError(`${keySource} could not make the request: ${message}`, { unbilled: true });
}
