import { once } from "node:events";
import type { Config } from "../../config/config.ts";
import { isLoopbackName } from "../../config/schema-auth.ts";
import { DEFAULT_GRACE_MS } from "../../config/schema-serve.ts";
import { messageOf } from "../../core/errors.ts";
import { createRuntime } from "../../runtime/create.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { createServer, type ServerOptions } from "../../server/index.ts";
import { jsonLog } from "../../server/log.ts";
import { startExporting } from "../../server/telemetry/export.ts";
import { EXIT } from "../exit-codes.ts";
import { configFor } from "../open.ts";
import { type GlobalOptions, invocation } from "../options.ts";
import { interruptible } from "../signals.ts";
import { printResult } from "../terminal/output.ts";

type Options = GlobalOptions & { host?: string; port?: number };

/** Beyond the grace, for closing toolsets and sending the last spans. */
const CLOSE_MS = 8000;

const warn = (message: string) => jsonLog("warn", message);

export async function serve(options: Options): Promise<number> {
  const config = await configFor({ config: options.config });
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
  const settings = { ...config.serve, host, port };
  const server = createServer({ runtime, serve: settings, auth, gateway, telemetry, mcpServers: serversIn(config) });
  try {
    const isLockedOut = !auth?.oidc && !(await hasLiveKey(runtime));
    const { url } = await server.listen();
    if (host !== undefined && !isLocal(host) && !settings.publicUrl && !settings.allowedHosts)
      warn(
        "Requests from other machines will be refused until `serve.publicUrl` or `serve.allowedHosts` names this one.",
      );
    printResult(options, { url }, () => [
      `Listening on ${url}`,
      `  API      ${url}/v1`,
      `  OpenAPI  ${url}/openapi.json`,
      `  MCP      ${url}/mcp`,
      isLockedOut && "\nEvery request needs a key, and there is none. Make one, with no restart:",
      isLockedOut && `  ${invocation(options)} keys create NAME`,
    ]);
    if (!stop.aborted) await once(stop, "abort");
    jsonLog("info", "stopping");
  } finally {
    await server.close();
  }
  jsonLog("info", "stopped");
}

function isLocal(host: string): boolean {
  return isLoopbackName(host) || isLoopbackName(`[${host}]`);
}

function serversIn({ servers }: Config): ServerOptions["mcpServers"] {
  return Object.fromEntries(
    Object.entries(servers).flatMap(([name, server]) => (server.status === "enabled" ? [[name, server.options]] : [])),
  );
}

async function hasLiveKey({ keys }: Runtime): Promise<boolean> {
  return (await keys.list()).some(({ revokedAt, expiresAt = Infinity }) => !revokedAt && Date.now() < expiresAt);
}
