import type { Elicitation, ElicitResponse } from "./elicitation.ts";
import type { Exchange, Question } from "./exchange.ts";

interface Unplaced {
  question: Question;
  /** The requests that may have caused it. */
  suspects: Exchange[];
}

/**
 * Gives each question of an older server to the call that it is about. Over stdio and SSE nothing in the message says
 * which that is, so a question waits until the other calls have ended. It never goes to one run on a guess between two.
 */
export class Switchboard {
  readonly #open = new Set<Exchange>();
  #unplaced: Unplaced[] = [];

  /** Gives the function to call when the request has ended. */
  join(exchange: Exchange): () => void {
    this.#open.add(exchange);
    return () => {
      this.#open.delete(exchange);
      this.#place();
    };
  }

  /** `source` is the request on whose stream the question came, and `taskId` the task that it says it is about. */
  ask(asked: Elicitation, { source, taskId }: { source?: Exchange; taskId?: string }): Promise<ElicitResponse> {
    const open = [...this.#open].filter((exchange) =>
      source ? exchange === source : taskId === undefined || exchange.taskId === taskId,
    );
    // A call that is already waiting for an answer is unlikely to be asking again.
    const working = open.filter(({ questions }) => questions.length === 0);
    return new Promise((reply) => {
      this.#unplaced.push({ question: { asked, reply }, suspects: working.length > 0 ? working : open });
      this.#place();
    });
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
    const isOneRun = new Set(suspects.map(({ runId }) => runId)).size === 1;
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
