import { PassThrough, type Readable, type Writable } from "node:stream";
import { finished } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { JSONRPCMessage, McpServer } from "@modelcontextprotocol/server";
import { serveStdio, StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import type { GatewaySettings } from "../../config/schema-gateway.ts";
import { messageOf } from "../../core/errors.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { DEFAULT_RATE_LIMIT, RateLimiter } from "../auth/limiter.ts";
import { watchTools } from "./changes.ts";
import { openHub } from "./hub.ts";
import { mcpServerOf } from "./protocol.ts";
import type { Session } from "./session.ts";

/** How long the requests that came before the end of input have to be answered. */
const DRAIN_MS = 4000;

interface StdioOptions extends Pick<Session, "principal" | "server" | "workspace" | "log" | "command"> {
  input: Readable;
  output: Writable;
  signal?: AbortSignal;
}

/** Serves one client, and resolves when its input ends, its output breaks or the signal aborts. */
export async function serveGatewayOnStdio(
  runtime: Runtime,
  settings: GatewaySettings | undefined,
  { input, output, signal, log, command, principal, server, workspace }: StdioOptions,
): Promise<void> {
  const limiter = new RateLimiter();
  const { rateLimit = DEFAULT_RATE_LIMIT } = runtime.internals.principals.of(principal);
  const session: Session = {
    ...openHub(runtime, settings ?? {}, { log, command }),
    principal,
    server,
    workspace,
    admit: () => limiter.admit(principal.id, rateLimit),
    mayHaveLeft: () => input.readableEnded,
  };

  const wire = new Wire(input.pipe(new PassThrough(), { end: false }), output);
  let current: McpServer | undefined;
  const connection = serveStdio(({ era }) => (current = mcpServerOf(session, era)), {
    transport: wire,
    onerror: (error) => log("warn", "A message was not served", { error: messageOf(error) }),
  });
  wire.track();
  const life = signal ? AbortSignal.any([signal, wire.closed]) : wire.closed;
  watchTools(session, life, () => void current?.server.sendToolListChanged().catch(() => {}));

  await finished(input, { signal: life, writable: false }).catch(() => {});
  // A pipe from a script ends before its requests are answered.
  const deadline = performance.now() + DRAIN_MS;
  do await sleep(10);
  while (wire.isOwing && !life.aborted && performance.now() < deadline);
  await connection.close();
}

/** A transport that knows whether it owes a reply. */
class Wire extends StdioServerTransport {
  readonly #owed = new Set<unknown>();
  readonly #closed = new AbortController();

  get isOwing(): boolean {
    return this.#owed.size > 0;
  }

  get closed(): AbortSignal {
    return this.#closed.signal;
  }

  /** Call it once the SDK has set `onmessage`. */
  track(): void {
    const deliver = this.onmessage;
    // oxlint-disable-next-line unicorn/prefer-add-event-listener -- a transport is no event target
    this.onmessage = (message) => {
      if ("method" in message && "id" in message && message.method !== "subscriptions/listen")
        this.#owed.add(message.id);
      else if ("method" in message && message.method === "notifications/cancelled")
        this.#owed.delete(message.params?.requestId);
      deliver?.(message);
    };
  }

  override async send(message: JSONRPCMessage): Promise<void> {
    await super.send(message);
    if (!("method" in message)) this.#owed.delete(message.id);
  }

  override close(): Promise<void> {
    this.#closed.abort();
    return super.close();
  }
}
