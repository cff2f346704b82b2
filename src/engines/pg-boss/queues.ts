import type { JobInsert, PgBoss } from "pg-boss";
import { DEFAULT_POOL, NO_POOL } from "../../core/engine.ts";
import { messageOf } from "../../core/errors.ts";
import { loadPeer } from "../../core/peer.ts";
import { PEERS, type Query } from "../../stores/postgres/database.ts";
import type { Node, Wake } from "../../stores/postgres/node.ts";
import { type Route, routesOf } from "./routes.ts";

export interface Payload {
  tree: string;
}

export const TIMERS = "timers";
export const queueOfPool = (pool: string) => `pool/${pool}`;
export const queueOfWorker = (node: string) => `worker/${node}`;

const YEAR_SECONDS = 365 * 86_400;
/**
 * A tree has at most one job at work and one waiting. A job only says "look at this tree", so one that expires or is
 * retried does no harm, and a run that outlasts its job is still kept by its owner's lease.
 */
const ADVANCES = {
  policy: "stately",
  heartbeatSeconds: 10,
  expireInSeconds: 23 * 3600,
  retryLimit: 50,
  retentionSeconds: YEAR_SECONDS,
  deleteAfterSeconds: 3600,
} as const;

/** The queues of one store: one for each pool, one for each worker, and one for timers. */
export class Queues {
  readonly boss: PgBoss;
  /** Told of each queue that this process has added to. */
  onAdded: (queue: string) => void = () => {};
  readonly #node: Node;
  readonly #created = new Set<string>();

  static async open(node: Node): Promise<Queues> {
    const { database } = node;
    const { PgBoss } = await loadPeer(PEERS, () => import("pg-boss"), "A Postgres store needs a job queue.");
    const boss = new PgBoss({
      ...database.config,
      schema: `${database.address.schema}_jobs`,
      max: 3,
      // The workers supervise, and only the queues that need it.
      supervise: false,
      schedule: false,
      monitorIntervalSeconds: 1,
      monitorVacuum: false,
      reindex: false,
      registerInstance: false,
      openTelemetry: { enabled: false },
    });
    boss.on("error", (error) => node.isCutOff || database.log("warn", "queue failed", { error: messageOf(error) }));
    try {
      await database.persist(() => boss.start());
      // A delayed job on a stately queue would swallow every later wake of its tree.
      await database.persist(() =>
        boss.createQueue(TIMERS, { policy: "short", partition: true, retentionSeconds: YEAR_SECONDS }),
      );
    } catch (error) {
      await boss.stop({ graceful: false });
      throw error;
    }
    return new Queues(node, boss);
  }

  private constructor(node: Node, boss: PgBoss) {
    this.#node = node;
    this.boss = boss;
  }

  /** `again` makes it anew, if someone has deleted it. */
  async create(queue: string, { again = false } = {}): Promise<void> {
    if (again || !this.#created.has(queue)) await this.boss.createQueue(queue, ADVANCES);
    this.#created.add(queue);
  }

  /** Adds the jobs for these wakes to a transaction. `delay` may put off that of an input. What it gives is called after the commit. */
  async add(query: Query, wakes: readonly Wake[], delay?: (route: Route) => number | undefined): Promise<() => void> {
    const routes =
      wakes.length > 0
        ? await routesOf(
            query,
            wakes.map(({ tree }) => tree),
          )
        : undefined;
    const jobs = wakes.flatMap(({ tree, at: wanted, isOfInput }) => {
      const route = routes?.get(tree);
      const { pool = DEFAULT_POOL, home, worker } = route ?? {};
      const at = wanted ?? (route && isOfInput ? delay?.(route) : undefined);
      if (pool === NO_POOL) return [];
      if (at !== undefined)
        return { queue: TIMERS, data: { tree }, singletonKey: `${tree} ${at}`, startAfter: new Date(Math.ceil(at)) };
      return { queue: home && worker ? queueOfWorker(worker) : queueOfPool(pool), data: { tree }, singletonKey: tree };
    });
    return this.insert(query, jobs);
  }

  async insert(query: Query, jobs: (JobInsert<Payload> & { queue: string })[]): Promise<() => void> {
    const byQueue = Map.groupBy(jobs, ({ queue }) => queue);
    for (const [queue, some] of byQueue) {
      if (queue.startsWith(queueOfPool(""))) await this.create(queue);
      await this.boss.insert(queue, some, { db: within(query) });
    }
    byQueue.delete(TIMERS);
    return () => {
      for (const queue of byQueue.keys()) {
        this.#node.bulletins.post({ queue });
        this.onAdded(queue);
      }
    };
  }

  close(): Promise<void> {
    return this.boss.stop({ graceful: false });
  }
}

/** Has pg-boss run its statements in our transaction. */
export function within(query: Query) {
  return { executeSql: async (text: string, values?: unknown[]) => ({ rows: await query(text, values) }) };
}
