import type { JournalEvent } from "../../core/journal/events.ts";
import type { Usage } from "../../core/journal/view.ts";
import type { Json } from "../../core/json.ts";
import { NO_TOKENS } from "../../core/model.ts";

export interface CallEntry {
  tool: string;
  input: Json;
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
        this.calls.set(event.call, { tool: event.tool, input: event.input, depth, isReversal: !!event.undoes });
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
