import { setMaxListeners } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { FairleadError, messageOf } from "../core/errors.ts";
import { createApp } from "./app.ts";
import { type LinkOptions, Sessions } from "./auth/sessions.ts";
import { decisionUrl, signInUrl } from "./console/links.ts";
import { createGateway } from "./gateway/index.ts";
import { listen, type Listening } from "./listen.ts";
import { keepRecovering } from "./recovery.ts";
import { type ServerOptions, settingsFrom } from "./settings.ts";
import { createMetrics } from "./telemetry/metrics.ts";
import { traceRuns } from "./telemetry/spans.ts";
import { listenForTriggers } from "./triggers/index.ts";

export { gatewayAgent } from "../config/gateway.ts";
export type { GatewaySettings } from "../config/schema-gateway.ts";
export type { Log } from "../core/log.ts";
export type { LinkOptions } from "./auth/sessions.ts";

export type { ServerOptions } from "./settings.ts";
export { traceRuns } from "./telemetry/spans.ts";

export interface Server extends AsyncDisposable {
  /** For a server that speaks `Request` and `Response`, as in Hono's `app.mount("/agents", server.fetch)`. */
  readonly fetch: (request: Request, env?: unknown) => Promise<Response>;
  /** For `node:http`, and what is built on it. */
  readonly listener: (request: IncomingMessage, response: ServerResponse) => void;
  /** Listens on `serve.host` and `serve.port`. */
  listen(): Promise<{ url: string }>;
  /** A link that signs whoever opens it first in to the console. It has no host until `serve.publicUrl` or `listen` gives one. */
  signInLink(options: LinkOptions): Promise<{ url: string; expiresAt: number }>;
  /** Refuses new work, ends the streams, gives writes in flight `serve.graceMs`, and closes the runtime. Runs stay resumable. */
  close(): Promise<void>;
  /** The method and the path's pattern of each route. */
  readonly routes: readonly { method: string; path: string }[];
}

/** The HTTP API, the MCP gateway, A2A, the triggers and the console for a runtime. From now on it also picks up the runs that a dead process left. */
export function createServer(options: ServerOptions): Server {
  const settings = settingsFrom(options);
  const { runtime, log, serve } = settings;
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  let listening: Promise<Listening> | undefined;
  let closing: Promise<void> | undefined;
  /** What links start with. A server that is mounted and has no public URL has only relative ones. */
  let base = serve.publicUrl?.replace(/\/+$/, "");
  runtime.internals.host.serverUrl = base;

  const approvalUrl = (waitId: string) => decisionUrl(base ?? "", waitId, serve.console);
  runtime.notifications.configure({ log, approvalUrl });
  // What is already owed waits a moment for `listen`, which gives its links a host. A mounted server never listens.
  setTimeout(() => void runtime.notifications.start(), base ? 0 : 1000).unref();
  const publicUrl = (request: Request) => new URL(serve.publicUrl ?? new URL(request.url).origin);
  const listeners = listenForTriggers({ runtime, log, maxBytes: serve.limits.bodyBytes, approvalUrl });
  const gateway = createGateway(runtime, settings.gateway, { log, approvalUrl });
  const metrics = createMetrics(runtime);
  const closers: (() => Promise<void>)[] = [listeners.close];
  const onClose = (closer: () => Promise<void>) => void closers.push(closer);
  const app = createApp(settings, { gateway, metrics, listeners, stopping: stop.signal, publicUrl, onClose });
  const stopTracing = traceRuns(runtime, { content: settings.telemetry?.content });
  const recovered = runtime.internals.host.store.cluster
    ? runtime.work({ pools: serve.pools, concurrency: serve.concurrency, log })
    : keepRecovering(runtime, log, stop.signal);
  recovered.catch((error: unknown) => log("error", "recovery failed", { error: messageOf(error) }));

  // `env` is where Hono's adapter for Node says who the peer is.
  const fetch: Server["fetch"] = async (request, env) => app.fetch(request, env);
  const nodeListener = (overrideGlobalObjects: boolean): Server["listener"] => {
    const handle = getRequestListener(fetch, { overrideGlobalObjects });
    return (request, response) => void handle(request, response);
  };

  async function shutDown(): Promise<void> {
    stop.abort();
    try {
      await Promise.all(closers.map((closer) => closer()));
      // The port stays open meanwhile, so that probes are answered, and those who wait on a write get its result.
      await Promise.all([gateway.close(), runtime.close({ graceMs: serve.graceMs })]);
    } finally {
      stopTracing();
      metrics.close();
      await (await listening?.catch(() => {}))?.close();
    }
  }
  const close = () => (closing ??= shutDown());

  return {
    fetch,
    listener: nodeListener(false),
    async listen() {
      // Until then, a run that is about to be picked up would read as stopped.
      await Promise.all([recovered, listeners.ready]);
      if (closing) throw new FairleadError("usage", "The server is closed.");
      // The adapter's lighter `Request` and `Response` replace the global ones, which is not for a guest to do.
      const { url } = await (listening ??= listen(nodeListener(true), serve.host, serve.port));
      base ??= url;
      runtime.internals.host.serverUrl = base;
      await runtime.notifications.start();
      log("info", "listening", { url });
      return { url };
    },
    async signInLink(holder) {
      if (!serve.console)
        throw new FairleadError("usage", "The console is off. Remove `serve.console` to sign in to it.");
      const { code, link } = await new Sessions(runtime.internals.host).createLink(holder);
      return { url: signInUrl(base ?? "", code), expiresAt: link.expiresAt };
    },
    close,
    [Symbol.asyncDispose]: close,
    routes: app.routes.filter(({ path }) => path !== "/*").map(({ method, path }) => ({ method, path })),
  };
}
