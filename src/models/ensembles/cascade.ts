import { type AgentModel, choose, type DraftCheck, type Ensemble, membersOf, type Step } from "../../core/ensemble.ts";
import { ModelError } from "../../core/model.ts";

/**
 * Has each model draft the step, cheapest first, until a draft passes. A draft is checked before any of its calls runs.
 * A run stays with the model that it has reached, whose cache is warm, until the user speaks again.
 */
export function cascade(models: readonly AgentModel[], check: DraftCheck | undefined): Ensemble["choose"] {
  const [drafters, last] = [models.slice(0, -1), models.at(-1)];
  if (!last) throw new RangeError("A cascade needs a model.");
  return async (step) => {
    const reached = models.findLastIndex((model) => membersOf(model).some(({ id }) => id === step.previous));
    const first = step.isSummary || reached < 0 ? 0 : reached + Number(step.isCorrection);
    for (const model of drafters.slice(first)) {
      try {
        const choice = await choose(model, quietly(step));
        const problem = step.isSummary ? undefined : await step.problemWith(choice.draft, check);
        if (problem === undefined) return choice;
        step.passOver(problem);
      } catch (error) {
        doWithout(model, error, step);
      }
    }
    return choose(last, step);
  };
}

/** Rethrows unless the step can go on without the model. A failure that will not pass, such as a refused key, is told. */
export function doWithout({ id }: AgentModel, error: unknown, step: Step): void {
  if (!(error instanceof ModelError) || error.isOverflow) throw error;
  if (!error.transient && error.unbilled)
    step.warn(`${id} refused a request, and the step went on without it. \`fairlead show\` has its answer.`);
}

/** A reply that may not be taken is not shown while it is written. */
export function quietly(step: Step): Step {
  const { previous, isCorrection, isSummary } = step;
  return {
    previous,
    isCorrection,
    isSummary,
    ask: (model) => step.ask(model, { isQuiet: true }),
    passOver: (reason) => step.passOver(reason),
    problemWith: (draft, check) => step.problemWith(draft, check),
    now: () => step.now(),
    warn: (message) => step.warn(message),
  };
}
