import { isInput, type JournalEvent, type Outcome, type Rest, wakes } from "../../core/journal/events.ts";
import { canonical, type Json, type JsonObject } from "../../core/json.ts";
import type { Attachments } from "../../core/model.ts";

export type State =
  | "submitted"
  | "working"
  | "input-required"
  | "auth-required"
  | "completed"
  | "failed"
  | "canceled"
  | "rejected";

export interface Question {
  wait: string;
  run: string;
  text: string;
  schema?: JsonObject;
}

export interface Status {
  state: State;
  /** Of the event that brought it about. */
  cursor: number;
  at: number;
  note?: string;
  /** What a follow-up message answers. */
  question?: Question;
  /** It waits for one of our people, and nothing that the caller does will move it. */
  isHeld?: boolean;
}

export interface Said {
  role: "user" | "agent";
  id: string;
  value: Json;
}

export interface TaskRecord {
  id: string;
  /** Oldest first. It only grows. */
  statuses: Status[];
  status: Status;
  history: Said[];
  result: { text: string; output?: Json } & Attachments;
  /** The paths of the files that it made. */
  files: Set<string>;
  hasCalled: boolean;
}

export const isFinal = ({ state }: Pick<Status, "state">) =>
  ["completed", "failed", "canceled", "rejected"].includes(state);
export const needsCaller = ({ state }: Status) => state === "input-required" || state === "auth-required";

/** The schema of a question that sends a person to a page, as to sign in. */
const VISIT = canonical({ type: "string", enum: ["done"] });
const LINK_ROUTE = /^`(POST \/v1\/accounts\/[\w.%~-]+\/link)`/;
const HELD = "Waiting for a person on the agent's side to approve an action. No message of yours can approve it.";

/**
 * One run's journal, read as an A2A context. A task is the stretch from a caller's message to the run's next end, so a
 * task that has ended stays as it was, whatever becomes of the run.
 */
export class Conversation {
  readonly tree: string;
  readonly tasks: TaskRecord[] = [];
  /** By the caller's id for each message. */
  readonly receipts = new Map<string, { digest: string; cursor: number; task: TaskRecord }>();
  contextId = "";
  cursor = 0;
  /** These two are as the tree's own fold has them, and so tell whether this one is behind. */
  inputs = 0;
  rest: Rest | undefined;

  readonly #questions = new Map<string, Question>();
  readonly #approvals = new Set<string>();
  #principal: string | undefined;
  #handedOver: string | undefined;
  /** Since the caller last spoke: the route that links an account which a call lacked, or which the agent lacks. */
  #accounts: { refused?: string; missing?: string; hasDoneWithout?: boolean } = {};

  constructor(tree: string) {
    this.tree = tree;
  }

  /** The task that has yet to end. There is at most one. */
  get open(): TaskRecord | undefined {
    const last = this.tasks.at(-1);
    return last && !isFinal(last.status) ? last : undefined;
  }

  /** Takes the next event, and ignores any other, so that several readers may feed it. */
  apply(event: JournalEvent): void {
    if (event.cursor !== this.cursor + 1) return;
    this.cursor++;
    if (event.type === "run.started") this.#principal ??= event.principal?.id;
    if (isInput(event)) this.inputs++;
    if (wakes(event)) this.rest = undefined;
    if (event.type === "run.rested" && event.run === this.tree) this.rest = { status: event.status };
    this.#keepWaits(event);
    this.#receive(event);

    const task = this.open;
    if (!task) return;
    this.#gather(task, event);
    if (event.type === "run.rested" && event.run === this.tree) move(task, event, this.#statusAt(task, event));
    else if (event.type === "run.claimed" || (wakes(event) && task.status.state !== "submitted"))
      move(task, event, { state: "working" });
  }

  #keepWaits(event: JournalEvent): void {
    if (event.type === "wait.answered" || event.type === "wait.closed") {
      this.#questions.delete(event.wait);
      this.#approvals.delete(event.wait);
    }
    if (event.type !== "wait.opened") return;
    const { wait, run, request } = event;
    if (request.kind === "approval") this.#approvals.add(wait);
    if (request.kind === "question")
      this.#questions.set(wait, { wait, run, text: request.question, schema: request.schema });
  }

  #receive(event: JournalEvent): void {
    if ((event.type !== "message.received" && event.type !== "wait.answered") || !event.receipt) return;
    const { id, digest, thread } = event.receipt;
    const task = this.open ?? this.#begin(event);
    const value = event.type === "message.received" ? event.text : "value" in event.answer ? event.answer.value : null;
    task.history.push({ role: "user", id, value });
    this.receipts.set(id, { digest, cursor: event.cursor, task });
    this.contextId = thread;
    this.#accounts = {};
  }

  #begin({ cursor, at }: JournalEvent): TaskRecord {
    const status: Status = { state: "submitted", cursor, at };
    const id = this.tasks.length === 0 ? this.tree : `${this.tree}.${this.tasks.length + 1}`;
    const task = {
      id,
      status,
      statuses: [status],
      history: [],
      result: { text: "" },
      files: new Set<string>(),
      hasCalled: false,
    };
    this.tasks.push(task);
    return task;
  }

  #gather(task: TaskRecord, event: JournalEvent): void {
    const isOfRoot = event.run === this.tree;
    switch (event.type) {
      case "model.replied":
        if (isOfRoot) task.result = { text: event.text };
        return;
      case "output.accepted":
        if (isOfRoot) task.result = { text: "", output: event.output };
        return;
      case "call.proposed":
        task.hasCalled = true;
        if (isOfRoot && event.take !== undefined) this.#handedOver = event.call;
        return;
      case "call.recorded":
        if (event.fact.type === "artifact") task.files.add(event.fact.path);
        return;
      case "warning.raised":
        this.#accounts.missing ??= this.#linkRouteIn(event.message);
        return;
      case "call.finished":
        if (event.outcome.status === "error" && event.outcome.kind === "permission")
          this.#accounts.refused ??= this.#linkRouteIn(event.outcome.message);
        if (event.outcome.status === "ok") this.#accounts.hasDoneWithout = true;
        if (event.outcome.status === "ok" && event.call === this.#handedOver) task.result = resultOf(event.outcome);
        return;
      default:
    }
  }

  /** An error may quote outside text, so only `ServerAccess.notLinked` counts, and only about this run's principal. */
  #linkRouteIn(message: string): string | undefined {
    const [, rest = ""] = message.split(`has no account linked for \`${this.#principal}\`. To link one, send `);
    return LINK_ROUTE.exec(rest)?.[1];
  }

  #statusAt(task: TaskRecord, { status, cause, reason }: Rest): Omit<Status, "cursor" | "at"> {
    if (status === "waiting") {
      const [question] = this.#questions.values();
      if (question)
        return { state: isVisit(question) ? "auth-required" : "input-required", note: question.text, question };
      return this.#approvals.size > 0 ? { state: "working", note: HELD, isHeld: true } : { state: "working" };
    }
    if (cause === "cancelled") return { state: "canceled", note: reason };
    if (cause === "refusal") return { state: "rejected", note: reason };
    if (cause === "interrupted" || cause === "unavailable")
      return { state: "working", note: "The work is paused until the agent's operator resumes it.", isHeld: true };

    const { refused, missing, hasDoneWithout } = this.#accounts;
    const route = refused ?? (hasDoneWithout ? undefined : missing);
    if (route !== undefined && (status === "done" || cause === "tool")) {
      const how = `An account of yours must be linked. Send \`${route}\` with your credential, open the URL that it gives, and then send this task a message.`;
      return { state: "auth-required", note: `${task.result.text}\n\n${how}`.trim() };
    }
    return status === "done" ? { state: "completed" } : { state: "failed", note: reason };
  }
}

export function isVisit({ schema }: Question): boolean {
  return canonical(schema ?? {}) === VISIT;
}

function resultOf({ output, text, images, files }: Extract<Outcome, { status: "ok" }>): TaskRecord["result"] {
  return {
    text: text ?? "",
    output: text !== undefined && typeof output === "string" ? undefined : output,
    images,
    files,
  };
}

function move(task: TaskRecord, { cursor, at }: JournalEvent, next: Omit<Status, "cursor" | "at">): void {
  if (next.state === task.status.state && next.note === task.status.note) return;
  task.statuses.push((task.status = { ...next, cursor, at }));
  if (needsCaller(task.status))
    task.history.push({ role: "agent", id: `${task.id}/${cursor}`, value: next.note ?? "" });
}
