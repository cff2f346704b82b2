import { FairleadError } from "../../core/errors.ts";
import type { Answer, NewEvent, RunEvent } from "../../core/journal/events.ts";
import type { Journal } from "../../core/journal/journal.ts";
import { digest } from "../../core/json.ts";
import { acceptJson, acceptMessage } from "../../runtime/inputs/accept.ts";
import { submitAnswer } from "../../runtime/inputs/answer.ts";
import { checkModel, derivedRunId, startEvent } from "../../runtime/inputs/start.ts";
import { refuseMessage } from "../../runtime/inputs/submit.ts";
import { fitAnswer } from "../answers.ts";
import { obstacleTo } from "../api/access.ts";
import type { Service } from "../api/service.ts";
import type { Identity } from "../identity.ts";
import { Refusal } from "../refusal.ts";
import { type Intake, type Reply, unseen } from "./intake.ts";
import { failureOf, type Question, type Said } from "./parts.ts";
import { Transcript } from "./transcript.ts";

/** What a request comes to, as the thread stands. */
interface Plan {
  answers: Map<string, Answer>;
  events: NewEvent[];
}

/** One principal's chat with one agent, for the length of a request. No thread id can name another principal's run. */
export class Thread {
  readonly transcript: Transcript;
  readonly service: Service;
  readonly #identity: Identity;
  readonly #agent: string;
  readonly #id: string;

  private constructor(service: Service, identity: Identity, agent: string, id: string) {
    [this.service, this.#identity, this.#agent, this.#id] = [service, identity, agent, id];
    const tree = derivedRunId(digest(["thread", identity.principal.id, agent]), id);
    this.transcript = new Transcript(tree, (approvers) => obstacleTo(identity, identity, "approve", approvers));
  }

  static async read(service: Service, identity: Identity, agent: string, id: string): Promise<Thread> {
    if (service.runtime.internals.host.secrets.foundIn(id))
      throw new Refusal("usage", "The id of the thread holds a secret.");
    const thread = new Thread(service, identity, agent, id);
    await thread.#catchUp();
    return thread;
  }

  /** Adds an event to the transcript, as far as its reader may see it. */
  apply(event: RunEvent): void {
    this.transcript.apply(this.service.showEvent(this.#identity, event));
  }

  /**
   * Stores what is new in a request, and resolves once it has, with nothing if there was none. The run's events then go
   * to `onEvent` until `rested`.
   */
  async take(intake: Intake, onEvent: (event: RunEvent) => void): Promise<{ rested: Promise<unknown> } | undefined> {
    const { answers, events } = await this.#plan(intake);
    if (answers.size + events.length === 0) return undefined;
    const { runSlots, runtime } = this.service;
    const { transcript } = this;
    const addsNone = async () => transcript.last !== undefined && !transcript.last.rest;
    return runSlots.admit(this.#identity.principal, addsNone, async () => {
      const stored = Promise.withResolvers<void>();
      const rested = runtime.internals.act(transcript.tree, { onEvent }, async (journal) => {
        while (!(await this.#submit(journal, intake)));
        await this.#catchUp();
        stored.resolve();
      });
      await Promise.race([stored.promise, rested]);
      return { rested };
    });
  }

  async #catchUp(): Promise<void> {
    const { transcript } = this;
    for (const event of await this.service.runtime.internals.host.store.read(transcript.tree, transcript.cursor))
      this.apply(event);
    transcript.mute();
  }

  /** False if the run has had other input meanwhile, so that the request must be planned again. */
  async #submit(journal: Journal, intake: Intake): Promise<boolean> {
    const { host } = this.service.runtime.internals;
    await this.#catchUp();
    await journal.catchUp();
    const { answers, events } = await this.#plan(intake);
    const inputs = this.transcript.inputs + answers.size;
    for (const [wait, answer] of answers) {
      try {
        await submitAnswer(host, journal, wait, answer, { by: this.#identity.principal.id });
      } catch (error) {
        await this.#catchUp();
        if (error instanceof FairleadError && !this.transcript.waits.has(wait)) return false;
        throw error;
      }
    }
    if (events.length === 0) return true;
    return journal.submit((state) => {
      if (state.runs.size > 0) refuseMessage(state);
      const isWithdrawn = events.some((event) => event.type === "wait.answered" && !isAsked(journal, event.wait));
      return state.inputs === inputs && !isWithdrawn ? events : [];
    });
  }

  async #plan({ posted, replies, isRetry }: Intake): Promise<Plan> {
    const { host } = this.service.runtime.internals;
    const { tree, waits, cursor } = this.transcript;
    const answers = new Map<string, Answer>();
    for (const reply of replies) {
      const answer = this.#answerOf(reply);
      if (answer) answers.set(reply.wait, answer);
    }
    const said = unseen(host, this.transcript, posted);
    const newest = said.at(-1);
    if (!newest) return { answers, events: isRetry ? this.#retry(posted.at(-1)?.id) : [] };

    const left = [...waits.values()].filter(({ id }) => !answers.has(id));
    const question = left.find((wait) => wait.kind === "question");
    if (question) return { answers, events: [await this.#answerBy(newest, question)] };
    if (left[0])
      throw new Refusal(
        "conflict",
        `The approval ${left[0].id} is open. Have it approved, or deny it, and send again.`,
      );
    const messages = said.map(({ id, digest: sum, ...content }): NewEvent => {
      return { type: "message.received", run: tree, ...content, receipt: { id, digest: sum, thread: this.#id } };
    });
    return { answers, events: cursor === 0 ? [await this.#start(), ...messages] : messages };
  }

  /** Nothing for a wait that is not open: the stream says what became of it. */
  #answerOf({ wait: id, approved, reason, value }: Reply): Answer | undefined {
    const { host } = this.service.runtime.internals;
    const wait = this.transcript.waits.get(id);
    if (!wait) return undefined;
    if (value !== undefined)
      return { decision: "answered", value: host.secrets.redactValue(acceptJson("The answer", value)) };
    if (approved === undefined) return undefined;
    if (!approved) return { decision: "denied", reason: reason?.trim() ? acceptMessage(host, reason) : undefined };
    if (wait.kind === "approval" && wait.obstacle !== undefined) throw new Refusal("forbidden", wait.obstacle);
    return { decision: "approved" };
  }

  async #answerBy({ id, digest: sum, text, images, files }: Said, question: Question): Promise<NewEvent> {
    if (images ?? files) throw new Refusal("usage", "The answer to a question cannot carry an image or a PDF.");
    const fit = await fitAnswer(question.schema, text);
    if (fit.problem !== undefined)
      throw new Refusal("usage", `The answer is invalid: ${fit.problem}. The question is still open.`);
    return {
      type: "wait.answered",
      run: question.run,
      wait: question.id,
      answer: { decision: "answered", value: fit.value },
      by: this.#identity.principal.id,
      receipt: { id, digest: sum, thread: this.#id },
    };
  }

  /** A turn that failed goes on from where it was. One that is still open needs only to be told again. */
  #retry(messageId: string | undefined): NewEvent[] {
    const { last, tree } = this.transcript;
    if (last && last.said.id === messageId) {
      if (!last.rest || last.rest.status === "waiting") return [];
      if (failureOf(last.rest) && last.rest.cause !== "undo") return [{ type: "resume.requested", run: tree }];
    }
    const why = "A reply that has ended cannot be regenerated, since its calls may have had effects.";
    throw new Refusal("conflict", `${why} Send a new message, or start a new thread.`);
  }

  async #start(): Promise<NewEvent> {
    const { host, registry, source } = this.service.runtime.internals;
    const options = { principal: this.#identity.principal, workspace: true } as const;
    checkModel(host, await registry.load(this.#agent), options);
    return startEvent(host, registry.get(this.#agent), this.transcript.tree, options, source);
  }
}

function isAsked({ state }: Journal, id: string): boolean {
  return [...state.openWaits].some((wait) => wait.id === id);
}
