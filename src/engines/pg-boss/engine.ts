import type { Clock } from "../../core/clock.ts";
import type { Advance, Engine, Prospect } from "../../core/engine.ts";
import { FairleadError } from "../../core/errors.ts";
import type { PostgresStore } from "../../stores/postgres/store.ts";
import { localEngine } from "../local.ts";
import { Queues } from "./queues.ts";
import { isForCaller, prospectAmongWorkers, type Route, routesOf } from "./routes.ts";
import { Worker } from "./worker.ts";

/** When a caller is about to advance a tree itself, the job that is stored with its input waits so long. */
const CALLER_MS = 5000;
/** How long a process that is closing waits for a database that is away. */
const CLOSING_PATIENCE_MS = 5000;

/**
 * Advances trees on whichever worker has room, by pg-boss jobs in the store's own database. The store adds each job in
 * the transaction of the event that calls for it. Until `work` is called this process is no worker: it advances only
 * what it sets going itself, and only if that is not pinned to a pool or to another machine.
 */
export async function pgBossEngine(
  store: PostgresStore,
  clock: Clock,
  agents: () => readonly string[],
): Promise<Engine> {
  const { node } = store;
  const queues = await Queues.open(node);
  const self = { machine: node.machine, agents };
  const local = localEngine(clock);
  let advance: Advance = async () => {};
  let role: "caller" | "worker" = "caller";
  let worker: Worker | undefined;

  const isOurs = (route: Route) => role === "caller" && isForCaller(route, self);
  node.waker = {
    add: (query, wakes) => queues.add(query, wakes, (route) => (isOurs(route) ? Date.now() + CALLER_MS : undefined)),
    close: () => queues.close(),
  };

  async function prospect(tree: string): Promise<Prospect> {
    const route = (await routesOf(node.database.query, [tree])).get(tree);
    return !route || isOurs(route) ? { by: "caller" } : prospectAmongWorkers(route);
  }

  return {
    prospect,
    start(handler) {
      advance = handler;
      local.start(async (tree) => ((await prospect(tree)).by === "caller" ? handler(tree) : undefined));
    },
    wake: (tree, at) => (role === "caller" ? local.wake(tree, at) : node.wakeAfter(async () => [{ tree, at }])),
    async work({ pools, concurrency }) {
      if (role === "worker") throw new FairleadError("usage", "This runtime is already at work.");
      role = "worker";
      if (pools.length === 0) return;
      worker = new Worker({ node, queues, self, advance }, pools, concurrency);
      await worker.start();
    },
    async close() {
      node.database.bePatient(CLOSING_PATIENCE_MS);
      await Promise.all([local.close(), worker?.drain()]);
    },
  };
}
