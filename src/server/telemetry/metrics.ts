import { Counter, Gauge, Histogram, Registry } from "prom-client";
import type { Cost, JournalEvent } from "../../core/journal/events.ts";
import type { TreeState } from "../../core/journal/state.ts";
import type { Runtime } from "../../runtime/runtime.ts";

const MAX_NAMES = 1000;
const OTHER = "_other";
const METHODS = new Set(["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]);
const SECONDS = [0.005, 0.025, 0.1, 0.5, 2.5, 10, 60, 300];

export interface Metrics {
  /** `route` is the pattern that matched, never the path. */
  observeRequest(request: { route: string; method: string; status: number; ms: number }): void;
  /** Prometheus's text format. */
  render(): Promise<Response>;
  close(): void;
}

/** Counts what this process does, in a registry of its own. The gauges are read from the store at each scrape. */
export function createMetrics(runtime: Runtime): Metrics {
  const registry = new Registry();
  const named = (name: string, help: string, labelNames: string[] = []) => ({
    name: `fairlead_${name}`,
    help,
    labelNames,
    registers: [registry],
  });
  const timer = (...about: Parameters<typeof named>) => new Histogram({ ...named(...about), buckets: SECONDS });
  const rests = new Counter(named("runs_total", "Times that a run came to rest.", ["agent", "status"]));
  const calls = new Counter(named("tool_calls_total", "Tool calls that ended.", ["tool", "outcome"]));
  const callTime = timer("tool_call_duration_seconds", "From a call's first start to its outcome.", ["tool"]);
  const asked = new Counter(named("model_requests_total", "Model requests that ended.", ["model", "outcome"]));
  const tokens = new Counter(named("model_tokens_total", "Tokens. The types do not overlap.", ["model", "type"]));
  const dollars = new Counter(named("model_usd_total", "Dollars spent on models whose price is known.", ["model"]));
  const waiting = new Gauge(named("waiting_runs", "Runs in the store with an open wait."));
  const unsettled = new Gauge(named("unsettled_runs", "Runs at rest in the store with a write of unknown outcome."));
  const served = new Counter(named("http_requests_total", "HTTP requests.", ["route", "method", "status"]));
  const servedTime = timer("http_request_duration_seconds", "Until the response began.", ["route"]);
  const [tools, models, routes] = [new Names(), new Names(), new Names()];
  /** The model that each run, or each call under a classifier, last asked. The state may have moved on to another. */
  const answering = new WeakMap<object, string>();

  function countRequest(id: string | undefined, outcome: "ok" | "error", { usage, usd }: Partial<Cost> = {}): void {
    const model = id === undefined ? OTHER : models.admit(id);
    asked.inc({ model, outcome });
    if (usd !== undefined && usd >= 0) dollars.inc({ model }, usd);
    if (!usage) return;
    tokens.inc({ model, type: "input" }, usage.inputTokens);
    tokens.inc({ model, type: "cache_read" }, usage.cacheReadTokens);
    tokens.inc({ model, type: "cache_write" }, usage.cacheWriteTokens);
    tokens.inc({ model, type: "output" }, usage.outputTokens);
  }

  function count(event: JournalEvent, state: TreeState): void {
    const run = state.runs.get(event.run);
    const call = "call" in event && event.call !== undefined ? state.calls.get(event.call) : undefined;
    if (event.type === "run.rested" && run) rests.inc({ agent: run.agent, status: event.status });
    else if (event.type === "model.requested" && run?.model) answering.set(run, run.model.id);
    else if (event.type === "model.replied") countRequest(event.model ?? (run && answering.get(run)), "ok", event);
    else if (event.type === "model.settled") countRequest(run && answering.get(run), "ok", event);
    else if (event.type === "model.failed") countRequest(run && answering.get(run), "error");
    else if (event.type === "call.scoring" && call) answering.set(call, event.model);
    else if (event.type === "call.scored" && call && answering.has(call))
      countRequest(answering.get(call), "ok", event);
    else if (event.type === "call.finished") {
      const { status: outcome } = event.outcome;
      const startedAt = call?.startedAt;
      // Only a tool that exists is started or denied, so a made-up name never becomes a label.
      const tool = startedAt !== undefined || outcome === "denied" ? tools.admit(event.tool) : tools.find(event.tool);
      calls.inc({ tool, outcome });
      if (startedAt !== undefined) callTime.observe({ tool }, Math.max(0, event.at - startedAt) / 1000);
    }
  }

  return {
    observeRequest({ route: pattern, method, status, ms }) {
      const route = routes.admit(pattern);
      served.inc({ route, method: METHODS.has(method) ? method : OTHER, status });
      servedTime.observe({ route }, ms / 1000);
    },
    async render() {
      const { store } = runtime.internals.host;
      waiting.set((await store.list({ hasOpenWait: true })).length);
      // In a run that is at work, a write in flight looks the same.
      unsettled.set((await store.list({ hasUnsettled: true })).filter(({ status }) => status !== "running").length);
      return new Response(await registry.metrics(), { headers: { "content-type": registry.contentType } });
    },
    close: runtime.internals.observe(count),
  };
}

/** The values of one label. Those beyond the limit share one. */
class Names {
  readonly #known = new Set<string>();

  admit(name: string): string {
    if (this.#known.size < MAX_NAMES) this.#known.add(name);
    return this.find(name);
  }

  find(name: string): string {
    return this.#known.has(name) ? name : OTHER;
  }
}
