import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { urlToHttpOptions } from "node:url";
import type { Env } from "./credentials.ts";
import { isLoopback } from "./endpoint.ts";
import { bodyOfMessage, readText, type ResponseBody } from "./response-body.ts";

export interface HttpResponse {
  status: number;
  headers: IncomingHttpHeaders;
  body: ResponseBody;
}

/** Posts to one URL, always with the same headers. */
export type Route = (body: Uint8Array, signal?: AbortSignal) => Promise<HttpResponse>;
export type Transport = (url: string | URL, headers: Record<string, string>) => Route;

/** A local model may read a long prompt for minutes before it sends a byte. */
const IDLE_TIMEOUT_MS = 600_000;
/** Under the 5 seconds after which many servers close an idle connection, so that no request races with that. */
const KEEP_ALIVE_MS = 4000;
const MAX_REFUSAL_MB = 1;

/** The connection failed before the whole request had left this machine. */
export class NotSentError extends Error {
  override readonly name: string = "NotSentError";
}

/**
 * Posts bytes to one server, with a third of the CPU that `fetch` takes.
 * It never follows a redirect or sends a request twice, and its idle connections do not hold the process open.
 */
export async function createTransport(baseUrl: string, env: Env, idleTimeoutMs = IDLE_TIMEOUT_MS): Promise<Transport> {
  const http = baseUrl.startsWith("https:") ? await import("node:https") : await import("node:http");
  // Node reads the proxy variables from `proxyEnv` since 22.21 and 24.5.
  const proxy = { proxyEnv: isLoopback(baseUrl) ? undefined : { ...env } };
  const keptAlive = new http.Agent({ keepAlive: true, timeout: KEEP_ALIVE_MS, ...proxy });
  const singleUse = new http.Agent({ keepAlive: false, ...proxy });

  // Some servers close a connection after a stream without saying so, and a request that races with that is lost.
  let reuse: "untried" | "works" | "fails" = "untried";

  return (url, headers) => {
    const { hostname, port, path } = urlToHttpOptions(new URL(url));
    return (body, signal) =>
      new Promise((resolve, reject) => {
        if (signal?.aborted) throw new NotSentError("it was aborted");
        const agent = reuse === "fails" ? singleUse : keptAlive;
        const request = http.request({ method: "POST", hostname, port, path, headers, agent, timeout: idleTimeoutMs });
        let isSent = false;
        let incoming: IncomingMessage | undefined;
        const end = (reason: string) => (incoming ?? request).destroy(new Error(reason));
        const abort = () => end("it was aborted");
        signal?.addEventListener("abort", abort);
        request.on("close", () => {
          signal?.removeEventListener("abort", abort);
          // After a switch of protocols, Node closes the connection with neither a response nor an error.
          if (!incoming) reject(new Error("the connection closed with no response"));
        });
        request.on("timeout", () => end(`the server sent nothing for ${idleTimeoutMs / 1000} seconds`));
        request.on("error", (cause) => {
          if (request.reusedSocket && reuse === "untried" && !signal?.aborted) reuse = "fails";
          // An abort may overtake the report that the request has left.
          reject(isSent || signal?.aborted ? cause : new NotSentError(cause.message, { cause }));
        });
        request.on("response", (response) => {
          incoming = response;
          if (response.headers.server === "llama.cpp") reuse = "fails";
          else if (request.reusedSocket && reuse === "untried") reuse = "works";
          resolve({ status: response.statusCode ?? 0, headers: response.headers, body: bodyOfMessage(response) });
        });
        request.end(body, () => (isSent = !request.destroyed));
      });
  };
}

/** Whether the status promises a body that answers the request. */
export function isAnswered({ status }: HttpResponse): boolean {
  return status >= 200 && status < 300 && status !== 204 && status !== 205;
}

/** What a response with another status says. A body that breaks off or is too long counts as none. */
export async function readRefusal(response: HttpResponse): Promise<{ status: number; text: string; headers: Headers }> {
  const headers = Object.entries(response.headers).map(([name, value]): [string, string] => [name, String(value)]);
  const text = await readText(response.body, MAX_REFUSAL_MB).catch(() => "");
  return { status: response.status, text, headers: new Headers(headers) };
}
