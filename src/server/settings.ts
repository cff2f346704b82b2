import { z } from "zod";
import { auth, type AuthSettings } from "../config/schema-auth.ts";
import { gateway, type GatewaySettings } from "../config/schema-gateway.ts";
import { DEFAULT_GRACE_MS, DEFAULT_HOST, DEFAULT_PORT, serve, type ServeSettings } from "../config/schema-serve.ts";
import { telemetry, type TelemetrySettings } from "../config/schema-telemetry.ts";
import { FairleadError } from "../core/errors.ts";
import type { Log } from "../core/log.ts";
import { Runtime } from "../runtime/runtime.ts";
import type { BuiltinOptions } from "../tools/builtins/options.ts";
import type { McpServerOptions } from "../tools/mcp/options.ts";
import { BUILD_FOLDER } from "./console/files.ts";
import { jsonLog } from "./log.ts";
import { problemsWith } from "./problems.ts";

/** `serve`, `auth`, `gateway` and `telemetry` are the config's keys of the same names. */
export interface ServerOptions {
  /** Its agents are the ones that are served. The server closes it when it stops. */
  runtime: Runtime;
  serve?: ServeSettings;
  auth?: AuthSettings;
  gateway?: GatewaySettings;
  telemetry?: TelemetrySettings;
  /** Principals may link their own accounts at those with `oauth.perPrincipal`. */
  mcpServers?: Readonly<Record<string, McpServerOptions>>;
  /** MCP servers that are not in use, each with the reason. They are listed beside the others. */
  disabledServers?: Readonly<Record<string, string>>;
  /** What `builtinTools` was given. It says where the checkpoints are, from which a run's diff is made. */
  builtins?: BuiltinOptions;
  /** JSON lines on standard error by default. */
  log?: Log;
  /** @internal Another build of the console than the package's. */
  consoleFolder?: string;
}

const schema = z.strictObject({
  runtime: z.instanceof(Runtime, { error: "It must be what `await createRuntime()` gives." }),
  serve: serve.optional(),
  auth: auth.optional(),
  gateway: gateway.optional(),
  telemetry: telemetry.optional(),
  mcpServers: z.record(z.string(), z.looseObject({})).optional(),
  disabledServers: z.record(z.string(), z.string()).default({}),
  builtins: z.looseObject({ use: z.array(z.string()) }).optional(),
  consoleFolder: z.string().default(BUILD_FOLDER),
  log: z.custom((value) => typeof value === "function", "It must be a function.").optional(),
});

export type Settings = ReturnType<typeof settingsFrom>;

/** Checks the options, and fills in the defaults. */
export function settingsFrom(options: ServerOptions) {
  const checked = schema.safeParse(options);
  if (!checked.success)
    throw new FairleadError("usage", `createServer(): ${problemsWith(schema, options, checked.error)}`);
  const {
    host = DEFAULT_HOST,
    port = DEFAULT_PORT,
    console = true,
    graceMs = DEFAULT_GRACE_MS,
    limits = {},
    ...rest
  } = checked.data.serve ?? {};
  const { bodyBytes = 4_000_000, runs = 32, streams = 32 } = limits;
  return {
    ...checked.data,
    mcpServers: options.mcpServers ?? {},
    builtins: options.builtins,
    log: options.log ?? jsonLog,
    serve: { ...rest, host, port, console, graceMs, limits: { bodyBytes, runs, streams } },
  };
}
