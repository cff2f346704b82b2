import { randomUUID } from "node:crypto";
import { messageOf } from "../../core/errors.ts";
import { Bulletins } from "./bulletins.ts";
import type { Database, Query } from "./database.ts";

/** A tree that is to advance: now, or at a time. */
export interface Wake {
  tree: string;
  at?: number;
  /** It comes of an input, which this process may be about to act on itself. */
  isOfInput?: boolean;
}

export interface Waker {
  /** Adds wakes to a transaction. What it gives is called after the commit. */
  add(query: Query, wakes: readonly Wake[]): Promise<() => void>;
  close(): Promise<void>;
}

const BEAT_MS = 1000;
/** A process that has been silent for so long is taken for dead. */
const LEASE_MS = 10_000;

const BEAT = `INSERT INTO nodes VALUES ($1, $2, $3, $4, now(), false)
  ON CONFLICT (id) DO UPDATE SET pools = $3, agents = $4, seen_at = now(), is_gone = false`;
export const LAPSED = `now() - interval '${LEASE_MS} ms'`;
const MARK_GONE = `UPDATE nodes SET is_gone = true WHERE NOT is_gone AND seen_at < ${LAPSED} AND pg_postmaster_start_time() < ${LAPSED}`;
const ORPHANS =
  "SELECT key FROM trees WHERE owner IS NOT NULL AND owner NOT IN (SELECT id FROM nodes WHERE NOT is_gone)";
const FREE_ORPHANS = `UPDATE trees SET owner = NULL WHERE key IN (${ORPHANS} FOR UPDATE SKIP LOCKED) RETURNING id AS tree`;

/**
 * This process among those on one store. It says each second that it is alive, and frees the trees of any that has
 * stopped saying so. That also fences one which was only paused.
 */
export class Node {
  readonly id = randomUUID();
  /** Names the disk that its workspaces are on. */
  readonly machine: string;
  readonly database: Database;
  readonly bulletins: Bulletins;
  /** An engine puts its own here. It is closed once the node has left. */
  waker: Waker = { add: async () => () => {}, close: async () => {} };
  /** Its last beat did not get through. */
  isCutOff = false;
  #offer: { pools: readonly string[]; agents: readonly string[] } = { pools: [], agents: [] };
  #cutOffAt = -Infinity;
  #beating: Promise<unknown> = Promise.resolve();
  #tidying: Promise<void> | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(database: Database, machine: string) {
    this.database = database;
    this.machine = machine;
    this.bulletins = new Bulletins(database, this.id);
  }

  async join(): Promise<void> {
    await this.database.persist(() => this.#beat());
    this.#beatLater();
  }

  /** Tells the others whose runs it takes. If the database is away, the next beat does. */
  async offer(pools: readonly string[], agents: readonly string[]): Promise<void> {
    this.#offer = { pools, agents };
    await this.#beat().catch(() => {});
  }

  /** Runs a change that wakes the trees which it gives, in one transaction with their wakes. */
  async wakeAfter(change: (query: Query) => Promise<Wake[]>): Promise<void> {
    const announce = await this.database.transaction(async (query) => this.waker.add(query, await change(query)));
    announce();
  }

  /** Frees whatever it still owns. If the database is away, the others will. */
  async leave(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.database.bePatient(0);
    await Promise.allSettled([this.#beating, this.#tidying]);
    await this.wakeAfter(async (query) => {
      await query("UPDATE nodes SET is_gone = true WHERE id = $1", [this.id]);
      return query("UPDATE trees SET owner = NULL WHERE owner = $1 RETURNING id AS tree", [this.id]);
    }).catch(() => {});
    await this.waker.close();
  }

  #beat(): Promise<unknown> {
    const send = () =>
      this.bulletins.use((query) =>
        query(BEAT, [this.id, this.machine, this.#offer.pools, this.#offer.agents], "beat"),
      );
    return (this.#beating = this.#beating.then(send, send));
  }

  #beatLater(): void {
    this.#timer = setTimeout(() => void this.#keepBeating(), BEAT_MS).unref();
  }

  async #keepBeating(): Promise<void> {
    const { database } = this;
    const failure = await this.#beat().then(() => undefined, messageOf);
    if (!this.#timer) return;
    this.#beatLater();
    if (this.isCutOff !== (failure !== undefined))
      database.log(failure ? "warn" : "info", failure ? "database lost" : "database back", { error: failure });
    this.isCutOff = failure !== undefined;
    if (this.isCutOff) this.#cutOffAt = Date.now();
    // The others may have been cut off as well, and need time to be heard again.
    if (Date.now() - this.#cutOffAt < LEASE_MS) return;
    this.#tidying ??= this.#freeOrphans()
      .catch((error: unknown) => this.#timer && database.log("error", "takeover failed", { error: messageOf(error) }))
      .then(() => (this.#tidying = undefined));
  }

  async #freeOrphans(): Promise<void> {
    await this.database.once(MARK_GONE);
    if ((await this.database.once(`${ORPHANS} LIMIT 1`)).length > 0)
      await this.wakeAfter((query) => query(FREE_ORPHANS));
  }
}
