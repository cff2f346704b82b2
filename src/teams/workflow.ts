import { type AgentRef, type ChildOptions, nameOf, VARIATION_KEYS } from "../core/child.ts";
import { rejectUnknownOptions, ToolError } from "../core/errors.ts";
import { CallError } from "../core/gate/nested.ts";
import type { UndoReport } from "../core/journal/view.ts";
import { isJsonObject, type Json } from "../core/json.ts";
import { type Infer, type Schema, validator } from "../core/schema/schema.ts";
import type { CallContext, CompositeContext } from "../core/tool-context.ts";
import { composite, type CompositeTool, tool } from "../core/tool.ts";

/** Nothing would merge a worktree, so a step has none. */
type AgentOptions = Omit<ChildOptions, "worktree" | "continues">;

/** Each is journaled. After a restart the function runs again from the top, and those that have ended give their recorded results. */
export interface Steps<Context = unknown> extends Pick<CallContext<Context>, "runId" | "context" | "principal"> {
  /** Calls one of the agent's tools through the gate, and gives its whole output. It throws a `CallError` unless that succeeds. */
  tool(name: string, input?: unknown): Promise<Json>;
  /** Gives a task to an agent, and gives its output, or else its text. It throws unless the child ends as done. */
  agent<const S extends Schema>(
    agent: AgentRef,
    task: string,
    options: AgentOptions & { output: S },
  ): Promise<Infer<S>>;
  agent<Output>(
    agent: { name: string; "~output"?: { type: Output } } | string,
    task: string,
    options?: AgentOptions,
  ): Promise<unknown extends Output ? Json : Output>;
  /** Puts a value to someone who may approve, who can also edit it. No rule and no standing approval answers for them. */
  review(
    title: string,
    value?: unknown,
  ): Promise<{ approved: true; value: Json } | { approved: false; reason: string }>;
  /** Asks a person. It throws a `CallError` if they decline. */
  ask<const S extends Schema>(question: string, schema: S): Promise<Infer<S>>;
  /** For so many milliseconds, or until a time. */
  sleep(until: number | Date): Promise<void>;
  /** The value of the next signal of that name, which may have come already. `undefined` if none comes in `timeoutMs`, 30 days by default. It throws if the value does not fit `schema`. */
  event<const S extends Schema>(
    name: string,
    options: { schema: S; timeoutMs?: number },
  ): Promise<Infer<S> | undefined>;
  event(name: string, options?: { timeoutMs?: number }): Promise<Json | undefined>;
  /** Reverses the effects of the steps so far, newest first. */
  rollback(): Promise<UndoReport>;
  /** The time, the same on every replay. */
  now(): number;
}

export interface WorkflowOptions<S extends Schema, Output, Context> {
  description: string;
  inputSchema: S;
  /** The agents that it gives as values and not by name, so that any process can undo what they did. */
  agents?: readonly AgentRef[];
  /** It must await nothing but its steps, and take the same ones for the same results. */
  run(this: void, input: Infer<S>, step: Steps<Context>): Promise<Output>;
}

const DEFAULT_TIMEOUT_MS = 30 * 86_400_000;
const FOREVER_MS = 100 * 365 * 86_400_000;

const review = tool({
  description: "A workflow asks for a review.",
  inputSchema: { type: "object", properties: { title: { type: "string" }, value: {} }, required: ["title"] },
  effect: "read",
  untrusted: false,
  inspect: ({ title }) => ({ on: {}, guard: `A workflow asks for a review: ${title}` }),
  execute: ({ value = null }) => ({ value }),
});

/** A plain async function as a tool, whose steps outlast a restart. Steps that are not awaited in turn run side by side. */
export function workflow<const S extends Schema, Output, Context = unknown>(
  options: WorkflowOptions<S, Output, Context>,
): CompositeTool<Infer<S>, Context> {
  rejectUnknownOptions("workflow()", options, ["description", "inputSchema", "agents", "run"]);
  const { run, ...rest } = options;
  if (typeof run !== "function") throw new TypeError("workflow() needs a `run` function.");
  return composite<S, Output, Context>({
    ...rest,
    parallel: true,
    helpers: { workflow_review: review },
    execute: (input, context) => run(input, stepsIn(context)),
  });
}

/** What is left until a deadline may be below zero. */
function duration(ms: unknown, complaint: string): number {
  if (typeof ms !== "number" || Number.isNaN(ms)) throw new TypeError(complaint);
  return Math.min(Math.max(0, ms), FOREVER_MS);
}

function stepsIn<Context>(context: CompositeContext<Context>): Steps<Context> {
  async function agent(who: AgentRef, task: string, options: AgentOptions = {}): Promise<never> {
    rejectUnknownOptions("step.agent()", options, [...VARIATION_KEYS, "limits", "label"]);
    const { status, reason, output, text } = await context.run(who, task, options);
    if (status !== "done") throw new ToolError(`The agent \`${nameOf(who)}\` did not finish. ${reason}`);
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- it has passed the schema that types it
    return (output === undefined ? text : output) as never;
  }

  async function event(signal: string, options: { schema?: Schema; timeoutMs?: number } = {}): Promise<never> {
    if (typeof signal !== "string" || signal === "") throw new TypeError("step.event() needs the name of a signal.");
    rejectUnknownOptions("step.event()", options, ["schema", "timeoutMs"]);
    const { schema, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
    const ms = duration(timeoutMs, "`timeoutMs` in step.event() must be a number.");
    const arrived = await context.wait({ signal, ms });
    const checking = arrived && schema ? Promise.resolve(validator(schema)(arrived.value)) : undefined;
    if (checking) context.hold(checking);
    const checked = (await checking) ?? { value: arrived?.value, problem: undefined };
    if (checked.problem !== undefined)
      throw new ToolError(`The signal \`${signal}\` does not fit its schema: ${checked.problem}.`, {
        kind: "contract",
      });
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- it has passed the schema that types it
    return checked.value as never;
  }

  return {
    runId: context.runId,
    context: context.context,
    principal: context.principal,
    tool: (name, input) => context.call(name, input),
    agent,
    event,
    async review(title, value) {
      try {
        const result = await context.call("workflow_review", { title, value });
        return { approved: true, value: (isJsonObject(result) ? result.value : null) ?? null };
      } catch (error) {
        if (!(error instanceof CallError && error.status === "denied")) throw error;
        return {
          approved: false,
          reason: error.message.replace(/^Not run: (a person denied this call\. Their reason: )?/, ""),
        };
      }
    },
    ask: (question, schema) => context.wait({ question, schema }),
    async sleep(until) {
      const ms = until instanceof Date ? until.getTime() - context.now() : until;
      await context.wait({ ms: duration(ms, "step.sleep() needs a number of milliseconds, or a valid Date.") });
    },
    rollback: () => context.rollback(),
    now: () => context.now(),
  };
}
