// The shop's own database. Fairlead never sees it, except through the MCP server.
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";

/** Holds the shop and the journal. */
export const stateFolder = process.env.DESK_STATE ?? join(import.meta.dirname, ".fairlead");
export const journalFile = join(stateFolder, "fairlead.db");

export function resetState(): void {
  for (const name of ["shop.db", "fairlead.db", "fairlead.db-wal", "fairlead.db-shm"])
    rmSync(join(stateFolder, name), { force: true });
}

export function openShop(): DatabaseSync {
  mkdirSync(stateFolder, { recursive: true });
  const shop = new DatabaseSync(join(stateFolder, "shop.db"), { timeout: 5000 });
  shop.exec(`
    CREATE TABLE IF NOT EXISTS orders (id TEXT PRIMARY KEY, customer TEXT, item TEXT, total REAL);
    CREATE TABLE IF NOT EXISTS refunds (id INTEGER PRIMARY KEY, orderId TEXT, amount REAL, status TEXT);
    INSERT OR IGNORE INTO orders VALUES
      ('1042', 'Dana Whitlock', 'Brass ship''s bell', 84.5),
      ('1043', 'Eli Okafor', 'Foul-weather jacket', 219),
      ('1044', 'Priya Raman', 'Copper anchor lantern', 62),
      ('1045', 'Tomas Lindqvist', 'Micrometer sextant', 640),
      ('1046', 'Mei Tanaka', 'Canvas sail bag', 38.75),
      ('1047', 'Noor Haddad', 'Mooring line, 15 m', 47.2),
      ('1048', 'Sam Ferreira', 'Hand-bearing compass', 129);
  `);
  return shop;
}
