import { type ClientRequest, type IncomingMessage, request as httpRequest } from "node:http";
import { request as httpsRequest } from "node:https";
import { Readable } from "node:stream";
import type { FetchLike } from "@modelcontextprotocol/client";

/** As in Node's `fetch`, whose code for it says that nothing was sent. */
const CONNECT_TIMEOUT_MS = 10_000;
const CONNECT_TIMEOUT = "UND_ERR_CONNECT_TIMEOUT";
const BODILESS = new Set([204, 205, 304]);

/**
 * A `fetch` that posts messages through `node:http`, which saves a third of a call's processor time. Any other request, and one
 * whose redirects are to be followed here, goes to the real `fetch`.
 */
export const postingFetch: FetchLike = async (url, init) => {
  const { method, body, redirect, signal } = init ?? {};
  if (method !== "POST" || typeof body !== "string" || redirect !== "manual") return fetch(url, init);
  signal?.throwIfAborted();
  const target = url instanceof URL ? url : new URL(url);
  const given = init?.headers instanceof Headers ? init.headers : new Headers(init?.headers);
  const headers = { "user-agent": "node", ...Object.fromEntries(given), "accept-encoding": "identity" };
  const request = (target.protocol === "https:" ? httpsRequest : httpRequest)(target, { method, headers });
  return new Promise((resolve, reject) => {
    let incoming: IncomingMessage | undefined;
    const abort = () => {
      reject(signal?.reason);
      (incoming ?? request).destroy(signal?.reason instanceof Error ? signal.reason : undefined);
    };
    signal?.addEventListener("abort", abort);
    request.on("close", () => signal?.removeEventListener("abort", abort));
    request.on("error", reject);
    request.on("response", (response) => {
      incoming = response;
      toResponse(response).then(resolve, reject);
    });
    if (!request.reusedSocket) limitConnecting(request);
    request.end(body);
  });
};

function limitConnecting(request: ClientRequest): void {
  const timer = setTimeout(() => {
    request.destroy(Object.assign(new Error("Connect Timeout Error"), { code: CONNECT_TIMEOUT }));
  }, CONNECT_TIMEOUT_MS).unref();
  const stop = () => clearTimeout(timer);
  request.on("close", stop).on("socket", (socket) => {
    if (socket.connecting) socket.once(request.protocol === "https:" ? "secureConnect" : "connect", stop);
    else stop();
  });
}

async function toResponse(incoming: IncomingMessage): Promise<Response> {
  const { statusCode: status = 502, statusMessage: statusText, headersDistinct } = incoming;
  const headers = Object.entries(headersDistinct).map(([name, values = []]): [string, string] => [
    name,
    values.join(", "),
  ]);
  const init = { status, statusText, headers };
  if (/^text\/event-stream/i.test(incoming.headers["content-type"] ?? "") && !BODILESS.has(status))
    return new Response(Readable.toWeb(incoming), init);
  const text = await textOf(incoming);
  // A body would be a web stream, which costs more than all the rest.
  return Object.defineProperties(new Response(null, init), {
    text: { value: async () => text },
    json: { value: async (): Promise<unknown> => JSON.parse(text) },
  });
}

function textOf(incoming: IncomingMessage): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    incoming.on("data", (chunk: Buffer) => chunks.push(chunk)).on("error", reject);
    incoming.on("end", () => resolve(new TextDecoder().decode(Buffer.concat(chunks))));
  });
}
