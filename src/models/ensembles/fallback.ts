import { type AgentModel, type Choice, choose, type Ensemble, type Step } from "../../core/ensemble.ts";
import { ModelError } from "../../core/model.ts";

/** How long a model that had an outage goes to the back of the line, unless it named a longer time. */
const COOLDOWN_MS = 60_000;

/** Asks each model in turn until one is not having an outage. If all are, the step is retried as any would be. */
export function fallback(models: readonly AgentModel[]): Ensemble["choose"] {
  const downUntil = new Map<AgentModel, number>();
  return async (step: Step): Promise<Choice> => {
    const isDown = (model: AgentModel) => (downUntil.get(model) ?? 0) > step.now();
    const failures: ModelError[] = [];
    for (const model of [...models.filter((each) => !isDown(each)), ...models.filter(isDown)]) {
      try {
        const choice = await choose(model, step);
        downUntil.delete(model);
        return choice;
      } catch (error) {
        if (!(error instanceof ModelError) || error.isOverflow || !(error.transient || error.isOutOfQuota)) throw error;
        downUntil.set(model, step.now() + Math.max(COOLDOWN_MS, error.retryAfterMs ?? 0));
        failures.push(error);
      }
    }
    const waitOf = ({ transient, retryAfterMs = 0 }: ModelError) => (transient ? retryAfterMs : Infinity);
    throw failures.reduce((soonest, next) => (waitOf(next) <= waitOf(soonest) ? next : soonest));
  };
}
