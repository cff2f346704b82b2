import type { ToolContext } from "../core/tool-context.ts";
import type { EgressDecision } from "../sandbox/egress/types.ts";

const MAX_NAMED = 10;
const MAX_UNRECORDED = 200;

export type Refusal = { host: string; port: number; reason: string };

/** Journals a proxy's decisions under the latest command, and keeps the refusals to name in a result. */
export class EgressLog {
  #context: ToolContext;
  readonly #allowed = new Set<string>();
  readonly #refused = new Map<string, Refusal>();
  readonly #unrecorded: EgressDecision[] = [];

  constructor(context: ToolContext) {
    this.#context = context;
  }

  /** Starts a command. What background jobs did while the run waited goes on record now. */
  begin(context: ToolContext): void {
    this.#context = context;
    this.#allowed.clear();
    for (const decision of this.#unrecorded.splice(0)) this.#record(decision);
  }

  readonly onDecision = (decision: EgressDecision): void => {
    const { host, port, allowed, reason = "It is not in the allowlist." } = decision;
    const key = `${host}:${port}`;
    if (allowed && this.#allowed.has(key)) return;
    if (allowed) this.#allowed.add(key);
    else if (this.#refused.size < MAX_NAMED) this.#refused.set(key, { host, port, reason });
    this.#record(decision);
  };

  takeRefusals(): Refusal[] {
    const refusals = [...this.#refused.values()];
    this.#refused.clear();
    return refusals;
  }

  #record(decision: EgressDecision): void {
    const context = this.#context;
    const before = context.facts("egress").length;
    // A journal that cannot be written stops the run by itself.
    context.record({ type: "egress", ...decision }).catch(() => {});
    const isRecorded = context.facts("egress").length > before;
    if (!isRecorded && this.#unrecorded.length < MAX_UNRECORDED) this.#unrecorded.push(decision);
  }
}

export function describeRefusal({ host, port, reason }: Refusal): string {
  return `[The connection to ${host}:${port} was refused. ${reason}]`;
}
