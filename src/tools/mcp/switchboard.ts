import type { Elicitation, ElicitResponse } from "./elicitation.ts";
import type { Exchange, Question } from "./exchange.ts";

/** A server does not say when it has stopped work on a cancelled request, so for this long it may still be the asker. */
const LINGER_MS = 60_000;
/** The same, for one that was at a question, and so hears of the cancel at once. */
const LINGER_AT_QUESTION_MS = 1000;

interface Unplaced {
  question: Question;
  /** The requests that may have caused it. */
  suspects: Exchange[];
  /** The runs of the cancelled requests that may have. */
  strays: string[];
}

interface Origin {
  /** The request on whose stream the question came. */
  source?: Exchange;
  /** The task that the question says it is about. */
  taskId?: string;
  /** Aborts if the server takes the question back. */
  withdrawn: AbortSignal;
}

/**
 * Gives each question of an older server to the call that it is about. Over stdio and SSE nothing in the message says
 * which that is, so a question waits until the other calls have ended. It never goes to one run on a guess between two.
 */
export class Switchboard {
  readonly #open = new Set<Exchange>();
  #unplaced: Unplaced[] = [];
  #cancelled: { runId: string; until: number }[] = [];

  /** Gives the function to call when the request has ended. */
  join(exchange: Exchange): () => void {
    this.#open.add(exchange);
    return () => {
      this.#open.delete(exchange);
      if (exchange.isCancelled) this.#linger(exchange);
      this.#place();
    };
  }

  ask(asked: Elicitation, { source, taskId, withdrawn }: Origin): Promise<ElicitResponse> {
    const open = [...this.#open].filter((exchange) =>
      source ? exchange === source : taskId === undefined || exchange.taskId === taskId,
    );
    // A call that is already waiting for an answer is unlikely to be asking again.
    const working = open.filter(({ questions }) => questions.length === 0);
    const suspects = working.length > 0 ? working : open;
    const strays = source || taskId !== undefined ? [] : this.#lingering().map(({ runId }) => runId);
    return new Promise((reply) => {
      const unplaced = { question: { asked, reply }, suspects, strays };
      this.#unplaced.push(unplaced);
      withdrawn.addEventListener("abort", () => {
        if (!this.#unplaced.includes(unplaced)) return;
        this.#unplaced = this.#unplaced.filter((each) => each !== unplaced);
        reply({ action: "cancel" });
      });
      this.#place();
    });
  }

  #linger(exchange: Exchange): void {
    const { runId, questions } = exchange;
    const until = Date.now() + (questions.length > 0 ? LINGER_AT_QUESTION_MS : LINGER_MS);
    this.#cancelled = [...this.#lingering(), { runId, until }];
    for (const { suspects, strays } of this.#unplaced) if (suspects.includes(exchange)) strays.push(runId);
  }

  #lingering() {
    return this.#cancelled.filter(({ until }) => Date.now() < until);
  }

  #place(): void {
    for (const each of this.#unplaced) each.suspects = each.suspects.filter((suspect) => this.#open.has(suspect));
    const due = this.#unplaced
      .toSorted((a, b) => a.suspects.length - b.suspects.length)
      .find(({ suspects }) => this.#among(suspects).length >= suspects.length);
    if (!due) return;
    // Every one of these calls is now held up by a question, so waiting would tell no more.
    const { suspects } = due;
    const settled = this.#among(suspects);
    const runs = [...suspects.map(({ runId }) => runId), ...settled.flatMap(({ strays }) => strays)];
    const isOneRun = new Set(runs).size === 1;
    this.#unplaced = this.#unplaced.filter((each) => !settled.includes(each));
    for (const [index, { question }] of settled.entries()) {
      const owner = isOneRun ? (suspects[index] ?? suspects[0]) : undefined;
      if (owner) owner.ask(question);
      else question.reply({ action: "cancel" });
    }
    for (const each of this.#unplaced) each.suspects = each.suspects.filter((suspect) => !suspects.includes(suspect));
    this.#place();
  }

  /** The questions that can only have come from these requests. */
  #among(exchanges: Exchange[]): Unplaced[] {
    return this.#unplaced.filter(({ suspects }) => suspects.every((suspect) => exchanges.includes(suspect)));
  }
}
