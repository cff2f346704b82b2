import type { ChildWorktree } from "../child.ts";
import type { Agreement } from "../ensemble.ts";
import type { Failure } from "../failure.ts";
import type { Json, JsonObject } from "../json.ts";
import type { Labels } from "../labels.ts";
import type { Limits, Spend } from "../limits.ts";
import type { AssistantMessage, Message, ModelReply, TokenUsage, ToolDefinition, UserMessage } from "../model.ts";
import type { Score } from "../policy.ts";
import type { Sighting } from "../sighting.ts";
import type {
  Answer,
  Charge,
  Outcome,
  OwnerEvent,
  Pause,
  Principal,
  RelayTerms,
  Rest,
  Reversal,
  Source,
  WaitRequest,
  Wishes,
} from "./events.ts";
import type { Fact, FactReader, RecordedFact } from "./facts.ts";

/** The fold of one journal. Only `fold` changes it. */
export interface TreeState {
  /** The root comes first. */
  runs: Map<string, RunState>;
  calls: Map<string, CallState>;
  waits: Map<string, WaitState>;
  openWaits: Set<WaitState>;
  /** Writes that may or may not have taken effect, those in flight included. */
  inDoubt: Set<CallState>;
  /** Calls that ended as unknown, until the model has heard how they were settled. A repeat of one asks. */
  unknown: Set<CallState>;
  /** Finished calls that started with an effect other than `read`, in completion order. */
  effects: CallState[];
  /** How many of those there were when the run was last done. A rollback goes no further back. */
  effectsWhenDone: number;
  warnings: Set<string>;
  /** By type. */
  facts: Map<string, RecordedFact[]>;
  /** In the order that they came. */
  signals: { name: string; value: Json; key?: string; at: number; isTaken?: boolean }[];
  /** The ids of the receipts that messages and answers came with. */
  receipts: Set<string>;
  rollbacks: Map<string, { call: CallState; reversals?: Reversal[]; isFinished?: boolean }>;
  /** The destinations that a person has cleared. */
  cleared: Set<string>;
  /** Denials by policy and refused connections, since the last message or stop. */
  denials: number;
  /** How many inputs have been folded. */
  inputs: number;
  /** `isOvertaken` says that a message came after it, so the run goes on once its work has been cancelled. */
  cancel?: { reason?: string; isOvertaken?: boolean };
  /** The message of a fatal error that has yet to fail the run. */
  fatal?: string;
  undo?: UndoState;
  activeMs: number;
  /** The time of the owner's last event, while there is an owner. */
  activeAt?: number;
  updatedAt: number;
}

export interface UndoState {
  reversals: Reversal[];
  /** The reversals that have been proposed, by the id of the call that each reverses. */
  calls: Map<string, CallState>;
  after?: Rest;
  /** Who asked for it. */
  by?: string;
  finished: boolean;
  /** Until the run rests with the undo finished, the undo is all that the tree does. */
  active: boolean;
}

export interface RunState {
  id: string;
  agent: string;
  title?: string;
  parent?: CallState;
  /** The earlier child whose conversation it goes on with. */
  continues?: RunState;
  principal?: Principal;
  context?: Json;
  source?: Source;
  pool?: string;
  workspace?: string;
  /** Those of its ancestors, outermost first, and then its own. */
  worktrees: readonly ChildWorktree[];
  /** The digest of what was asked for. */
  asked?: string;
  relay?: RelayTerms & { endedAt?: number; isDelivered?: boolean };
  /** These replace the agent's own. */
  limits: Limits;
  createdAt: number;
  /** The tree's active time when this run started. */
  activeMsBefore: number;
  /** Absent while the run has work to do. */
  rest?: Rest;

  model?: { id: string; settings?: JsonObject };
  /** `first` stays at the head of every request; a change is appended to the history. */
  instructions?: { first: string; latest: string };
  tools: readonly ToolDefinition[];
  wishes?: Wishes;
  /** What the last request carried. */
  sent?: { instructions: string; tools: readonly ToolDefinition[] };
  history: Message[];
  /** Of all that its model has been shown. A compaction keeps them. */
  labels: Labels;
  /** The task, and the user's latest messages. They outlive a compaction. */
  said: UserMessage[];
  /** After a request that did not fit: whether the compaction is yet to come. */
  overflow?: "due" | "answered";
  /** The history has been compacted, and no reply has joined it since. */
  isCompacted?: boolean;
  /** The last reply was sent back, or all its calls were mistakes, and a request has said so. */
  isCorrecting?: boolean;
  /** How many of `calls` a compaction has taken out of the history. */
  released: number;
  /** Text that joins the history at the next step. A note alone does not call for a step. */
  unread: { message: UserMessage; about?: CallState; isNote?: boolean; labels?: Labels }[];
  /** Calls that the model hears are settled before it has replied to their being unknown. That reply is still guarded. */
  justSettled: CallState[];
  /** The last reply, until the next request. */
  reply?: { message: AssistantMessage; finish: ModelReply["finish"]; wasRationed?: boolean };
  lastFinish?: ModelReply["finish"];
  /** The model that gave the last reply since the user last spoke. */
  repliedBy?: string;
  /** How many steps since then did as they were required to, the last reply's apart. */
  steps: number;
  /** The tool that the last request required. */
  required?: string;
  output?: Json;
  /** Of the last vote, and of the closest. */
  agreement?: { last: Agreement; lowest: Agreement };
  /** The request in flight, or lost. */
  request?: { reserved: Spend; charges?: Charge[]; rationed?: boolean };
  /** Set after a failed request that will be tried again. */
  retry?: { failures: number; at: number };
  timer?: WaitState;
  providerIds: Set<string>;
  /** Whether any result has been shown as a preview. */
  hasPreviews: boolean;
  /** The deferred tools that the model's searches gave, in that order. */
  found: Set<string>;
  text: string;

  /** Every call that the run itself proposed. */
  calls: CallState[];
  /** The calls that the next request will answer. A run with no model has its one call here. */
  turn: CallState[];
  /** The calls that the runtime has made by itself since the last request. */
  duties: CallState[];
  /** How many replies in a row have been sent back that would have ended the run. */
  objections: number;
  /** The turns since the last message or stop, by which progress is judged. */
  recentTurns: CallState[][];
  /** The last outcome of each distinct call in those turns. */
  lastOutcomes: Map<string, Outcome>;
  /** The size of the last request and reply in tokens, and how many messages that covers. */
  measured?: { tokens: number; messages: number; tools: readonly ToolDefinition[] };

  /** These cover the run and its descendants. `spent` includes open reservations. */
  usage: TokenUsage & { usd: number | null };
  spent: Required<Spend>;
  /** What caching saved, where the price was known. */
  savedUsd: number;
  /** Dollars kept for requests whose cost was never reported. */
  unconfirmedUsd: number;
  /** Tokens that `spent.usd` leaves out, because their price was unknown. */
  unpriced: TokenUsage;
}

export type Attempt = NonNullable<Extract<OwnerEvent, { type: "call.started" }>["attempt"]> & {
  /** Whether an earlier attempt had left the call in doubt. */
  doubtBefore: boolean;
  hasPaused?: boolean;
  wasExtended?: boolean;
  returned?: Extract<Outcome, { status: "ok" }>;
  failure?: Failure;
  retryAt?: number;
};

export interface CallState {
  id: string;
  /** Its place among the tree's calls. */
  ordinal: number;
  run: RunState;
  parent?: CallState;
  tool: string;
  /** As proposed, or as an approver edited it. */
  input: Json;
  /** What its composite calls it. */
  label?: string;
  /** The validated input with which it first started. */
  startedWith?: Json;
  /** The call that this one reverses. */
  undoes?: CallState;
  reversal?: CallState;
  duty?: "setup" | "check";
  facts: Fact[];
  /** What its run's model had last said when it was proposed. It is kept while a person may have to decide on the call. */
  said?: string;
  /** Of what its input may hold: all that its proposer had read. */
  labels: Labels;
  /** Of what its result may hold. */
  gathered: Labels;
  /** The reservation of a classifier's request that is in flight, or lost. */
  scoring?: RunState["request"];
  scores?: Map<string, Score>;
  grant?: string;
  fingerprint?: string;
  sighting?: Sighting;
  /** The unknown calls that the proposer had been told of. */
  proposedAfter: CallState[];
  startedAt?: number;
  attempt?: Attempt;
  /** What the next attempt goes on from. `doubtBefore` is as it was when the call first paused. */
  pause?: Pause & { doubtBefore: boolean };
  attempts: number;
  failures: number;
  settlement?: { happened: boolean; output?: Json };
  outcome?: Outcome;
  /** It repeated an earlier call and got the same result. */
  repeated?: boolean;

  waits: WaitState[];
  nested: CallState[];
  children: RunState[];
  /** A composite's requests in the order made, and their ids in the order completed. */
  steps: { id: string; signature: string }[];
  completed: { id: string; at: number }[];
}

export interface WaitState {
  id: string;
  run: RunState;
  call?: CallState;
  request: WaitRequest;
  openedAt: number;
  answer?: Answer;
  answeredBy?: string;
  /** What ended a timer early. */
  signal?: { value: Json };
  closed: boolean;
}

export function emptyState(): TreeState {
  return {
    runs: new Map(),
    calls: new Map(),
    waits: new Map(),
    openWaits: new Set(),
    inDoubt: new Set(),
    unknown: new Set(),
    effects: [],
    effectsWhenDone: 0,
    warnings: new Set(),
    facts: new Map(),
    signals: [],
    receipts: new Set(),
    rollbacks: new Map(),
    cleared: new Set(),
    denials: 0,
    inputs: 0,
    activeMs: 0,
    updatedAt: 0,
  };
}

/** An entry that the journal has already introduced. */
export function known<T>(entries: Map<string, T>, id: string): T {
  const entry = entries.get(id);
  if (entry === undefined) throw new Error(`The journal refers to \`${id}\` before it introduces it.`);
  return entry;
}

export function rootOf(state: TreeState): RunState {
  const [root] = state.runs.values();
  if (!root) throw new Error("The journal is empty.");
  return root;
}

/** The run, then its ancestors. */
export function lineage(run: RunState): RunState[] {
  return run.parent ? [run, ...lineage(run.parent.run)] : [run];
}

/** The agents from the root down to the run's own. */
export function agentsDownTo(run: RunState): string[] {
  return lineage(run)
    .map(({ agent }) => agent)
    .toReversed();
}

/** Whether the call is known to have happened. One that succeeded through its fallback did nothing itself. */
export function tookEffect({ outcome, settlement, nested }: CallState): boolean {
  if (nested.some(isFallback)) return false;
  return outcome?.status === "ok" || settlement?.happened === true;
}

/** Whether the call, or any call that it was made under, passes the test. */
export function isWithin(call: CallState | undefined, test: (call: CallState) => boolean): boolean {
  return call !== undefined && (test(call) || isWithin(call.parent ?? call.run.parent, test));
}

/** Since the user last spoke. A step that did not make its required call does not count, and so is taken again. */
export function stepsTaken({ steps, reply, required, turn }: RunState): number {
  const isMade = ({ tool, outcome, attempts }: CallState) =>
    tool === required && (attempts > 0 || outcome?.status === "denied");
  return steps + Number(reply !== undefined && reply.finish !== "pause" && (!required || turn.some(isMade)));
}

/** Whether the user has said something that the run has yet to take. A note of the runtime's does not count. */
export function hasUnreadMessage({ unread }: RunState): boolean {
  return unread.some(({ isNote }) => !isNote);
}

export function isPaused({ attempt, outcome }: CallState): boolean {
  return attempt?.hasPaused === true && !outcome;
}

export function isFallback({ id }: CallState): boolean {
  return id.endsWith(".fallback");
}

export function lastApproval(call: CallState): WaitState | undefined {
  return call.waits.findLast(({ request }) => request.kind === "approval");
}

export function factReader({ facts }: TreeState): FactReader {
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- each list holds only the type that is its key
  return ((type) => facts.get(type) ?? []) as FactReader;
}

export function isOpen(wait: WaitState): boolean {
  return !wait.closed && !wait.answer;
}

export function wasEdited(wait: WaitState | undefined): boolean {
  return wait?.answer?.decision === "approved" && wait.answer.input !== undefined;
}
