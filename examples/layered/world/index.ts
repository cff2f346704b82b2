// Everything that is not the agent. It is all on loopback, and lives in one folder.
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { type Place, startServer } from "../command.ts";
import { startCarrier } from "./carrier.ts";
import { createRepository, forgeTools, gitIn } from "./forge.ts";
import { emptyTables, recordTools, serveMcp } from "./mcp.ts";

const SHOP = {
  order: [
    { id: 1041, customer: "Eli Okafor", shipment: 5520 },
    { id: 1042, customer: "Dana Whitlock", shipment: 5521 },
    { id: 1043, customer: "Ines Duarte", shipment: 5522 },
  ],
  ...emptyTables("customer product coupon refund review supplier gift_card price_list tax_rate"),
};

const MONITOR = {
  error_report: [
    { id: 1, error: "SlowQuery", order: 1041 },
    { id: 2, error: "TotalMismatch", order: 1042, file: "cart.mjs" },
    { id: 3, error: "CardDeclined", order: 1043 },
  ],
  ...emptyTables("alert dashboard incident metric trace uptime_check on_call_shift saved_filter runbook"),
};

/** `variables` are those that fairlead.yaml names. The agent's server is to listen at `agentHost`. */
export async function startWorld(place: Place, agentHost: string) {
  const repository = join(place.folder, "forge");
  const warehouseDatabase = join(place.folder, "warehouse.db");
  createRepository(repository);
  const warehouseProgram = join(import.meta.dirname, "../../legacy-console/warehouse.ts");
  const [carrier, warehouse] = await Promise.all([
    startCarrier(place, agentHost),
    startServer(place, [warehouseProgram, "0", warehouseDatabase], /^http/),
  ]);
  const variables = {
    GITHUB_WEBHOOK_SECRET: randomUUID(),
    FORGE_URL: await serveMcp(place, "forge", forgeTools(repository)),
    SHOP_URL: await serveMcp(place, "shop", recordTools(SHOP)),
    MONITOR_URL: await serveMcp(place, "monitor", recordTools(MONITOR)),
    CARRIER_URL: carrier.url,
    CARRIER_TOKEN: carrier.token,
    WAREHOUSE_URL: warehouse.greeting,
    WAREHOUSE_HOST: new URL(warehouse.greeting).host,
    WAREHOUSE_PASSWORD: "crane-and-pallet",
  };
  return { variables, carrier, repository, git: gitIn(repository), warehouseDatabase };
}
