import { type AgentModel, type DraftCheck, type Ensemble, membersOf } from "../../core/ensemble.ts";
import { FairleadError, rejectUnknownOptions } from "../../core/errors.ts";
import { isRecord } from "../../core/json.ts";
import type { Model } from "../../core/model.ts";
import { maxImagesOf } from "../../core/run/attachment-load.ts";
import { longestReply } from "../../core/run/request-bound.ts";
import { type AiSdkModel, isAiSdkModel } from "../ai-sdk/detect.ts";
import { cascade } from "./cascade.ts";
import { fallback } from "./fallback.ts";
import { type Ballot, vote } from "./vote.ts";

/** `provider/model`, a `Model`, an AI SDK language model, or a model made of any of these. */
export type ModelChoice =
  | string
  | Model
  | AiSdkModel
  | { fallback: readonly ModelChoice[] }
  | { cascade: readonly ModelChoice[]; check?: DraftCheck }
  | { vote: readonly ModelChoice[]; ballot?: Ballot };

const KINDS = { fallback: [], cascade: ["check"], vote: ["ballot"] };
const MAX_DEPTH = 4;

export function checkModelChoice(choice: unknown, depth = 0): void {
  if (typeof choice === "string" || isAiSdkModel(choice) || (isRecord(choice) && typeof choice.stream === "function"))
    return;
  const [kind, hooks] = Object.entries(KINDS).find(([key]) => isRecord(choice) && key in choice) ?? [];
  if (!isRecord(choice) || !kind || !hooks || depth === MAX_DEPTH) {
    throw new FairleadError(
      "usage",
      '`model` must be a name such as "anthropic/claude-sonnet-5-5", a Model, an AI SDK language model, ' +
        `or a list of those under \`fallback\`, \`cascade\` or \`vote\`, at most ${MAX_DEPTH} deep.`,
    );
  }
  rejectUnknownOptions(`A model's \`${kind}\``, choice, [kind, ...hooks]);
  const notCode = hooks.find((hook) => choice[hook] !== undefined && typeof choice[hook] !== "function");
  if (notCode) throw new FairleadError("usage", `A model's \`${notCode}\` must be a function.`);
  const members = choice[kind];
  if (!Array.isArray(members) || members.length < 2)
    throw new FairleadError("usage", `A model's \`${kind}\` must be a list of two models or more.`);
  for (const member of members) checkModelChoice(member, depth + 1);
}

/** `loadOne` gives the model for a name, or for an AI SDK model. */
export async function loadModelChoice(
  choice: ModelChoice,
  loadOne: (model: string | AiSdkModel) => Promise<Model>,
): Promise<AgentModel> {
  if (typeof choice === "string" || isAiSdkModel(choice)) return loadOne(choice);
  if ("stream" in choice) return choice;
  const listed = "fallback" in choice ? choice.fallback : "cascade" in choice ? choice.cascade : choice.vote;
  const models = await Promise.all(listed.map((member) => loadModelChoice(member, loadOne)));
  if ("fallback" in choice) return ensemble("fallback", models, fallback(models));
  if ("cascade" in choice) return ensemble("cascade", models, cascade(models, choice.check));
  return ensemble("vote", models, vote(models, choice.ballot));
}

function ensemble(kind: string, models: AgentModel[], choose: Ensemble["choose"]): Ensemble {
  const windows = models.flatMap(({ contextWindow }) => contextWindow ?? []);
  const adapting = models.filter(
    (model, index) => models.findIndex((other) => other.adaptSchema === model.adaptSchema) === index,
  );
  return {
    id: `${kind}(${models.map(({ id }) => id).join(", ")})`,
    members: models.flatMap(membersOf),
    ...(windows.length > 0 && { contextWindow: Math.min(...windows) }),
    maxOutputTokens: Math.max(...models.map(longestReply)),
    maxImages: Math.min(...models.map(maxImagesOf)),
    addsTools: models.every(({ addsTools }) => addsTools),
    adaptSchema: (schema) => adapting.reduce((adapted, model) => model.adaptSchema?.(adapted) ?? adapted, schema),
    /** The dearest member's, and unknown if any member's is. */
    price(usage) {
      const dearest = Math.max(...models.map((model) => model.price?.(usage) ?? NaN));
      return Number.isNaN(dearest) ? undefined : dearest;
    },
    choose,
  };
}
