import { FairleadError, rejectUnknownOptions } from "../../core/errors.ts";
import type { Host, LoadedAgent } from "../../core/host.ts";
import type { NewEvent, Principal, Source } from "../../core/journal/events.ts";
import type { Journal } from "../../core/journal/journal.ts";
import { rootOf } from "../../core/journal/state.ts";
import { digest, type Json } from "../../core/json.ts";
import { checkLimits, LIMIT_KEYS, type Limits } from "../../core/limits.ts";
import { NO_TOKENS } from "../../core/model.ts";
import { unknownPriceMessage } from "../../core/run/request-bound.ts";
import { validator } from "../../core/schema/schema.ts";
import type { Agent } from "../agents/agent.ts";
import { poolFor } from "../cluster/placement.ts";
import { FOLLOW_KEYS, type FollowOptions } from "../trees/trees.ts";
import { acceptJson } from "./accept.ts";
import type { Attachment } from "./attachments.ts";

export interface RunOptions<Context = unknown> extends FollowOptions {
  /** Stored as JSON, and given to every tool. */
  context?: Context;
  principal?: Principal;
  /** Images and PDFs that go with the prompt. */
  attachments?: readonly Attachment[];
  /** These replace the agent's own, for this run. */
  limits?: Limits;
  /** The same request under the same key and principal gives the same run, for as long as the store has it. */
  idempotencyKey?: string;
  /** The built-in tools work in a workspace of this name, and not in the agent's own. `true` names it after the run. */
  workspace?: string | true;
}

export const MAX_KEY_LENGTH = 255;

/** The same for the same seed, so that two processes which start one run meet in the store. */
export function derivedRunId(...seed: Json[]): string {
  return `run_${BigInt(`0x${digest(seed).slice(0, 20)}`)
    .toString(32)
    .padStart(16, "0")}`;
}

/** The id of the run that an idempotency key stands for. */
export function runIdOfKey(principal: Principal | undefined, key: string): string {
  if (typeof key !== "string" || key === "" || key.length > MAX_KEY_LENGTH)
    throw new FairleadError("usage", `An idempotency key must be text of 1 to ${MAX_KEY_LENGTH} characters.`);
  return derivedRunId("key", principal?.id ?? null, key);
}

/** Stores a run's first events, and says so, unless the same request has already started it. */
export function submitStart(journal: Journal, started: StartEvent, first: NewEvent): Promise<boolean> {
  return journal.submit((state) => {
    if (state.runs.size === 0) return [started, first];
    if (rootOf(state).asked === started.request) return [];
    const message = `This idempotency key has already started ${journal.tree}, with another request. Use a new key.`;
    throw new FairleadError("conflict", message);
  });
}

export type StartEvent = Extract<NewEvent, { type: "run.started" }>;

/** The first event of a run. Throws if the options are wrong, so that no such run is ever recorded. */
export async function startEvent(
  host: Host,
  agent: Agent,
  run: string,
  options: RunOptions,
  source?: Source,
): Promise<StartEvent> {
  rejectUnknownOptions("A run's options", options, [
    ...FOLLOW_KEYS,
    "context",
    "principal",
    "attachments",
    "limits",
    "idempotencyKey",
    "workspace",
  ]);
  const { principal, workspace } = options;
  if (workspace !== undefined && workspace !== true && (typeof workspace !== "string" || workspace === ""))
    throw new FairleadError("usage", "`workspace` must be a name, or true.");
  if (principal !== undefined && !(typeof principal?.id === "string" && principal.id !== "")) {
    throw new FairleadError("usage", 'A `principal` needs an `id`, as in { id: "dana" }.');
  }
  return {
    type: "run.started",
    run,
    agent: agent.name,
    principal: principal && { id: principal.id },
    context: await acceptContext(host, agent, options.context),
    limits: acceptLimits(options.limits),
    source,
    pool: poolFor(host, agent, source),
    workspace: workspace === true ? run : workspace,
  };
}

/** A key that is present but undefined must not lift the agent's own limit. */
export function acceptLimits(limits: Limits | undefined): Limits | undefined {
  if (!limits) return undefined;
  checkLimits("`limits`", limits, LIMIT_KEYS);
  return Object.fromEntries(Object.entries(limits).filter(([, value]) => value !== undefined));
}

async function acceptContext({ secrets }: Host, agent: Agent, given: unknown): Promise<Json | undefined> {
  if (given === undefined && !agent.context) return undefined;
  const json = acceptJson("The context", given ?? {});
  const checked = agent.context ? await validator(agent.context)(json) : { value: json };
  if (checked.problem !== undefined)
    throw new FairleadError("usage", secrets.redact(`The context is invalid: ${checked.problem}.`));
  return secrets.redactValue(acceptJson("The context", checked.value));
}

/** Refuses a run whose model cannot be used, or whose cost could not be held to its limit. */
export function checkModel(
  host: Host,
  { model, modelProblem = "", limits, handOver }: LoadedAgent,
  options: RunOptions,
): void {
  // The worker that gets the run may have a key that this process lacks.
  if (handOver !== undefined || (!model && host.store.cluster)) return;
  if (!model) throw new FairleadError("usage", modelProblem);
  const budgets = [
    options.limits,
    limits,
    limits.perDay,
    options.principal && host.mandateOf(options.principal).perDay,
  ];
  if (
    budgets.some((budget) => budget?.usd !== undefined) &&
    model.price?.({ ...NO_TOKENS, inputTokens: 1 }) === undefined
  ) {
    throw new FairleadError("usage", unknownPriceMessage(model));
  }
}
