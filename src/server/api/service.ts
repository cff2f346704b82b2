import { GATEWAY_AGENT } from "../../config/gateway.ts";
import type { RunEvent } from "../../core/journal/events.ts";
import type { Run } from "../../core/journal/view.ts";
import { DEFAULT_LIMITS, LIMIT_KEYS, type Limits } from "../../core/limits.ts";
import { shorten, suggest } from "../../core/text.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import type { BuiltinOptions } from "../../tools/builtins/options.ts";
import { hasRole, type Identity } from "../identity.ts";
import { Refusal } from "../refusal.ts";
import { visibleRun } from "./access.ts";
import { RunSlots, StreamSlots } from "./capacity.ts";
import { discreetEvent, discreetRun, type Mask } from "./privacy.ts";

export interface ApiOptions {
  runtime: Runtime;
  limits: { bodyBytes: number; runs: number; streams: number };
  stopping: AbortSignal;
  mask: Mask;
  builtins: BuiltinOptions | undefined;
  disabledServers: Readonly<Record<string, string>>;
  /** The patterns that the gateway's tools are narrowed to. */
  gatewayTools: readonly string[] | undefined;
  /** Whether the credential of a request that is still open has been revoked, or has expired. */
  hasLapsed: (request: Request) => Promise<boolean>;
}

/** What the routes share. */
export class Service {
  readonly runtime: Runtime;
  readonly stopping: AbortSignal;
  /** Those that can be started. An agent that joins the runtime later, as a child does, is not among them. */
  readonly agents: readonly string[];
  readonly runSlots: RunSlots;
  readonly streamSlots: StreamSlots;
  readonly hasLapsed: ApiOptions["hasLapsed"];
  readonly builtins: ApiOptions["builtins"];
  readonly disabledServers: ApiOptions["disabledServers"];
  readonly gatewayTools: ApiOptions["gatewayTools"];
  readonly #mask: Mask;

  constructor({ runtime, limits, stopping, mask, hasLapsed, builtins, disabledServers, gatewayTools }: ApiOptions) {
    this.runtime = runtime;
    this.stopping = stopping;
    this.agents = runtime.internals.registry.names().filter((name) => name !== GATEWAY_AGENT);
    this.runSlots = new RunSlots(runtime, this.agents, limits.runs);
    this.streamSlots = new StreamSlots(limits.streams);
    this.hasLapsed = hasLapsed;
    this.builtins = builtins;
    this.disabledServers = disabledServers;
    this.gatewayTools = gatewayTools;
    this.#mask = mask;
  }

  find(identity: Identity, kind: "run" | "wait" | "call", id: string): Promise<Run> {
    return visibleRun(this.runtime, identity, kind, id);
  }

  agentNamed(name = this.agents[0]): string {
    if (name === undefined) throw new Refusal("not_found", "This server has no agent.");
    if (this.agents.includes(name)) return name;
    const shown = shorten(name, 80);
    throw new Refusal("not_found", `This server has no agent named \`${shown}\`.${suggest(shown, this.agents)}`);
  }

  /** Refuses limits that are looser than the agent's, unless they are an admin's. */
  checkLimits(identity: Identity, agent: string, wanted: Limits | undefined): void {
    if (!wanted || hasRole(identity, "admin")) return;
    const { limits } = this.runtime.internals.registry.get(agent);
    const defaults: Limits = DEFAULT_LIMITS;
    for (const key of LIMIT_KEYS) {
      const cap = limits?.[key] ?? defaults[key] ?? Infinity;
      if ((wanted[key] ?? 0) > cap)
        throw new Refusal("forbidden", `\`limits.${key}\` can be at most the agent's ${cap}, except for an admin.`);
    }
  }

  show(identity: Identity, run: Run): Run {
    return hasRole(identity, "admin") ? run : discreetRun(run, this.#mask);
  }

  showEvent<Event extends RunEvent>(identity: Identity, event: Event): Event {
    return hasRole(identity, "admin") ? event : discreetEvent(event, this.#mask);
  }

  showText(identity: Identity, text: string): string {
    return hasRole(identity, "admin") ? text : this.#mask(text);
  }
}
