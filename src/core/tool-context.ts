import type { AgentRef, ChildOptions, ChildRun, ChildWorktree, Variation } from "./child.ts";
import type { Answer, Principal } from "./journal/events.ts";
import type { Fact, FactReader } from "./journal/facts.ts";
import type { UndoReport } from "./journal/view.ts";
import type { Json, JsonObject } from "./json.ts";
import type { Labels } from "./labels.ts";
import type { Infer, Schema } from "./schema/schema.ts";
import type { Effect, ToolSummary } from "./tool.ts";

/** What a tool's hooks, and a policy, know of a call. */
export interface CallContext<Context = unknown> {
  agent: string;
  runId: string;
  callId: string;
  /** The run's context, as it was stored. */
  context: Context;
  principal: Principal | undefined;
  /** The workspace that the run names, in place of its agent's own. */
  workspace?: string;
  /** Set in a child whose changes go to a copy of the workspace. Each is a copy of the one before, and the last is its own. */
  worktrees?: readonly ChildWorktree[];
  /** Set when an outside client made this very call through the gateway: what that client can take. */
  caller?: JsonObject;
  /** What whoever proposed the call had read, and so what its input may hold. */
  labels: Labels;
  /** What the tools of this run's tree have put on record, in any process. */
  facts: FactReader;
}

/** Something that a tree's calls share in one process, such as a shell or a lock. */
export interface Resource {
  /** Must leave nothing running. */
  close(): Promise<void>;
  /** Keep it for a while when the run waits. Otherwise it is closed whenever the run rests. */
  readonly outlastsWaits?: boolean;
}

/** What the gate would make of a call. It judges the call afresh when that is made. */
export type Forecast =
  | { problem: string }
  | {
      problem?: undefined;
      effect: Effect | "none";
      /** The price of one attempt. `null` for a composite, or if it depends on arguments which were not given. */
      usd: number | null;
      /** The tool that would reverse it. */
      undoneBy?: string;
      /** Absent if it depends on arguments which were not given, or on what `inspect` will find. */
      action?: "allow" | "ask" | "deny";
      reason?: string;
      /** For a `covers` fact. Absent where only an approval of the call itself will do. */
      cover?: string;
    };

export interface ToolContext<Context = unknown> extends CallContext<Context> {
  /** The same for every attempt at this call, in any process. */
  idempotencyKey: string;
  /** Aborts on a timeout, a cancel or an interrupt. */
  signal: AbortSignal;
  /** Where others reach the server in this process, if there is one. */
  serverUrl?: string;
  /** Set where machines share the store: the name of this one. */
  machine?: string;
  /** In an `undo`, the id of the call being reversed. */
  undoes?: string;
  /** Set when the call goes on after a `ToolPause`. A timer has no `answer`. A `harmless` call may start again from nothing. */
  resumed?: {
    state: Json;
    answer?: Exclude<Answer, { decision: "approved" }>;
    signal?: { value: Json };
    harmless: boolean;
  };
  /** Shows how the call is getting on, to whoever watches the run. It is not stored. */
  progress(text: string): void;
  /** The text without the secrets that the runtime knows. */
  redact(text: string): string;
  /**
   * Journals a fact, redacted, and resolves when it is durable. It may be called after the call has ended, and
   * does nothing while this process is not working on the run.
   */
  record(fact: Fact): Promise<void>;
  /** The tools that the agent has now. */
  tools(): Promise<readonly ToolSummary[]>;
  /** What would come of a call to one of them, with these arguments or with any. Nothing runs. */
  forecast(tool: string, input?: Json): Promise<Forecast>;
  /** The tree's resource under this key, opened on first use. A cancel closes it, whichever process asks for that. */
  resource<T extends Resource>(key: object, open: () => Promise<T>): Promise<T>;
}

export interface CompositeContext<Context = unknown> extends CallContext<Context> {
  /** Sends a call through the gate and gives its whole output. A failure, a denial or an unknown outcome throws a `CallError`. */
  call(tool: string, input?: unknown, options?: { label?: string }): Promise<Json>;
  /** Waits, with no process needed, for a person's answer. A denial throws a `CallError`. */
  wait<const S extends Schema = JsonObject>(wait: { question: string; schema: S }): Promise<Infer<S>>;
  wait(wait: { question: string }): Promise<Json>;
  /** Waits, with no process needed, for a signal from outside, which is untrusted. It gives `null` if `ms` pass first. */
  wait(wait: { signal: string; ms: number }): Promise<{ value: Json } | null>;
  /** Waits, with no process needed, for a time to pass, or with `untilMessage` at most until its run is sent one. */
  wait(wait: { ms: number; untilMessage?: boolean }): Promise<null>;
  /** Runs another agent as a child, in the same journal, under this run's policy and budget as well as its own. */
  run(agent: AgentRef, message: string, options?: ChildOptions): Promise<ChildRun>;
  /** Reverses the effects of its calls and children so far, newest first and through the gate. Let those end first. */
  rollback(): Promise<UndoReport>;
  /** The name that it was called by. */
  tool: string;
  /** How many runs there are above its own. */
  depth: number;
  /** Set where its own run keeps only a part of its agent's tools. */
  narrowing?: Variation["tools"];
  /** When the last result that was handed over arrived, or else when the call started. The same on replay. */
  now(): number;
  /** Whether the journal holds requests that the code has yet to make again. */
  isReplaying(): boolean;
  /** Declares computing that happens off the event loop. Until it settles no result is handed over, and the run does not rest. */
  hold(work: Promise<unknown>): void;
  /** Aborts when this execution is over, a rest included. Requests that are open then never settle. */
  signal: AbortSignal;
}
