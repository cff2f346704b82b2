import type { DatabaseSync } from "node:sqlite";
import { NO_POOL } from "../../core/engine.ts";
import type { Query } from "../postgres/database.ts";
import type { Node, Wake } from "../postgres/node.ts";
import { placementReader } from "./journal.ts";
import { type Row, type Table, TABLES, TREES } from "./tables.ts";
import { fill, verify } from "./target.ts";

export interface Copied {
  /** By Postgres table. */
  rows: Record<string, number>;
  waiting: number;
  /** Runs that have work to do, and open timers. Each has a job. */
  woken: number;
  timers: number;
  /** Runs that have used a workspace, and so stay on this machine. */
  tied: number;
  /** Runs with work or a timer that no worker may take, since flags changed their agent. */
  unattended: number;
  /** Runs whose chain was broken in the source. They are copied as they are, and not woken. */
  damaged: string[];
}

/** Copies every table and adds the jobs, in the caller's transaction, and checks the result. */
export async function copyTables(source: DatabaseSync, node: Node, query: Query): Promise<Copied> {
  const copied: Copied = { rows: {}, waiting: 0, woken: 0, timers: 0, tied: 0, unattended: 0, damaged: [] };
  const placementOf = placementReader(source);
  const owed: Wake[] = [];

  function place({ key, id, cursor, head, status }: Row): Row {
    const tree = String(id);
    const found = placementOf({ key: Number(key), id: tree, cursor: Number(cursor), head: String(head) });
    const { pool, workspace, isTied, timers, isDamaged } = found;
    const hasWork = status === "running";
    copied.waiting += Number(status === "waiting");
    copied.tied += Number(isTied);
    if (isDamaged) copied.damaged.push(tree);
    else if (pool === NO_POOL) copied.unattended += Number(hasWork || timers.length > 0);
    else {
      copied.woken += Number(hasWork);
      copied.timers += timers.length;
      owed.push(...(hasWork ? [{ tree }] : []), ...timers.map((at) => ({ tree, at })));
    }
    return { pool, workspace, home: isTied ? node.machine : null };
  }

  // Workers look at their queues each second, so the jobs need no announcement.
  const addJobs = () => node.waker.add(query, owed.splice(0));
  for (const table of TABLES) {
    copied.rows[table.name] = await (table === TREES
      ? fill(query, table.name, rowsOf(source, { ...table, derive: place }), addJobs)
      : fill(query, table.name, rowsOf(source, table)));
  }
  await verify(query, copied.rows, copied.damaged);
  return copied;
}

function* rowsOf(source: DatabaseSync, { select, derive }: Table): Generator<Row> {
  const statement = source.prepare(select);
  for (const row of statement.iterate()) yield derive ? { ...row, ...derive(row) } : row;
}
