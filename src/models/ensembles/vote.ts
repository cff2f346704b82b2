import { type AgentModel, choose, type Draft, type Ensemble } from "../../core/ensemble.ts";
import { canonical } from "../../core/json.ts";
import { ModelError } from "../../core/model.ts";
import { parseExactJson } from "../../core/schema/arguments.ts";
import { quietly } from "./cascade.ts";

/** Two drafts agree if they give the same text. */
export type Ballot = (draft: Draft) => string;

/** Asks every model and takes the reply that most gave, or on a tie the earliest. One that fails, or errs, agrees with none. */
export function vote(models: readonly AgentModel[], ballot: Ballot = sameCallsOrAnswer): Ensemble["choose"] {
  return async (step) => {
    const sound: Draft[] = [];
    const flawed: Draft[] = [];
    let failure: unknown;
    for (const model of models) {
      try {
        const { draft } = await choose(model, quietly(step));
        if (step.isSummary) return { draft };
        const problem = await step.problemWith(draft);
        if (problem !== undefined) step.passOver(problem);
        (problem === undefined ? sound : flawed).push(draft);
      } catch (error) {
        if (!(error instanceof ModelError) || error.isOverflow) throw error;
        failure = error;
      }
    }
    const camps = [...Map.groupBy(sound, (draft) => ballot(structuredClone(draft))).values()];
    const [winners = flawed.slice(0, 1)] = camps.toSorted((a, b) => b.length - a.length);
    // Of drafts that agree, the last costs no switch of model.
    const draft = winners.at(-1);
    if (!draft) throw failure;
    const agreement = { agreed: winners.length, asked: models.length };
    if (agreement.agreed * 2 <= agreement.asked)
      step.warn("On a step of this run, no reply had a majority of the models.");
    return { draft, agreement };
  };
}

/** The same calls in the same order, or else the same answer but for case, spacing, a final stop and the order of keys. */
function sameCallsOrAnswer({ text, calls }: Draft): string {
  if (calls.length > 0) return canonical(calls.map(({ name, arguments: input }) => [name, valueOf(input || "{}")]));
  return canonical({ answer: valueOf(text.replace(/^\s*```\w*\n|\n```\s*$/g, "")) });
}

function valueOf(text: string): unknown {
  const parsed = parseExactJson(text);
  return parsed.problem === undefined
    ? parsed.value
    : text.trim().toLowerCase().replace(/\s+/g, " ").replace(/[.!]$/, "");
}
