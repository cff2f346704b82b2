import {
  RequestMalformedError,
  TaskNotCancelableError,
  TaskNotFoundError,
  UnsupportedOperationError,
} from "@a2a-js/sdk/errors";
import type { NewEvent, Receipt } from "../../core/journal/events.ts";
import type { Journal } from "../../core/journal/journal.ts";
import { rootOf } from "../../core/journal/state.ts";
import { digest, type Json } from "../../core/json.ts";
import { checkModel, startEvent } from "../../runtime/inputs/start.ts";
import { fitAnswer } from "../answers.ts";
import type { Service } from "../api/service.ts";
import { type Conversation, isFinal, isVisit, type Question } from "./conversation.ts";
import { type Caller, Conversations, type Found, markOf, treeOf } from "./conversations.ts";
import type { Intake } from "./intake.ts";

const CANCEL_WAIT_MS = 10_000;

/**
 * Turns what a caller asks into a run's input. The only inputs made here are a message, the answer to a question and a
 * request to cancel: nothing that a caller sends can decide an approval.
 */
export class Tasks {
  readonly conversations: Conversations;
  readonly #service: Service;

  constructor(service: Service) {
    this.#service = service;
    this.conversations = new Conversations(service.runtime.internals.host.store);
  }

  /** Another caller's task is refused just as one that is not there. */
  async find(caller: Caller, taskId: unknown): Promise<Found> {
    if (typeof taskId !== "string" || taskId === "") throw new RequestMalformedError("The id of a task is needed.");
    const found = await this.conversations.find(taskId, caller);
    if (!found) throw new TaskNotFoundError("There is no such task.");
    return found;
  }

  /** Resolves once the message is stored, at `cursor`, now or by an earlier request. `context` is for a new run. */
  async send(caller: Caller, message: Intake, context: unknown): Promise<Found & { cursor: number }> {
    const contextId = await this.#contextOf(caller, message);
    const tree = treeOf(caller, contextId);
    const receipt = { id: message.id, digest: message.digest, thread: contextId };
    const addsNone = async () => {
      const { cursor, rest, receipts } = await this.conversations.read(tree);
      return receipts.has(message.id) || (cursor > 0 && !rest);
    };
    await this.#service.runSlots.admit(caller.principal, addsNone, () =>
      this.#submit(tree, 0, async (conversation) => {
        if (isRepeat(conversation, message)) return [];
        const open = requireRoom(conversation, message);
        if (open?.status.question) return [await answer(caller, open.status.question, message, receipt)];
        const labels = [{ kind: "untrusted", source: "A2A caller" } as const];
        const { text, attachments } = message;
        const start = conversation.cursor === 0 ? [await this.#start(caller, tree, context)] : [];
        return [...start, { type: "message.received", run: tree, text, ...attachments, labels, receipt }];
      }),
    );
    const conversation = await this.conversations.read(tree);
    const stored = conversation.receipts.get(message.id);
    if (!stored) throw new TaskNotFoundError("The task has just been removed.");
    return { conversation, task: stored.task, cursor: stored.cursor };
  }

  async cancel(caller: Caller, taskId: string): Promise<Found> {
    const { tree } = (await this.find(caller, taskId)).conversation;
    await this.#submit(tree, CANCEL_WAIT_MS, async ({ open }) =>
      open?.id === taskId ? [{ type: "cancel.requested", run: tree, by: caller.principal.id }] : [],
    );
    const found = await this.find(caller, taskId);
    const { status } = found.task;
    if (isFinal(status) && status.state !== "canceled")
      throw new TaskNotCancelableError(`The task has already ended as ${status.state}.`);
    return found;
  }

  /** A message that names no context gets one from its own id, so that its repeat meets it in the same journal. */
  async #contextOf(caller: Caller, { id, taskId, contextId }: Intake): Promise<string> {
    if (taskId === undefined) return contextId ?? `ctx_${digest([markOf(caller), id]).slice(0, 24)}`;
    const actual = (await this.find(caller, taskId)).conversation.contextId;
    if ((contextId ?? actual) === actual) return actual;
    throw new RequestMalformedError("`message.contextId` is not the context of that task. Leave it out.");
  }

  async #start({ principal, agent }: Caller, tree: string, given: unknown): Promise<NewEvent> {
    const { host, registry, source } = this.#service.runtime.internals;
    const definition = registry.get(agent);
    const options = { principal, workspace: true, context: definition.context && given } as const;
    checkModel(host, await registry.load(agent), options);
    return { ...(await startEvent(host, definition, tree, options, source)), request: markOf({ principal, agent }) };
  }

  /** Stores what `decide` gives, and has it decide again if the run has rested or had other input meanwhile. */
  async #submit(
    tree: string,
    waitMs: number,
    decide: (conversation: Conversation) => Promise<NewEvent[]>,
  ): Promise<void> {
    for (;;) {
      const conversation = await this.conversations.read(tree);
      const { inputs, rest } = conversation;
      const events = await decide(conversation);
      if (events.length === 0) return;
      const isCurrent = ({ state }: Journal) =>
        state.inputs === inputs && (state.runs.size === 0 || rootOf(state).rest?.status === rest?.status);
      let isStored = false;
      const options = { waitMs };
      await this.#service.runtime.internals.act(tree, options, async (journal) => {
        isStored = await journal.submit(() => (isCurrent(journal) ? events : []));
        if (!isStored) options.waitMs = 0;
      });
      if (isStored) return;
    }
  }
}

function isRepeat({ receipts }: Conversation, message: Intake): boolean {
  const earlier = receipts.get(message.id);
  if (!earlier) return false;
  if (earlier.digest === message.digest && (message.taskId ?? earlier.task.id) === earlier.task.id) return true;
  throw new RequestMalformedError("This `messageId` has already been used, for another message. Use a new one.");
}

/** The task that the message goes on with. Nothing if it may start one. */
function requireRoom({ open, rest, cursor }: Conversation, { taskId }: Intake): Found["task"] | undefined {
  if (taskId !== undefined) {
    if (open?.id === taskId) return open;
    throw new UnsupportedOperationError(
      "The task has ended, and takes no more messages. To go on, send its `contextId` with no `taskId`.",
    );
  }
  if (open)
    throw new UnsupportedOperationError(
      `A context has one open task at a time, and this one has ${open.id}. Send that as \`taskId\`, cancel it, or use another context.`,
    );
  if (cursor > 0 && (!rest || rest.status === "waiting"))
    throw new UnsupportedOperationError(
      "The context's run has work that did not come by A2A. Try again later, or use another context.",
    );
  return undefined;
}

async function answer({ principal }: Caller, question: Question, message: Intake, receipt: Receipt): Promise<NewEvent> {
  if (Object.keys(message.attachments).length > 0)
    throw new RequestMalformedError("The answer to a question cannot carry an image or a PDF. Send text or data.");
  const value = isVisit(question) ? "done" : await valueFor(question, message);
  const { run, wait } = question;
  return { type: "wait.answered", run, wait, answer: { decision: "answered", value }, by: principal.id, receipt };
}

async function valueFor({ schema }: Question, { data, text }: Intake): Promise<Json> {
  const fit = await fitAnswer(schema, text, data);
  if (fit.problem === undefined) return fit.value;
  throw new RequestMalformedError(`The answer is invalid: ${fit.problem}. The task still waits for one.`);
}
