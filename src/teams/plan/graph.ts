import { messageOf } from "../../core/errors.ts";
import type { Json } from "../../core/json.ts";
import { shorten, suggest } from "../../core/text.ts";
import { layersOf, type Plan, PLANNER, type PlanStep } from "../../display/plan.ts";
import { referredTo, templateOf } from "./references.ts";

const ID = /^[A-Za-z][\w-]{0,39}$/;

type Node = { id: string; needs: string[] };

/** A reference implies a dependency. Throws if one is malformed. */
export function needsOf(step: PlanStep): string[] {
  return [...new Set([...(step.after ?? []), ...referredTo(templateOf(step))])];
}

/** What is wrong with the shape of a plan. It may depend on the steps that are `finished`. */
export function graphProblems({ steps, answer = "" }: Plan, finished: readonly string[]): string[] {
  const problems: string[] = [];
  const ids = new Set(finished);
  for (const { id } of steps) {
    if (!ID.test(id) || id === PLANNER)
      problems.push(
        `\`${shorten(id, 60)}\` cannot be an id. Use a letter and up to 39 more letters, digits, _ or -, and not \`${PLANNER}\`.`,
      );
    else if (finished.includes(id))
      problems.push(`The step \`${id}\` has finished and cannot be changed. Give the new step another id.`);
    else if (ids.has(id)) problems.push(`Two steps have the id \`${id}\`.`);
    ids.add(id);
  }

  const resolve = (who: string, template: Json, after: string[] = []): string[] => {
    try {
      const needs = [...new Set([...after, ...referredTo(template)])];
      for (const need of needs.filter((each) => !ids.has(each)))
        problems.push(`${who} depends on \`${shorten(need, 60)}\`, which is not a step.${suggest(need, ids)}`);
      return needs;
    } catch (error) {
      problems.push(`${who}: ${messageOf(error).replace("{{input.orderId}}", "{{output.STEP.field}}")}`);
      return [];
    }
  };
  const nodes = steps.map((step) => ({
    id: step.id,
    needs: resolve(`The step \`${shorten(step.id, 60)}\``, templateOf(step), step.after),
  }));
  resolve("The answer", answer);
  const cycle = cycleIn(nodes);
  if (cycle) problems.push(`These steps wait for each other, so none can start: ${cycle.join(" → ")}.`);
  return problems;
}

/** One cycle, with its first id again at the end. */
function cycleIn(nodes: Node[]): string[] | undefined {
  const stuck = new Map(nodes.map(({ id, needs }) => [id, needs]));
  for (const { id } of layersOf(nodes).flat()) stuck.delete(id);
  const path: string[] = [];
  for (let [id] = stuck.keys(); id !== undefined; id = stuck.get(id)?.find((need) => stuck.has(need))) {
    if (path.includes(id)) return [...path.slice(path.indexOf(id)), id];
    path.push(id);
  }
  return undefined;
}
