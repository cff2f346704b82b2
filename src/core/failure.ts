import { causes, type ErrorKind, messageOf, ToolError } from "./errors.ts";
import { isRecord } from "./json.ts";

/** What is known about an attempt that threw. */
export interface Failure {
  kind: ErrorKind;
  message: string;
  /** The action may have taken effect. */
  uncertain: boolean;
  retryAfterMs?: number;
}

const NEVER_CONNECTED = new Set(["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "UND_ERR_CONNECT_TIMEOUT"]);
const CONNECTION_LOST = new Set([
  "ECONNRESET",
  "ECONNABORTED",
  "EPIPE",
  "ETIMEDOUT",
  "EHOSTUNREACH",
  "ENETUNREACH",
  "UND_ERR_SOCKET",
  "UND_ERR_HEADERS_TIMEOUT",
  "UND_ERR_BODY_TIMEOUT",
]);

/** Reads an error the way HTTP clients and Node write them. What it does not recognise may have taken effect. */
export function classify(error: unknown, now: number): Failure {
  const message = messageOf(error);
  if (error instanceof ToolError) {
    return { kind: error.kind, message, uncertain: error.uncertain, retryAfterMs: error.retryAfterMs };
  }
  for (const cause of causes(error).filter(isRecord)) {
    const response = isRecord(cause.response) ? cause.response : cause;
    const status = response.status ?? response.statusCode;
    if (typeof status === "number" && status >= 400 && status < 600) {
      const retryAfterMs = readRetryAfter(response.headers, now);
      return { kind: kindOfStatus(status), message, uncertain: status >= 500, retryAfterMs };
    }
    if (NEVER_CONNECTED.has(String(cause.code))) return { kind: "transient", message, uncertain: false };
    if (CONNECTION_LOST.has(String(cause.code)) || cause.name === "TimeoutError") {
      return { kind: "transient", message, uncertain: true };
    }
  }
  return { kind: "logic", message, uncertain: true };
}

function kindOfStatus(status: number): ErrorKind {
  if (status === 408 || status === 425 || status === 429 || status >= 500) return "transient";
  if (status === 401 || status === 402 || status === 403) return "permission";
  return status === 400 || status === 413 || status === 422 ? "input" : "logic";
}

/** `Retry-After` in seconds or as a date, or `retry-after-ms`, from a `Headers` or a plain object. */
function readRetryAfter(headers: unknown, now: number): number | undefined {
  if (!isRecord(headers)) return undefined;
  const read = (name: string) => {
    const value: unknown = typeof headers.get === "function" ? headers.get(name) : headers[name];
    return typeof value === "string" || typeof value === "number" ? String(value).trim() : "";
  };
  const [milliseconds, value] = [read("retry-after-ms"), read("retry-after")];
  const isNumber = /^\d{1,12}(\.\d+)?$/;
  if (isNumber.test(milliseconds)) return Number(milliseconds);
  const ms = isNumber.test(value) ? Number(value) * 1000 : Date.parse(value) - now;
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}
