import { loadPeer } from "../../core/peer.ts";
import { placeOf, readAddress } from "../../stores/postgres/address.ts";
import { Database, PEERS } from "../../stores/postgres/database.ts";
import { MIGRATIONS, versionOf } from "../../stores/postgres/migrations.ts";
import { LAPSED } from "../../stores/postgres/node.ts";

export interface LiveProcess {
  id: string;
  machine: string;
  /** Empty for one that takes no jobs, such as a command, or a worker that is draining. */
  pools: string[];
  agents: string[];
  /** How many it is working on. */
  runs: number;
}

export interface PoolLoad {
  pool: string;
  workers: number;
  working: number;
  /** Runs that have work to do, and no live process doing it. */
  backlog: number;
}

export interface Census {
  /** It holds no credential. */
  store: string;
  /** Absent until the tables are made. */
  format?: number;
  processes: LiveProcess[];
  pools: PoolLoad[];
}

const LIVE = `WITH live AS (SELECT * FROM nodes WHERE NOT is_gone AND seen_at >= ${LAPSED})`;
const PROCESSES = `${LIVE} SELECT id, machine, pools, agents, (SELECT count(*)::integer FROM trees WHERE owner = live.id) AS runs
  FROM live ORDER BY machine, id`;
const POOLS = `${LIVE} SELECT pool, sum(worker)::integer AS workers, sum(working)::integer AS working, sum(idle)::integer AS backlog
  FROM (
    SELECT unnest(pools) AS pool, 1 AS worker, 0 AS working, 0 AS idle FROM live
    UNION ALL SELECT pool, 0, (live.id IS NOT NULL)::integer, (live.id IS NULL)::integer
    FROM trees LEFT JOIN live ON live.id = owner WHERE status = 'running'
  ) AS each GROUP BY 1 ORDER BY 1`;

/** Who is at work on a store. It writes nothing there, and does not wait for a database that is away. */
export async function takeCensus(url: string): Promise<Census> {
  const address = readAddress(url);
  await loadPeer(PEERS, () => import("pg-boss"), "A Postgres store needs a job queue.");
  const database = await Database.open(address);
  try {
    const { query } = database;
    const format = await versionOf(query, address.schema, MIGRATIONS);
    const [processes, pools] = format ? [await query<LiveProcess>(PROCESSES), await query<PoolLoad>(POOLS)] : [[], []];
    return { store: placeOf(address), format, processes, pools };
  } finally {
    await database.close();
  }
}
