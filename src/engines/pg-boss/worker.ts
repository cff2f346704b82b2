import type { Job } from "pg-boss";
import { BoundedMap } from "../../core/bounded-map.ts";
import type { Advance } from "../../core/engine.ts";
import { messageOf } from "../../core/errors.ts";
import type { Node } from "../../stores/postgres/node.ts";
import { clearAfterGone, fireTimers, wakeNeglected } from "./chores.ts";
import { type Payload, queueOfPool, queueOfWorker, type Queues } from "./queues.ts";
import { hindranceAwayFrom, routesOf, type Self } from "./routes.ts";
import { Strikes } from "./strikes.ts";

interface Parts {
  node: Node;
  queues: Queues;
  self: Self;
  advance: Advance;
}

const MAX_RETRY_MS = 60_000;

/** Takes the jobs of some pools, and its own, as it has room for them. */
export class Worker {
  readonly #parts: Parts;
  readonly #pools: readonly string[];
  readonly #concurrency: number;
  readonly #names: string[];
  readonly #strikes: Strikes;
  readonly #jobs = new Map<Job<Payload>, Promise<void>>();
  /** The queues that may have a job for us. */
  readonly #promising = new Set<string>();
  /** How long each tree that could not be advanced was last put off. A damaged journal fails every time. */
  readonly #putOffMs = new BoundedMap<string, number>(10_000);
  readonly #chores = new Set<Promise<unknown>>();
  readonly #stops: (() => void)[] = [];
  #fetching: Promise<void> | undefined;
  #isDraining = false;

  constructor(parts: Parts, pools: readonly string[], concurrency: number) {
    this.#parts = parts;
    this.#pools = pools;
    this.#concurrency = concurrency;
    this.#names = [queueOfWorker(parts.node.id), ...pools.map(queueOfPool)];
    this.#strikes = new Strikes(parts.node.database);
  }

  async start(): Promise<void> {
    const { node, queues, self } = this.#parts;
    const createAll = () => Promise.all(this.#names.map((name) => queues.create(name, { again: true })));
    await node.database.persist(createAll);
    await node.offer(this.#pools, self.agents());
    queues.onAdded = (queue) => this.#look(queue);
    this.#stops.push(node.bulletins.hear(({ queue }) => queue !== undefined && this.#look(queue)));
    this.#look(...this.#names);
    this.#every(1000, async () => this.#look(...this.#names));
    this.#every(2000, () => this.#touch());
    this.#every(500, async () => this.#isDraining || fireTimers(node, queues));
    this.#every(1000, () => queues.boss.supervise(this.#names[1 + Math.floor(Math.random() * this.#pools.length)]));
    this.#every(2000, () => clearAfterGone(node, queues, "recent"));
    // For those that went while no worker was there to see it.
    this.#every(15_000, () => clearAfterGone(node, queues, "all"));
    this.#every(15_000, () => createAll().then(() => wakeNeglected(node, this.#pools)));
  }

  /** Takes no more jobs, and resolves when those in hand have ended. */
  async drain(): Promise<void> {
    this.#isDraining = true;
    await Promise.all([this.#parts.node.offer([], []), this.#fetching]);
    await Promise.all(this.#jobs.values());
    for (const stop of this.#stops) stop();
    await Promise.all(this.#chores);
  }

  #look(...queues: string[]): void {
    for (const queue of queues) if (this.#names.includes(queue)) this.#promising.add(queue);
    if (this.#fetching || !this.#hasRoom() || this.#promising.size === 0) return;
    this.#fetching = this.#fetch()
      .catch(this.#report)
      .then(() => {
        this.#fetching = undefined;
        this.#look();
      });
  }

  #hasRoom(): boolean {
    return !this.#isDraining && this.#jobs.size < this.#concurrency;
  }

  /** A queue that gave a full batch goes to the back, so that no pool starves another. */
  async #fetch(): Promise<void> {
    const [queue = ""] = this.#promising;
    this.#promising.delete(queue);
    const batchSize = this.#concurrency - this.#jobs.size;
    const jobs = await this.#parts.queues.boss.fetch<Payload>(queue, { batchSize });
    if (jobs.length === batchSize) this.#promising.add(queue);
    for (const job of jobs) {
      const ended = this.#handle(job).catch(this.#report);
      this.#jobs.set(
        job,
        ended.then(() => (this.#jobs.delete(job), this.#look(job.name))),
      );
    }
  }

  async #handle(job: Job<Payload>): Promise<void> {
    const { node, queues } = this.#parts;
    const { tree } = job.data;
    try {
      if (this.#isDraining) await node.wakeAfter(async () => [{ tree }]);
      else await this.#advance(tree);
      this.#putOffMs.delete(tree);
    } catch (error) {
      const retryInMs = this.#putOffMs.set(tree, Math.min(MAX_RETRY_MS, 2 * (this.#putOffMs.get(tree) ?? 250)));
      node.database.log("warn", "run let go", { run: tree, error: messageOf(error), retryInMs });
      if (!this.#isDraining) await node.wakeAfter(async () => [{ tree, at: Date.now() + retryInMs }]);
    }
    await node.database.persist(() => queues.boss.deleteJob(job.name, job));
    // The tree's next job could not be taken while this one was at work.
    if (this.#isDraining) node.bulletins.post({ queue: job.name });
  }

  async #advance(tree: string): Promise<void> {
    const { node, queues, self, advance } = this.#parts;
    const route = (await routesOf(node.database.query, [tree])).get(tree);
    const isAway = route !== undefined && route.home !== null && route.home !== self.machine;
    if (route?.worker && route.worker !== node.id && (isAway || !self.agents().includes(route.agent))) {
      const job = { queue: queueOfWorker(route.worker), data: { tree }, singletonKey: tree };
      return (await node.database.transaction((query) => queues.insert(query, [job])))();
    }
    await this.#strikes.guard(tree, async (parked) => {
      // A suspect may have waited for its turn until now.
      if (this.#isDraining) return node.wakeAfter(async () => [{ tree }]);
      return advance(tree, parked ?? (isAway ? hindranceAwayFrom(route, Date.now()) : undefined));
    });
  }

  async #touch(): Promise<void> {
    for (const [queue, jobs] of Map.groupBy(this.#jobs.keys(), ({ name }) => name))
      await this.#parts.queues.boss.touch(queue, jobs);
  }

  /** A chore never overlaps itself, and is left out while the database is away. */
  #every(ms: number, chore: () => Promise<unknown>): void {
    let doing: Promise<unknown> | undefined;
    const timer = setInterval(() => {
      if (doing || this.#parts.node.isCutOff) return;
      const done: Promise<unknown> = chore()
        .catch(this.#report)
        .then(() => (this.#chores.delete(done), (doing = undefined)));
      this.#chores.add((doing = done));
    }, ms);
    this.#stops.push(() => clearInterval(timer));
  }

  readonly #report = (error: unknown): void => {
    const { database, isCutOff } = this.#parts.node;
    if (!isCutOff) database.log("warn", "queue failed", { error: messageOf(error) });
  };
}
