import type { AgentRef } from "./child.ts";
import { FairleadError, rejectUnknownOptions, type ToolError } from "./errors.ts";
import type { Size } from "./gui.ts";
import type { Fact, FactReader } from "./journal/facts.ts";
import { type AsJson, isRecord, type Json, type JsonObject } from "./json.ts";
import type { StandardShape } from "./model.ts";
import { checkRetry, type RetryOptions } from "./retry.ts";
import { checkSchema, type Infer, type Schema } from "./schema/schema.ts";
import type { Preview } from "./screenshot.ts";
import type { Sighting } from "./sighting.ts";
import { suggest } from "./text.ts";
import { Throttle, type ThrottleOptions } from "./throttle.ts";
import type { CallContext, CompositeContext, ToolContext } from "./tool-context.ts";
import type { ToolPause, ToolResult } from "./tool-result.ts";

type Awaitable<T> = T | PromiseLike<T>;
/** A function compared as a method is, so that a tool with typed input is still a `Tool`. */
type Hook<Args extends unknown[], Result> = { method(...args: Args): Result }["method"];

/** `read` changes nothing. `local` changes only the run's workspace. `write` changes the world. */
export type Effect = "read" | "local" | "write";

/** How a model comes to know of a tool: in every request, by searching for it, or only as something that a script can call. */
export type Exposure = "direct" | "deferred" | "code";

/** One of an agent's tools, as another tool may know it. */
export interface ToolSummary {
  name: string;
  description: string;
  inputSchema: JsonObject;
  outputSchema?: JsonObject;
  examples?: Json[];
  exposure: Exposure;
}

/** What a hook knows of the call that it is about. `output` is absent until the call has reported one. */
export interface CallFacts<Input, Output> {
  input: Input;
  output: Output | undefined;
  idempotencyKey: string;
}

/** A hook that is a call to another of the agent's tools. It passes the gate like any call. */
export interface HookCall<Input, Output> {
  tool: string;
  input(call: CallFacts<Input, Output>): unknown;
}

export interface LookUp<Input, Output, Finding> extends HookCall<Input, Output> {
  read(result: Json, call: CallFacts<Input, Output>): Finding;
}

export type Reconciliation<Output = unknown> =
  | { status: "happened"; output?: Output }
  | { status: "not-happened" }
  | { status: "unknown" };

/** `true` passes. `false`, or a sentence that says what is wrong, does not. */
export type CheckResult = boolean | string;

export interface ResultCheck<Input, Output> {
  /** `block` withholds the result; `warn` passes it on with the warning. */
  action: "block" | "warn";
  test(output: Output, input: Input): Awaitable<CheckResult>;
}

interface CommonOptions<Input, Context> {
  description: string;
  inputSchema: Schema;
  /** What the model is shown, for a schema whose library cannot give JSON Schema. */
  jsonSchema?: JsonObject;
  /** Inputs that show how the tool is used. The model sees them with the description. */
  examples?: readonly Json[];
  /** `direct` unless the agent's definitions are too large together, and then `deferred`. */
  exposure?: Exposure;
  /** More description, made from the agent's other tools. */
  describe?(tools: readonly ToolSummary[]): string;
  /** Asks, as an ask rule would. Text in place of `true` is the reason. */
  needsApproval?: boolean | Hook<[input: Input, context: CallContext<Context>], Awaitable<boolean | string>>;
  /** What the approver is shown beside the arguments, such as a diff or a screenshot. It must change nothing. */
  preview?:
    | Hook<[input: Input, context: ToolContext<Context>], Awaitable<Preview | undefined>>
    | LookUp<Input, unknown, Preview | undefined>;
  /** Its results may hold text that an outsider wrote. True unless declared, but a composite's are only what it gathers. */
  untrusted?: boolean;
  /** Its results must not leave unasked, once the run has also read untrusted text. */
  private?: boolean;
  /**
   * The runtime calls this tool itself, with no arguments, and the model is not offered it. A `setup` must succeed
   * before a run's first step, and a `check` before the run is done; the model is told why a check failed.
   */
  duty?: "setup" | "check";
  /** Only a composite's own code can call it: no model, script or outside client. Rules that do not name it leave it alone. */
  internal?: boolean;
  /** Safe to run beside other calls of the same turn. Reads always are. */
  concurrent?: boolean;
  /** The same call with the same result, over and over, is how this tool is used, and is not taken for a loop. */
  polling?: boolean;
}

/** `Stored` is the output as the journal gives it back. */
export interface ToolOptions<Input, Output, Context, Stored = Output>
  extends CommonOptions<Input, Context>, ThrottleOptions {
  /** `write` unless declared. */
  effect?: Effect;
  execute(input: Input, context: ToolContext<Context>): Awaitable<Output | ToolResult<Output> | ToolPause>;
  /** Called with the state of a paused call that is ended without it, as by a cancel, for a few seconds at most. */
  abandon?(state: Json, context: CallContext<Context> & { signal: AbortSignal }): unknown;
  /** A repeat under the same idempotency key is harmless. */
  idempotent?: boolean;
  /** 60,000 by default. */
  timeoutMs?: number;
  /** With this, each report of progress starts `timeoutMs` afresh, up to this much in all. */
  maxTimeoutMs?: number;
  retry?: RetryOptions;
  /** Other tools of the agent's, which get the same input if this one fails and cannot have taken effect: the most reliable first. */
  fallback?: string | readonly string[];
  /** Its input leaves for somewhere that others can read. True of a write, and of a tool with a `destination`, unless declared. */
  outward?: boolean;
  /** Where that is: addresses, hosts, URLs or repositories. It must give them all, or throw. */
  destination?(input: Input): string | readonly string[];
  /** The state of what the call acts on, such as a head commit. If it changes while the call awaits approval, the call asks again. */
  fingerprint?: Hook<[input: Input, context: CallContext<Context>], unknown> | LookUp<Input, unknown, unknown>;
  /** Finds what the call would act on, such as a button, when its turn has come and again after any wait. It must change nothing. If it throws, the call does not run. */
  inspect?(input: Input, context: ToolContext<Context>): Awaitable<Sighting>;
  /** It is judged and run only once the earlier calls of its turn have ended, and not at all if one of them did not succeed. Implied by `inspect`. */
  sequential?: boolean;
  /** The price of one attempt. */
  usd?: number | Hook<[input: Input], number>;
  /** What a write acts on. While a write is unsettled, only a repeat on the same target asks. */
  target?(input: Input): string;
  /** Looks up whether a write that never reported took effect. It must change nothing. */
  reconcile?:
    | Hook<[input: Input, context: ToolContext<Context>], Awaitable<Reconciliation<NoInfer<Output>>>>
    | LookUp<Input, Stored, Reconciliation>;
  /** Finds a failure that arrived as a result, such as an error inside a 200. Text counts as a `ToolError`. */
  failure?(output: NoInfer<Output>, input: Input): string | ToolError | undefined;
  outputSchema?: Schema;
  checks?: ResultCheck<Input, Stored>[];
  /** Looks up whether the postcondition holds. It must change nothing. */
  verify?:
    | Hook<[input: Input, output: Stored, context: ToolContext<Context>], Awaitable<CheckResult>>
    | LookUp<Input, Stored, CheckResult>;
  /** Whether a call, going by the facts that it recorded, left anything to undo. `ofTree` reads those of every call. */
  hasEffect?(facts: readonly Fact[], ofTree: FactReader): boolean;
  /** The tool keeps to a shape that some models are trained on, and may be offered to them in their own form. */
  shape?: StandardShape;
  /** The size of the screenshots that its coordinates refer to. */
  screen?: Size;
  /** Reverses a call. `output` is the journaled one, and is absent if the call was settled without one. */
  undo?:
    | Hook<[input: Input, output: Stored | undefined, context: ToolContext<Context>], unknown>
    | HookCall<Input, Stored>;
}

export interface CompositeOptions<Input, Output, Context> extends CommonOptions<Input, Context> {
  /** A schema of nothing but enums, numbers and booleans. The result must fit it, and is then not untrusted, whatever the composite read. */
  quarantine?: Schema;
  /** Internal tools that come with it. Composites may share one under the same name. */
  helpers?: Readonly<Record<string, Tool>>;
  /** The agents that it may run. Naming them lets any process undo what they did. */
  agents?: readonly AgentRef[];
  /** Its calls do not wait for one another, but for those that work on the workspace or a screen. */
  parallel?: boolean;
  /** Tools whose exposure is `code` are reached through this one. */
  runsCode?: true;
  /** Runs again from the top after a restart. It must make the same requests in the same order, and await nothing else. */
  execute(input: Input, context: CompositeContext<Context>): Awaitable<Output | ToolResult<Output>>;
}

export interface LeafTool<Input = unknown, Context = unknown> extends Omit<
  ToolOptions<Input, unknown, Context>,
  keyof ThrottleOptions
> {
  readonly kind: "leaf";
  effect: Effect;
  /** Shared by every run in this process that uses the tool. */
  throttle?: Throttle;
}

export interface CompositeTool<Input = unknown, Context = unknown> extends CompositeOptions<Input, unknown, Context> {
  readonly kind: "composite";
}

export type Tool<Input = unknown, Context = unknown> = LeafTool<Input, Context> | CompositeTool<Input, Context>;

export const EXPOSURES: readonly Exposure[] = ["direct", "deferred", "code"];
export const DEFAULT_TIMEOUT_MS = 60_000;

/** From the least to the most. */
export const EFFECTS: readonly Effect[] = ["read", "local", "write"];
const COMMON_KEYS = [
  "description",
  "inputSchema",
  "jsonSchema",
  "examples",
  "exposure",
  "describe",
  "needsApproval",
  "preview",
  "untrusted",
  "private",
  "duty",
  "internal",
  "concurrent",
  "polling",
  "execute",
];
const LEAF_KEYS = [
  ...COMMON_KEYS,
  "effect",
  "abandon",
  "idempotent",
  "timeoutMs",
  "maxTimeoutMs",
  "retry",
  "fallback",
  "outward",
  "destination",
  "fingerprint",
  "inspect",
  "sequential",
  "usd",
  "target",
  "reconcile",
  "failure",
  "outputSchema",
  "checks",
  "verify",
  "undo",
  "hasEffect",
  "shape",
  "screen",
  "concurrency",
  "rateLimit",
  "breaker",
];

/** Defines a tool. The input's type is inferred from the schema. */
export function tool<const S extends Schema, Output, Context = unknown>(
  options: ToolOptions<Infer<S>, Output, Context, AsJson<NoInfer<Output>>> & { inputSchema: S },
): LeafTool<Infer<S>, Context> {
  checkCommon("tool()", options, LEAF_KEYS);
  const { concurrency, rateLimit, breaker, effect = "write", ...rest } = options;
  if (!EFFECTS.includes(effect)) {
    throw new FairleadError("usage", `tool() has no effect \`${effect}\`.${suggest(effect, EFFECTS)}`);
  }
  if (rest.retry) checkRetry(rest.retry);
  for (const key of ["timeoutMs", "maxTimeoutMs"] as const) {
    const { [key]: ms = 1 } = rest;
    if (!(Number.isFinite(ms) && ms > 0))
      throw new FairleadError("usage", `\`${key}\` must be a finite number above 0.`);
  }
  const throttled = [concurrency, rateLimit, breaker].some((option) => option !== undefined);
  return {
    kind: "leaf",
    effect,
    ...rest,
    ...(throttled && { throttle: new Throttle(options, `tool ${rest.description}`) }),
  };
}

/** Defines a tool made of other calls. It has no effect of its own: each nested call passes the gate. */
export function composite<const S extends Schema, Output, Context = unknown>(
  options: CompositeOptions<Infer<S>, Output, Context> & { inputSchema: S },
): CompositeTool<Infer<S>, Context> {
  checkCommon("composite()", options, [...COMMON_KEYS, "runsCode", "quarantine", "helpers", "agents", "parallel"]);
  return { kind: "composite", ...options };
}

export function isTool(value: unknown): value is Tool {
  return isRecord(value) && (value.kind === "leaf" || value.kind === "composite");
}

function checkCommon(
  where: string,
  options: { execute: unknown; inputSchema: unknown; exposure?: Exposure; examples?: unknown },
  keys: string[],
): void {
  rejectUnknownOptions(where, options, keys);
  const { exposure = "direct", examples = [] } = options;
  if (!EXPOSURES.includes(exposure))
    throw new FairleadError("usage", `${where} has no exposure \`${exposure}\`.${suggest(exposure, EXPOSURES)}`);
  if (!Array.isArray(examples)) throw new FairleadError("usage", "`examples` must be a list of inputs.");
  if (typeof options.execute !== "function")
    throw new FairleadError("usage", `${where} needs an \`execute\` function.`);
  if (options.inputSchema === undefined)
    throw new FairleadError("usage", `${where} needs an \`inputSchema\`: a Standard Schema, or plain JSON Schema.`);
  checkSchema("`inputSchema`", options.inputSchema);
}
