import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Socket } from "node:net";
import type { Duplex } from "node:stream";
import { pipeline } from "node:stream/promises";
import { messageOf } from "../../core/errors.ts";
import { type Endpoint, endpointOf, entryFor, parsePattern } from "./hosts.ts";
import { http } from "./http.ts";
import type { Route, Scheme } from "./policy.ts";
import { send } from "./upstream.ts";

/** What `dial` gives is destroyed when the proxy closes, and its errors are never uncaught. */
export type Passage = { route: Route; dial(): Socket } | { status: 403 | 502; message: string };

/** The proxy's answer to a request. Its decision has been reported by the time that this resolves. */
export type Exit = (wanted: Endpoint, scheme: Scheme) => Promise<Passage>;

const HOP_BY_HOP = [
  "connection",
  "expect",
  "keep-alive",
  "proxy-authenticate",
  "proxy-authorization",
  "proxy-connection",
  "te",
  "trailer",
  "transfer-encoding",
  "upgrade",
];
const TEXT = "text/plain; charset=utf-8";

/** Answers a request for an absolute URL. Never rejects. */
export async function forward(exit: Exit, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const answer = (status: number, text: string) =>
    void response.writeHead(status, http.STATUS_CODES[status], { "content-type": TEXT }).end(`${text}\n`);
  const url = URL.parse(request.url ?? "");
  const wanted = url && endpointOf(url);
  if (!url || !wanted) return answer(400, "This is a proxy. Ask it for a whole http:// URL, or use CONNECT.");
  try {
    const passage = await exit(wanted, url.protocol === "https:" ? "https" : "http");
    if ("status" in passage) return answer(passage.status, passage.message);
    const socket = passage.dial();
    if (request.socket.destroyed) return void socket.destroy();
    response.once("close", () => socket.destroy());
    const sent = send(socket, passage.route, {
      method: request.method ?? "GET",
      path: url.pathname + url.search,
      // A body with no framing would be read upstream as a second request, with a Host of the client's choosing.
      headers: {
        ...endToEnd(request),
        ...(request.headers["transfer-encoding"] && { "transfer-encoding": "chunked" }),
      },
    });
    request.pipe(sent.body);
    const reply = await sent.response;
    response.writeHead(reply.statusCode ?? 502, endToEnd(reply));
    await pipeline(reply, response);
  } catch (error) {
    if (response.headersSent) response.destroy();
    else answer(502, unreachable(wanted, error));
  }
}

/** Answers a CONNECT. Never rejects. */
export async function tunnel(exit: Exit, request: IncomingMessage, client: Duplex, head: Buffer): Promise<void> {
  const { host, port, wildcard } = parsePattern(request.url ?? "") ?? {};
  if (host === undefined || port === undefined || wildcard) return hangUp(client, 400, "CONNECT needs HOST:PORT.");
  try {
    const passage = await exit({ host, port }, "tunnel");
    if ("status" in passage) return hangUp(client, passage.status, passage.message);
    const socket = passage.dial();
    if (client.destroyed) return void socket.destroy();
    // After a clean end, the last bytes of an upload may still be on their way out.
    client.once("close", () => (client.readableEnded ? socket.destroySoon() : socket.destroy()));
    if (socket.connecting) await once(socket, "connect");
    socket.on("error", () => client.destroy());
    client.write("HTTP/1.1 200 Connection Established\r\n\r\n");
    socket.write(head);
    client.pipe(socket).pipe(client);
  } catch (error) {
    hangUp(client, 502, unreachable({ host, port }, error));
  }
}

/** Answers on a bare connection, and closes it. */
export function hangUp(client: Duplex, status: number, text: string): void {
  const body = `${text}\n`;
  const headers = `content-type: ${TEXT}\r\ncontent-length: ${Buffer.byteLength(body)}\r\nconnection: close`;
  client
    .resume()
    .end(`HTTP/1.1 ${status} ${http.STATUS_CODES[status]}\r\n${headers}\r\n\r\n${body}`, () => client.destroy());
}

function endToEnd({ headers }: IncomingMessage): IncomingMessage["headers"] {
  const named = (headers.connection ?? "").split(",").map((name) => name.trim().toLowerCase());
  const kept = (name: string) => name === "content-length" || !(HOP_BY_HOP.includes(name) || named.includes(name));
  return Object.fromEntries(Object.entries(headers).filter(([name]) => kept(name)));
}

function unreachable(endpoint: Endpoint, error: unknown): string {
  return `The proxy could not reach ${entryFor(endpoint)}: ${messageOf(error)}`;
}
