import { CallError } from "../../core/gate/nested.ts";
import { canonical, type Json } from "../../core/json.ts";
import type { CompositeContext } from "../../core/tool-context.ts";
import { actorOf, editableIn, type Plan, PLAN_APPROVAL, type PlanSheet, type PlanStep } from "../../display/plan.ts";
import { amendment, correction, listProblems, objection, type ToolList } from "./briefs.ts";
import { type Bounds, callDigest } from "./check.ts";
import type { Finished } from "./execute.ts";
import { check, putToPerson } from "./helpers.ts";
import type { Settings } from "./options.ts";
import { openPlanner } from "./planner.ts";
import { templateOf } from "./references.ts";

/** How often a plan may go back to the planner before any of it runs: for its problems, and for a person's reasons. */
const MAX_CORRECTIONS = 2;
const MAX_OBJECTIONS = 3;

/** Gives what takes a message to the planner, and on to a plan that may run. Text in place of one says why there is none. */
export function negotiator(context: CompositeContext, settings: Settings, tools: ToolList) {
  const propose = openPlanner(context, settings, tools);
  let alwaysAsks = settings.approval === "always";
  /** What the planner has yet to hear of: it would otherwise plan again from its own draft. */
  let edited: Json | undefined;

  return async (brief: string, finished: readonly Finished[]): Promise<PlanSheet | string> => {
    const bounds = boundsOf(context, settings, finished);
    let [message, corrections, objections] = [edited ? `${amendment(edited)}\n\n${brief}` : brief, 0, 0];
    edited = undefined;
    for (;;) {
      const proposal = await propose(message);
      if ("ending" in proposal) return proposal.ending;
      let checked =
        "plan" in proposal ? await check(context, withoutFinished(proposal.plan, finished), bounds) : proposal;
      if (!("problems" in checked)) {
        const savesAsking = checked.on.steps.some(({ action, cover }) => action === "ask" && cover);
        const asks = alwaysAsks ? checked.steps.length > 0 : settings.approval === "when-needed" && savesAsking;
        if (!asks) return checked;
        try {
          const approved = await putToPerson(context, checked);
          const [before, after] = [editableIn(PLAN_APPROVAL, checked), editableIn(PLAN_APPROVAL, approved)];
          if (canonical(before) !== canonical(after)) [edited, alwaysAsks] = [after, true];
          return approved;
        } catch (error) {
          if (!(error instanceof CallError)) throw error;
          // Whoever turned a plan down, or changed it, sees the next one, whatever is in it.
          alwaysAsks = true;
          if (error.kind !== "input") {
            const [, reason] = error.status === "denied" ? error.message.split(/ Their reason: (.*)/s) : [];
            if (!reason || ++objections > MAX_OBJECTIONS) return `The plan was not approved. ${error.message}`;
            message = objection(reason);
            continue;
          }
          checked = { problems: [`It was edited, or the tools or rules changed. ${error.message}`] };
        }
      }
      if (++corrections > MAX_CORRECTIONS)
        return `The planner gave no plan that can run. Its last had these problems:\n${listProblems(checked.problems)}`;
      message = correction(checked.problems);
    }
  };
}

function boundsOf(context: CompositeContext, settings: Settings, finished: readonly Finished[]): Bounds {
  return {
    patterns: [...settings.tools],
    self: context.tool,
    agents: settings.workers.map(({ name, usd }) => ({ name, usd })),
    maxSteps: settings.maxSteps,
    finished: finished.map(({ step, input }) => ({
      id: step.id,
      calls: "tool" in step ? [step.input, input].map((each) => callDigest(step.tool, each)) : [],
    })),
  };
}

/** Planners often restate a finished step. It stands as it is. */
function withoutFinished(plan: Plan, finished: readonly Finished[]): Plan {
  const keyOf = (step: PlanStep) => canonical([step.id, actorOf(step), templateOf(step)]);
  const done = new Set(finished.map(({ step }) => keyOf(step)));
  const last = plan.steps.at(-1);
  const answer = plan.answer ?? (last && done.has(keyOf(last)) ? `{{output.${last.id}}}` : undefined);
  return { steps: plan.steps.filter((step) => !done.has(keyOf(step))), ...(answer && { answer }) };
}
