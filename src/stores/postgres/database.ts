import { setTimeout as sleep } from "node:timers/promises";
import type { Client, ClientBase, ClientConfig, Pool } from "pg";
import { FairleadError, messageOf } from "../../core/errors.ts";
import { isRecord } from "../../core/json.ts";
import type { Log } from "../../core/log.ts";
import { loadPeer } from "../../core/peer.ts";
import type { Address } from "./address.ts";
import { remedyFor } from "./remedies.ts";

export const PEERS = "pg@8 pg-boss@12";

/** Runs one statement, and gives its rows. With a `name` it is planned once for each connection. */
export type Query = <Row>(text: string, values?: readonly unknown[], name?: string) => Promise<Row[]>;

/** A connection that fails, a server that is stopping or is out of something, a standby, and the loser of a deadlock. */
const PASSING_CODE = /^(08|53|57P0|25P03|25006|40001|40P01|E[A-Z_]{4,}$)/;
const PASSING_MESSAGE = /^Connection terminated|not queryable|timeout/i;
const MAX_DELAY_MS = 1000;

/** A process that is paused inside a transaction must not keep a run's row. An intent must be on disk when its commit returns. */
const SESSION = `SET idle_in_transaction_session_timeout = '5s'; SET default_transaction_isolation = 'read committed';
  SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`;

/** A pool of connections whose work waits out an outage. */
export class Database {
  readonly address: Address;
  readonly config: ClientConfig;
  log: Log = () => {};
  readonly #pool: Pool;
  readonly #Client: typeof Client;
  /** How long work waits for the database. Until it has been reached once, not at all. */
  #patienceMs = 0;
  #failedAt = -Infinity;

  static async open(address: Address): Promise<Database> {
    return new Database(address, await loadPeer(PEERS, () => import("pg"), "A Postgres store needs a driver."));
  }

  private constructor(address: Address, pg: { Pool: typeof Pool; Client: typeof Client }) {
    this.address = address;
    this.config = {
      connectionString: address.connectionString,
      fallback_application_name: "fairlead",
      connectionTimeoutMillis: 10_000,
      keepAlive: true,
      keepAliveInitialDelayMillis: 5000,
    };
    this.#Client = pg.Client;
    // oxlint-disable-next-line typescript/no-misused-promises, typescript/strict-void-return -- the pool awaits it
    this.#pool = new pg.Pool({ ...this.config, max: 10, onConnect: (client) => this.#prepare(client) });
    this.#pool.on("error", () => {});
  }

  /** From now on, work waits so long for a database that is away. */
  bePatient(ms: number): void {
    this.#patienceMs = ms;
  }

  /** It is sent again after a lost connection, so it must be harmless to repeat. */
  readonly query: Query = (text, values, name) => this.attempt((query) => query(text, values, name));

  /** For what is not worth waiting for. */
  readonly once: Query = async (text, values = []) => (await this.#pool.query(text, values.map(storable))).rows;

  /** Tries `work` until it gets through. A try that seemed to fail may have been committed, so the next one is told. */
  attempt<T>(work: (query: Query, isRetry: boolean) => Promise<T>): Promise<T> {
    return this.persist(async (isRetry) => {
      const client = await this.#pool.connect();
      try {
        const result = await work(queryOn(client), isRetry);
        client.release();
        return result;
      } catch (error) {
        // Dropping the connection also ends any transaction on it.
        client.release(true);
        throw error;
      }
    });
  }

  transaction<T>(work: (query: Query, isRetry: boolean) => Promise<T>): Promise<T> {
    return this.attempt(async (query, isRetry) => {
      await query("BEGIN");
      const result = await work(query, isRetry);
      await query("COMMIT");
      return result;
    });
  }

  /** The same patience, for work that has connections of its own. It rejects with a `FairleadError`. */
  async persist<T>(work: (isRetry: boolean) => Promise<T>): Promise<T> {
    const startedAt = Date.now();
    for (let failures = 0; ; failures++) {
      try {
        return await work(failures > 0);
      } catch (error) {
        if (error instanceof FairleadError) throw error;
        if (!isPassing(error) || Date.now() - startedAt >= this.#patienceMs) throw this.#failure(error);
        if (Date.now() - this.#failedAt > 10 * MAX_DELAY_MS)
          this.log("warn", "waiting for the database", { error: messageOf(error) });
        this.#failedAt = Date.now();
      }
      await sleep(Math.min(MAX_DELAY_MS, 10 * 2 ** failures) * (0.5 + Math.random() / 2));
    }
  }

  /** A connection outside the pool, which no other work can hold up. */
  async connectApart(): Promise<Client> {
    const client = new this.#Client({ ...this.config, query_timeout: 5000 });
    try {
      await client.connect();
      await this.#prepare(client);
      return client;
    } catch (error) {
      void client.end();
      throw error;
    }
  }

  async close(): Promise<void> {
    this.#patienceMs = 0;
    await this.#pool.end();
  }

  async #prepare(client: ClientBase): Promise<void> {
    client.on("error", () => {});
    await client.query(`SET search_path = "${this.address.schema}"; ${SESSION}`);
  }

  #failure(cause: unknown): FairleadError {
    const problem = `The store ${this.address.name} could not be used: ${messageOf(cause)}.`;
    return new FairleadError("store", [problem, ...remedyFor(cause)].join(" "), { cause });
  }
}

export function queryOn(client: ClientBase): Query {
  return async (text, values = [], name) => (await client.query({ text, values: values.map(storable), name })).rows;
}

/** Postgres takes no NUL in text. Whatever must come back exactly is stored as JSON, which has none. */
function storable(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(storable);
  return typeof value === "string" ? value.replaceAll("\0", "\uFFFD") : value;
}

function isPassing(error: unknown): boolean {
  if (!isRecord(error)) return false;
  return typeof error.code === "string" ? PASSING_CODE.test(error.code) : PASSING_MESSAGE.test(String(error.message));
}

/** `WHERE` and its values, from the clauses whose value is given. Each `?` in a clause stands for that value. */
export function whereOf(filters: Record<string, unknown>): { where: string; values: unknown[] } {
  const given = Object.entries(filters).filter(([, value]) => value !== undefined);
  const clauses = given.map(([clause], index) => clause.replaceAll("?", `$${index + 1}`));
  return { where: `WHERE ${["TRUE", ...clauses].join(" AND ")}`, values: given.map(([, value]) => value) };
}

/** The values of rows that keep theirs as JSON in `body`. */
export async function bodies<T>(rows: Promise<{ body: string }[]>): Promise<T[]> {
  return (await rows).map(({ body }): T => JSON.parse(body));
}
