import type { Agreement } from "../ensemble.ts";
import type { ErrorKind } from "../errors.ts";
import type { Failure } from "../failure.ts";
import type { Json, JsonObject } from "../json.ts";
import type { Labels } from "../labels.ts";
import type { BudgetUnit, Limits, Spend } from "../limits.ts";
import type {
  Attachments,
  ModelCall,
  ModelReply,
  ModelRequest,
  NativeReply,
  ProviderCall,
  TokenUsage,
  ToolDefinition,
  UserMessage,
} from "../model.ts";
import type { Score } from "../policy.ts";
import type { StandingApproval } from "../records.ts";
import type { Screenshot } from "../screenshot.ts";
import type { Sighting } from "../sighting.ts";
import type { Effect } from "../tool.ts";
import type { Fact } from "./facts.ts";

/** On whose behalf a run acts. */
export interface Principal {
  id: string;
}

/** Where a run's agent was defined, so that another process can define it again. */
export interface Source {
  config?: string;
  model?: string;
  builtins?: string[];
  mode?: "read-only" | "plan-first";
  /** Where it was started, so that a process started elsewhere has the same workspace and `.env`. */
  cwd?: string;
  /** The MCP servers that an editor brought, which no other process has. */
  editorServers?: string[];
}

/** A write in another run, whose outcome was unknown when this one started. */
export interface Doubt {
  id: string;
  tool: string;
  input: Json;
  target?: string;
}

/** Makes a run the call of an outside client, and brings into it what holds across that principal's calls. */
export interface RelayTerms {
  /** For the tool that is called. */
  caller?: JsonObject;
  /** An approved call runs only once the client is there again. */
  needsCaller?: boolean;
  labels?: Labels;
  /** The principal takes the result's labels, until it has been idle for so long. */
  labelIdleMs?: number;
  doubts?: Doubt[];
}

export type RestStatus = "done" | "waiting" | "stopped" | "failed";

/** Why a run stopped or failed, for programs. `reason` says it for people. */
export type Cause =
  | BudgetUnit
  | "per-day"
  | "corrections"
  | "repeats"
  | "denials"
  | "output"
  | "refusal"
  | "cancelled"
  | "interrupted"
  | "unavailable"
  | "workspace"
  | "crashes"
  | "mismatch"
  | "model"
  | "tool"
  | "undo"
  | "internal";

export interface Rest {
  status: RestStatus;
  cause?: Cause;
  reason?: string;
}

/** A call's one result. `message` is the whole text that the model is shown. */
export type Outcome =
  | ({ status: "ok"; output: Json; text?: string; warnings?: string[]; native?: Json } & Attachments)
  | { status: "error"; kind: ErrorKind; message: string }
  | { status: "denied" | "cancelled" | "unknown"; message: string };

export type WaitRequest =
  | {
      kind: "approval";
      tool: string;
      /** The validated input: what will run. */
      input: Json;
      reason: string;
      preview?: string;
      /** It is only shown. The approval is not bound to it. */
      screenshot?: Screenshot;
      /** A digest of the tool's definition. The approval holds for no other. */
      definition: string;
      /** The guards that the approver was shown. The approval lifts no other. */
      guards?: string[];
      /** Those that the guards were about. The approver may clear one for the run. */
      destinations?: string[];
      /** A digest of the state of the call's target. */
      fingerprint?: string;
      approvers?: string[];
      expiresAt?: number;
    }
  | { kind: "question"; question: string; schema?: JsonObject }
  /** The call has been approved, and its client has yet to come back for it. */
  | { kind: "caller"; tool: string; input: Json }
  /** With `signal`, it ends early when the run has a signal of that name that no other wait has taken. */
  | {
      kind: "timer";
      until: number;
      reason: string;
      signal?: string;
      /** It ends early when the run has a message that its model has not seen. */
      untilMessage?: boolean;
    };

/** When a wait ends by itself, if it does. */
export function dueTimeOf(request: WaitRequest): number | undefined {
  return request.kind === "timer" ? request.until : request.kind === "approval" ? request.expiresAt : undefined;
}

export type Answer =
  | {
      decision: "approved";
      /** Replaces the call's arguments. */
      input?: Json;
      /** A destination that the run's later calls may send to unguarded. */
      clears?: string;
      standing?: StandingApproval;
      /** Narrow patterns for the call's `command`, by which like calls are told. */
      commands?: string[];
    }
  | { decision: "denied"; reason?: string }
  | { decision: "answered"; value: Json };

export type Pause = { state: Json; underway?: boolean; repeatable?: boolean } & (
  | { wait: string }
  | { until: number; reason: string }
);

/** What an agent asks of its model, beside instructions and tools. */
export type Wishes = Pick<ModelRequest, "effort" | "outputSchema">;

/** A request for the provider's own compaction of the history, or one that stands apart from the history. */
export type SummaryRequest = "native" | { instructions: string; prompt: string };

/** What a request came to. */
export interface Cost {
  /** The model that was paid. Absent if the event pays for no request. */
  paidTo?: string;
  usage?: TokenUsage;
  /** Absent when the price or the usage is unknown. */
  usd?: number;
  /** What the same tokens would have cost more with no cache. Writing to one can make it negative. */
  savedUsd?: number;
  providerCalls?: ProviderCall[];
  spent: Spend;
}

/** A change to a total that spans runs. The store refuses the whole append if it would pass `cap`. */
export interface Charge {
  account: string;
  unit: BudgetUnit;
  amount: number;
  cap?: number;
  /** It is given back in full when its request ends. */
  isHold?: boolean;
}

/** One effect of a run, and the call that would reverse it, or why there is none. The undo will stop at one that is `denied`. */
export type Reversal = { call: string; tool: string; input: Json } & (
  | { by: { tool: string; input: Json }; denied?: string; obstacle?: undefined }
  | { by?: undefined; obstacle: string }
);

/** Present when a composite call asked for this: a digest of the request, compared on replay. */
interface Step {
  step?: string;
  /** What the composite calls it, such as the id of a plan's step. */
  label?: string;
}

/** The message of another protocol that an input came as. */
export interface Receipt {
  /** The sender's id for the message, and a digest of its content: together they tell a repeat. */
  id: string;
  digest: string;
  /** The sender's id for the conversation. */
  thread: string;
}

/** Events that anyone may append. Their fold commutes with that of the owner's events. */
export type InputEvent =
  /** The run takes the `labels` when it is shown the message. A first message's `title` is the run's, in place of its text. */
  | ({ type: "message.received"; text: string; title?: string; labels?: Labels; receipt?: Receipt } & Attachments)
  | { type: "wait.answered"; wait: string; answer: Answer; by?: string; receipt?: Receipt }
  /** `note` tells the model. */
  | { type: "call.settled"; call: string; happened: boolean; output?: Json; note?: string; by?: string }
  /** An outside client has been handed the outcome of its call. */
  | { type: "result.delivered" }
  /** Something happened outside. It is kept until a wait takes it. `key` tells a repeat. */
  | { type: "signal.received"; name: string; value: Json; key?: string; by?: string }
  | { type: "resume.requested"; limits?: Limits }
  | { type: "cancel.requested"; reason?: string; by?: string }
  /** `after` is how the run rests afterwards, when the undo is a rollback. */
  | { type: "undo.requested"; reversals: Reversal[]; after?: Rest; by?: string };

/** Events that only a tree's owner appends, but for the first of a tree. */
export type OwnerEvent =
  | ({
      type: "run.started";
      agent: string;
      /** The composite call that started this child. */
      parent?: string;
      principal?: Principal;
      context?: Json;
      limits?: Limits;
      source?: Source;
      /** Whose workers execute it, where there are any. */
      pool?: string;
      /** Runs that name a workspace work in that one, and not in their agent's own. */
      workspace?: string;
      /** A digest of what was asked for, by which a repeat is told. */
      request?: string;
      relay?: RelayTerms;
      /** A child that is done, whose conversation this one goes on with. */
      continues?: string;
      /** The copy of its parent's workspace that a child writes in. */
      worktree?: string;
    } & Step)
  | { type: "run.claimed" }
  /** Holds only what changed. */
  | {
      type: "run.configured";
      model?: { id: string; settings?: JsonObject };
      instructions?: string;
      tools?: readonly ToolDefinition[];
      wishes?: Wishes;
    }
  | ({ type: "run.rested" } & Rest)
  | { type: "warning.raised"; message: string }
  | {
      type: "model.requested";
      /** How many unread messages and notes join the history with this request. */
      take?: number;
      /** What the runtime tells the model. */
      notes?: string[];
      /** What the model is shown in place of results that are too large, by call. */
      previews?: Record<string, string>;
      /** The notes send back a reply that would have ended the run. */
      objects?: boolean;
      /** The tool that the reply must call. */
      required?: string;
      summary?: SummaryRequest;
      maxOutputTokens?: number;
      /** The output limit is lower than the model's own, to fit a budget. */
      rationed?: boolean;
      reserved: Spend;
    }
  | ({
      type: "model.replied";
      text: string;
      calls: ModelCall[];
      finish: ModelReply["finish"];
      native?: NativeReply;
      /** Who wrote it, if not the model that was asked last. */
      model?: string;
      agreement?: Agreement;
    } & Cost)
  /** The reply was a summary, or a draft, and does not join the history by this event. */
  | ({ type: "model.settled"; draft?: { text: string; reason?: string } } & Cost)
  | {
      type: "model.failed";
      message: string;
      spent: Spend;
      retryAt?: number;
      partialText?: string;
      /** The step goes on with another request. */
      isPassedOver?: boolean;
      /** The history is to be compacted, and the step tried again. */
      isOverflow?: boolean;
    }
  /** The history is now `messages`, and then the last `keep` that it had, not counting changes of tools. */
  | { type: "history.compacted"; by: "provider" | "summary" | "abridging"; messages: UserMessage[]; keep: number }
  /** The last reply, as the agent's output schema reads it. */
  | { type: "output.accepted"; output: Json }
  | ({
      type: "call.proposed";
      call: string;
      tool: string;
      input: Json;
      parent?: string;
      undoes?: string;
      duty?: "setup" | "check";
      /** How many unread messages and notes it hands over, in a run that has no model. */
      take?: number;
    } & Step)
  /** On disk before the attempt begins. */
  | {
      type: "call.started";
      call: string;
      tool: string;
      input: Json;
      /** Absent for a composite. */
      attempt?: { effect: Effect; deadline: number; idempotent?: boolean; target?: string };
      /** What its tool declares of its results. */
      labels?: Labels;
      spent?: Spend;
    }
  /** A classifier is being asked. */
  | { type: "call.scoring"; call: string; model: string; reserved: Spend }
  | ({ type: "call.scored"; call: string; key: string; score: Score; isUnconfirmed?: boolean } & Cost)
  /** A standing approval lets it run. */
  | { type: "call.granted"; call: string; grant: string; reason: string }
  | { type: "call.inspected"; call: string; sighting: Sighting }
  | { type: "call.fingerprinted"; call: string; fingerprint: string }
  | { type: "call.recorded"; call: string; fact: Fact }
  /** The attempt reported progress, and may now take until `deadline`. */
  | { type: "call.extended"; call: string; deadline: number }
  /** The attempt asked to go on later: when `wait` is answered, or at `until`. */
  | { type: "call.paused"; call: string; pause: Pause }
  /** The attempt reported, and the result awaits its postcondition. */
  | { type: "call.returned"; call: string; outcome: Extract<Outcome, { status: "ok" }> }
  /** An attempt failed. The call goes on until `call.finished`. */
  | { type: "call.failed"; call: string; failure: Failure; retryAt?: number }
  | { type: "call.finished"; call: string; tool: string; outcome: Outcome; isQuarantined?: boolean }
  | ({ type: "wait.opened"; wait: string; call?: string; request: WaitRequest } & Step)
  /** The wait is over: withdrawn, due, or its answer was delivered. `signal` is the place of the one that it took, among the tree's. */
  | { type: "wait.closed"; wait: string; signal?: number }
  /** A composite has its own effects reversed. */
  | ({ type: "rollback.requested"; rollback: string; call: string } & Step)
  | { type: "rollback.planned"; rollback: string; reversals: Reversal[] }
  | { type: "rollback.finished"; rollback: string }
  /** Time reserved from, or given back to, a daily budget. */
  | { type: "time.charged" }
  | { type: "undo.finished"; note?: string };

export type EventBody = (InputEvent | OwnerEvent) & { charges?: Charge[] };
export type NewEvent = EventBody & { run: string };
export type StampedEvent = NewEvent & { at: number };

/** An event as stored. `cursor` is its place in its tree's journal, from 1. */
export type JournalEvent = StampedEvent & { cursor: number };

/** Streamed text, or a call's progress. It is shown live and never stored; `cursor` is that of the last stored event. */
export interface Delta {
  type: "text.delta" | "reasoning.delta" | "progress.delta";
  run: string;
  call?: string;
  cursor: number;
  text: string;
}

export type RunEvent = JournalEvent | Delta;

const INPUTS = new Set<string>([
  "message.received",
  "wait.answered",
  "call.settled",
  "result.delivered",
  "signal.received",
  "resume.requested",
  "cancel.requested",
  "undo.requested",
] satisfies InputEvent["type"][]);

export function isInput(event: EventBody): boolean {
  return INPUTS.has(event.type);
}

const QUIET = new Set<string>(["call.settled", "result.delivered", "signal.received"] satisfies InputEvent["type"][]);

/** Whether the tree has work to do after this event. A settlement alone gives it none, nor does a delivery or a signal. */
export function wakes(event: EventBody): boolean {
  return event.type === "run.claimed" || (isInput(event) && !QUIET.has(event.type));
}
