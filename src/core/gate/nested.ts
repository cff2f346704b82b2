import { type AgentRef, type ChildOptions, type ChildRun, nameOf, VARIATION_KEYS } from "../child.ts";
import { DEFAULT_POOL } from "../engine.ts";
import { type ErrorKind, rejectUnknownOptions } from "../errors.ts";
import type { LoadedAgent } from "../host.ts";
import type { Outcome, Rest } from "../journal/events.ts";
import { callsUnder, cancelRun, finish } from "../journal/finish.ts";
import { type CallState, known, rootOf } from "../journal/state.ts";
import { summarise, viewRun } from "../journal/view.ts";
import { isJson, isJsonObject, isRecord, type Json, type JsonObject, toJson } from "../json.ts";
import { checkLimits, LIMIT_KEYS } from "../limits.ts";
import type { Scope } from "../run/scope.ts";
import { awaitTimer } from "../run/timers.ts";
import { isStandardSchema, type Schema, validator } from "../schema/schema.ts";
import { shorten } from "../text.ts";
import type { Lane } from "./lane.ts";

const MAX_LABEL_LENGTH = 100;

/** Something that a composite asks for: a call, a wait, a child run or a rollback. */
export interface NestedRequest<T> {
  /** What must be the same on replay. */
  identity: Json;
  /** Journals the request, the first time that it is made, and gives its id. */
  record(ordinal: number, step: string): string;
  /** Takes it from wherever the journal left it to its end. */
  carryOut(id: string): Promise<void>;
  /** What the composite gets, from the journal alone. */
  result(id: string): T | Promise<T>;
}

/** What `ctx.call` and `ctx.wait` throw when there is no output to give. */
export class CallError extends Error {
  override readonly name: string = "CallError";
  readonly status: Exclude<Outcome["status"], "ok">;
  readonly kind: ErrorKind;

  constructor(outcome: Exclude<Outcome, { status: "ok" }>) {
    super(outcome.message);
    this.status = outcome.status;
    this.kind = outcome.status === "error" ? outcome.kind : outcome.status === "denied" ? "permission" : "logic";
  }
}

export function callRequest(
  scope: Scope,
  parent: CallState,
  lane: Lane,
  { tool, input: given = {}, label }: { tool: string; input?: unknown; label?: string },
): NestedRequest<Json> {
  if (!isJson(given))
    throw new TypeError(`The input for \`${tool}\` is not plain JSON, so it cannot be carried exactly.`);
  const { secrets } = scope.host;
  const input = secrets.redactValue(given);
  return {
    identity: ["call", tool, input],
    record(ordinal, step) {
      const id = `${parent.id}.${ordinal}`;
      scope.record({
        type: "call.proposed",
        call: id,
        parent: parent.id,
        tool,
        input,
        step,
        ...labelled(scope, label),
      });
      if (secrets.foundIn(given)) {
        const message =
          "Not run: the arguments hold a secret, which cannot be journaled. Let the tool hold it instead.";
        finish(scope.pass.journal, known(scope.state.calls, id), { status: "error", kind: "input", message });
      }
      return id;
    },
    carryOut: (id) => scope.pass.enter.gate(scope, lane, known(scope.state.calls, id)),
    result(id) {
      const { outcome = { status: "cancelled", message: "It has no result." } } = known(scope.state.calls, id);
      if (outcome.status !== "ok") throw new CallError(outcome);
      return toJson(outcome.output);
    },
  };
}

function labelled({ host }: Scope, label: string | undefined): { label?: string } {
  return label === undefined ? {} : { label: shorten(host.secrets.redact(label), MAX_LABEL_LENGTH) };
}

export function waitRequest(
  scope: Scope,
  parent: CallState,
  options: { question?: string; schema?: Schema; ms?: number; signal?: string; untilMessage?: boolean },
): NestedRequest<unknown> {
  rejectUnknownOptions("ctx.wait()", options, ["question", "schema", "ms", "signal", "untilMessage"]);
  const { schema, ms = NaN, signal, untilMessage } = options;
  if (typeof options.question !== "string" && !(ms >= 0 && ms < 1e14))
    throw new TypeError("ctx.wait() needs a `question`, or `ms`.");
  const question = options.question === undefined ? undefined : scope.host.secrets.redact(options.question);
  return {
    identity: ["wait", question ?? ms, ...(signal === undefined ? [] : [signal])],
    record(_, step) {
      const wait = scope.clock.id("wait");
      const reason = `\`${parent.tool}\` ${signal === undefined ? "is pausing" : `waits for the signal \`${signal}\``}.`;
      const request =
        question === undefined
          ? ({ kind: "timer", until: scope.clock.now() + ms, reason, signal, untilMessage } as const)
          : ({ kind: "question", question, schema: schema && answerSchema(schema) } as const);
      scope.record({ type: "wait.opened", wait, call: parent.id, request, step });
      return wait;
    },
    async carryOut(id) {
      const wait = known(scope.state.waits, id);
      if (wait.closed) return;
      if (question === undefined) return awaitTimer(scope, wait, { isDeadline: true });
      await scope.until(() => wait.answer !== undefined);
      scope.record({ type: "wait.closed", wait: id });
    },
    async result(id) {
      const { answer, signal: taken } = known(scope.state.waits, id);
      if (taken) return { value: toJson(taken.value) };
      if (answer?.decision === "denied") {
        throw new CallError({
          status: "denied",
          message: `A person declined to answer.${answer.reason ? ` Their reason: ${answer.reason}` : ""}`,
        });
      }
      const value = answer?.decision === "answered" ? toJson(answer.value) : null;
      const checked = schema ? await validator(schema)(value) : { value };
      if (checked.problem === undefined) return checked.value;
      throw new CallError({ status: "error", kind: "input", message: `The answer is invalid: ${checked.problem}.` });
    },
  };
}

/** The journaled form, against which any process can check an answer. */
function answerSchema(schema: Schema): JsonObject | undefined {
  const converter: unknown = isStandardSchema(schema) ? Reflect.get(schema["~standard"], "jsonSchema") : undefined;
  const converted =
    isRecord(converter) && typeof converter.input === "function" ? converter.input({ target: "draft-2020-12" }) : null;
  const json = toJson(isStandardSchema(schema) ? converted : schema);
  return isJsonObject(json) ? json : undefined;
}

/** A tree has one owner, so a child cannot run on other workers than its root. */
function misplaced({ host, state }: Scope, { name, pool }: LoadedAgent): Rest | undefined {
  if (!host.store.cluster || pool === undefined || pool === (rootOf(state).pool ?? DEFAULT_POOL)) return undefined;
  const reason = `The agent \`${name}\` runs only on the pool \`${pool}\`, so it cannot be a child of this run. Reach it as one of \`remoteAgents\`.`;
  return { status: "failed", cause: "unavailable", reason };
}

export function runRequest(
  scope: Scope,
  parent: CallState,
  agent: AgentRef,
  message: string,
  options: ChildOptions = {},
): NestedRequest<ChildRun> {
  rejectUnknownOptions("ctx.run()", options, [...VARIATION_KEYS, "limits", "continues", "label", "worktree"]);
  const { limits, continues, label, worktree, ...variation } = options;
  if (limits) checkLimits("`limits`", limits, LIMIT_KEYS);
  if (continues !== undefined && !parent.children.some(({ id, rest }) => id === continues && rest?.status === "done"))
    throw new TypeError("`continues` must be the id of an earlier child of this call that is done.");
  const name = nameOf(agent);
  if (typeof message !== "string" || message.trim() === "") throw new TypeError("ctx.run() needs a message.");
  const text = scope.host.secrets.redact(message);
  const { journal, enter } = scope.pass;
  return {
    identity: ["run", name, text, ...(continues === undefined ? [] : [continues])],
    record(_, step) {
      const run = scope.clock.id("run");
      journal.record({
        type: "run.started",
        run,
        agent: name,
        parent: parent.id,
        step,
        limits,
        continues,
        worktree,
        ...labelled(scope, label),
      });
      journal.record({ type: "message.received", run, text });
      return run;
    },
    async carryOut(id) {
      const run = known(scope.state.runs, id);
      if (run.rest) return;
      const isVaried = Object.values(variation).some((value) => value !== undefined);
      const loaded = await scope.unlessUnavailable(scope.host.loadAgent(agent, isVaried ? variation : undefined));
      const { status, cause, reason } =
        misplaced(scope, loaded) ?? (await scope.within((inner) => enter.run(inner), run, loaded));
      // A halt from above leaves the child as it is, to go on when the tree does.
      scope.check();
      cancelRun(journal, run, "its run ended first");
      journal.record({ type: "run.rested", run: id, status, cause, reason });
    },
    result(id) {
      const run = known(scope.state.runs, id);
      const calls = run.calls.flatMap((call) => [call, ...callsUnder(call)]);
      const writes = calls.filter(({ attempt }) => attempt?.effect === "write").map(summarise);
      return { ...viewRun(scope.state, run), writes: structuredClone(writes) };
    },
  };
}
