import { DEFAULT_POOL, type Hindrance, NO_POOL, type Prospect } from "../../core/engine.ts";
import type { Query } from "../../stores/postgres/database.ts";

/** What decides where a tree advances. */
export interface Route {
  tree: string;
  agent: string;
  pool: string;
  /** The machine that has its workspace. */
  home: string | null;
  /** A live worker that can take it. Its last owner comes first, since that may still have its shell or its page. */
  worker: string | null;
  /** Some worker of its pool is alive, on any machine. */
  isServed: boolean;
  /** When its home was last heard from. */
  homeSeenAt: number | null;
}

/** What this process can do. */
export interface Self {
  machine: string;
  agents: () => readonly string[];
}

/** How long a run waits for the machine with its workspace to come back, as after a restart. */
const HOME_GRACE_MS = 60_000;
const RECHECK_MS = 3000;

const ABLE = "NOT is_gone AND t.pool = ANY (pools) AND t.agent = ANY (agents)";
const ROUTES = `SELECT id AS tree, agent, pool, home,
    (SELECT id FROM nodes WHERE ${ABLE} AND machine = coalesce(t.home, machine)
      ORDER BY id = t.last_owner DESC, random() LIMIT 1) AS worker,
    EXISTS (SELECT FROM nodes WHERE ${ABLE}) AS "isServed",
    (SELECT extract(epoch FROM max(seen_at))::float8 * 1000 FROM nodes WHERE machine = t.home) AS "homeSeenAt"
  FROM trees AS t WHERE id = ANY ($1)`;

export async function routesOf(query: Query, trees: readonly string[]): Promise<Map<string, Route>> {
  return new Map((await query<Route>(ROUTES, [trees], "routes")).map((route) => [route.tree, route]));
}

/** Whether a process that is no worker carries the tree on itself, as it would on SQLite. */
export function isForCaller({ agent, pool, home, worker }: Route, self: Self): boolean {
  const isAtHome = home === null || (home === self.machine && worker === null);
  return pool === NO_POOL ? isAtHome : pool === DEFAULT_POOL && self.agents().includes(agent) && isAtHome;
}

export function prospectAmongWorkers({ agent, pool, home, isServed }: Route): Prospect {
  if (isServed) return { by: "worker" };
  const reason =
    pool === NO_POOL
      ? `The run was started with flags that no worker has${home === null ? "" : `, and its workspace is on the machine ${home}`}.`
      : `No worker of the pool \`${pool}\` that has the agent \`${agent}\` is running.`;
  return { by: "nobody", reason };
}

/** What keeps this machine from a tree whose workspace is on another, where no worker can take it. */
export function hindranceAwayFrom({ home, homeSeenAt }: Route, now: number): Hindrance {
  if (homeSeenAt !== null && now - homeSeenAt < HOME_GRACE_MS) return { until: now + RECHECK_MS };
  const reason = `The run's workspace is lost: it is on the machine ${home}, which has no worker. Resume the run when that is back, or cancel it.`;
  return { rest: { status: "stopped", cause: "workspace", reason } };
}
