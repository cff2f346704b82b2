import { messageOf } from "../core/errors.ts";
import { isJsonObject, type Json, type JsonObject } from "../core/json.ts";
import { type ModelChunk, ModelError } from "../core/model.ts";
import type { Endpoint } from "./endpoint.ts";
import { brokenStream, notAStream, reportedFailure } from "./failures.ts";
import type { Assembler } from "./protocol.ts";
import { EventParser } from "./sse.ts";

/** Ends with the reply, or throws a `ModelError`: no part of a reply ever passes for the whole. */
export async function* readReply(
  response: Response,
  assembler: Assembler,
  endpoint: Endpoint,
): AsyncGenerator<ModelChunk> {
  const parser = new EventParser();
  const reader = response.body?.getReader();
  try {
    // A server may hold the connection open after its last event, so that event ends the reading.
    for (let isOver = false; !isOver;) {
      const bytes: Uint8Array | undefined = (await reader?.read())?.value;
      isOver = bytes === undefined;
      for (const data of bytes ? parser.push(bytes) : parser.end()) {
        const event = data.startsWith("[DONE]") ? undefined : parseObject(data);
        if (event === null) throw brokenStream("an event is cut short or is not JSON", endpoint);
        if (event?.error) throw reportedFailure(event.error, endpoint);
        if (event) for (const chunk of assembler.take(event, data)) yield chunk;
        if (event === undefined || assembler.isLast?.(event)) {
          isOver = true;
          break;
        }
      }
    }
    const reply = assembler.reply();
    if (!reply) throw unfinished(parser.opening.trim(), endpoint);
    yield { type: "reply", reply };
  } catch (error) {
    throw error instanceof ModelError ? error : brokenStream(messageOf(error), endpoint);
  } finally {
    // Cancelling a stream that has failed rejects with the failure that was thrown above.
    reader?.cancel("finished").catch(() => {});
  }
}

/** The same, for an answer that is one JSON object. */
export async function* readUnstreamed(
  response: Response,
  assembler: Assembler,
  endpoint: Endpoint,
): AsyncGenerator<ModelChunk> {
  const text = await response.text().catch((error: unknown) => {
    throw brokenStream(messageOf(error), endpoint);
  });
  const event = parseObject(text);
  if (!event) throw brokenStream("it is cut short or is not JSON", endpoint);
  if (event.error) throw reportedFailure(event.error, endpoint);
  yield* assembler.take(event, text);
  const reply = assembler.reply();
  if (!reply) throw brokenStream("it is incomplete", endpoint);
  yield { type: "reply", reply };
}

function unfinished(opening: string, endpoint: Endpoint): ModelError {
  if (!/^[<{]/.test(opening)) return brokenStream("the stream ended before the model had finished", endpoint);
  const error = parseObject(opening)?.error;
  return error ? reportedFailure(error, endpoint) : notAStream(opening, endpoint);
}

function parseObject(text: string): JsonObject | null {
  try {
    const value: Json = JSON.parse(text);
    return isJsonObject(value) ? value : null;
  } catch {
    return null;
  }
}
