import { setTimeout as sleep } from "node:timers/promises";
import { ToolError } from "../../core/errors.ts";
import { classify } from "../../core/failure.ts";
import { Secrets } from "../../core/secrets.ts";
import { sliceText } from "../../core/text.ts";
import { Connection } from "./connection.ts";
import { credentialsOf } from "./credentials.ts";
import { isOtherTransport, startProblem } from "./failures.ts";
import { httpTransport } from "./http.ts";
import type { Offer } from "./listing.ts";
import { ServerAccess } from "./oauth/access.ts";
import { accessRefusal } from "./oauth/refusal.ts";
import { askOffer } from "./offer.ts";
import { DEFAULT_CONNECT_TIMEOUT_MS, type McpServerOptions } from "./options.ts";
import { ServerProcess } from "./process.ts";
import { sseTransport } from "./sse.ts";

// The supervisor imports this file on first use, and gets through it all else that needs the SDK.
export { Link } from "./link.ts";
export { askOffer } from "./offer.ts";
export { readOffer } from "./operations.ts";

/** How long a stdio server may ignore the question of its era before a second one is started beside it. */
const PATIENCE_MS = 4000;
const SHOWN_LOG_LENGTH = 1500;

export interface Connected {
  connection: Connection;
  offer: Offer;
}

interface Approach {
  /** What an earlier connection found the server to speak. */
  isLegacy?: boolean;
  isSse?: boolean;
  access?: ServerAccess;
  signal?: AbortSignal;
}

/**
 * Connects and lists, within the connect timeout. Otherwise it leaves no process, and throws a definite `ToolError`
 * with the cause, the fix and the end of the server's log, free of credentials.
 */
export async function connect(
  name: string,
  options: McpServerOptions,
  { isLegacy = false, isSse, access = new ServerAccess(name, options), signal }: Approach = {},
): Promise<Connected> {
  const { connectTimeoutMs = DEFAULT_CONNECT_TIMEOUT_MS } = options;
  const controller = new AbortController();
  const stop = AbortSignal.any([controller.signal, ...(signal ? [signal] : [])]);
  const timeout = new DOMException(`it did not answer within ${connectTimeoutMs / 1000} s`, "TimeoutError");
  const timer = setTimeout(() => controller.abort(timeout), connectTimeoutMs);
  const stopped = new Promise<never>((_, reject) => stop.addEventListener("abort", () => reject(stop.reason)));
  const tried: Connection[] = [];

  async function attempt(asLegacy: boolean, overSse = false): Promise<Connected> {
    stop.throwIfAborted();
    const connection = new Connection(
      "url" in options ? (overSse ? sseTransport : httpTransport)(options, access) : new ServerProcess(options),
    );
    tried.push(connection);
    await connection.open(asLegacy || overSse);
    return { connection, offer: await askOffer(connection, stop) };
  }

  /** A URL does not say which transport it speaks, and configs often say wrongly. */
  async function eitherTransport(isSseFirst: boolean): Promise<Connected> {
    try {
      return await attempt(isLegacy, isSseFirst);
    } catch (error) {
      if (!isOtherTransport(error)) throw error;
      return attempt(false, !isSseFirst).catch((other: unknown) => Promise.reject(accessRefusal(other) ?? error));
    }
  }

  /** Some older stdio servers exit or hang when asked their era. The first process is kept, since it may only be slow. */
  async function negotiate(): Promise<Connected> {
    const first = attempt(isLegacy);
    if (isLegacy) return first;
    const patience = sleep(Math.min(PATIENCE_MS, connectTimeoutMs / 2), undefined, { signal: stop });
    const second = Promise.race([first, patience]).then(
      (connected) => connected ?? attempt(true),
      (error: unknown) => (tried[0]?.process?.ending === undefined ? Promise.reject(error) : attempt(true)),
    );
    return Promise.any([first, second]).catch(() => second);
  }

  let connected: Connected | undefined;
  try {
    const connecting = "url" in options ? eitherTransport(isSse ?? options.transport === "sse") : negotiate();
    connected = await Promise.race([connecting, stopped]);
    return connected;
  } catch (thrown) {
    const error: unknown = stop.aborted ? stop.reason : thrown;
    throw startFailure(name, options, access, error, tried.at(-1));
  } finally {
    clearTimeout(timer);
    controller.abort();
    const unused = tried.filter((connection) => connection !== connected?.connection);
    for (const connection of unused) connection.process?.kill("SIGTERM");
    await Promise.all(unused.map((connection) => connection.close()));
  }
}

/** The end of what a stdio server wrote outside the protocol, to follow a message about it. */
export function logOf(connection: Connection | undefined, options: McpServerOptions): string {
  const secrets = new Secrets(credentialsOf(options));
  // Redacted before it is cut, so that no half of a credential is left.
  const log = secrets.redact(connection?.process?.stderr ?? "").trim();
  return log && `\nIt last wrote:\n${sliceText(log, Math.max(0, log.length - SHOWN_LOG_LENGTH), log.length)}`;
}

function startFailure(
  name: string,
  options: McpServerOptions,
  access: ServerAccess,
  error: unknown,
  connection?: Connection,
): ToolError {
  const secrets = new Secrets([...credentialsOf(options), ...access.secrets]);
  const problem = secrets.redact(startProblem(options, error, connection?.process?.ending));
  const { kind, retryAfterMs } = classify(accessRefusal(error) ?? error, Date.now());
  const message = `The MCP server \`${name}\` is not available: ${problem}${logOf(connection, options)}`;
  return new ToolError(message, { kind: kind === "permission" ? kind : "transient", retryAfterMs });
}
