import { randomUUID } from "node:crypto";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/server";
import { isRecord } from "../../core/json.ts";
import { type Errand, mcpServerOf } from "./protocol.ts";
import type { Session } from "./session.ts";
import { untilEnd } from "./until-end.ts";

const SESSION_HEADER = "mcp-session-id";

/**
 * Serves the POSTs of 2025 clients, a server for each. Such a client cancels in a request of its own, and numbers its
 * requests as every other does, so it is given a session id. That only tells clients apart: no state hangs on it.
 */
export class LegacyHttp {
  /** What ends each request in flight. */
  readonly #inFlight = new Map<string, Set<() => void>>();

  async post(session: Session, request: Request, body: unknown, errand: Errand): Promise<Response> {
    const { id, params } = isRecord(body) ? body : {};
    const { requestId, _meta: meta } = isRecord(params) ? params : {};
    const keyOf = (of: unknown) => JSON.stringify([session.principal.id, request.headers.get(SESSION_HEADER), of]);
    if (errand.method === "notifications/cancelled")
      for (const end of this.#inFlight.get(keyOf(requestId)) ?? []) end();

    const isStreamed = errand.method === "tasks/result" || (isRecord(meta) && meta.progressToken !== undefined);
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: errand.method === "initialize" ? randomUUID : undefined,
      enableJsonResponse: !isStreamed,
    });
    await mcpServerOf(session, "legacy", errand).connect(transport);

    const { promise: ended, resolve } = Promise.withResolvers<undefined>();
    const key = keyOf(id);
    const peers = this.#inFlight.get(key) ?? new Set();
    const end = () => {
      if (!peers.delete(end)) return;
      if (peers.size === 0) this.#inFlight.delete(key);
      request.signal.removeEventListener("abort", end);
      resolve(undefined);
      void transport.close();
    };
    this.#inFlight.set(key, peers.add(end));
    request.signal.addEventListener("abort", end);
    if (request.signal.aborted) end();

    const response = await Promise.race([transport.handleRequest(request, { parsedBody: body }), ended]);
    if (response && isStreamed && response.status === 200) return untilEnd(response, end);
    end();
    return response ?? new Response(null, { status: 202 });
  }
}
