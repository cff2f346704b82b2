import { createMcpHandler } from "@modelcontextprotocol/server";
import { Refusal } from "../refusal.ts";
import { watchTools } from "./changes.ts";
import { mcpServerOf } from "./protocol.ts";
import type { Session } from "./session.ts";
import { untilEnd } from "./until-end.ts";

const MAX_STREAMS = 256;
const KEEP_ALIVE_MS = 15_000;
const CHANGED = `event: message\ndata: ${JSON.stringify({ jsonrpc: "2.0", method: "notifications/tools/list_changed" })}\n\n`;

/** The HTTP streams on which clients hear that their tools have changed. */
export class Notices {
  /** By principal. */
  readonly #streams = new Map<string, Set<AbortController>>();

  /** For `subscriptions/listen`. Each has a bus of its own, since each principal has its own tools. */
  async listen(session: Session, request: Request, parsedBody: unknown): Promise<Response> {
    const life = this.#open(session, request);
    const handler = createMcpHandler(({ era }) => mcpServerOf(session, era));
    life.signal.addEventListener("abort", () => void handler.close());
    const response = await handler.fetch(request, { parsedBody });
    if (response.headers.get("content-type") !== "text/event-stream") {
      life.abort();
      return response;
    }
    watchTools(session, life.signal, () => handler.notify.toolsChanged());
    return untilEnd(response, () => life.abort());
  }

  /** For the GET of a 2025 client. */
  stream(session: Session, request: Request): Response {
    const life = this.#open(session, request);
    let isRead = true;
    const body = new ReadableStream<Uint8Array>({
      start(controller) {
        const send = (text: string) => (controller.desiredSize ?? 0) > -16 && controller.enqueue(Buffer.from(text));
        const keepAlive = setInterval(() => send(": keepalive\n\n"), KEEP_ALIVE_MS).unref();
        life.signal.addEventListener("abort", () => {
          clearInterval(keepAlive);
          if (isRead) controller.close();
        });
        send(": open\n\n");
        watchTools(session, life.signal, () => send(CHANGED));
      },
      cancel() {
        isRead = false;
        life.abort();
      },
    });
    const headers = {
      "content-type": "text/event-stream",
      "cache-control": "no-cache, no-transform",
      "x-accel-buffering": "no",
    };
    return new Response(body, { headers });
  }

  close(): void {
    for (const streams of this.#streams.values()) for (const life of streams) life.abort();
  }

  #open({ principal: { id } }: Session, { signal }: Request): AbortController {
    if (signal.aborted) throw new Refusal("usage", "The client has gone.");
    const streams = this.#streams.get(id) ?? new Set();
    if (streams.size >= MAX_STREAMS)
      throw new Refusal("rate_limited", `\`${id}\` has ${MAX_STREAMS} streams of notices open. Close one first.`);
    const life = new AbortController();
    this.#streams.set(id, streams.add(life));
    signal.addEventListener("abort", () => life.abort(), { signal: life.signal });
    life.signal.addEventListener("abort", () => {
      streams.delete(life);
      if (streams.size === 0) this.#streams.delete(id);
    });
    return life;
  }
}
