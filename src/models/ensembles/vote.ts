import { type AgentModel, choose, type Draft, type Ensemble, type Step } from "../../core/ensemble.ts";
import { messageOf } from "../../core/errors.ts";
import { canonical } from "../../core/json.ts";
import { ModelError } from "../../core/model.ts";
import { parseExactJson } from "../../core/schema/arguments.ts";
import { shorten } from "../../core/text.ts";
import { doWithout, quietly } from "./cascade.ts";

/** Two answers agree if it gives the same text for them. It is not asked about a draft that has calls. */
export type Ballot = (draft: Draft) => string;

/** Asks every model and takes the reply that most gave, or on a tie the earliest. One that fails, or errs, agrees with none. */
export function vote(models: readonly AgentModel[], ballot: Ballot = sameAnswer): Ensemble["choose"] {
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
        doWithout(model, error, step);
        // If all fail, one that may recover makes the step worth another try.
        if (!(failure instanceof ModelError && failure.transient)) failure = error;
      }
    }
    const camps = [...Map.groupBy(sound, (draft) => cast(ballot, draft, step)).values()];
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

/** Drafts with calls agree only if those are the same, in the same order, whatever the ballot makes of their text. */
function cast(ballot: Ballot, draft: Draft, step: Step): string | Draft {
  if (draft.calls.length > 0)
    return canonical(draft.calls.map(({ name, arguments: input }) => [name, valueOf(input || "{}")]));
  try {
    return canonical({ answer: ballot(structuredClone(draft)) });
  } catch (error) {
    step.warn(`The vote's \`ballot\` threw, so that reply agrees with none: ${shorten(messageOf(error), 200)}`);
    return draft;
  }
}

/** But for case, spacing, a final stop and the order of keys. */
function sameAnswer({ text }: Draft): string {
  return canonical(valueOf(text.replace(/^\s*```\w*\n|\n```\s*$/g, "")));
}

function valueOf(text: string): unknown {
  const parsed = parseExactJson(text);
  return parsed.problem === undefined
    ? parsed.value
    : text.trim().toLowerCase().replace(/\s+/g, " ").replace(/[.!]$/, "");
}
