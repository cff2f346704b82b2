import { checkGateway, GATEWAY_AGENT } from "../../config/gateway.ts";
import type { GatewaySettings } from "../../config/schema-gateway.ts";
import type { Log } from "../../core/log.ts";
import type { Relay } from "../../runtime/relay/relay.ts";
import type { Runtime } from "../../runtime/runtime.ts";

/** What all of a gateway's clients share. */
export interface Hub {
  runtime: Runtime;
  relay: Relay;
  /** The name of the agent that is served. */
  agent: string;
  holdMs: number;
  log: Log;
  /** Absent where no HTTP API is served. */
  approvalUrl?: (waitId: string) => string;
  /** How a person calls the command so that it finds this store. `fairlead` by default. */
  command?: string;
}

export type GatewayOptions = Pick<Hub, "log" | "approvalUrl" | "command">;

/** Throws if the settings are wrong. */
export function openHub(runtime: Runtime, settings: GatewaySettings, options: GatewayOptions): Hub {
  const { internals } = runtime;
  checkGateway(settings, internals.registry.has(GATEWAY_AGENT) ? internals.registry.get(GATEWAY_AGENT) : undefined);
  const { holdMs = 3000, repeatWindowMs = 600_000, labelIdleMs = 1_800_000 } = settings;
  return { runtime, relay: internals.relay({ repeatWindowMs, labelIdleMs }), agent: GATEWAY_AGENT, holdMs, ...options };
}
