import type { DatabaseSync } from "node:sqlite";
import { FairleadError } from "../../core/errors.ts";

// A store that has been copied is sealed. With both live, one approval could make its write twice.

export interface Seal {
  /** It holds no credential. */
  destination: string;
  sealedAt: string;
}

function sealOf(database: DatabaseSync): Seal | undefined {
  if (!database.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'fairlead_seal'").get()) return undefined;
  const row = database.prepare("SELECT destination, sealedAt FROM fairlead_seal").get();
  return row && { destination: String(row.destination), sealedAt: String(row.sealedAt) };
}

export function refuseIfSealed(database: DatabaseSync, path: string): void {
  const found = sealOf(database);
  if (!found) return;
  throw new FairleadError(
    "store",
    `The store ${path} is sealed: it was copied to ${found.destination} at ${found.sealedAt}. Set \`store\` to that URL. To go back to this file, stop every process on that store and run \`fairlead store unseal\`. A write that was made there since could then be made again.`,
  );
}

/** The caller holds the transaction. */
export function seal(database: DatabaseSync, destination: string): void {
  database.exec("CREATE TABLE fairlead_seal (destination TEXT NOT NULL, sealedAt TEXT NOT NULL) STRICT");
  database.prepare("INSERT INTO fairlead_seal VALUES (?, ?)").run(destination, new Date().toISOString());
}

/** Gives the seal that it removed, if there was one. */
export function unseal(database: DatabaseSync): Seal | undefined {
  const found = sealOf(database);
  if (found) database.exec("DROP TABLE fairlead_seal");
  return found;
}
