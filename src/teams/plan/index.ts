import { ToolError } from "../../core/errors.ts";
import { CallError } from "../../core/gate/nested.ts";
import { plural } from "../../core/text.ts";
import type { CompositeContext } from "../../core/tool-context.ts";
import { composite, type CompositeTool } from "../../core/tool.ts";
import { rowsOf } from "../../display/plan.ts";
import { briefOf, checkDepth, TASK_SCHEMA } from "../task.ts";
import { negotiator } from "./agree.ts";
import { critique } from "./briefs.ts";
import { outputsOf, performer, type Round, runSteps } from "./execute.ts";
import { HELPERS, survey } from "./helpers.ts";
import { type PlanOptions, type Settings, settingsOf } from "./options.ts";
import { answerTo, report } from "./report.ts";

export type { PlanOptions } from "./options.ts";

const DESCRIPTION =
  "Plans a task of several steps, and carries the plan out with independent steps at the same time. " +
  "Use it where the steps can be known in advance.";

/** A tool that has a planner turn a task into a graph of calls and agent tasks, and runs that. Throws if an option is wrong. */
export function plan(options: PlanOptions = {}): CompositeTool {
  const settings = settingsOf(options);
  return composite({
    description: settings.description ?? DESCRIPTION,
    inputSchema: TASK_SCHEMA,
    helpers: HELPERS,
    agents: settings.workers.flatMap(({ agent }) => agent ?? []),
    parallel: true,
    execute: (input, context) => carryOut(briefOf(input), context, settings),
  });
}

async function carryOut(task: string, context: CompositeContext, settings: Settings) {
  checkDepth(context, settings.maxDepth);
  const tools = await survey(context, { patterns: [...settings.tools], self: context.tool });
  const agree = negotiator(context, settings, tools);
  const perform = performer(context, settings, tools);
  const all: Round = { finished: [], failures: [], left: [] };

  async function fail(why: string): Promise<never> {
    const hasRun = all.failures.length > 0;
    const undo = settings.onFailure === "rollback" && hasRun ? await context.rollback() : undefined;
    throw new ToolError(report(why, all, undo));
  }

  for (let [brief, replans] = [task, 0]; ; replans++) {
    const sheet = await agree(brief, all.finished).catch((error: unknown) => {
      if (error instanceof CallError) return `The plan could not be checked. ${error.message}`;
      throw error;
    });
    if (typeof sheet === "string") return fail(sheet);
    const { finished, failures, left } = await runSteps(rowsOf(sheet), all.finished, settings.maxParallel, perform);
    all.finished.push(...finished);
    all.failures.push(...failures);
    all.left = left;
    if (failures.length === 0) return answerTo(sheet, outputsOf(all.finished));
    if (replans >= settings.replans)
      return fail(`The plan failed${replans > 0 ? ` after ${plural(replans, "new plan")}` : ""}.`);
    brief = critique(finished, failures, left);
  }
}
