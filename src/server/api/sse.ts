import { PRIVATE_HEADERS } from "./route.ts";
import type { Service } from "./service.ts";

const HEARTBEAT_MS = 15_000;
export const SSE_HEADERS = { ...PRIVATE_HEADERS, "content-type": "text/event-stream", "x-accel-buffering": "no" };

/**
 * Sends frames no faster than they are read, with a comment now and then. It ends, and aborts `over`, when they do, when
 * the client leaves, when its credential lapses and when the server stops.
 */
export function eventStream(
  { runtime, stopping, hasLapsed }: Service,
  request: Request,
  frames: AsyncIterator<string>,
  over: AbortController,
): ReadableStream<Uint8Array> {
  const { clock } = runtime.internals.host;
  let stream: ReadableStreamDefaultController<Uint8Array>;
  let stopBeating = () => {};

  const send = (text: string) => over.signal.aborted || stream.enqueue(Buffer.from(text));
  const beat = () => {
    if (stream.desiredSize === 1) send(":\n\n");
    stopBeating = clock.after(HEARTBEAT_MS, checkAndBeat, { keepAlive: false });
  };
  const checkAndBeat = () => {
    void hasLapsed(request).then((isLapsed) => (isLapsed || over.signal.aborted ? close() : beat()));
  };
  const close = () => {
    if (!over.signal.aborted) stream.close();
    over.abort();
  };
  stopping.addEventListener("abort", close);
  over.signal.addEventListener("abort", () => {
    stopBeating();
    stopping.removeEventListener("abort", close);
  });

  return new ReadableStream<Uint8Array>({
    start(controller) {
      stream = controller;
      if (stopping.aborted) close();
      else beat();
    },
    async pull() {
      // The client's next request is told of a store that has failed.
      const next = await frames.next().catch(() => {});
      if (next && !next.done) send(next.value);
      else close();
    },
    cancel: () => over.abort(),
  });
}
