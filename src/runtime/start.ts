import { FairleadError, rejectUnknownOptions } from "../core/errors.ts";
import type { NewEvent, Principal, Source } from "../core/journal/events.ts";
import type { Json } from "../core/json.ts";
import { checkLimits, LIMIT_KEYS, type Limits } from "../core/limits.ts";
import { NO_TOKENS } from "../core/model.ts";
import { unknownPriceMessage } from "../core/run/request-bound.ts";
import type { Host, LoadedAgent } from "../core/run/scope.ts";
import { validator } from "../core/schema/schema.ts";
import type { Agent } from "./agent.ts";
import type { Attachment } from "./attachments.ts";
import { acceptJson } from "./inputs.ts";
import type { FollowOptions } from "./trees.ts";

export interface RunOptions<Context = unknown> extends FollowOptions {
  /** Stored as JSON, and given to every tool. */
  context?: Context;
  principal?: Principal;
  /** Images and PDFs that go with the prompt. */
  attachments?: readonly Attachment[];
  /** These replace the agent's own, for this run. */
  limits?: Limits;
}

/** The first event of a run. Throws if the options are wrong, so that no such run is ever recorded. */
export async function startEvent(
  host: Host,
  agent: Agent,
  run: string,
  options: RunOptions,
  source?: Source,
): Promise<NewEvent> {
  rejectUnknownOptions("A run's options", options, [
    "onEvent",
    "signal",
    "context",
    "principal",
    "attachments",
    "limits",
  ]);
  const { principal } = options;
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
export function checkModel(host: Host, { model, modelProblem = "", limits }: LoadedAgent, options: RunOptions): void {
  if (!model) throw new FairleadError("usage", modelProblem);
  const budgets = [options.limits, limits, limits.perDay, options.principal && host.dailyBudget(options.principal)];
  if (
    budgets.some((budget) => budget?.usd !== undefined) &&
    model.price?.({ ...NO_TOKENS, inputTokens: 1 }) === undefined
  ) {
    throw new FairleadError("usage", unknownPriceMessage(model));
  }
}
