import { messageOf } from "../../core/errors.ts";
import { CallError } from "../../core/gate/nested.ts";
import { asText, type Json } from "../../core/json.ts";
import type { CompositeContext } from "../../core/tool-context.ts";
import type { PlanStep, SheetRow } from "../../display/plan.ts";
import { type ToolList, WORKER_INSTRUCTIONS } from "./briefs.ts";
import { callDigest, repeats } from "./check.ts";
import type { Settings } from "./options.ts";
import { fill, type Outputs, quoted } from "./references.ts";

/** Of each output that goes into an agent's task. */
const MAX_QUOTED = 20_000;

export type Finished = { step: PlanStep; input: Json; output: Json };
/** `isUnknown` says that it may have taken effect. */
export type Failure = { step: PlanStep; message: string; isUnknown: boolean };
/** `left` has the ids of the steps that never started. */
export type Round = { finished: Finished[]; failures: Failure[]; left: string[] };

/** `earlier` has the steps that earlier plans finished. */
type Perform = (step: SheetRow, outputs: Outputs, earlier: readonly Finished[]) => Promise<Finished | Failure>;

export const outputsOf = (finished: readonly Finished[]) =>
  new Map(finished.map(({ step, output }) => [step.id, output]));

/**
 * Starts each step the moment that what it needs has finished. After a failure no more start, and those under way are
 * left to end. Results arrive in the journal's order, so a replay starts the same steps in the same order.
 */
export function runSteps(
  rows: readonly SheetRow[],
  earlier: readonly Finished[],
  maxParallel: number,
  perform: Perform,
): Promise<Round> {
  const outputs = outputsOf(earlier);
  const pending = new Set(rows);
  const finished: Finished[] = [];
  const failures: Failure[] = [];
  let running = 0;
  return new Promise((resolve, reject) => {
    function advance(): void {
      for (const row of pending) {
        if (failures.length > 0 || running >= maxParallel) break;
        if (!row.needs.every((id) => outputs.has(id))) continue;
        pending.delete(row);
        running++;
        perform(row, outputs, earlier).then(end).catch(reject);
      }
      if (running === 0) resolve({ finished, failures, left: [...pending].map(({ id }) => id) });
    }
    function end(result: Finished | Failure): void {
      running--;
      if ("output" in result) {
        finished.push(result);
        outputs.set(result.step.id, result.output);
      } else failures.push(result);
      advance();
    }
    advance();
  });
}

/** Gives what makes a step's call, or starts its child. */
export function performer(context: CompositeContext, settings: Settings, { names }: ToolList): Perform {
  async function delegate(step: PlanStep & { agent: string }, task: string): Promise<Finished | Failure> {
    const agent = settings.workers.find(({ name }) => name === step.agent)?.agent;
    const run = await context.run(agent ?? context.agent, task, {
      // By name, since the calling run may itself have only a part of its agent's tools.
      ...(agent === undefined && { instructions: WORKER_INSTRUCTIONS, tools: { only: names } }),
      model: settings.workerModel,
      limits: settings.workerLimits,
      label: step.id,
    });
    if (run.status === "done") return { step, input: task, output: run.output === undefined ? run.text : run.output };
    const made = run.status === "stopped" || run.status === "failed" ? run.report.finished : [];
    const calls = made.map(({ tool, input }) => `\nBefore that it called ${tool} with ${JSON.stringify(input)}.`);
    return { step, message: `${run.reason}${calls.join("")}`, isUnknown: run.unsettled.length > 0 };
  }

  return async (step, outputs, earlier) => {
    try {
      if ("agent" in step)
        return await delegate(step, asText(fill(step.task, outputs, (text) => quoted(text, MAX_QUOTED))));
      const input = fill(step.input, outputs);
      // The check could not see what the references would come to.
      const call = callDigest(step.tool, input);
      const made = earlier.find((each) => "tool" in each.step && callDigest(each.step.tool, each.input) === call);
      if (made && step.effect === "write") return { step, message: repeats(made.step.id), isUnknown: false };
      return { step, input, output: await context.call(step.tool, input, { label: step.id }) };
    } catch (error) {
      return { step, message: messageOf(error), isUnknown: error instanceof CallError && error.status === "unknown" };
    }
  };
}
