import { SEARCH_TOOLS } from "../../core/gate/exposure.ts";
import { digest, type Json } from "../../core/json.ts";
import { glob, shorten, suggest } from "../../core/text.ts";
import type { ToolContext } from "../../core/tool-context.ts";
import { legalName } from "../../core/tool-name.ts";
import type { ToolSummary } from "../../core/tool.ts";
import type { Outlook, Plan, PlanSheet, PlanStep } from "../../display/plan.ts";
import { graphProblems, needsOf } from "./graph.ts";
import { problemBesideReferences } from "./partial-schema.ts";
import { fill, referredTo } from "./references.ts";

/** Which of the agent's tools a plan may use. `self` is the plan's own name. */
export type Reach = { patterns: string[]; self: string };

/** What a plan must keep within, whether a planner wrote it or an approver edited it. */
export type Bounds = Reach & {
  agents: { name: string; usd: number | null }[];
  maxSteps: number;
  /** `calls` has a `callDigest` for the step as it was written, and one as it ran. */
  finished: { id: string; calls: string[] }[];
};

export type Checked = PlanSheet | { problems: string[] };

export const callDigest = (tool: string, input: Json) => digest([tool, input]).slice(0, 16);

export const repeats = (id: string) => `It repeats \`${id}\`, which has finished. Use that step's output.`;

export async function toolsWithin({ patterns, self }: Reach, context: ToolContext): Promise<ToolSummary[]> {
  const matchers = patterns.map(glob);
  return (await context.tools()).filter(
    ({ name }) => name !== legalName(self) && name !== SEARCH_TOOLS && matchers.some((matches) => matches(name)),
  );
}

/** Holds a plan against its bounds, the tools and the policy as they are now. Nothing runs. */
export async function checkPlan(plan: Plan, bounds: Bounds, context: ToolContext): Promise<Checked> {
  const { steps, answer } = plan;
  if (steps.length > bounds.maxSteps)
    return { problems: [`The plan has ${steps.length} steps, and may have ${bounds.maxSteps}.`] };
  if (steps.length === 0 && !answer) return { problems: ["The plan has neither steps nor an answer."] };
  const problems = graphProblems(
    plan,
    bounds.finished.map(({ id }) => id),
  );
  const tools = new Map((await toolsWithin(bounds, context)).map((summary) => [summary.name, summary]));
  const outlooks: Outlook[] = [];
  for (const step of steps.filter(isWellFormed)) {
    const outlook = await outlookOf(step, bounds, tools, context);
    if (typeof outlook === "string") problems.push(`The step \`${shorten(step.id, 60)}\`: ${outlook}`);
    else outlooks.push(outlook);
  }
  return problems.length > 0 ? { problems } : { steps, ...(answer && { answer }), on: { steps: outlooks } };
}

/** A malformed reference is among the problems of the graph. */
function isWellFormed(step: PlanStep): boolean {
  try {
    needsOf(step);
    return true;
  } catch {
    return false;
  }
}

/** Text is a problem. */
async function outlookOf(
  step: PlanStep,
  { agents, finished }: Bounds,
  tools: ReadonlyMap<string, ToolSummary>,
  context: ToolContext,
): Promise<Outlook | string> {
  const needs = needsOf(step);
  if ("agent" in step) {
    const worker = agents.find(({ name }) => name === step.agent);
    const names = agents.map(({ name }) => name);
    if (!worker) return `The plan has no agent named \`${shorten(step.agent, 100)}\`.${suggest(step.agent, names)}`;
    return step.task.trim() === "" ? "Its task is empty." : { needs, effect: "none", usd: worker.usd };
  }

  const summary = tools.get(step.tool);
  if (!summary) return `The plan has no tool named \`${shorten(step.tool, 100)}\`.${suggest(step.tool, tools.keys())}`;
  const fixed = referredTo(step.input).length === 0 ? fill(step.input, new Map()) : undefined;
  const problem = fixed === undefined && (await problemBesideReferences(summary.inputSchema, step.input));
  if (problem) return `Invalid arguments for \`${step.tool}\`: ${problem}.`;
  const forecast = await context.forecast(step.tool, fixed);
  if (forecast.problem !== undefined) return forecast.problem;
  const { effect, usd, undoneBy, action, reason, cover } = forecast;
  if (action === "deny") return `Policy denies this call. ${reason}`;
  const made = finished.find(({ calls }) => calls.includes(callDigest(step.tool, fixed ?? step.input)));
  if (made && effect === "write") return repeats(made.id);
  return {
    needs,
    effect,
    usd,
    ...(undoneBy && { undoneBy }),
    ...(action && { action }),
    ...(action === "ask" && reason && { reason }),
    ...(cover && { cover }),
  };
}
