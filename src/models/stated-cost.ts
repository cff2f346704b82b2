import type { JsonObject } from "../core/json.ts";
import { type Endpoint, isServedBy } from "./endpoint.ts";
import { objectOf } from "./fields.ts";

/** Whether its `usage.cost` is known to be in dollars, and the config gives no rates to use in its place. */
export function statesCost(endpoint: Endpoint): boolean {
  return isServedBy(endpoint, "openrouter") && !endpoint.config.usdPerMTok;
}

/** With the user's own upstream key, `cost` is only the router's fee. */
export function statedCost({ cost, is_byok: hasOwnKey, cost_details: details }: JsonObject): number | undefined {
  const upstream = hasOwnKey === true ? objectOf(details).upstream_inference_cost : 0;
  if (typeof cost !== "number" || typeof upstream !== "number") return undefined;
  const usd = cost + upstream;
  return Number.isFinite(usd) && usd >= 0 ? usd : undefined;
}
