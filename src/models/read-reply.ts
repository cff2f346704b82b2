import { messageOf } from "../core/errors.ts";
import { type ModelChunk, ModelError } from "../core/model.ts";
import type { Endpoint } from "./endpoint.ts";
import { brokenStream, notAStream, reportedFailure } from "./failures.ts";
import { parseObject } from "./fields.ts";
import type { Assembler } from "./protocol.ts";
import { readText, type ResponseBody } from "./response-body.ts";
import { EventParser } from "./sse.ts";

const MAX_UNSTREAMED_MB = 64;

/** Ends with the reply, or throws a `ModelError`: no part of a reply ever passes for the whole. */
export async function* readReply(
  body: ResponseBody,
  assembler: Assembler,
  endpoint: Endpoint,
): AsyncGenerator<ModelChunk> {
  const parser = new EventParser();
  try {
    // A server may hold the connection open after its last event, so that event ends the reading.
    for (let isOver = false; !isOver;) {
      const bytes = await body.read();
      for (const data of bytes ? parser.push(bytes) : parser.end()) {
        isOver = data.startsWith("[DONE]");
        if (isOver) break;
        const event = parseObject(data);
        if (!event) throw brokenStream("an event is cut short or is not JSON", endpoint);
        if (event.error) throw reportedFailure(event.error, endpoint);
        for (const chunk of assembler.take(event, data)) yield chunk;
        isOver = assembler.isLast?.(event) ?? false;
        if (isOver) break;
      }
      if (!bytes) break;
    }
    const reply = assembler.reply();
    if (!reply) throw unfinished(parser.opening.trim(), endpoint);
    yield { type: "reply", reply };
  } catch (error) {
    throw error instanceof ModelError ? error : brokenStream(messageOf(error), endpoint);
  } finally {
    body.cancel();
  }
}

/** The same, for an answer that is one JSON object. */
export async function* readUnstreamed(
  body: ResponseBody,
  assembler: Assembler,
  endpoint: Endpoint,
): AsyncGenerator<ModelChunk> {
  const text = await readText(body, MAX_UNSTREAMED_MB).catch((error: unknown) => {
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
