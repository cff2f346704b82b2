import type { Config } from "../../config/config.ts";
import { DEFAULT_POOL } from "../../core/engine.ts";
import { messageOf } from "../../core/errors.ts";
import { MIN_SECRET_LENGTH } from "../../core/secrets.ts";
import { plural } from "../../core/text.ts";
import { type Census, takeCensus } from "../../engines/pg-boss/census.ts";
import { passwordsIn } from "../../stores/postgres/address.ts";
import type { Check } from "./check.ts";

/** A Postgres store, and the workers that the config's agents need. */
export async function checkCluster({ agents, runtimeOptions: { store } }: Config): Promise<Check[]> {
  const name = "store";
  let census: Census;
  try {
    census = await takeCensus(store);
  } catch (error) {
    return [{ name, status: "failed", message: messageOf(error) }];
  }
  const format = census.format === undefined ? "the first use makes its tables" : `format ${census.format}`;
  const checks: Check[] = [{ name, status: "ok", message: `${census.store} (${format})` }];
  if (passwordsIn(store).some(({ length }) => length < MIN_SECRET_LENGTH)) {
    const message = `its password has fewer than ${MIN_SECRET_LENGTH} characters, so it is not redacted from what tools return`;
    checks.push({ name, status: "warning", message, remedy: "Give the role a longer one." });
  }
  for (const [pool, members] of Map.groupBy(agents, (agent) => agent.pool ?? DEFAULT_POOL))
    checks.push(checkPool(census, pool, members));
  return checks;
}

function checkPool({ processes }: Census, pool: string, members: Config["agents"]): Check {
  const name = `pool ${pool}`;
  const workers = processes.filter(({ pools }) => pools.includes(pool));
  const unserved = members.map((agent) => agent.name).filter((agent) => !workers.some((w) => w.agents.includes(agent)));
  if (unserved.length === 0) return { name, status: "ok", message: `${plural(workers.length, "worker")} alive` };
  const message = `no live worker has ${unserved.join(", ")}`;
  // A command executes the default pool's runs itself.
  return pool === DEFAULT_POOL
    ? { name, status: "warning", message, remedy: "Timers and abandoned runs wait until you start `fairlead worker`." }
    : { name, status: "failed", message, remedy: `Start \`fairlead worker --pool ${pool}\` with this config.` };
}
