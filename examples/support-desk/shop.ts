// The shop's own database. Fairlead never sees it, except through the MCP server.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";

/** Holds the shop and the journal. */
export const stateFolder = process.env.DESK_STATE ?? join(import.meta.dirname, ".fairlead");

export function openShop(): DatabaseSync {
  mkdirSync(stateFolder, { recursive: true });
  const shop = new DatabaseSync(join(stateFolder, "shop.db"), { timeout: 5000 });
  shop.exec(`
    CREATE TABLE IF NOT EXISTS orders (id TEXT PRIMARY KEY, customer TEXT, item TEXT, total REAL);
    CREATE TABLE IF NOT EXISTS refunds (id INTEGER PRIMARY KEY, orderId TEXT, amount REAL, status TEXT);
    INSERT OR IGNORE INTO orders VALUES
      ('1042', 'Dana Whitlock', 'Brass ship''s bell', 84.5),
      ('1043', 'Eli Okafor', 'Foul-weather jacket', 219);
  `);
  return shop;
}
