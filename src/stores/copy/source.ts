import { existsSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { FairleadError } from "../../core/errors.ts";
import { isBusy, openDatabase, storeError } from "../sqlite/database.ts";
import { type Seal, unseal } from "../sqlite/seal.ts";

/** A command that only looks is over by then. */
const PATIENCE_MS = 500;

/**
 * Opens a store that no one else has open, in a transaction, and keeps all others out until it is closed. In WAL mode even
 * an idle connection holds a shared lock on the file, so a server with nothing to do is noticed too.
 */
export async function openAlone(path: string): Promise<DatabaseSync> {
  checkExists(path);
  let database: DatabaseSync | undefined;
  try {
    database = await openDatabase(path);
    database.exec(`PRAGMA busy_timeout = ${PATIENCE_MS}; PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE`);
    return database;
  } catch (error) {
    database?.close();
    throw failure(path, error);
  }
}

export function unsealStore(path: string): Seal | undefined {
  checkExists(path);
  let database: DatabaseSync | undefined;
  try {
    database = new DatabaseSync(path, { timeout: PATIENCE_MS });
    return unseal(database);
  } catch (error) {
    throw failure(path, error);
  } finally {
    database?.close();
  }
}

function checkExists(path: string): void {
  if (!existsSync(path)) throw new FairleadError("usage", `There is no SQLite store at ${path}. Name it with --from.`);
}

function failure(path: string, cause: unknown): FairleadError {
  if (isBusy(cause))
    return new FairleadError(
      "conflict",
      `Another process has ${path} open. Stop every server, gateway, editor and run that uses it, and try again.`,
    );
  return storeError("opened", path, cause);
}
