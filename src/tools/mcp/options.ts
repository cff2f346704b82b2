import { MAX_TIMER_MS } from "../../core/clock.ts";
import { FairleadError, rejectUnknownOptions } from "../../core/errors.ts";
import { HEADER_NAME, shorten, suggest } from "../../core/text.ts";
import { type Exposure, EXPOSURES } from "../../core/tool.ts";
import type { Boundary } from "../../sandbox/boundary.ts";
import type { SandboxOptions } from "../../sandbox/sandbox.ts";
import { type Declared, DECLARED_KEYS, misdeclaredIn } from "../provenance/declared.ts";
import { checkOAuthOptions, type OAuthOptions } from "./oauth/options.ts";

interface CommonOptions extends Declared {
  /** Believe the server's annotations: `readOnlyHint` makes a read, `idempotentHint` a safe repeat. Otherwise every tool is a write. */
  trusted?: boolean;
  /** How long the server may take to start and list its tools. 20,000 by default. */
  connectTimeoutMs?: number;
  /** How long a call may go with neither a result nor a report of progress. 60,000 by default. */
  timeoutMs?: number;
  /** How long progress can keep a call going. 600,000 by default. */
  maxTimeoutMs?: number;
  /** How the model comes to know of the server's tools. */
  exposure?: Exposure;
}

export interface StdioServerOptions extends CommonOptions {
  command: string;
  args?: readonly string[];
  /** Added to a few harmless variables, such as PATH and HOME. Nothing else is inherited. */
  env?: Readonly<Record<string, string>>;
  cwd?: string;
  /** Runs the server in a sandbox. Its program must be in the workspace, on the PATH, or in `readOnly`. */
  sandbox?: Confinement;
}

export interface Confinement extends SandboxOptions {
  /** By default, `cwd` or else the working folder. */
  boundary?: Boundary;
}

export interface HttpServerOptions extends CommonOptions {
  url: string;
  headers?: Readonly<Record<string, string>>;
  /** Which to try first: Streamable HTTP, by default, or the older SSE. */
  transport?: "http" | "sse";
  /** Signing in, which is on unless this is false or `headers` has an Authorization. */
  oauth?: OAuthOptions | false;
}

export type McpServerOptions = StdioServerOptions | HttpServerOptions;

export const DEFAULT_CONNECT_TIMEOUT_MS = 20_000;
export const DEFAULT_MAX_TIMEOUT_MS = 600_000;

const COMMON_KEYS = ["trusted", "connectTimeoutMs", "timeoutMs", "maxTimeoutMs", "exposure", ...DECLARED_KEYS];

/** Throws a usage error, which shows no value that could be a credential. */
export function checkServerOptions(name: string, options: McpServerOptions): void {
  const where = `The MCP server \`${name}\``;
  const refuse = (problem: string) => new FairleadError("usage", `${where} ${problem}.`);
  if (typeof name !== "string" || name.trim() === "") throw new FairleadError("usage", "An MCP server needs a name.");
  const keys = Object.hasOwn(options ?? {}, "url")
    ? ["url", "headers", "transport", "oauth"]
    : ["command", "args", "env", "cwd", "sandbox"];
  rejectUnknownOptions(where, options, [...keys, ...COMMON_KEYS]);
  if (options.trusted !== undefined && typeof options.trusted !== "boolean") {
    throw refuse("needs `trusted` to be true or false");
  }
  const misdeclared = misdeclaredIn(options);
  if (misdeclared) throw refuse(`needs \`${misdeclared}\` to be true or false`);
  const { exposure = "direct" } = options;
  if (!EXPOSURES.includes(exposure)) {
    throw new FairleadError("usage", `${where} has no exposure \`${exposure}\`.${suggest(exposure, EXPOSURES)}`);
  }
  for (const key of ["connectTimeoutMs", "timeoutMs", "maxTimeoutMs"] as const) {
    const ms = options[key];
    if (ms !== undefined && !(typeof ms === "number" && ms > 0 && ms <= MAX_TIMER_MS)) {
      throw refuse(`needs \`${key}\` to be a number above 0, and at most ${MAX_TIMER_MS}`);
    }
  }
  if (!("url" in options)) {
    if (typeof options.command !== "string" || options.command.trim() === "") {
      throw refuse("needs a `command` to run, or a `url`");
    }
    return;
  }
  if (!/^https?:$/.test(URL.parse(options.url)?.protocol ?? "")) {
    throw refuse('needs a `url` that starts with http:// or https://, as in "https://example.com/mcp"');
  }
  if (!["http", "sse"].includes(options.transport ?? "http")) throw refuse('needs `transport` to be "http" or "sse"');
  for (const [header, value] of Object.entries(options.headers ?? {})) {
    if (!HEADER_NAME.test(header)) {
      throw refuse(`has a header whose name is not legal: \`${shorten(header.replace(/[\s:].*/s, " …"), 60)}\``);
    }
    if (typeof value !== "string" || /[^\t -~\x80-\xff]/.test(value.trim())) {
      throw refuse(`needs its header \`${header}\` to be one line of plain text`);
    }
  }
  checkOAuthOptions(where, options);
}
