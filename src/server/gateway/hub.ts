import { checkGateway, GATEWAY_AGENT } from "../../config/gateway.ts";
import type { GatewaySettings } from "../../config/schema-gateway.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import type { Hub } from "./session.ts";

export type GatewayOptions = Pick<Hub, "log" | "approvalUrl" | "command">;

/** Throws if the settings are wrong. */
export function openHub(runtime: Runtime, settings: GatewaySettings, options: GatewayOptions): Hub {
  const { internals } = runtime;
  checkGateway(settings, internals.registry.has(GATEWAY_AGENT) ? internals.registry.get(GATEWAY_AGENT) : undefined);
  const { holdMs = 3000, repeatWindowMs = 600_000, labelIdleMs = 1_800_000 } = settings;
  return { runtime, relay: internals.relay({ repeatWindowMs, labelIdleMs }), agent: GATEWAY_AGENT, holdMs, ...options };
}
