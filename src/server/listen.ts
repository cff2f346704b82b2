import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import { isIPv6 } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, FairleadError, messageOf } from "../core/errors.ts";

/** Longer than the 60 s for which proxies commonly keep a connection, so that it is they who close it. */
const KEEP_ALIVE_MS = 65_000;
/** How long the last replies may take to leave. */
const FLUSH_MS = 1000;
const ANY_ADDRESS: Record<string, string> = { "0.0.0.0": "127.0.0.1", "::": "::1" };

export interface Listening {
  url: string;
  close(): Promise<void>;
}

export async function listen(listener: RequestListener, host: string, port: number): Promise<Listening> {
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, listener);
  await once(server.listen(port, host), "listening").catch((error: unknown) => {
    throw new FairleadError("usage", whyNot(error, host, port));
  });
  const address = server.address();
  return {
    url: urlAt(host, typeof address === "object" && address ? address.port : port),
    close: () => close(server),
  };
}

/** Where this machine reaches a server that listens there. */
export function urlAt(host: string, port: number): string {
  const name = ANY_ADDRESS[host] ?? host;
  return `http://${isIPv6(name) ? `[${name}]` : name}:${port}`;
}

function whyNot(error: unknown, host: string, port: number): string {
  const another = "choose another with --port or `serve.port`.";
  switch (codeOf(error)) {
    case "EADDRINUSE":
      return `Port ${port} on ${host} is in use. Stop what listens there, or ${another}`;
    case "EACCES":
      return `This user may not listen on port ${port}: ${another}`;
    case "EADDRNOTAVAIL":
    case "ENOTFOUND":
    case "EAI_AGAIN":
      return `\`${host}\` is not an address of this machine. Choose another with --host or \`serve.host\`.`;
    default:
      return `The server cannot listen on port ${port} of ${host}: ${messageOf(error)}`;
  }
}

async function close(server: Server): Promise<void> {
  const closed = new Promise((resolve) => server.close(resolve));
  // A connection that is answering now would otherwise be kept alive afterwards.
  const sweep = setInterval(() => server.closeIdleConnections(), 10);
  await Promise.race([closed, sleep(FLUSH_MS, undefined, { ref: false })]);
  clearInterval(sweep);
  server.closeAllConnections();
  await closed;
}
