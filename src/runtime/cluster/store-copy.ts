import type { DatabaseSync } from "node:sqlite";
import { FairleadError, messageOf } from "../../core/errors.ts";
import { pgBossEngine } from "../../engines/pg-boss/engine.ts";
import { type Copied, copyTables } from "../../stores/copy/copy.ts";
import { openAlone } from "../../stores/copy/source.ts";
import { reserve } from "../../stores/copy/target.ts";
import { placeOf } from "../../stores/postgres/address.ts";
import type { Node } from "../../stores/postgres/node.ts";
import { documentsWithin } from "../../stores/postgres/shared.ts";
import { openPostgresStore } from "../../stores/postgres/store.ts";
import { seal } from "../../stores/sqlite/seal.ts";
import { type CopiedState, copyState } from "../../tools/copy-state.ts";
import { systemClock } from "../system-clock.ts";
import { machineAt } from "./machine.ts";

export interface CopyReport extends Copied, CopiedState {
  from: string;
  /** It holds no credential. */
  to: string;
  machine: string;
}

/** Moves a SQLite store to an empty Postgres one, and seals it. `stateDir` has its workspaces, notes and logins. */
export async function copyStore(places: { from: string; to: string; stateDir: string }): Promise<CopyReport> {
  const { from, to, stateDir } = places;
  const source = await openAlone(from);
  try {
    const store = await openPostgresStore(to, { machine: machineAt(stateDir) });
    try {
      // With no agents it advances nothing, and only lends the store its queues.
      await pgBossEngine(store, systemClock, () => []);
      const { machine, database } = store.node;
      return { from, to: placeOf(database.address), machine, ...(await move(source, store.node, stateDir)) };
    } finally {
      await store.close();
    }
  } finally {
    source.close();
  }
}

/** The seal is on disk before the copy is committed, so no crash leaves both stores live. */
async function move(source: DatabaseSync, node: Node, stateDir: string): Promise<Copied & CopiedState> {
  const { database } = node;
  const destination = placeOf(database.address);
  // Someone is waiting, and can start again.
  database.bePatient(0);
  try {
    return await database.transaction(async (query) => {
      await reserve(query, destination);
      const copied = await copyTables(source, node, query);
      const state = await copyState(stateDir, documentsWithin(query));
      seal(source, destination);
      source.exec("COMMIT");
      return { ...copied, ...state };
    });
  } catch (cause) {
    if (cause instanceof FairleadError && cause.code === "conflict") throw cause;
    const outcome = source.isTransaction
      ? "Nothing was copied, and the SQLite store is as it was."
      : "The copy may have been committed, so the SQLite store is sealed. If `fairlead runs` finds none in Postgres, run `fairlead store unseal` and copy again.";
    throw new FairleadError("store", `${messageOf(cause)} ${outcome}`, { cause });
  }
}
