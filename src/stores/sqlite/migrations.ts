import type { DatabaseSync } from "node:sqlite";
import { FairleadError } from "../../core/errors.ts";

/** "FAIR" in ASCII. */
const APPLICATION_ID = 0x46414952;

/** The format's version is the number of these that have been applied. Add to the end, and never edit one. */
export const MIGRATIONS: readonly string[] = [
  `CREATE TABLE trees (
     key INTEGER PRIMARY KEY,
     id TEXT NOT NULL UNIQUE,
     agent TEXT NOT NULL,
     title TEXT NOT NULL,
     searchText TEXT NOT NULL,
     principal TEXT,
     request TEXT,
     status TEXT NOT NULL,
     createdAt INTEGER NOT NULL,
     updatedAt INTEGER NOT NULL,
     cursor INTEGER NOT NULL,
     head TEXT NOT NULL,
     epoch INTEGER NOT NULL DEFAULT 0,
     owner TEXT
   ) STRICT;
   CREATE INDEX trees_by_status ON trees (status);
   CREATE INDEX trees_by_principal ON trees (principal) WHERE principal IS NOT NULL;
   CREATE INDEX trees_by_request ON trees (request) WHERE request IS NOT NULL;
   CREATE TABLE events (
     tree INTEGER NOT NULL,
     cursor INTEGER NOT NULL,
     body TEXT NOT NULL,
     hash TEXT NOT NULL,
     PRIMARY KEY (tree, cursor)
   ) STRICT;
   CREATE TABLE blobs (hash TEXT PRIMARY KEY, body TEXT NOT NULL) STRICT;
   CREATE TABLE blob_uses (tree INTEGER NOT NULL, hash TEXT NOT NULL, PRIMARY KEY (tree, hash)) STRICT, WITHOUT ROWID;
   CREATE INDEX blob_uses_by_hash ON blob_uses (hash);
   CREATE TABLE ids (id TEXT PRIMARY KEY, tree INTEGER NOT NULL, open TEXT) STRICT, WITHOUT ROWID;
   CREATE INDEX open_ids ON ids (open, tree) WHERE open IS NOT NULL;
   CREATE TABLE totals (
     account TEXT NOT NULL,
     unit TEXT NOT NULL,
     amount REAL NOT NULL,
     PRIMARY KEY (account, unit)
   ) STRICT, WITHOUT ROWID;
   CREATE TABLE approvals (
     key INTEGER PRIMARY KEY,
     id TEXT NOT NULL UNIQUE,
     tool TEXT NOT NULL,
     run TEXT NOT NULL,
     body TEXT NOT NULL
   ) STRICT;
   CREATE INDEX approvals_by_tool ON approvals (tool, run);
   CREATE INDEX approvals_by_run ON approvals (run);
   CREATE TABLE streaks (id TEXT PRIMARY KEY, tool TEXT NOT NULL, length INTEGER NOT NULL, body TEXT NOT NULL) STRICT;
   CREATE INDEX streaks_by_tool ON streaks (tool);
   CREATE TABLE labels (principal TEXT PRIMARY KEY, body TEXT NOT NULL) STRICT, WITHOUT ROWID;
   CREATE TABLE keys (key INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, hash TEXT NOT NULL UNIQUE, body TEXT NOT NULL) STRICT;
   CREATE TABLE sessions (
     key INTEGER PRIMARY KEY,
     hash TEXT NOT NULL UNIQUE,
     expiresAt REAL NOT NULL,
     body TEXT NOT NULL
   ) STRICT;
   CREATE INDEX sessions_by_expiry ON sessions (expiresAt);
   CREATE TABLE subscriptions (
     tree TEXT NOT NULL,
     id TEXT NOT NULL,
     kind TEXT NOT NULL,
     target TEXT NOT NULL,
     cursor INTEGER NOT NULL,
     failures INTEGER NOT NULL,
     dueAt REAL,
     revision TEXT NOT NULL,
     PRIMARY KEY (tree, id)
   ) STRICT;
   CREATE INDEX due_subscriptions ON subscriptions (kind, dueAt) WHERE dueAt IS NOT NULL;
   CREATE TABLE deliveries (
     place INTEGER PRIMARY KEY,
     id TEXT NOT NULL UNIQUE,
     trigger TEXT NOT NULL,
     key TEXT,
     status TEXT NOT NULL,
     receivedAt REAL NOT NULL,
     dueAt REAL,
     slot INTEGER,
     revision TEXT NOT NULL,
     body TEXT NOT NULL
   ) STRICT;
   CREATE INDEX deliveries_by_trigger ON deliveries (trigger);
   CREATE INDEX deliveries_by_status ON deliveries (trigger, status);
   CREATE INDEX open_deliveries ON deliveries (trigger, key) WHERE status IN ('pending', 'working');
   CREATE UNIQUE INDEX delivery_slots ON deliveries (trigger, slot) WHERE slot IS NOT NULL;
   CREATE TABLE delivery_contents (id TEXT PRIMARY KEY, body TEXT NOT NULL) STRICT;
   CREATE TABLE bookmarks (trigger TEXT PRIMARY KEY, body TEXT NOT NULL) STRICT, WITHOUT ROWID;
   CREATE TABLE spend (
     day TEXT NOT NULL,
     agent TEXT NOT NULL,
     model TEXT NOT NULL,
     principal TEXT NOT NULL,
     usd REAL NOT NULL,
     requests INTEGER NOT NULL,
     unpriced INTEGER NOT NULL,
     inputTokens REAL NOT NULL,
     cacheReadTokens REAL NOT NULL,
     cacheWriteTokens REAL NOT NULL,
     outputTokens REAL NOT NULL,
     PRIMARY KEY (day, agent, model, principal)
   ) STRICT, WITHOUT ROWID;
   CREATE TABLE tallies (
     tool TEXT NOT NULL,
     counter TEXT NOT NULL,
     count INTEGER NOT NULL,
     PRIMARY KEY (tool, counter)
   ) STRICT, WITHOUT ROWID;`,
];

/** How many of the migrations the file has had. Throws if it is another program's, or newer than they are. */
export function versionOf(database: DatabaseSync, migrations: readonly string[]): number {
  const row = database
    .prepare(
      "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) AS objects FROM pragma_application_id, pragma_user_version",
    )
    .get();
  if (row?.application_id !== APPLICATION_ID && row?.objects !== 0) {
    throw new Error("it is a database of some other program; give Fairlead a file of its own");
  }
  const version = Number(row.user_version);
  if (version > migrations.length) {
    throw new FairleadError(
      "store",
      `The store has format ${version}, and this Fairlead knows formats up to ${migrations.length}. Upgrade Fairlead.`,
    );
  }
  return version;
}

/** Reads the version again under the write lock, since another process may have migrated meanwhile. */
export function migrate(database: DatabaseSync, migrations: readonly string[]): void {
  database.exec("BEGIN IMMEDIATE");
  for (const migration of migrations.slice(versionOf(database, migrations))) database.exec(migration);
  database.exec(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${migrations.length}; COMMIT`);
}
