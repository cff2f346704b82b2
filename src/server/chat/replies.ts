import { z } from "zod";
import type { JournalEvent } from "../../core/journal/events.ts";
import { known } from "../../core/journal/state.ts";
import type { Subscription } from "../../core/records.ts";
import { escapeText } from "../../display/escape.ts";
import { type Due, Outbox } from "../../runtime/outbox/outbox.ts";
import { type Mask, pathMask } from "../api/privacy.ts";
import type { Station } from "../triggers/listener.ts";
import { approvalMessage } from "./approval.ts";
import { FOR_EVER } from "./line.ts";
import { type News, newsAtRest, newsOfQuestion } from "./news.ts";
import { heading, type Message, prose, type Service, ServiceError } from "./service.ts";
import { split } from "./split.ts";

const PAGE = 500;
const TITLE_LENGTH = 60;

const targetSchema = z.object({
  place: z.record(z.string(), z.json()),
  /** How many of the next event's messages have been posted. */
  posted: z.number().default(0),
  /** The id of each message that still has to be told how its approval was decided, by wait. */
  approvals: z.record(z.string(), z.string()).default({}),
});
type Target = z.output<typeof targetSchema>;

/** Tells each thread what its run has to say. One delivery is one message, so a retry repeats none of the others. */
export class Replies {
  readonly kind: string;
  readonly #station: Station;
  readonly #service: Service;
  readonly #hasApprovers: boolean;
  readonly #mask: Mask;
  readonly #outbox: Outbox;

  constructor(station: Station, service: Service, hasApprovers: boolean) {
    const { runtime, trigger, log } = station;
    this.kind = `${service.name}:${trigger.name}`;
    this.#station = station;
    this.#service = service;
    this.#hasApprovers = hasApprovers;
    this.#mask = pathMask(runtime);
    this.#outbox = new Outbox(runtime, { kind: this.kind, next: (each) => this.#next(each), retry: FOR_EVER, log });
  }

  close(): Promise<void> {
    return this.#outbox.close();
  }

  async #next({ tree, cursor, target: stored }: Subscription): Promise<Due> {
    const target = targetSchema.parse(stored);
    const events = await this.#station.runtime.internals.host.store.read(tree, cursor, PAGE);
    for (const event of events) {
      const due = await this.#dueFor(tree, event, target);
      if (due) return due;
    }
    return { cursor: events.at(-1)?.cursor ?? cursor };
  }

  async #dueFor(tree: string, event: JournalEvent, target: Target): Promise<Due | undefined> {
    if (event.type === "run.rested" && event.run === tree) {
      const events = await this.#station.runtime.internals.host.store.read(tree, 0, event.cursor);
      return this.#tell(newsAtRest(events, this.#mask), event, target);
    }
    if (event.type === "wait.opened" && event.request.kind === "question")
      return this.#tell([newsOfQuestion(event.request)], event, target);
    if (event.type !== "wait.opened" && event.type !== "wait.answered" && event.type !== "wait.closed")
      return undefined;

    const { [event.wait]: id, ...others } = target.approvals;
    const message = (event.type === "wait.opened" || id !== undefined) && (await this.#approval(tree, event.wait));
    if (!message) return undefined;
    const after = { ...target, approvals: others };
    return this.#due(event, after, async (signal) => {
      if (id !== undefined) return this.#service.update(target.place, id, message, signal);
      after.approvals[event.wait] = await this.#service.post(target.place, message, signal);
    });
  }

  #approval(tree: string, id: string): Promise<Message | undefined> {
    const { runtime, approvalUrl } = this.#station;
    const setting = { maxLength: this.#service.maxLength, hasApprovers: this.#hasApprovers, url: approvalUrl(id) };
    return runtime.internals.read(tree, ({ waits }) => {
      const wait = known(waits, id);
      return wait.request.kind === "approval" ? approvalMessage(wait, wait.request, setting) : undefined;
    });
  }

  #tell(news: News[], { cursor, run }: JournalEvent, target: Target): Due | undefined {
    const messages = news.flatMap(({ title, text }) =>
      split(escapeText(text), this.#service.maxLength - (title ? TITLE_LENGTH : 0)).map((piece, index) => ({
        paragraphs: [...(title && index === 0 ? [heading(title)] : []), prose(piece)],
      })),
    );
    const message = messages[target.posted];
    if (!message) return undefined;
    const posted = (target.posted + 1) % messages.length;
    return this.#due({ run, cursor: posted === 0 ? cursor : cursor - 1 }, { ...target, posted }, (signal) =>
      this.#service.post(target.place, message, signal),
    );
  }

  /** A message that the service refuses, as when the bot has left the channel, must not hold up those after it. */
  #due(
    { run, cursor }: Pick<JournalEvent, "run" | "cursor">,
    target: Target,
    send: (signal: AbortSignal) => Promise<unknown>,
  ): Due {
    const { log, trigger } = this.#station;
    const dropIfRefused = (error: unknown) => {
      if (!(error instanceof ServiceError && error.kind === "refused")) throw error;
      log("error", "chat message dropped", { trigger: trigger.name, run, error: error.message });
    };
    return { cursor, target, send: (signal) => send(signal).then(() => {}, dropIfRefused) };
  }
}
