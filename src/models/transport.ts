import type { IncomingMessage } from "node:http";
import type { Env } from "./credentials.ts";
import { isLoopback } from "./endpoint.ts";

export type Fetch = (url: string | URL | Request, init?: RequestInit) => Promise<Response>;

/** A local model may read a long prompt for minutes before it sends a byte. */
export const IDLE_TIMEOUT_MS = 600_000;
/** Under the 5 seconds after which many servers close an idle connection, so that no request races with that. */
const KEEP_ALIVE_MS = 4000;
/** How long a server has to end a response that is no longer read, before its connection is given up. */
const DRAIN_MS = 1000;

/** The connection failed before the whole request had left this machine. */
export class NotSentError extends Error {
  override readonly name: string = "NotSentError";
}

/**
 * A `fetch` for the SDKs that posts bytes to one server, with less CPU than the global one.
 * It never follows a redirect or sends a request twice, and its idle connections do not hold the process open.
 */
export async function createFetch(baseUrl: string, env: Env, idleTimeoutMs = IDLE_TIMEOUT_MS): Promise<Fetch> {
  const http = baseUrl.startsWith("https:") ? await import("node:https") : await import("node:http");
  // Node reads the proxy variables from `proxyEnv` since 22.21 and 24.5.
  const proxy = { proxyEnv: isLoopback(baseUrl) ? undefined : { ...env } };
  const agent = new http.Agent({ keepAlive: true, timeout: KEEP_ALIVE_MS, ...proxy });
  const singleUse = new http.Agent({ keepAlive: false, ...proxy });

  // Some servers close a connection after a stream without saying so, and a request that races with that is lost.
  let reuse: "untried" | "works" | "fails" = "untried";

  return (url, { method, headers, body, signal } = {}) =>
    new Promise((resolve, reject) => {
      if (url instanceof Request || !(body instanceof Uint8Array)) throw new TypeError("Expected a URL and bytes.");
      const request = http.request(url, {
        method,
        agent: reuse === "fails" ? singleUse : agent,
        headers: Object.fromEntries(headers instanceof Headers ? headers : new Headers(headers)),
        signal: signal ?? undefined,
        timeout: idleTimeoutMs,
      });
      let isSent = false;
      let incoming: IncomingMessage | undefined;
      request.on("timeout", () => {
        (incoming ?? request).destroy(new Error(`the server sent nothing for ${idleTimeoutMs / 1000} seconds`));
      });
      request.on("error", (cause) => {
        if (request.reusedSocket && reuse === "untried" && !signal?.aborted) reuse = "fails";
        reject(isSent ? cause : new NotSentError(cause.message, { cause }));
      });
      request.on("response", (response) => {
        incoming = response;
        if (response.headers.server === "llama.cpp") reuse = "fails";
        else if (request.reusedSocket && reuse === "untried") reuse = "works";
        try {
          resolve(toResponse(response));
        } catch (error) {
          reject(error);
          response.destroy();
        }
      });
      request.end(body, () => (isSent = !request.destroyed));
    });
}

/** Throws for a status that `Response` cannot hold. */
function toResponse(incoming: IncomingMessage): Response {
  let isRead = true;
  const body = new ReadableStream<Uint8Array>({
    start(controller) {
      incoming.on("data", (bytes: Buffer) => isRead && controller.enqueue(bytes));
      incoming.on("end", () => isRead && controller.close());
      incoming.on("error", (error) => controller.error(error));
    },
    cancel() {
      isRead = false;
      if (incoming.complete) return;
      const timer = setTimeout(() => incoming.destroy(), DRAIN_MS).unref();
      incoming.on("close", () => clearTimeout(timer));
    },
  });
  const headers = Object.entries(incoming.headers).map(([name, value]): [string, string] => [name, String(value)]);
  return new Response(body, { status: incoming.statusCode, headers });
}
