import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { FairleadError } from "../../core/errors.ts";
import { makeTempFolder, removeTempFolder, tempPrefix } from "../temp-folders.ts";
import { http } from "./http.ts";
import { Inward, OFFER } from "./inward.ts";
import { EgressPolicy, type Route } from "./policy.ts";
import { type Exit, forward, hangUp, tunnel } from "./relay.ts";
import type { EgressProxy, ProxyOptions } from "./types.ts";
import { dial, MAX_HEADER_BYTES } from "./upstream.ts";

const MAX_CONNECTIONS = 256;
/** A longer path is cut short by the system, which would put the socket outside its private folder. */
const MAX_SOCKET_PATH_BYTES = 100;

/** Starts a proxy with one policy. Neither it nor its connections keep the process alive. */
export async function startProxy(options: ProxyOptions): Promise<EgressProxy> {
  const policy = new EgressPolicy(options);
  const inward = new Inward();
  const clients = new Set<Socket>();
  const upstreams = new Set<Socket>();
  let closing: Promise<void> | undefined;
  let listening: Promise<number> | undefined;

  const exit: Exit = async (wanted, scheme) => {
    const verdict = await policy.decide(wanted, scheme);
    // What goes back to a server in the sandbox has not left it, so it needs no decision and gets no credential.
    const line = verdict.status === "refused" && scheme !== "https" && (await inward.connect(wanted));
    if (line) return { route: { ...wanted, addresses: [], tls: false, credentials: {} }, dial: () => line };
    options.onDecision(verdict.decision);
    if (verdict.status === "allowed") return { route: verdict.route, dial: () => dialOut(verdict.route) };
    return { status: verdict.status === "refused" ? 403 : 502, message: verdict.message };
  };

  function dialOut(route: Route): Socket {
    // One client can pipeline many requests, so the limit on clients does not bound these.
    if (upstreams.size >= MAX_CONNECTIONS) throw new Error(`${MAX_CONNECTIONS} connections are open already`);
    return track(upstreams, dial(route));
  }

  // An upload may take as long as it needs. Headers may not.
  const server = http.createServer({ maxHeaderSize: MAX_HEADER_BYTES, requestTimeout: 0, headersTimeout: 60_000 });
  server.on("request", (request, response) => void forward(exit, request, response));
  server.on("connect", (request, client, head) => {
    if (request.url === OFFER) inward.offer(request.socket);
    else void tunnel(exit, request, client, head);
  });
  server.on("connection", (client) => {
    track(clients, client);
    if (clients.size > MAX_CONNECTIONS) hangUp(client, 503, `The proxy takes ${MAX_CONNECTIONS} connections at once.`);
  });
  const loopback = createServer({ allowHalfOpen: true, noDelay: true }, (client) => server.emit("connection", client));
  // A failed accept, as when descriptors run out, costs only that connection.
  for (const each of [server, loopback]) each.unref().on("error", () => {});

  const fits = Buffer.byteLength(`${tempPrefix(tmpdir())}XXXXXX/proxy.sock`) <= MAX_SOCKET_PATH_BYTES;
  const folder = makeTempFolder(fits ? tmpdir() : "/tmp");
  const socketPath = join(folder, "proxy.sock");

  async function listen(): Promise<number> {
    await once(loopback.listen(0, "127.0.0.1"), "listening");
    const address = loopback.address();
    if (address === null || typeof address === "string") throw new Error("The proxy was given no port.");
    return address.port;
  }

  async function close(): Promise<void> {
    await listening?.catch(() => {});
    const closed = [server, loopback].map((each) => new Promise((resolve) => each.close(resolve)));
    for (const socket of [...clients, ...upstreams]) socket.destroy();
    await Promise.all(closed);
    removeTempFolder(folder);
  }

  try {
    await once(server.listen(socketPath), "listening");
  } catch (error) {
    await close();
    throw error;
  }
  return {
    socketPath,
    allowsLocalhost: policy.allowsLocalhost,
    allow: (endpoint) => policy.allow(endpoint),
    async listen() {
      if (closing) throw new FairleadError("conflict", "The proxy is closed. Start another.");
      return (listening ??= listen());
    },
    close: () => (closing ??= close()),
  };
}

function track(open: Set<Socket>, socket: Socket): Socket {
  open.add(socket);
  return socket
    .unref()
    .on("error", () => {})
    .once("close", () => open.delete(socket));
}
