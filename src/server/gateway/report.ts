import { ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import { type ErrorKind, FairleadError, messageOf } from "../../core/errors.ts";
import type { Cause, Outcome } from "../../core/journal/events.ts";
import type { Run, Wait } from "../../core/journal/view.ts";
import type { Relayed } from "../../runtime/relay/relay.ts";
import { Refusal } from "../refusal.ts";
import type { Hub } from "./hub.ts";

/** The key in a result's `_meta`, and in a JSON-RPC error's `data`, that holds the `Report`. */
export const REPORT_KEY = "fairlead/call";

/** How a call stands, for the client's program. */
export interface Report {
  status: Outcome["status"] | "pending";
  /** Present unless the call succeeded or is pending. */
  kind?: ErrorKind;
  run?: string;
  waits?: { id: string; kind: Wait["kind"]; url?: string }[];
  /** The result is that of an earlier call. */
  isRepeat?: true;
  retryAfterMs?: number;
}

/** Why there is no result: the report, and the same in words for the client's model. */
export interface Shortfall {
  report: Report;
  text: string;
}

const KIND_OF_STATUS = { denied: "permission", cancelled: "logic", unknown: "logic" } as const;
const KIND_OF_CODE: Partial<Record<string, ErrorKind>> = {
  usage: "input",
  not_found: "input",
  too_large: "input",
  conflict: "logic",
  forbidden: "permission",
  rate_limited: "transient",
  unavailable: "transient",
};
const KIND_OF_CAUSE: Partial<Record<Cause, ErrorKind>> = {
  unavailable: "transient",
  interrupted: "transient",
  cancelled: "logic",
  tool: "fatal",
  mismatch: "fatal",
  internal: "fatal",
};

/** For a call that has not succeeded: it failed, was stopped, or is not over. */
export function shortfallOf(hub: Hub, { run, outcome }: Relayed): Shortfall {
  if (outcome && outcome.status !== "ok") {
    const kind = outcome.status === "error" ? outcome.kind : KIND_OF_STATUS[outcome.status];
    // A script that fails on an unknown write may have taken effect as well.
    const status = run.unsettled.length > 0 ? "unknown" : outcome.status;
    return { report: { status, kind, run: run.id }, text: outcome.message };
  }
  if (run.status === "stopped" || run.status === "failed") {
    // The other causes are limits.
    const kind = KIND_OF_CAUSE[run.cause] ?? "permission";
    const status = run.unsettled.length > 0 ? "unknown" : run.cause === "cancelled" ? "cancelled" : "error";
    return { report: { status, kind, run: run.id }, text: [run.reason, ...doubtsOf(run)].join("\n") };
  }
  const waits = run.waits.map(({ id, kind }) => ({
    id,
    kind,
    ...(kind === "approval" && { url: hub.approvalUrl?.(id) }),
  }));
  const repeat =
    "Repeat this call later, with the same arguments, to carry it on and get its result. It runs only once.";
  return {
    report: { status: "pending", run: run.id, waits },
    text: `PENDING: this call is not done.\n${describePending(hub, run)}\n${repeat}`,
  };
}

/** What a run that is not over is waiting for, and what a person can do about it. */
export function describePending(hub: Hub, { waits }: Run): string {
  return waits.flatMap((wait) => describeWait(hub, wait)).join("\n") || "It is still working.";
}

function describeWait({ approvalUrl, command = "fairlead" }: Hub, wait: Wait): string[] {
  if (wait.kind === "timer") return [wait.reason];
  if (wait.kind === "question")
    return [`It needs a person's answer, with \`${command} answer ${wait.id}\`, to this: ${wait.question}`];
  if (wait.kind !== "approval") return [];
  const where = approvalUrl ? `, or at ${approvalUrl(wait.id)}` : "";
  return [
    `\`${wait.tool}\` has not run, because it needs a person's approval. ${wait.reason}`,
    `Ask them to approve it with \`${command} approve ${wait.id}\`${where}`,
  ];
}

export function doubtsOf({ unsettled }: Run): string[] {
  return unsettled.map(({ id, tool }) => `The outcome of \`${tool}\` (${id}) is unknown: it may have taken effect.`);
}

/** For what the runtime threw. What was not meant for a client goes to the log only. */
export function shortfallOfError({ log, runtime }: Hub, error: unknown): Shortfall {
  const kind = error instanceof FairleadError || error instanceof Refusal ? KIND_OF_CODE[error.code] : undefined;
  const text = runtime.internals.host.secrets.redact(messageOf(error));
  if (!kind) {
    log("error", "A gateway call failed", { error: text });
    return {
      report: { status: "unknown", kind: "fatal" },
      text: "The gateway failed, and its log says why. The call may have taken effect.",
    };
  }
  const seconds = error instanceof Refusal ? Number(new Headers(error.headers).get("retry-after")) : 0;
  return { report: { status: "error", kind, ...(seconds > 0 && { retryAfterMs: seconds * 1000 }) }, text };
}

/** For a request whose result has no way to say that it failed. */
export function protocolErrorOf({ report, text }: Shortfall): ProtocolError {
  const code = report.kind === "input" ? ProtocolErrorCode.InvalidParams : ProtocolErrorCode.InternalError;
  return new ProtocolError(code, text, { [REPORT_KEY]: report });
}

export function invalid(text: string): ProtocolError {
  return protocolErrorOf({ report: { status: "error", kind: "input" }, text });
}
