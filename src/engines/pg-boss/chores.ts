import type { Node } from "../../stores/postgres/node.ts";
import { type Payload, queueOfWorker, type Queues, TIMERS, within } from "./queues.ts";

const BATCH = 200;
/** A tree that should be running, and that nobody has touched for so long. */
const NEGLECTED = `SELECT id AS tree FROM trees WHERE status = 'running' AND owner IS NULL AND pool = ANY ($1)
  AND updated_at < extract(epoch FROM now()) * 1000 - 15000 ORDER BY random() LIMIT 1000`;
const GONE = `SELECT id, seen_at < now() - interval '1 hour' AS "isOld" FROM nodes
  WHERE is_gone AND ($1 OR seen_at > now() - interval '1 minute')`;

// What every worker does now and then. Any number may do each at once.

/** Turns the timers that are due into wakes, in one transaction. */
export async function fireTimers(node: Node, { boss }: Queues): Promise<void> {
  for (;;) {
    let isLast = true;
    await node.wakeAfter(async (query) => {
      const jobs = await boss.fetch<Payload>(TIMERS, { batchSize: BATCH, db: within(query) });
      if (jobs.length > 0) await boss.deleteJob(TIMERS, jobs, { db: within(query) });
      isLast = jobs.length < BATCH;
      return jobs.map(({ data }) => ({ tree: data.tree }));
    });
    if (isLast) return;
  }
}

/** Hands on the jobs that were meant for a worker which has gone, and in the end forgets it. */
export async function clearAfterGone(node: Node, { boss }: Queues, which: "recent" | "all"): Promise<void> {
  const gone = await node.database.query<{ id: string; isOld: boolean }>(GONE, [which === "all"]);
  if (gone.length === 0) return;
  // Most are commands, which never had a queue.
  const queues = new Set((await boss.getQueues(gone.map(({ id }) => queueOfWorker(id)))).map(({ name }) => name));
  for (const { id, isOld } of gone) {
    const queue = queueOfWorker(id);
    const jobs = queues.has(queue) ? await boss.findJobs<Payload>(queue) : undefined;
    if (jobs?.length) {
      await node.wakeAfter(async (query) => {
        await boss.deleteJob(
          queue,
          jobs.map((job) => job.id),
          { db: within(query) },
        );
        return jobs.map(({ data }) => ({ tree: data.tree }));
      });
    }
    if (isOld && jobs) await boss.deleteQueue(queue);
    if (isOld) await node.database.query("DELETE FROM nodes WHERE id = $1 AND is_gone", [id]);
  }
}

/** A net under everything else, as for a run whose agent no worker had when its job came up. */
export function wakeNeglected(node: Node, pools: readonly string[]): Promise<void> {
  return node.wakeAfter((query) => query(NEGLECTED, [pools]));
}
