import { randomUUID } from "node:crypto";
import { ToolError } from "../../core/errors.ts";
import type { Json } from "../../core/json.ts";
import type { ToolContext } from "../../core/tool-context.ts";
import { Call } from "./call.ts";
import type { Connection } from "./connection.ts";
import type { Exchange } from "./exchange.ts";
import { callFailure } from "./failures.ts";
import type { Operation } from "./operations.ts";
import { readPauseState } from "./pause-state.ts";

/** Another process may take the answer, and this one would never hear of it. */
const HOLD_MS = 86_400_000;

export interface Supervisor {
  name: string;
  connectTimeoutMs: number;
  /** The open connection, which may mean starting the server. */
  connect(): Promise<Connection>;
  /** Whether the server still defines it as it did. */
  isCurrent(operation: Operation): boolean;
  /** The end of a server's log, to follow a message. */
  logOf(connection: Connection): string;
}

/** What the calls to one server share. */
export class Link {
  readonly name: string;
  readonly #supervisor: Supervisor;
  /** Requests that stay open while their calls are paused. */
  readonly #held = new Map<string, { exchange: Exchange; expiry: NodeJS.Timeout }>();

  constructor(supervisor: Supervisor) {
    this.name = supervisor.name;
    this.#supervisor = supervisor;
  }

  call(operation: Operation, input: unknown, context: ToolContext): Promise<unknown> {
    return new Call(this, operation, input, context).run();
  }

  /** Tells the server that a paused call will not go on. */
  async abandon(paused: Json, signal: AbortSignal): Promise<void> {
    const state = readPauseState(paused);
    if (state.at === "held") this.#drop(state.exchange);
    if (state.at === "round" || !state.task) return;
    const connection = await this.#supervisor.connect();
    await connection.request({ method: "tasks/cancel", params: { taskId: state.task.id } }, signal);
  }

  async connect(context: ToolContext): Promise<Connection> {
    const connection = await this.#supervisor.connect();
    // A server is shared, so its connections go on the record of the latest call.
    connection.process?.watchEgress((decision) => void context.record({ type: "egress", ...decision }).catch(() => {}));
    return connection;
  }

  checkCurrent(operation: Operation): void {
    if (this.#supervisor.isCurrent(operation)) return;
    const message = `Not sent: the MCP server \`${this.name}\` has changed or removed \`${operation.name}\`.`;
    throw new ToolError(message, { kind: "transient" });
  }

  /** Gives the id by which `release` finds the request, in this process only. */
  hold(exchange: Exchange): string {
    const id = randomUUID();
    this.#held.set(id, { exchange, expiry: setTimeout(() => this.#drop(id), HOLD_MS).unref() });
    return id;
  }

  release(id: string): Exchange | undefined {
    const held = this.#held.get(id);
    this.#held.delete(id);
    clearTimeout(held?.expiry);
    return held?.exchange;
  }

  /** What a failed call means. After a timeout the server may be stuck for good, and is replaced if so. */
  explain(error: unknown, connection: Connection | undefined, { reason }: AbortSignal): ToolError {
    if (reason instanceof DOMException && reason.name === "TimeoutError") {
      void connection?.checkPulse(this.#supervisor.connectTimeoutMs);
    }
    if (error instanceof ToolError) return error;
    const ending = connection?.process?.ending;
    return callFailure(this.name, error, ending, connection && ending ? this.#supervisor.logOf(connection) : "");
  }

  #drop(id: string): void {
    this.release(id)?.cancel("The call was given up.");
  }
}
