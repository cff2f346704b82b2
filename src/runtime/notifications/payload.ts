import type { Cause, JournalEvent, RestStatus } from "../../core/journal/events.ts";
import { fold } from "../../core/journal/fold.ts";
import { emptyState, rootOf } from "../../core/journal/state.ts";
import { type Run, type Usage, viewRun, type Wait } from "../../core/journal/view.ts";
import type { Json } from "../../core/json.ts";

/** The body of a notification: the run as it stood when it rested. */
export interface NotificationPayload {
  type: `run.${RestStatus}`;
  /** When it rested, as an ISO 8601 time. */
  timestamp: string;
  data: {
    run: string;
    agent: string;
    principal?: string;
    status: RestStatus;
    cause?: Cause;
    reason?: string;
    waits: NotifiedWait[];
    unsettled: { id: string; tool: string; input?: Json }[];
    usage: Usage;
    /** Of the `run.rested` event. */
    cursor: number;
    title?: string;
    text?: string;
    output?: Json;
    /** The content was asked for, and left out for its size. */
    isContentOmitted?: true;
  };
}

interface NotifiedWait {
  id: string;
  kind: Wait["kind"];
  /** Where a person decides on it. */
  url?: string;
  tool?: string;
  approvers?: string[];
  expiresAt?: string;
  until?: string;
  signal?: string;
  input?: Json;
  reason?: string;
  preview?: string;
  question?: string;
}

export type ApprovalUrl = (waitId: string) => string | undefined;

const MAX_BYTES = 256_000;

/** `events` are a tree's, up to and including a rest of its root. */
export function bodyOf(events: readonly JournalEvent[], hasContent: boolean, approvalUrl?: ApprovalUrl): string {
  const rest = events.at(-1);
  if (rest?.type !== "run.rested") throw new Error("The journal has no rest at the notification's cursor.");
  const state = emptyState();
  for (const event of events) fold(state, event);
  const run = viewRun(state, rootOf(state));
  const { status, cursor, at } = rest;
  const write = (isFull: boolean) =>
    JSON.stringify({
      type: `run.${status}`,
      timestamp: new Date(at).toISOString(),
      data: {
        ...describeRun(run, isFull),
        status,
        waits: run.waits.map((wait) => describeWait(wait, isFull, approvalUrl)),
        cursor,
        ...(hasContent && !isFull && { isContentOmitted: true }),
      },
    } satisfies NotificationPayload);
  const body = write(hasContent);
  return Buffer.byteLength(body) > MAX_BYTES ? write(false) : body;
}

function describeRun(
  { id, agent, principal, cause, reason, unsettled, usage, title, text, output }: Run,
  isFull: boolean,
) {
  return {
    run: id,
    agent,
    principal: principal?.id,
    cause,
    reason,
    unsettled: unsettled.map((call) => (isFull ? call : { id: call.id, tool: call.tool })),
    usage,
    ...(isFull && { title, text, output }),
  };
}

function describeWait(wait: Wait, isFull: boolean, approvalUrl: ApprovalUrl | undefined): NotifiedWait {
  const { id, kind } = wait;
  if (wait.kind === "caller") return { id, kind, tool: wait.tool, ...(isFull && { input: wait.input }) };
  if (wait.kind === "timer")
    return { id, kind, until: wait.until, signal: wait.signal, ...(isFull && { reason: wait.reason }) };
  // A server that does not know its own address has only relative links, which are of no use elsewhere.
  const url = URL.parse(approvalUrl?.(id) ?? "")?.href;
  if (wait.kind === "question") return { id, kind, url, ...(isFull && { question: wait.question }) };
  const { tool, approvers, expiresAt, input, reason, preview } = wait;
  return { id, kind, url, tool, approvers, expiresAt, ...(isFull && { input, reason, preview }) };
}
