import type { ClientRequest, IncomingMessage, OutgoingHttpHeaders } from "node:http";
import { connect, isIP, type LookupFunction, type Socket } from "node:net";
import { bracket } from "./hosts.ts";
import { http } from "./http.ts";
import type { Route } from "./policy.ts";

export const MAX_HEADER_BYTES = 65_536;
const CONNECT_TIMEOUT_MS = 30_000;

/** Connects to a route's checked addresses, with no second look-up. The caller must listen for `error`. */
export function dial({ host, port, addresses, tls }: Route): Socket {
  const all = addresses.map((address) => ({ address, family: isIP(address) }));
  const lookup: LookupFunction = (_host, _options, found) => process.nextTick(found, null, all);
  const options = { host, port, lookup, autoSelectFamily: true };
  const socket = tls
    ? process
        .getBuiltinModule("node:tls")
        .connect({ ...options, rejectUnauthorized: true, ...(!isIP(host) && { servername: host }) })
    : connect({ ...options, allowHalfOpen: true });
  const giveUp = () => socket.destroy(Object.assign(new Error("the connection timed out"), { code: "ETIMEDOUT" }));
  const timer = setTimeout(giveUp, CONNECT_TIMEOUT_MS).unref();
  socket.once(tls ? "secureConnect" : "connect", () => clearTimeout(timer)).once("close", () => clearTimeout(timer));
  return socket.setNoDelay();
}

interface Outgoing {
  method: string;
  path: string;
  /** With names in lower case. */
  headers: OutgoingHttpHeaders;
}

/** Starts one request on a socket from `dial`, with the route's own `Host` and credentials. The caller ends it. */
export function send(
  socket: Socket,
  route: Route,
  { method, path, headers }: Outgoing,
): { body: ClientRequest; response: Promise<IncomingMessage> } {
  const host = bracket(route.host) + (route.port === (route.tls ? 443 : 80) ? "" : `:${route.port}`);
  // The answer to a TRACE is the request itself.
  const credentials = method === "TRACE" ? {} : route.credentials;
  const body = http.request({
    method,
    path,
    headers: { ...headers, ...credentials, host, connection: "close" },
    maxHeaderSize: MAX_HEADER_BYTES,
    createConnection: () => socket,
  });
  const response = new Promise<IncomingMessage>((resolve, reject) => {
    body.on("response", resolve).on("error", reject);
    body.on("close", () => reject(new Error("the connection closed with no response")));
  });
  return { body, response };
}
