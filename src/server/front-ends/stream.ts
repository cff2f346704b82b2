import type { Rest } from "../../core/journal/events.ts";
import { eventStream, SSE_HEADERS } from "../api/sse.ts";
import type { Identity } from "../identity.ts";
import { Refusal } from "../refusal.ts";
import { feedOf, followTurn } from "./follow.ts";
import type { Intake } from "./intake.ts";
import type { Turn } from "./parts.ts";
import type { Update } from "./teller.ts";
import type { Thread } from "./thread.ts";

/** One response in one protocol. Each method gives the data of some frames. */
export interface Encoder {
  /** The turn that it tells. A thread with no message has none. */
  turn: Turn | undefined;
  headers?: Record<string, string>;
  start(): Frame[];
  news(): Iterable<Update>;
  encode(update: Update): Frame[];
  end(rest: Rest): Frame[];
}

/** Text is sent as it is. */
export type Frame = object | string;

const CUT_OFF: Rest = {
  status: "stopped",
  cause: "unavailable",
  reason: "The stream was closed before the run rested. Nothing is lost: connect again.",
};

/** Gives a thread what is new in a request, and streams a turn. The run goes on if the client leaves. */
export async function respond(
  { identity, request }: { identity: Identity; request: Request },
  thread: Thread,
  intake: Intake,
  makeEncoder: () => Encoder,
): Promise<Response> {
  const over = new AbortController();
  over.signal.addEventListener("abort", thread.service.streamSlots.take(identity.principal));
  try {
    const feed = await feedOf(thread, intake, over.signal);
    // Nobody would read the response, or cancel it.
    if (request.signal.aborted) throw new Refusal("usage", "The client left before the response began.");
    const encoder = makeEncoder();
    const news = () => textOf([...encoder.news()].flatMap((update) => encoder.encode(update)));
    let hasEnded = false;

    async function* frames(): AsyncGenerator<string> {
      yield textOf(encoder.start()) + news();
      let rest: Rest | undefined = { status: "done" };
      if (encoder.turn) {
        const changes = followTurn(thread, encoder.turn, feed, over.signal);
        let next;
        while (!(next = await changes.next()).done) {
          const text = news();
          if (text !== "") yield text;
        }
        rest = next.value;
      }
      if (!rest || over.signal.aborted) return;
      hasEnded = true;
      yield textOf(encoder.end(rest));
    }

    // Both clients would take a stream that just stops for a whole reply.
    const ending = new TransformStream<Uint8Array, Uint8Array>({
      flush(stream) {
        if (!hasEnded) stream.enqueue(Buffer.from(textOf(encoder.end(CUT_OFF))));
      },
    });
    const body = eventStream(thread.service, request, frames(), over).pipeThrough(ending);
    return new Response(body, { headers: { ...SSE_HEADERS, ...encoder.headers } });
  } catch (error) {
    over.abort();
    throw error;
  }
}

function textOf(frames: Frame[]): string {
  return frames.map((frame) => `data: ${typeof frame === "string" ? frame : JSON.stringify(frame)}\n\n`).join("");
}
