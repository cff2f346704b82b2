import { closeSync, existsSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { FairleadError, messageOf } from "../../core/errors.ts";
import { isRecord } from "../../core/json.ts";
import { migrate, MIGRATIONS, versionOf } from "./migrations.ts";
import { refuseIfSealed } from "./seal.ts";

const BUSY_TIMEOUT_MS = 10_000;
/** The log starts over at this length. Syncing a file that has not grown takes half the CPU. */
const LOG_PAGES = 250;

/** Opens or creates the file, and brings it to the current format. Safe when several processes start at once. */
export async function openDatabase(path: string, migrations = MIGRATIONS): Promise<DatabaseSync> {
  if (path !== ":memory:") createPrivately(path);
  const database = new DatabaseSync(path, { timeout: BUSY_TIMEOUT_MS });
  try {
    const isCurrent = versionOf(database, migrations) === migrations.length;
    await useWriteAheadLog(database);
    refuseIfSealed(database, path);
    database.exec("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = FAST");
    database.exec(`PRAGMA wal_autocheckpoint = ${LOG_PAGES}`);
    if (!isCurrent) migrate(database, migrations);
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

export function isBusy(error: unknown): boolean {
  return isRecord(error) && typeof error.errcode === "number" && error.errcode % 256 === 5;
}

export function storeError(verb: "opened" | "read" | "written", path: string, cause: unknown): FairleadError {
  if (cause instanceof FairleadError) return cause;
  return new FairleadError("store", `The journal ${path} could not be ${verb}: ${messageOf(cause)}.`, { cause });
}

/** A journal holds whatever its runs read, so only its owner may read it, and git must not. */
function createPrivately(path: string): void {
  const folder = dirname(path);
  const created = mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (created && basename(folder) === ".fairlead") writeFileSync(join(folder, ".gitignore"), "*\n");
  // Closing any descriptor of a file drops this process's locks on it, so an existing one is never opened here.
  if (!existsSync(path)) closeSync(openSync(path, "a", 0o600));
}

/** Changing the journal mode does not honour the busy timeout. */
async function useWriteAheadLog(database: DatabaseSync): Promise<void> {
  for (let waitedMs = 0; ; waitedMs += 20) {
    try {
      return database.exec("PRAGMA journal_mode = WAL");
    } catch (error) {
      if (!isBusy(error) || waitedMs >= BUSY_TIMEOUT_MS) throw error;
      await sleep(20);
    }
  }
}
