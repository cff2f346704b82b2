import type { Message, Model, ModelReply } from "./model.ts";

/** A reply that has been paid for, and is not yet part of the history. None of its calls has run. */
export interface Draft extends ModelReply {
  /** The id of the model that wrote it. */
  model: string;
}

/** How many of the models that were asked gave the reply that was taken. */
export interface Agreement {
  agreed: number;
  asked: number;
}

export interface Choice {
  draft: Draft;
  agreement?: Agreement;
}

/** One step of a run, as an ensemble sees it. Every model is asked about the same history. */
export interface Step {
  /** One request, reserved and settled by itself. It rejects with a `ModelError`; let anything else pass. */
  ask(model: Model, options?: { isQuiet?: boolean }): Promise<Draft>;
  /** Says, for the journal, why the last draft or failure is not taken. */
  passOver(reason: string): void;
  /** What the runtime, or else `check`, would hold against the draft. */
  problemWith(draft: Draft, check?: DraftCheck): Promise<string | undefined>;
  now(): number;
  warn(message: string): void;
  /** The model that gave the last reply since the user last spoke. */
  previous: string | undefined;
  /** That reply failed a check, or all of its calls were mistakes. */
  isCorrection: boolean;
  /** A summary is wanted, which any one model may write. */
  isSummary: boolean;
}

/** `true` passes. `false`, or a sentence that says what is wrong, does not. */
export type DraftCheck = (
  draft: Draft,
  run: { messages: readonly Message[]; context: unknown },
) => boolean | string | PromiseLike<boolean | string>;

/** A model made of models. Its traits are those that hold for every member. */
export interface Ensemble extends Omit<Model, "stream" | "settings" | "compacts" | "maxProviderUsd"> {
  /** All the models in it, at any depth. */
  readonly members: readonly Model[];
  choose(step: Step): Promise<Choice>;
}

export type AgentModel = Model | Ensemble;

export function membersOf(model: AgentModel): readonly Model[] {
  return "members" in model ? model.members : [model];
}

export async function choose(model: AgentModel, step: Step): Promise<Choice> {
  return "choose" in model ? model.choose(step) : { draft: await step.ask(model) };
}
