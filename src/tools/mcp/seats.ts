import { ToolError } from "../../core/errors.ts";
import type { SupervisedServer } from "./server.ts";

const MAX_SEATS = 100;
const IDLE_MS = 600_000;

interface Seat {
  principal: string;
  /** Of the login that it was opened with. A session must not pass from one account to the next. */
  linkedAt: number | undefined;
  server: SupervisedServer;
  users: number;
  idleTimer: NodeJS.Timeout;
}

/** The connections to one server, one for each principal: bounded in number, and closed when idle. */
export class Seats {
  readonly #name: string;
  readonly #open: (principal: string) => SupervisedServer;
  /** The least recently used comes first. */
  readonly #current = new Map<string, Seat>();
  /** Also those that were given up, until they have closed. */
  readonly #all = new Set<Seat>();

  constructor(name: string, open: (principal: string) => SupervisedServer) {
    this.#name = name;
    this.#open = open;
  }

  /** The seat is kept for as long as `work` takes. */
  async use<T>(principal: string, linkedAt: number | undefined, work: (server: SupervisedServer) => Promise<T>) {
    if (this.#current.get(principal)?.linkedAt !== linkedAt) this.giveUp(principal);
    const seat = this.#current.get(principal) ?? this.#take(principal, linkedAt);
    this.#current.delete(principal);
    this.#current.set(principal, seat);
    seat.users++;
    try {
      return await work(seat.server);
    } finally {
      seat.users--;
      if (this.#current.get(principal) === seat) seat.idleTimer.refresh();
      else if (seat.users === 0) void this.#close(seat);
    }
  }

  /** Its calls in flight are left to finish. */
  giveUp(principal: string): void {
    const seat = this.#current.get(principal);
    this.#current.delete(principal);
    if (seat?.users === 0) void this.#close(seat);
  }

  async close(): Promise<void> {
    this.#current.clear();
    await Promise.all([...this.#all].map((seat) => this.#close(seat)));
  }

  #take(principal: string, linkedAt: number | undefined): Seat {
    if (this.#current.size >= MAX_SEATS) {
      const idle = [...this.#current.values()].find(({ users }) => users === 0);
      if (!idle) {
        const cause = `The MCP server \`${this.#name}\` is in use by ${MAX_SEATS} principals, which is the most at once`;
        throw new ToolError(`${cause}. Try again.`, { kind: "transient" });
      }
      this.giveUp(idle.principal);
    }
    const idleTimer = setTimeout(() => {
      if (seat.users === 0) this.giveUp(principal);
    }, IDLE_MS).unref();
    const seat: Seat = { principal, linkedAt, server: this.#open(principal), users: 0, idleTimer };
    this.#all.add(seat);
    return seat;
  }

  async #close(seat: Seat): Promise<void> {
    clearTimeout(seat.idleTimer);
    await seat.server.close().catch(() => {});
    this.#all.delete(seat);
  }
}
