import type { Resource } from "../../core/tool-context.ts";
import type { Update } from "./reply.ts";

/** An open stream, which can be read in stretches. */
export class Stream {
  readonly #stop = new AbortController();
  readonly #events: AsyncGenerator<Update, void>;
  #pending: Promise<IteratorResult<Update, void>> | undefined;

  constructor(open: (signal: AbortSignal) => AsyncGenerator<Update, void>) {
    this.#events = open(this.#stop.signal);
  }

  /** Rejects if the stream breaks, or the signal aborts. */
  async next(ms: number, signal: AbortSignal): Promise<Update | "ended" | "quiet"> {
    signal.throwIfAborted();
    const { promise, resolve, reject } = Promise.withResolvers<IteratorResult<Update, void> | "quiet">();
    const timer = setTimeout(resolve, ms, "quiet");
    const abort = () => reject(signal.reason);
    signal.addEventListener("abort", abort);
    (this.#pending ??= this.#events.next()).then(resolve, reject);
    try {
      const next = await promise;
      if (next === "quiet") return next;
      this.#pending = undefined;
      return next.done ? "ended" : next.value;
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", abort);
    }
  }

  close(): void {
    this.#stop.abort();
  }
}

/** A tree's streams by call, kept across the pauses that journal a task. Some peers drop a task whose stream is closed. */
export class Streams implements Resource {
  readonly #open = new Map<string, Stream>();

  get(callId: string): Stream | undefined {
    return this.#open.get(callId);
  }

  open(callId: string, open: (signal: AbortSignal) => AsyncGenerator<Update, void>): Stream {
    this.drop(callId);
    const stream = new Stream(open);
    this.#open.set(callId, stream);
    return stream;
  }

  drop(callId: string): void {
    this.#open.get(callId)?.close();
    this.#open.delete(callId);
  }

  async close(): Promise<void> {
    for (const callId of this.#open.keys()) this.drop(callId);
  }
}
