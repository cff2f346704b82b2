import type { IncomingMessage } from "node:http";

/** How long a server has to end a response that is no longer read, before its connection is given up. */
const DRAIN_MS = 1000;

/** The bytes of a response, for one reader. It is not a web stream, which would cost more CPU than the whole gate. */
export interface ResponseBody {
  /** The next bytes, or `undefined` at the end. Rejects if the response broke off. */
  read(): Promise<Uint8Array | undefined>;
  /** Drops whatever is still to come. */
  cancel(): void;
}

export function bodyOfMessage(incoming: IncomingMessage): ResponseBody {
  const chunks: Buffer[] = [];
  let ending: { error?: Error } | undefined;
  let isRead = true;
  let wakeReader: (() => void) | undefined;
  const end = (error?: Error) => {
    ending ??= { error };
    wakeReader?.();
  };
  incoming.on("data", (bytes: Buffer) => {
    if (isRead) chunks.push(bytes);
    wakeReader?.();
  });
  incoming.on("end", end).on("error", end);

  return {
    async read() {
      if (chunks.length === 0 && !ending) await new Promise<void>((resolve) => (wakeReader = resolve));
      if (chunks.length > 1) return Buffer.concat(chunks.splice(0));
      if (chunks.length === 0 && ending?.error) throw ending.error;
      return chunks.pop();
    },
    cancel() {
      isRead = false;
      if (incoming.complete) return;
      const timer = setTimeout(() => incoming.destroy(), DRAIN_MS).unref();
      incoming.on("close", () => clearTimeout(timer));
    },
  };
}

export function bodyOfStream(stream: ReadableStream<Uint8Array> | null): ResponseBody {
  const reader = stream?.getReader();
  return {
    read: async () => (await reader?.read())?.value,
    // Cancelling a stream that has failed rejects with the failure that its reader has had already.
    cancel: () => void reader?.cancel("finished").catch(() => {}),
  };
}

/** Throws a `RangeError` as soon as the body is longer than `maxMb`. */
export async function readText(body: ResponseBody, maxMb: number): Promise<string> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for (let bytes; (bytes = await body.read());) {
    length += bytes.length;
    if (length > maxMb * 2 ** 20) {
      body.cancel();
      throw new RangeError(`it is more than ${maxMb} MB`);
    }
    chunks.push(bytes);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}
