import type { Outcome } from "../../core/journal/events.ts";
import { canonical } from "../../core/json.ts";
import type { Approval, Call, Child, Part, Prose, Question, Step, Turn } from "./parts.ts";

export type Update =
  /** After `redo`, the client is to forget the step's parts, which are then told afresh. */
  | { type: "step" | "redo"; step: Step }
  | { type: "prose-start" | "prose-end"; prose: Prose }
  | { type: "prose"; prose: Prose; text: string }
  /** It comes again if an approver changes the input. */
  | { type: "call"; call: Call; step: Step }
  | { type: "approval"; approval: Approval }
  | { type: "decision"; approval: Approval; approved: boolean; reason?: string }
  | { type: "result"; call: Call; outcome: Outcome }
  | { type: "child"; child: Child }
  | { type: "question"; question: Question };

/** What a client has been told of a part. */
interface Told {
  length?: number;
  input?: Call["input"];
  approval?: Approval;
  decision?: Approval["decision"];
  isOver?: boolean;
}

/** Keeps one client up to date with one turn. */
export class Teller {
  readonly #turn: Turn;
  readonly #told = new Map<Part, Told>();
  /** The retractions of each step that the client has. */
  readonly #steps = new Map<Step, number>();

  /** A client that goes on with a message has its first `steps`. The last of those may be cut short, and is redone. */
  constructor(turn: Turn, steps = 0) {
    this.#turn = turn;
    const known = turn.steps.slice(0, steps);
    for (const step of known) {
      this.#steps.set(step, step === known.at(-1) ? -1 : step.retractions);
      for (const part of step.parts) {
        if (part.kind === "call") this.#told.set(part, { input: part.input });
        else if (part.kind !== "child") this.#told.set(part, { isOver: true });
      }
    }
  }

  /** What has changed since the last call. */
  *news(): Generator<Update> {
    for (const [index, step] of this.#turn.steps.entries()) {
      const retractions = this.#steps.get(step);
      this.#steps.set(step, step.retractions);
      if (retractions !== step.retractions) {
        yield { type: retractions === undefined ? "step" : "redo", step };
        for (const part of step.parts) this.#told.delete(part);
      }
      for (const part of step.parts) yield* this.#newsOf(part, step, index === this.#steps.size - 1);
    }
  }

  *#newsOf(part: Part, step: Step, isNewest: boolean): Generator<Update> {
    const isNew = !this.#told.has(part);
    const told = this.#told.get(part) ?? {};
    if (told.isOver) return;
    this.#told.set(part, told);
    if (part.kind === "call") {
      const isEdited = isNewest && told.input !== part.input && canonical(told.input ?? null) !== canonical(part.input);
      if (isNew || isEdited) yield { type: "call", call: part, step };
      told.input = part.input;
      yield* progressOf(part, told);
    } else if (part.kind === "child") {
      told.isOver = part.rest !== undefined;
      if (isNew || told.isOver) yield { type: "child", child: part };
    } else if (part.kind === "question") {
      told.isOver = true;
      yield { type: "question", question: part };
    } else {
      if (isNew) yield { type: "prose-start", prose: part };
      const text = part.text.slice(told.length);
      [told.length, told.isOver] = [part.text.length, part.isWhole];
      if (text !== "") yield { type: "prose", prose: part, text };
      if (part.isWhole) yield { type: "prose-end", prose: part };
    }
  }
}

function* progressOf(call: Call, told: Told): Generator<Update> {
  const { approval, outcome } = call;
  if (approval && approval !== told.approval) yield { type: "approval", approval };
  if (approval?.decision && approval.decision !== told.decision)
    yield { type: "decision", approval, ...approval.decision };
  if (outcome) yield { type: "result", call, outcome };
  [told.approval, told.decision, told.isOver] = [approval, approval?.decision, outcome !== undefined];
}
