import { once } from "node:events";
import type { Config } from "../../config/config.ts";
import { isLoopbackName } from "../../config/schema-auth.ts";
import { DEFAULT_GRACE_MS, DEFAULT_HOST, DEFAULT_PORT, type ServeSettings } from "../../config/schema-serve.ts";
import { FairleadError, messageOf } from "../../core/errors.ts";
import { escapeLine } from "../../display/escape.ts";
import { createRuntime } from "../../runtime/create.ts";
import { isInForce } from "../../runtime/keys.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { takesPosts } from "../../runtime/triggers/sources.ts";
import { consoleUrl } from "../../server/console/links.ts";
import { createServer, type Server, type ServerOptions } from "../../server/index.ts";
import { urlAt } from "../../server/listen.ts";
import { jsonLog } from "../../server/log.ts";
import { startExporting } from "../../server/telemetry/export.ts";
import { isPostgresUrl } from "../../stores/postgres/address.ts";
import { configFor } from "../config.ts";
import { EXIT } from "../exit-codes.ts";
import { type GlobalOptions, invocation, userName } from "../options.ts";
import { interruptible } from "../signals.ts";
import { printResult, stdout } from "../terminal/output.ts";

type Options = GlobalOptions & { host?: string; port?: number; pool?: string[] | false };

/** Beyond the grace, for closing toolsets and sending the last spans. */
const CLOSE_MS = 8000;

const warn = (message: string) => jsonLog("warn", message);

export async function serve(options: Options): Promise<number> {
  const config = await configFor({ config: options.config });
  if (options.pool !== undefined && !isPostgresUrl(config.runtimeOptions.store))
    throw new FairleadError(
      "usage",
      "Pools need `store` to be a postgres:// URL. On SQLite the server executes every run.",
    );
  if (config.unservable.length > 0) throw new FairleadError("usage", config.unservable.join("\n"));
  for (const warning of config.warnings) warn(warning);
  const flushSpans = await startExporting(config.env, warn).catch((error: unknown) => warn(messageOf(error)));
  const runtime = await createRuntime(config.runtimeOptions);
  const needsMs = (config.serve?.graceMs ?? DEFAULT_GRACE_MS) + CLOSE_MS;
  try {
    await interruptible((signal) => serveUntil(signal, runtime, config, options), needsMs);
  } finally {
    await runtime.close();
    await flushSpans?.();
  }
  return EXIT.done;
}

async function serveUntil(stop: AbortSignal, runtime: Runtime, config: Config, options: Options): Promise<void> {
  const { auth, gateway, telemetry } = config;
  const { host = config.serve?.host, port = config.serve?.port } = options;
  const settings = {
    ...config.serve,
    host,
    port,
    pools: options.pool === false ? [] : (options.pool ?? config.serve?.pools),
  };
  // A run that the command started may have had built-in tools that the config does not list.
  const builtins = config.builtins ?? { use: [], workspace: config.workspace, stateDir: config.stateDir };
  const server = createServer({
    runtime,
    serve: settings,
    auth,
    gateway,
    telemetry,
    mcpServers: serversIn(config),
    disabledServers: disabledIn(config),
    builtins,
  });
  try {
    const isLockedOut = !auth?.oidc && !(await hasLiveKey(runtime));
    const { url } = await server.listen();
    if (host !== undefined && !isLocal(host) && !settings.publicUrl && !settings.allowedHosts)
      warn(
        "Requests from other machines will be refused until `serve.publicUrl` or `serve.allowedHosts` names this one.",
      );
    const entrance = settings.console === false ? undefined : await entranceTo(server, settings, url);
    const makeLink = `${invocation(options)} keys link NAME`;
    printResult(options, { url, console: entrance?.url }, () => [
      `Listening on ${url}`,
      entrance && `  Console  ${entrance.url}`,
      `  API      ${url}/v1`,
      `  OpenAPI  ${url}/openapi.json`,
      `  MCP      ${url}/mcp`,
      ...runtime.triggers.all.filter(takesPosts).map(({ name }) => `  Webhook  ${url}/hooks/${name}`),
      entrance?.signsIn !== undefined &&
        `\nThe console's link signs in ${escapeLine(entrance.signsIn)} as an admin. It works once, within an hour.`,
      entrance && (entrance.signsIn === undefined ? "\nTo sign in to the console, make a link:" : "To make another:"),
      entrance && `  ${makeLink}${flagFor(settings, url, config)}`,
      isLockedOut && "\nThe API and MCP need a key, and there is none. Make one, with no restart:",
      isLockedOut && `  ${invocation(options)} keys create NAME`,
    ]);
    if (!stop.aborted) await once(stop, "abort");
    jsonLog("info", "stopping");
  } finally {
    await server.close();
  }
  jsonLog("info", "stopped");
}

/** A link makes an admin of its reader, so it is not printed where others can reach the server and may read a log. */
async function entranceTo(
  server: Server,
  settings: ServeSettings,
  url: string,
): Promise<{ url: string; signsIn?: string }> {
  const { host = DEFAULT_HOST, publicUrl, allowedHosts = [] } = settings;
  const isProxied = allowedHosts.length > 0 || (publicUrl !== undefined && !isLocal(new URL(publicUrl).hostname));
  if (!isLocal(host) || (isProxied && !stdout.isTerminal)) return { url: consoleUrl(publicUrl ?? url) };
  const principal = userName() || "local";
  return { url: (await server.signInLink({ principal, roles: ["admin"] })).url, signsIn: principal };
}

/** `keys link` reads the address from the config, which knows nothing of flags or of a port that the system picked. */
function flagFor({ publicUrl }: ServeSettings, url: string, { serve: written }: Config): string {
  const isKnown =
    publicUrl !== undefined || url === urlAt(written?.host ?? DEFAULT_HOST, written?.port ?? DEFAULT_PORT);
  return isKnown ? "" : ` --url ${url}`;
}

function isLocal(host: string): boolean {
  return isLoopbackName(host) || isLoopbackName(`[${host}]`);
}

function serversIn({ servers }: Config): ServerOptions["mcpServers"] {
  return Object.fromEntries(
    Object.entries(servers).flatMap(([name, server]) => (server.status === "enabled" ? [[name, server.options]] : [])),
  );
}

function disabledIn({ servers }: Config): ServerOptions["disabledServers"] {
  return Object.fromEntries(
    Object.entries(servers).flatMap(([name, server]) => (server.status === "enabled" ? [] : [[name, server.reason]])),
  );
}

async function hasLiveKey({ keys }: Runtime): Promise<boolean> {
  return (await keys.list()).some((key) => isInForce(key, Date.now()));
}
