import { Hono, type MiddlewareHandler } from "hono";
import { matchedRoutes } from "hono/route";
import { getPath } from "hono/utils/url";
import type { Log } from "../core/log.ts";
import { createA2a } from "./a2a/index.ts";
import { accountRoutes } from "./accounts.ts";
import { requireRole } from "./api/access.ts";
import { createApi } from "./api/index.ts";
import { pathMask } from "./api/privacy.ts";
import { createAuth } from "./auth/index.ts";
import { pageRoutes } from "./console/pages.ts";
import { responseTo } from "./errors.ts";
import { frontEndRoutes } from "./front-ends/index.ts";
import type { Gateway } from "./gateway/index.ts";
import { hasRole, type Identity, type ServerEnv } from "./identity.ts";
import { mcpHandler } from "./mcp.ts";
import { PUSH_ROUTE, pushReceiver } from "./push-receiver.ts";
import { outageRefusal, Refusal, stoppingRefusal } from "./refusal.ts";
import type { Settings } from "./settings.ts";
import type { Metrics } from "./telemetry/metrics.ts";
import { HOOK_ROUTE, type Listeners } from "./triggers/index.ts";

interface Parts {
  gateway: Gateway;
  metrics: Metrics;
  listeners: Listeners;
  stopping: AbortSignal;
  publicUrl: (request: Request) => URL;
  /** Takes what must end before the store closes. */
  onClose: (close: () => Promise<void>) => void;
}

const PROBES = new Set(["/healthz", "/readyz"]);

/** Every route. Whatever is added after `authenticate` needs credentials. */
export function createApp(
  settings: Settings,
  { gateway, metrics, listeners, stopping, publicUrl, onClose }: Parts,
): Hono<ServerEnv> {
  const { runtime, log } = settings;
  const { allowedHosts, allowedOrigins, rateLimit, limits, console: hasConsole } = settings.serve;
  const auth = createAuth(runtime, {
    auth: settings.auth,
    publicUrl,
    allowedHosts,
    allowedOrigins,
    rateLimit,
    hasSessions: hasConsole,
    log,
  });
  const mask = pathMask(runtime);
  const accounts = accountRoutes({ servers: settings.mcpServers, store: runtime.internals.host.store, publicUrl, log });
  const { builtins, disabledServers } = settings;
  const api = createApi(
    {
      runtime,
      limits,
      stopping,
      mask,
      hasLapsed: auth.hasLapsed,
      builtins,
      disabledServers,
      gatewayTools: settings.gateway?.tools,
    },
    accounts.add,
  );
  const a2a = createA2a(settings, api.service, publicUrl);
  onClose(a2a.close);
  const app = new Hono<ServerEnv>({ getPath: pathUnder(settings.serve.publicUrl) });

  app.onError((error, c) => {
    if (stopping.aborted && !(error instanceof Refusal)) return stoppingRefusal().toResponse();
    const identity: Identity | undefined = c.get("identity");
    return responseTo(error, log, identity && hasRole(identity, "admin") ? String : mask);
  });
  app.notFound(() => new Refusal("not_found", "There is no such route. /openapi.json lists them.").toResponse());
  app.use(observe(log, metrics));

  // A probe comes to whatever address the machine has, so its Host is not checked.
  app.get("/healthz", (c) => c.json({ status: "ok" }));
  app.use(async (_, next) => (stopping.aborted ? stoppingRefusal().toResponse() : next()));
  app.use(async (_, next) =>
    runtime.internals.host.store.cluster?.isCutOff() ? outageRefusal().toResponse() : next(),
  );
  app.get("/readyz", async (c) => {
    await runtime.internals.host.store.list({ limit: 1 });
    return c.json({ status: "ok" });
  });

  app.use(auth.checkHost);
  app.route("/", auth.routes);
  app.route("/", accounts.callback);
  app.post(HOOK_ROUTE, listeners.receive);
  app.post(PUSH_ROUTE, pushReceiver(runtime, limits.bodyBytes));
  app.route("/", a2a.cards);
  app.get("/openapi.json", (c) => c.json(api.document(publicUrl(c.req.raw))));
  if (hasConsole) {
    app.route("/", auth.sessionRoutes);
    app.route("/", pageRoutes(settings.consoleFolder, publicUrl));
  }

  app.use(auth.authenticate);
  app.on("ALL", ["/mcp", "/mcp/:server"], mcpHandler(gateway, limits.bodyBytes));
  app.get("/metrics", (c) => {
    requireRole(c.get("identity"), ["admin"]);
    return metrics.render();
  });
  app.route("/", a2a.routes);
  app.route("/", frontEndRoutes(api.service, limits.bodyBytes));
  app.route("/", api.routes);
  return app;
}

/** A proxy or a host app may or may not take the public URL's path off a request before it gets here. */
function pathUnder(publicUrl: string | undefined): (request: Request) => string {
  const prefix = publicUrl && decodeURI(new URL(publicUrl).pathname).replace(/\/+$/, "");
  if (!prefix) return getPath;
  return (request) => {
    const path = getPath(request);
    return path.startsWith(`${prefix}/`) ? path.slice(prefix.length) : path;
  };
}

/** Logs and counts each request under its route's pattern: a path or a query may hold what a log must not. */
function observe(log: Log, metrics: Metrics): MiddlewareHandler<ServerEnv> {
  return async (c, next) => {
    const startedAt = performance.now();
    await next();
    const ms = Math.round((performance.now() - startedAt) * 10) / 10;
    const route = matchedRoutes(c).find(({ path }) => path !== "/*")?.path ?? "other";
    const request = { method: c.req.method, route, status: c.res.status, ms };
    metrics.observeRequest(request);
    if (request.status === 200 && PROBES.has(route)) return;
    const identity: Identity | undefined = c.get("identity");
    log("info", "request", { ...request, principal: identity?.principal.id });
  };
}
