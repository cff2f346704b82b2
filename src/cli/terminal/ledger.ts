import type { JournalEvent } from "../../core/journal/events.ts";
import type { Usage } from "../../core/journal/view.ts";
import type { Json } from "../../core/json.ts";
import { NO_TOKENS } from "../../core/model.ts";

export interface CallEntry {
  tool: string;
  input: Json;
  /** What its composite calls it. */
  label?: string;
  /** How many calls it is inside. */
  depth: number;
  isReversal: boolean;
  /** Of the latest attempt, or of the first part of one that paused. */
  startedAt?: number;
  hasPaused?: boolean;
  /** A repeat of the latest attempt would be harmless. */
  isRepeatable?: boolean;
}

/** What it takes to describe an event: the calls and waits that it refers to, and the cost so far. */
export class Ledger {
  readonly calls = new Map<string, CallEntry>();
  readonly waitCalls = new Map<string, CallEntry | undefined>();
  /** The children that their composites gave a label. */
  readonly labelled = new Map<string, { label: string; agent: string; startedAt: number }>();
  readonly usage: Usage = { ...NO_TOKENS, usd: 0 };
  readonly #runDepths = new Map<string, number>();
  root: string | undefined;
  model: string | undefined;

  depthOf(run: string): number {
    return this.#runDepths.get(run) ?? 0;
  }

  add(event: JournalEvent): void {
    switch (event.type) {
      case "run.started":
        if (event.parent === undefined) this.root ??= event.run;
        if (event.label !== undefined)
          this.labelled.set(event.run, { label: event.label, agent: event.agent, startedAt: event.at });
        this.#runDepths.set(event.run, this.#depthInside(event.parent) ?? 0);
        return;
      case "run.configured":
        if (event.run === this.root) this.model = event.model?.id ?? this.model;
        return;
      case "model.replied":
      case "model.settled":
      case "call.scored":
        this.#spend(event.usd);
        for (const key of ["inputTokens", "cacheReadTokens", "cacheWriteTokens", "outputTokens"] as const) {
          this.usage[key] += event.usage?.[key] ?? 0;
        }
        return;
      case "call.proposed": {
        const depth = this.#depthInside(event.parent) ?? this.depthOf(event.run);
        const { tool, input, undoes, label = this.calls.get(undoes ?? "")?.label } = event;
        this.calls.set(event.call, { tool, input, label, depth, isReversal: undoes !== undefined });
        return;
      }
      case "call.started": {
        this.#spend(event.spent?.usd ?? 0);
        const call = this.calls.get(event.call);
        const isRepeatable = event.attempt?.effect === "read" || event.attempt?.idempotent;
        if (call)
          Object.assign(call, {
            input: event.input,
            startedAt: call.hasPaused ? call.startedAt : event.at,
            isRepeatable,
          });
        return;
      }
      case "call.paused":
        Object.assign(this.calls.get(event.call) ?? {}, { hasPaused: true });
        return;
      case "wait.opened":
        this.waitCalls.set(event.wait, this.calls.get(event.call ?? ""));
        return;
      default:
    }
  }

  #depthInside(parent: string | undefined): number | undefined {
    const call = this.calls.get(parent ?? "");
    return call && call.depth + 1;
  }

  #spend(usd: number | undefined): void {
    this.usage.usd = this.usage.usd === null || usd === undefined ? null : this.usage.usd + usd;
  }
}
