import { resolve } from "node:path";
import { ProtocolError, ProtocolErrorCode, SdkError, SdkErrorCode } from "@modelcontextprotocol/client";
import { causes, codeOf, type ErrorKind, messageOf, ToolError } from "../../core/errors.ts";
import { classify } from "../../core/failure.ts";
import { isRecord } from "../../core/json.ts";
import { shorten } from "../../core/text.ts";
import { accessRefusal } from "./oauth/refusal.ts";
import type { McpServerOptions } from "./options.ts";
import { abilitiesIn, describeNeeds } from "./relayed.ts";
import { LOST_REPLY } from "./replies.ts";

const HEADER_MISMATCH = -32_020;
const RESOURCE_NOT_FOUND = -32_002;
const MAX_CAUSE_LENGTH = 2000;

/** The JSON-RPC errors that are raised before a tool runs. Any other may come after its effect. */
const REFUSALS = new Map<number, ErrorKind>([
  [ProtocolErrorCode.InvalidParams, "input"],
  [ProtocolErrorCode.MethodNotFound, "logic"],
  [ProtocolErrorCode.InvalidRequest, "logic"],
  [ProtocolErrorCode.ParseError, "logic"],
  [ProtocolErrorCode.UnsupportedProtocolVersion, "logic"],
  [HEADER_MISMATCH, "logic"],
  [ProtocolErrorCode.MissingRequiredClientCapability, "permission"],
  [ProtocolErrorCode.UrlElicitationRequired, "permission"],
]);

/** Servers on the official SDKs check their output after the tool has run, and report a mismatch like a refusal. */
export function reportedFailure(message: string, kind: ErrorKind): ToolError {
  const hasRun = /Output validation error|Invalid structured content|Invalid tools\/call result/i.test(message);
  return new ToolError(message, hasRun ? { kind: "contract", uncertain: true } : { kind });
}

/** What a failed request means. It is definite only where the server cannot have acted. `ending` and `log` are its process's. */
export function callFailure(name: string, error: unknown, ending: string | undefined, log: string): ToolError {
  const refusal = accessRefusal(error);
  if (refusal) return refusal;
  const server = `The MCP server \`${name}\``;
  const uncertain = (message: string, kind: ErrorKind) => new ToolError(message, { kind, uncertain: true });
  if (error instanceof ProtocolError) {
    const kind = REFUSALS.get(error.code);
    const needs = abilitiesIn(isRecord(error.data) && error.data.requiredCapabilities);
    if (kind) return reportedFailure(error.message + describeNeeds(needs), kind);
    return error.code === LOST_REPLY
      ? uncertain(`${server} was sent the call, but ${error.message}.`, "transient")
      : uncertain(`${server} failed with error ${error.code}: ${error.message}`, "logic");
  }
  if (error instanceof SdkError && error.code === SdkErrorCode.ConnectionClosed) {
    return uncertain(`${server} ${ending ?? "was disconnected"} before it replied.${log}`, "transient");
  }
  if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout) {
    return uncertain(`The call was cancelled before the MCP server \`${name}\` replied.`, "transient");
  }
  return new ToolError(`The call to the MCP server \`${name}\` failed: ${causeOf(error)}`, classify(error, Date.now()));
}

export function hasCode(error: unknown, code: number): error is ProtocolError {
  return error instanceof ProtocolError && error.code === code;
}

/** In the older era's way. The newer one says it with invalid params. */
export function isResourceMissing(method: string, error: unknown): error is ProtocolError {
  return method === "resources/read" && hasCode(error, RESOURCE_NOT_FOUND);
}

/** The server has forgotten our session, and so did not look at the request. Many say that with 400 rather than 404. */
export function isSessionLost(error: unknown): boolean {
  const status = statusOf(error);
  return status === 404 || (status === 400 && /session/i.test(messageOf(error)));
}

/** Whether a URL answered as one does that speaks the other HTTP transport. */
export function isOtherTransport(error: unknown): boolean {
  return !accessRefusal(error) && [400, 404, 405].includes(statusOf(error) ?? 0);
}

/** Why a server cannot be used, and what to do about it. */
export function startProblem(options: McpServerOptions, error: unknown, ending: string | undefined): string {
  const refusal = accessRefusal(error);
  if (refusal) return refusal.message;
  if (error instanceof DOMException && error.name === "TimeoutError") {
    return `${error.message}. Check that it is an MCP server; if it is only slow to start, raise its \`connectTimeoutMs\`.`;
  }
  if ("url" in options) {
    const { origin, pathname } = new URL(options.url);
    const status = statusOf(error);
    const fix =
      status === 401 || status === 403
        ? "Check the credentials in its `headers`."
        : status === 404 || status === 405
          ? "Check the `url`: it must be an MCP endpoint, which often ends in /mcp or /sse."
          : "Check the `url`, and that the server is running.";
    return `${origin}${pathname}: ${causeOf(error).replace(/\.$/, "")}. ${fix}`;
  }
  const { command } = options;
  const code = codeOf(error);
  if (code === "ENOTDIR") return `${causeOf(error)}. Check its \`cwd\`.`;
  if (code === "EACCES") return `\`${command}\` may not be run. Make it executable.`;
  if (code === "ENOENT") {
    return /\s/.test(command)
      ? `\`${command}\` was not found. Keep only the program in \`command\`, and put its arguments in \`args\`.`
      : `\`${command}\` was not found. Install it, or give its full path in \`command\`.`;
  }
  const cause = ending === undefined ? causeOf(error).replace(/\.$/, "") : `\`${command}\` ${ending}`;
  return `${cause}. Check its \`command\`, \`args\`, \`env\` and \`cwd\`: it ran in ${resolve(options.cwd ?? ".")}.`;
}

function statusOf(error: unknown): number | undefined {
  return causes(error)
    .map((cause) => (isRecord(cause) ? cause.status : undefined))
    .find((status) => typeof status === "number");
}

function causeOf(error: unknown): string {
  const status = statusOf(error);
  const text = messageOf(error).replace(/^(Error POSTing to endpoint|Version negotiation (probe )?failed): ?/, "");
  return shorten(status === undefined ? text : `HTTP ${status} ${text}`.trim(), MAX_CAUSE_LENGTH);
}
