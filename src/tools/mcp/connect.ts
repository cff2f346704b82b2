import { setTimeout as sleep } from "node:timers/promises";
import { ToolError } from "../../core/errors.ts";
import { classify } from "../../core/failure.ts";
import { Secrets } from "../../core/secrets.ts";
import { sliceText } from "../../core/text.ts";
import { Connection } from "./connection.ts";
import { credentialsOf } from "./credentials.ts";
import { startProblem } from "./failures.ts";
import { DEFAULT_CONNECT_TIMEOUT_MS, type McpServerOptions } from "./options.ts";

export { callFailure, isSessionLost } from "./failures.ts";
export { readResult } from "./results.ts";

/** How long a stdio server may ignore the question of its era before a second one is started beside it. */
const PATIENCE_MS = 4000;
const SHOWN_LOG_LENGTH = 1500;

export interface Connected {
  connection: Connection;
  entries: unknown[];
}

/**
 * Connects and lists, within the connect timeout. Otherwise it leaves no process, and throws a definite `ToolError`
 * with the cause, the fix and the end of the server's log, free of credentials.
 */
export async function connect(
  name: string,
  options: McpServerOptions,
  { isLegacy = false, signal }: { isLegacy?: boolean; signal?: AbortSignal } = {},
): Promise<Connected> {
  const { connectTimeoutMs = DEFAULT_CONNECT_TIMEOUT_MS } = options;
  const controller = new AbortController();
  const stop = AbortSignal.any([controller.signal, ...(signal ? [signal] : [])]);
  const timeout = new DOMException(`it did not answer within ${connectTimeoutMs / 1000} s`, "TimeoutError");
  const timer = setTimeout(() => controller.abort(timeout), connectTimeoutMs);
  const stopped = new Promise<never>((_, reject) => stop.addEventListener("abort", () => reject(stop.reason)));
  const tried: Connection[] = [];

  async function attempt(asLegacy: boolean): Promise<Connected> {
    stop.throwIfAborted();
    const connection = new Connection(options);
    tried.push(connection);
    await connection.open(asLegacy);
    return { connection, entries: await connection.listTools(stop) };
  }

  /** Some older stdio servers exit or hang when asked their era. The first process is kept, since it may only be slow. */
  async function negotiate(): Promise<Connected> {
    const first = attempt(isLegacy);
    if (isLegacy || "url" in options) return first;
    const patience = sleep(Math.min(PATIENCE_MS, connectTimeoutMs / 2), undefined, { signal: stop });
    const second = Promise.race([first, patience]).then(
      (connected) => connected ?? attempt(true),
      (error: unknown) => (tried[0]?.process?.ending === undefined ? Promise.reject(error) : attempt(true)),
    );
    return Promise.any([first, second]).catch(() => second);
  }

  let connected: Connected | undefined;
  try {
    connected = await Promise.race([negotiate(), stopped]);
    return connected;
  } catch (thrown) {
    const error: unknown = stop.aborted ? stop.reason : thrown;
    throw startFailure(name, options, error, tried.at(-1));
  } finally {
    clearTimeout(timer);
    controller.abort();
    const unused = tried.filter((connection) => connection !== connected?.connection);
    for (const connection of unused) connection.process?.kill("SIGTERM");
    await Promise.all(unused.map((connection) => connection.close()));
  }
}

function startFailure(name: string, options: McpServerOptions, error: unknown, connection?: Connection): ToolError {
  const secrets = new Secrets();
  secrets.add(credentialsOf(options));
  const problem = secrets.redact(startProblem(options, error, connection?.process?.ending));
  // Redacted before it is cut, so that no half of a credential is left.
  const log = secrets.redact(connection?.process?.stderr ?? "").trim();
  const tail = sliceText(log, Math.max(0, log.length - SHOWN_LOG_LENGTH), log.length);
  const { kind, retryAfterMs } = classify(error, Date.now());
  return new ToolError(
    `The MCP server \`${name}\` is not available: ${problem}${tail && `\nIt last wrote:\n${tail}`}`,
    {
      kind: kind === "permission" ? kind : "transient",
      retryAfterMs,
    },
  );
}
