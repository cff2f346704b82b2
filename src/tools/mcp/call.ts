import { setTimeout as sleep } from "node:timers/promises";
import { ToolError } from "../../core/errors.ts";
import { isRecord } from "../../core/json.ts";
import type { ToolContext } from "../../core/tool-context.ts";
import { ToolPause } from "../../core/tool-result.ts";
import { Answers } from "./answers.ts";
import { ClientInput, elicited } from "./client-input.ts";
import type { Connection, Request } from "./connection.ts";
import { type Elicitation, type ElicitResponse, toQuestion, toResponse } from "./elicitation.ts";
import { Exchange } from "./exchange.ts";
import { isResourceMissing, isSessionLost } from "./failures.ts";
import type { Link } from "./link.ts";
import { type Operation, readRelayed } from "./operations.ts";
import { readPauseState, type Round, type Stage } from "./pause-state.ts";
import { firstRound, isStateRefused, nextRound, readQuestions, roundAfterRefusal, roundParams } from "./rounds.ts";
import { askAfter, pollDelay, statusMessage, taskFailure, type TaskHandle, taskIn } from "./tasks.ts";
import { Undelivered } from "./undelivered.ts";

/** Between rounds in which a server asks nothing, and only wants to be called again. */
const BREATH_MS = 100;

type Fields = Record<string, unknown>;
/** How an execution ends: with the server's result, or in a wait. */
type Step = Fields | ToolPause;

/** One execution of a call: from its start or its last pause, to its result or its next pause. */
export class Call {
  readonly #link: Link;
  readonly #operation: Operation;
  readonly #request: Request;
  readonly #context: ToolContext;
  readonly #undelivered: Undelivered;
  readonly #client: ClientInput;
  #answers = new Answers();
  /** The server has begun the work, so no failure from here on shows that nothing happened. */
  #isUnderway = false;
  #hasStartedAgain = false;
  #connection: Connection | undefined;

  constructor(link: Link, operation: Operation, input: unknown, context: ToolContext) {
    this.#link = link;
    this.#operation = operation;
    this.#client = new ClientInput(link.name, context.caller);
    this.#request = { ...operation.request(isRecord(input) ? input : {}), capabilities: this.#client.capabilities };
    this.#context = context;
    this.#undelivered = new Undelivered(context, [link.name, this.#request.params]);
  }

  async run(): Promise<unknown> {
    const step = await this.#resume().catch((error: unknown) => {
      const failure = this.#link.explain(error, this.#connection, this.#context.signal);
      const { message, kind, retryAfterMs } = failure;
      throw this.#isUnderway ? new ToolError(message, { kind, retryAfterMs, uncertain: true }) : failure;
    });
    if (step instanceof ToolPause) return step;
    return this.#context.caller ? readRelayed(this.#operation, step, this.#context) : this.#operation.read(step);
  }

  async #resume(): Promise<Step> {
    const { resumed } = this.#context;
    if (!resumed) return this.#send(firstRound());
    const state = readPauseState(resumed.state);
    this.#answers = new Answers(state);
    const { answer } = resumed;
    const respond = (asked: Elicitation) =>
      this.#answers.note(asked, state.isForClient ? elicited(answer) : toResponse(asked, answer));
    if (state.at === "round") {
      if (state.isForClient) return this.#complete(this.#client.receive(state.round, answer, this.#answers));
      const [question] = state.round.questions;
      return this.#complete(state.round, question && respond(question[1]));
    }
    this.#isUnderway = true;
    if (state.at === "task") {
      const { task, question } = state;
      return this.#poll(task, question && [question[0], respond(question[1])]);
    }
    const response = respond(state.asked);
    const exchange = this.#link.release(state.exchange);
    if (exchange?.connection.isGone === false) {
      exchange.answer(response);
      const step = await this.#follow(exchange, state.task);
      return state.task ? step : this.#carryOn(firstRound(), step);
    }
    if (!state.task) return this.#loseHeld();
    this.#answers.rewind();
    return this.#poll(state.task);
  }

  async #send(round: Round, mayRenewSession = true): Promise<Step> {
    const connection = await this.#connect();
    if (this.#context.signal.aborted) {
      throw new ToolError("The call was cancelled before it was sent.", { kind: "transient" });
    }
    this.#link.checkCurrent(this.#operation);
    const { hasSession } = connection;
    const request = { ...this.#request, params: { ...this.#request.params, ...roundParams(round) } };
    let step: Step;
    try {
      step = await this.#follow(new Exchange(connection, request, this.#context.runId));
    } catch (error) {
      if (this.#isUnderway) throw error;
      if (isResourceMissing(request.method, error)) throw new ToolError(error.message, { kind: "input" });
      if (hasSession && isSessionLost(error)) {
        connection.retire();
        if (mayRenewSession) return this.#send(round, false);
      }
      // A server that has restarted may no longer be able to read the state that it gave out.
      if (round.requestState !== undefined && !this.#hasStartedAgain && isStateRefused(error))
        return this.#startAgain();
      const refused = roundAfterRefusal(this.#link.name, round, error);
      if (refused) return this.#complete(refused);
      throw error;
    }
    return this.#carryOn(round, step);
  }

  /** A reply may be a call for another round, or a task, in place of the result. */
  async #carryOn(round: Round, step: Step): Promise<Step> {
    const { name } = this.#link;
    if (step instanceof ToolPause) return step;
    if (step.resultType === "input_required") {
      const next = nextRound(name, round, step, this.#client.abilities);
      if (next.questions.length === 0 && !next.forClient) await sleep(BREATH_MS);
      return this.#complete(next);
    }
    const started = taskIn(name, step);
    return started ? this.#wait(started.task, started.status) : step;
  }

  /** Puts a round's questions, to a client together or to a person one at a time, then sends it. `given` answers the first. */
  async #complete(round: Round, given?: ElicitResponse): Promise<Step> {
    const forClient = this.#client.askRound(round, this.#answers);
    if (forClient) return new ToolPause({ ...this.#pauseAt({ at: "round", round }, true), ...forClient });
    const [first, ...questions] = round.questions;
    if (!first) return this.#send(round);
    const [key, asked] = first;
    const response = given ?? this.#answers.recall(asked);
    if (!response) return this.#pause({ at: "round", round }, asked);
    if (round.isRefusal && response.action !== "accept") {
      const message = `The MCP server \`${this.#link.name}\` needs a page to be visited first, and that was declined.`;
      throw new ToolError(message, { kind: "permission" });
    }
    return this.#complete({ ...round, questions, responses: { ...round.responses, [key]: response } });
  }

  /** Waits on a request in flight. If an older server asks a question first, the request is held across the pause. */
  async #follow(exchange: Exchange, task?: TaskHandle): Promise<Step> {
    this.#connection = exchange.connection;
    const next = await exchange.next(this.#context);
    if ("result" in next) return next.result;
    this.#isUnderway = true;
    const { asked } = next.question;
    this.#answers.spare.push(...(await this.#undelivered.take(asked)));
    const response = this.#answers.recall(asked);
    if (!response) return this.#pause({ at: "held", exchange: this.#link.hold(exchange), asked, task }, asked);
    exchange.answer(response);
    return this.#follow(exchange, task);
  }

  async #poll(task: TaskHandle, answer?: [string, ElicitResponse]): Promise<Step> {
    const connection = await this.#connect();
    const { signal, runId } = this.#context;
    const { name } = this.#link;
    const status = await askAfter(connection, task, answer, signal);
    if (!status) return this.#lose("this task");
    if (status.status === "working") return this.#wait(task, status);
    if (connection.isLegacy && status.status !== "cancelled") {
      // In the older era, this request brings the task's questions as well as its result.
      return this.#follow(
        new Exchange(connection, { method: "tasks/result", params: { taskId: task.id } }, runId),
        task,
      );
    }
    if (status.status === "completed" && isRecord(status.result)) return status.result;
    if (status.status !== "input_required") throw taskFailure(name, status);
    const question = readQuestions(name, status.inputRequests).find(([key]) => !task.answered.includes(key));
    if (!question) return this.#wait(task, status);
    const [key, asked] = question;
    const response = this.#answers.recall(asked);
    return response ? this.#poll(task, [key, response]) : this.#pause({ at: "task", task, question }, asked);
  }

  async #loseHeld(): Promise<Step> {
    const work = "the call that was waiting for this answer";
    const accepted = this.#answers.given.filter(({ response }) => response.action === "accept");
    if (this.#context.resumed?.harmless || accepted.length === 0) return this.#lose(work);
    await this.#undelivered.keep(accepted);
    return this.#lose(work, " The answer is kept for the next call with the same arguments.");
  }

  #lose(work: string, note = ""): Promise<Step> {
    if (this.#context.resumed?.harmless) return this.#startAgain();
    const message = `The MCP server \`${this.#link.name}\` no longer has ${work}, as happens after a restart.${note}`;
    throw new ToolError(message, { kind: "contract", uncertain: true });
  }

  #startAgain(): Promise<Step> {
    this.#isUnderway = false;
    this.#hasStartedAgain = true;
    this.#answers.rewind();
    return this.#send(firstRound());
  }

  #wait(task: TaskHandle, status: Fields): ToolPause {
    const said = statusMessage(status);
    if (said) this.#context.progress(said);
    return new ToolPause({
      ...this.#pauseAt({ at: "task", task: { ...task, polls: task.polls + 1 } }),
      ms: pollDelay(task, status, this.#connection?.process !== undefined),
      reason: `The MCP server \`${this.#link.name}\` is working on a task${said ? `: ${said}` : "."}`,
    });
  }

  #pause(stage: Stage, asked: Elicitation): ToolPause {
    const forClient = this.#client.ask(asked);
    return new ToolPause({
      ...this.#pauseAt(stage, forClient && true),
      ...(forClient ?? toQuestion(this.#link.name, asked)),
    });
  }

  #pauseAt(stage: Stage, isForClient?: true) {
    const { given, spare } = this.#answers;
    const hasTask = stage.at !== "round" && stage.task !== undefined;
    return {
      state: { ...stage, given, spare, ...(isForClient && { isForClient }) },
      underway: stage.at !== "round",
      repeatable: hasTask,
    };
  }

  async #connect(): Promise<Connection> {
    this.#connection = await this.#link.connect(this.#context);
    return this.#connection;
  }
}
