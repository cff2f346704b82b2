import { randomUUID } from "node:crypto";
import { FairleadError } from "../../core/errors.ts";
import { isOpen, known } from "../../core/journal/state.ts";
import type { Run, Wait } from "../../core/journal/view.ts";
import { digest, type JsonObject } from "../../core/json.ts";
import { shorten } from "../../core/text.ts";
import { escapeLine } from "../../display/escape.ts";
import { submitAnswer } from "../../runtime/inputs/answer.ts";
import { reasonToIgnore } from "../../runtime/triggers/events.ts";
import { runFor } from "../../runtime/triggers/hand-in.ts";
import { deliveryIdOf, MAX_PENDING } from "../../runtime/triggers/intake.ts";
import { fitAnswer } from "../answers.ts";
import type { Station } from "../triggers/listener.ts";
import { argumentsOf, verdictOf } from "./approval.ts";
import type { Line } from "./line.ts";
import { Replies } from "./replies.ts";
import { type Decision, prose, type Service } from "./service.ts";

/** A person's message to the agent. */
export interface Heard {
  /** The same however often, and as whichever event, the message comes. */
  id: string;
  sender: string;
  /** The thread. */
  key: string;
  place: JsonObject;
  /** The sender's own words. */
  text: string;
  /** What the sender forwarded or quoted. */
  payload?: JsonObject;
}

const NO_WORDS = "(This message has no words of its sender's own.)";
const IS_ANSWER = "It replies to a question.";
const AT_ONCE = { waitMs: 0 };

/** What is the same in Slack and Telegram: who may speak, what a message does to its thread's run, and who may decide. */
export class Chat {
  readonly #station: Station;
  readonly #service: Service;
  readonly #line: Line;
  readonly #approvers: readonly string[];
  readonly #replies: Replies;

  constructor(station: Station, service: Service, line: Line, approvers: readonly string[] = []) {
    this.#station = station;
    this.#service = service;
    this.#line = line;
    this.#approvers = approvers;
    this.#replies = new Replies(station, service, approvers.length > 0);
  }

  /** Resolves once the message is durable. It answers the run's open question, if there is one. */
  async hear(heard: Heard): Promise<void> {
    const { runtime, trigger } = this.#station;
    const { id, sender, key, place, text, payload } = heard;
    const isOwnWords = payload === undefined && text !== "";
    const run = isOwnWords && this.#mayTalk(heard) ? await this.#runOf(key) : undefined;
    const question = run?.waits.find((wait) => wait.kind === "question");
    // It may have answered one already, in a process that died before it had recorded that.
    const hasAnswered = run && (await runtime.internals.read(run.id, ({ receipts }) => receipts.has(id)));
    if (hasAnswered) return this.once(heard, IS_ANSWER, async () => undefined);
    if (run && question) return this.once(heard, IS_ANSWER, () => this.#answer(run.id, question, heard));
    const replyTo = { kind: this.#replies.kind, target: { place } };
    await runtime.triggers.take(trigger.name, {
      id,
      type: "message",
      sender,
      key,
      text: text || NO_WORDS,
      payload,
      replyTo,
    });
  }

  /**
   * Acts on a message that is not for the model, unless it is a repeat or its sender may not talk. `act` gives the reply.
   * The message is recorded only afterwards, so a crash loses nothing, and `act` must be harmless to repeat.
   */
  async once(heard: Heard, why: string, act: () => Promise<string | undefined>): Promise<void> {
    const { runtime, trigger } = this.#station;
    const { id, sender, key, place } = heard;
    const mayTalk = this.#mayTalk(heard);
    const query = { prefix: deliveryIdOf(trigger, id), limit: 1 };
    if ((await runtime.internals.host.store.deliveries.list(query)).length > 0) return;
    const reply = mayTalk ? await act().catch(refusalIn) : undefined;
    const terms = { ignoredFor: mayTalk ? why : undefined };
    const { isRepeat } = await runtime.triggers.take(trigger.name, { id, type: "message", sender, key }, terms);
    if (isRepeat || reply === undefined) return;
    const message = { paragraphs: [prose(shorten(escapeLine(reply), 1000))] };
    this.#line.aside(() => this.#service.post(place, message, AbortSignal.timeout(10_000)));
  }

  /** Cancels the thread's run, and drops the messages that wait their turn. Gives a reply, unless the run will itself. */
  async stop({ key, sender }: Heard): Promise<string | undefined> {
    const { runtime } = this.#station;
    const by = this.#nameOf(sender);
    const reason = `${by} stopped it.`;
    const queued = await this.#deliveries(key, "pending");
    for (const delivery of queued) {
      const dropped = { ...delivery, status: "ignored", reason, dueAt: undefined, revision: randomUUID() } as const;
      await runtime.internals.host.store.deliveries.change(dropped, delivery.revision);
    }
    const run = await this.#runOf(key);
    if (!run || run.status === "done" || run.status === "failed" || run.cause === "cancelled")
      return queued.length > 0 ? "Stopped." : "There is nothing to stop.";
    await runtime.cancel(run.id, { by, reason, ...AT_ONCE });
    return undefined;
  }

  /** Whether the thread has a run, or is about to. */
  async has(key: string): Promise<boolean> {
    for (const status of ["pending", "working"] as const)
      if ((await this.#deliveries(key, status)).length > 0) return true;
    return (await this.#station.runtime.internals.host.store.find(this.#runId(key))).length > 0;
  }

  /** Decides on an approval. Gives the reason why not, which is for the one who pressed. */
  async press(user: string, id: string, decision: Decision): Promise<string | undefined> {
    const { runtime, trigger, log } = this.#station;
    const { store } = runtime.internals.host;
    const by = this.#nameOf(user);
    if (!this.#approvers.includes(user)) {
      log("warn", "press refused", { trigger: trigger.name, by });
      return "Only this chat's approvers may decide, and you are not one.";
    }
    const { tree } = (id.startsWith("wait_") ? await store.find(id) : []).find((each) => each.id === id) ?? {};
    if (tree === undefined || !(await store.subscriptions({ tree })).some(({ kind }) => kind === this.#replies.kind))
      return "This button is for no run of this chat.";

    const obstacle = await runtime.internals.read(tree, ({ waits }) => {
      const wait = known(waits, id);
      if (wait.request.kind !== "approval") return "This button is for no approval.";
      if (!isOpen(wait)) return `This was already ${verdictOf(wait)}.`;
      const isUnseen = decision === "approve" && argumentsOf(wait.request, this.#service.maxLength).isCut;
      return isUnseen ? "The arguments are too long to show here. Approve it in the console." : undefined;
    });
    return obstacle ?? runtime[decision](id, { by, ...AT_ONCE }).then(() => undefined, refusalIn);
  }

  async close(): Promise<void> {
    await Promise.all([this.#replies.close(), this.#line.close()]);
  }

  /** Gives the reason why the message is no answer, if it is none. */
  async #answer(
    tree: string,
    question: Extract<Wait, { kind: "question" }>,
    { id, sender, key, text }: Heard,
  ): Promise<string | undefined> {
    const { internals } = this.#station.runtime;
    const { host } = internals;
    const fit = await fitAnswer(question.schema, text);
    if (fit.problem !== undefined) return `That does not answer the question: ${fit.problem}.`;
    const value = host.secrets.redactValue(fit.value);
    const options = { by: this.#nameOf(sender), receipt: { id, digest: digest(value), thread: key } };
    await internals.act(tree, AT_ONCE, (journal) =>
      submitAnswer(host, journal, question.id, { decision: "answered", value }, options),
    );
    return undefined;
  }

  #mayTalk({ id, sender }: Heard): boolean {
    return reasonToIgnore(this.#station.trigger, { id, type: "message", sender }) === undefined;
  }

  #nameOf(user: string): string {
    return `${this.#service.name}:${user}`;
  }

  #runId(key: string): string {
    return runFor(this.#station.trigger, { id: "", key, replays: 0 });
  }

  async #runOf(key: string): Promise<Run | undefined> {
    const { runtime } = this.#station;
    const [found] = await runtime.internals.host.store.find(this.#runId(key));
    return found && runtime.get(found.id);
  }

  async #deliveries(key: string, status: "pending" | "working") {
    const { runtime, trigger } = this.#station;
    const all = await runtime.internals.host.store.deliveries.list({
      trigger: trigger.name,
      status,
      limit: MAX_PENDING,
    });
    return all.filter((delivery) => delivery.key === key);
  }
}

/** The runtime's refusals are for the person. Any other error leaves the event unacknowledged. */
function refusalIn(error: unknown): string {
  if (error instanceof FairleadError && error.code !== "store") return error.message;
  throw error;
}
