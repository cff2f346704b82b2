import type { Outcome, Rest } from "../../core/journal/events.ts";
import type { Json, JsonObject } from "../../core/json.ts";
import type { Attachments } from "../../core/model.ts";

// A thread as a person sees it, in no protocol's terms.

export interface Prose {
  kind: "text" | "reasoning";
  id: string;
  text: string;
  isWhole: boolean;
}

export interface Approval {
  kind: "approval";
  id: string;
  call: Call;
  reason: string;
  preview?: string;
  expiresAt?: number;
  /** Why the reader may not approve it. */
  obstacle?: string;
  decision?: { approved: boolean; reason?: string };
}

export interface Call {
  kind: "call";
  id: string;
  tool: string;
  input: Json;
  parentCallId?: string;
  /** Who made it, if not the thread's own agent. */
  child?: Child;
  /** Its latest. */
  approval?: Approval;
  outcome?: Outcome;
}

export interface Child {
  kind: "child";
  id: string;
  agent: string;
  parentCallId: string;
  /** Its last reply. */
  text: string;
  rest?: Rest;
}

export interface Question {
  kind: "question";
  id: string;
  run: string;
  text: string;
  schema?: JsonObject;
}

export type Part = Prose | Call | Child | Question;

export interface Step {
  id: string;
  parts: Part[];
  /** How often streamed text has been taken back from it. */
  retractions: number;
}

export interface Said extends Attachments {
  id: string;
  text: string;
  /** Tells a repeat from an edit. */
  digest: string;
}

/** A user's message, and all that follows until the next. */
export interface Turn {
  id: string;
  said: Said;
  steps: Step[];
  output?: Json;
  /** Absent while the run works on it. */
  rest?: Rest;
}

/** What a front end needs to put an approval to its user. */
export function termsOf({ preview, expiresAt, obstacle }: Approval) {
  return { canApprove: obstacle === undefined, obstacle, preview, expiresAt };
}

/** A run that was cancelled has not failed. */
export function failureOf({ status, cause, reason }: Rest): string | undefined {
  const isFailure = (status === "failed" || status === "stopped") && cause !== "cancelled";
  return isFailure ? (reason ?? `The run has ${status}.`) : undefined;
}
