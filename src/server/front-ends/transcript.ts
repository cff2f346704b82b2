import { type Delta, isInput, type JournalEvent, type RunEvent, wakes } from "../../core/journal/events.ts";
import { outcomeText } from "../../core/journal/history.ts";
import { digest } from "../../core/json.ts";
import type { Attachments } from "../../core/model.ts";
import type { Approval, Call, Child, Part, Prose, Question, Step, Turn } from "./parts.ts";

type EventOf<Type extends string> = Extract<JournalEvent, { type: Type }>;

/** The reply that the thread's own agent has been asked for. */
interface Draft {
  turn: Turn;
  step: Step;
  cursor: number;
  /** Its start may have been missed, so only the stored reply is shown. */
  isMuted: boolean;
}

export function digestOf(text: string, { images = [], files = [] }: Attachments = {}): string {
  return digest([text, images, files]);
}

/**
 * One run's journal, read as a chat. Stored events alone decide its steps, so every reader counts the same ones.
 * A call is shown once it starts, ends, or holds up a resting run. Thus a turn that waits ends in a step of its own,
 * with just what is to be decided: the AI SDK sends answers only when every call of the last step has one.
 */
export class Transcript {
  readonly tree: string;
  readonly turns: Turn[] = [];
  /** The open waits that a person can end. */
  readonly waits = new Map<string, Approval | Question>();
  cursor = 0;
  /** As the tree's own fold counts them. */
  inputs = 0;

  readonly #obstacleTo: (approvers?: readonly string[]) => string | undefined;
  readonly #calls = new Map<string, Call>();
  readonly #children = new Map<string, Child>();
  readonly #places = new Map<Part, { turn: Turn; step: Step }>();
  #draft: Draft | undefined;
  #handedOver: string | undefined;

  constructor(tree: string, obstacleTo: (approvers?: readonly string[]) => string | undefined) {
    this.tree = tree;
    this.#obstacleTo = obstacleTo;
  }

  get last(): Turn | undefined {
    return this.turns.at(-1);
  }

  /** Whether a later turn has begun, and nothing more will be added to this one. */
  isPast(turn: Turn): boolean {
    return turn !== this.last && turn !== this.#draft?.turn;
  }

  /** Call it when streamed text may have been missed. */
  mute(): void {
    if (this.#draft) this.#draft.isMuted = true;
  }

  /** Takes streamed text and the next stored event, and ignores any other. */
  apply(event: RunEvent): void {
    if (!("at" in event)) return this.#stream(event);
    if (event.cursor !== this.cursor + 1) return;
    this.cursor++;
    if (isInput(event)) this.inputs++;
    if (event.type === "message.received" && event.run === this.tree) this.#begin(event, event.text, event);
    const turn = this.last;
    if (!turn) return;
    if (wakes(event)) turn.rest = undefined;
    this.#foldCall(event);
    this.#foldWait(event);
    if (event.run === this.tree) this.#foldRoot(turn, event);
    else this.#foldChild(event);
  }

  #begin(
    { cursor, receipt }: EventOf<"message.received" | "wait.answered">,
    text: string,
    attached: Attachments,
  ): void {
    const { images, files } = attached;
    const id = `${this.tree}.${cursor}`;
    const said = { id: receipt?.id ?? `${id}.user`, text, images, files, digest: receipt?.digest ?? "" };
    if (this.last) this.last.rest = { status: "done" };
    this.turns.push({ id, said, steps: [] });
  }

  #foldRoot(turn: Turn, event: JournalEvent): void {
    switch (event.type) {
      case "model.requested":
        this.#retract();
        this.#draft = { turn, step: this.#freshStep(turn), cursor: event.cursor, isMuted: false };
        return;
      case "model.replied":
        return this.#reply(event.text);
      case "model.failed":
      case "model.settled":
        return this.#retract();
      case "output.accepted":
        turn.output = event.output;
        return;
      case "run.rested":
        this.#retract();
        this.#showWaits(turn);
        turn.rest = { status: event.status, cause: event.cause, reason: event.reason };
        return;
      default:
    }
  }

  #foldChild(event: JournalEvent): void {
    if (event.type === "run.started" && event.parent !== undefined) {
      const { run: id, agent, parent: parentCallId } = event;
      this.#children.set(id, { kind: "child", id, agent, parentCallId, text: "" });
    }
    const child = this.#children.get(event.run);
    if (!child) return;
    if (event.type === "model.replied") child.text = event.text;
    if (event.type === "run.rested" && event.status !== "waiting")
      child.rest = { status: event.status, cause: event.cause, reason: event.reason };
    if (event.type === "run.started" || event.type === "run.rested") this.#show(child);
  }

  #foldCall(event: JournalEvent): void {
    if (event.type === "call.proposed") {
      const { call: id, tool, input, parent: parentCallId, run } = event;
      this.#calls.set(id, { kind: "call", id, tool, input, parentCallId, child: this.#children.get(run) });
      if (run === this.tree && event.take !== undefined) this.#handedOver = id;
    }
    if (event.type !== "call.started" && event.type !== "call.finished") return;
    const call = this.#calls.get(event.call);
    if (!call) return;
    this.#show(call);
    // An approval that nobody answered has expired, was withdrawn, or was overtaken by a standing one.
    if (event.type === "call.started") {
      call.input = event.input;
      if (call.approval) call.approval.decision ??= { approved: true };
      return;
    }
    const { outcome } = event;
    call.outcome = outcome;
    if (call.approval) call.approval.decision ??= { approved: false, reason: outcomeText(outcome) };
    if (call.id === this.#handedOver && outcome.status === "ok")
      this.#show({ kind: "text", id: `${call.id}.text`, text: outcomeText(outcome), isWhole: true });
  }

  #foldWait(event: JournalEvent): void {
    if (event.type === "wait.opened") return this.#open(event);
    if (event.type !== "wait.answered" && event.type !== "wait.closed") return;
    const wait = this.waits.get(event.wait);
    this.waits.delete(event.wait);
    if (event.type === "wait.closed") return;
    const { answer } = event;
    if (answer.decision === "answered") {
      const { value } = answer;
      if (event.receipt) this.#begin(event, typeof value === "string" ? value : JSON.stringify(value), {});
    } else if (wait?.kind === "approval") {
      wait.decision = answer.decision === "approved" ? { approved: true } : { approved: false, reason: answer.reason };
    }
  }

  #open({ wait: id, run, call: callId = "", request }: EventOf<"wait.opened">): void {
    if (request.kind === "question")
      this.waits.set(id, { kind: "question", id, run, text: request.question, schema: request.schema });
    const call = this.#calls.get(callId);
    if (request.kind !== "approval" || !call) return;
    const { input, reason, preview, expiresAt, approvers } = request;
    call.input = input;
    call.approval = { kind: "approval", id, call, reason, preview, expiresAt, obstacle: this.#obstacleTo(approvers) };
    this.waits.set(id, call.approval);
  }

  #showWaits(turn: Turn): void {
    const waiting = [...this.waits.values()].map((wait) => (wait.kind === "approval" ? wait.call : wait));
    const unshown = waiting.filter((part) => this.#places.get(part)?.turn !== turn);
    // Were a call that is decided but held up left in the last step, the AI SDK would send its answer for ever.
    const isStale = waiting.length > 0 && !waiting.some((part) => this.#places.get(part)?.step === turn.steps.at(-1));
    if (unshown.length > 0 || isStale) this.#freshStep(turn);
    for (const part of unshown) this.#show(part);
  }

  /** Puts a part in the last turn. One that an earlier turn left unfinished moves, since a stream writes one turn. */
  #show(part: Part): void {
    const [turn, place] = [this.last, this.#places.get(part)];
    if (!turn || place?.turn === turn) return;
    if (place) place.step.parts = place.step.parts.filter((other) => other !== part);
    const step = turn.steps.at(-1) ?? this.#freshStep(turn);
    step.parts.push(part);
    this.#places.set(part, { turn, step });
  }

  #freshStep({ id, steps }: Turn): Step {
    const last = steps.at(-1);
    if (last?.parts.every(({ kind }) => kind === "reasoning")) return last;
    const step = { id: `${id}.${steps.length + 1}`, parts: [], retractions: 0 };
    steps.push(step);
    return step;
  }

  #stream({ type, run, cursor, text }: Delta): void {
    const draft = this.#draft;
    if (!draft || draft.isMuted || run !== this.tree || cursor < draft.cursor || type === "progress.delta") return;
    if (text !== "") proseIn(draft, type === "text.delta" ? "text" : "reasoning").text += text;
  }

  #reply(text: string): void {
    const draft = this.#draft;
    if (!draft) return;
    if (!text.startsWith(unfinishedIn(draft.step).find(({ kind }) => kind === "text")?.text ?? "")) this.#retract();
    if (text !== "") proseIn(draft, "text").text = text;
    for (const prose of unfinishedIn(draft.step)) prose.isWhole = true;
    this.#draft = undefined;
  }

  #retract(): void {
    const step = this.#draft?.step;
    this.#draft = undefined;
    const dropped = new Set<Part>(step && unfinishedIn(step));
    if (!step || dropped.size === 0) return;
    step.parts = step.parts.filter((part) => !dropped.has(part));
    step.retractions++;
  }
}

function unfinishedIn({ parts }: Step): Prose[] {
  return parts.filter((part): part is Prose => "isWhole" in part && !part.isWhole);
}

function proseIn({ step, cursor }: Draft, kind: Prose["kind"]): Prose {
  const begun = unfinishedIn(step).find((prose) => prose.kind === kind);
  if (begun) return begun;
  const prose = { kind, id: kind === "text" ? step.id : `${step.id}.thought${cursor}`, text: "", isWhole: false };
  step.parts.push(prose);
  return prose;
}
