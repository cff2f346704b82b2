import { AsyncLocalStorage } from "node:async_hooks";
import type { ToolContext } from "../../core/tool-context.ts";
import type { Connection, Request } from "./connection.ts";
import type { Elicitation, ElicitResponse } from "./elicitation.ts";

/** A request from an older server, which holds one of ours open until it is answered. */
export interface Question {
  asked: Elicitation;
  reply(response: ElicitResponse): void;
}

/** Over Streamable HTTP a question comes down the stream of the request that caused it, and so in its context. */
export const sender = new AsyncLocalStorage<Exchange>();

/** One request in flight. It may outlast the execution that sent it, when the server asks a question first. */
export class Exchange {
  readonly connection: Connection;
  readonly runId: string;
  /** For a request about a task. */
  readonly taskId: unknown;
  /** Those that have no answer yet, oldest first. */
  readonly questions: Question[] = [];

  readonly #controller = new AbortController();
  readonly #reply: Promise<{ result: Record<string, unknown> }>;
  #asked: ((next: { question: Question }) => void) | undefined;
  #context: ToolContext | undefined;

  constructor(connection: Connection, request: Request, runId: string) {
    this.connection = connection;
    this.runId = runId;
    this.taskId = request.params?.taskId;
    const leave = connection.switchboard.join(this);
    const onProgress = (text: string) => this.#context?.progress(text);
    this.#reply = sender
      .run(this, () => connection.request(request, this.#controller.signal, onProgress))
      .then((result) => ({ result }))
      .finally(() => {
        leave();
        for (const question of this.questions.splice(0)) question.reply({ action: "cancel" });
      });
    // Nobody is listening while the call is paused.
    this.#reply.catch(() => {});
  }

  get isCancelled(): boolean {
    return this.#controller.signal.aborted;
  }

  /** The result, or a question that comes first. Meanwhile the context gets the progress, and its signal cancels. */
  async next(context: ToolContext): Promise<{ result: Record<string, unknown> } | { question: Question }> {
    const { signal } = context;
    const cancel = () => this.cancel(signal.reason);
    const [question] = this.questions;
    if (signal.aborted) cancel();
    else if (question) return { question };
    signal.addEventListener("abort", cancel);
    this.#context = context;
    try {
      return await Promise.race([this.#reply, new Promise<{ question: Question }>((asked) => (this.#asked = asked))]);
    } finally {
      signal.removeEventListener("abort", cancel);
      this.#context = undefined;
    }
  }

  ask(question: Question): void {
    this.questions.push(question);
    this.#asked?.({ question });
  }

  /** Answers the oldest question, unless the request has ended without it. */
  answer(response: ElicitResponse): void {
    this.questions.shift()?.reply(response);
  }

  cancel(reason: unknown): void {
    this.#controller.abort(reason);
  }
}
