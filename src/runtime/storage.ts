import { resolve } from "node:path";
import type { Clock } from "../core/clock.ts";
import type { Engine } from "../core/engine.ts";
import { FairleadError } from "../core/errors.ts";
import type { Store } from "../core/store.ts";
import { localEngine } from "../engines/local.ts";
import { isPostgresUrl, namesStore, STORE_RULE } from "../stores/postgres/address.ts";
import { machineAt } from "./cluster/machine.ts";

interface Surroundings {
  clock: Clock;
  stateDir: string;
  agents: () => readonly string[];
}

/** Opens a store, with the engine that goes with it. */
export async function openStorage(
  store: string | Store,
  around: Surroundings,
): Promise<{ store: Store; engine: Engine }> {
  if (typeof store === "string" && isPostgresUrl(store)) return openCluster(store, around);
  const engine = localEngine(around.clock);
  if (typeof store !== "string") return { store, engine };
  if (!namesStore(store)) throw new FairleadError("usage", `The \`store\` ${STORE_RULE}`);
  const { openSqliteStore } = await import("../stores/sqlite/store.ts");
  return { store: await openSqliteStore(store === ":memory:" ? store : resolve(store)), engine };
}

async function openCluster(url: string, { clock, stateDir, agents }: Surroundings) {
  const [{ openPostgresStore }, { pgBossEngine }] = await Promise.all([
    import("../stores/postgres/store.ts"),
    import("../engines/pg-boss/engine.ts"),
  ]);
  // A process with no agents only looks, and must create nothing.
  const store = await openPostgresStore(url, { machine: agents().length > 0 ? machineAt(stateDir) : "" });
  try {
    return { store, engine: await pgBossEngine(store, clock, agents) };
  } catch (error) {
    await store.close();
    throw error;
  }
}
