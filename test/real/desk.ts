import { mkdtempSync, rmSync } from "node:fs";
import { registerHooks } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, onTestFinished } from "vitest";
import { loadConfig } from "../../src/config/load.ts";
import { type Agent, createRuntime, type JournalEvent, type ProviderConfig, type Runtime } from "../../src/index.ts";
import { inRepository } from "../cli/project.ts";
import { tempStore } from "../support/runs.ts";

export interface Target {
  model: string;
  providers: Record<string, ProviderConfig>;
}

// The example imports the package by name. It gets the sources, so that there is no build to go stale.
const SOURCES = { fairlead: "../../src/index.ts", "fairlead/testing": "../../src/testing/index.ts" };
registerHooks({
  resolve: (name, context, next) =>
    next(name in SOURCES ? new URL(SOURCES[name], import.meta.url).href : name, context),
});

const state = (process.env.DESK_STATE = mkdtempSync(join(tmpdir(), "fairlead-desk-")));
const { openShop } = await import("../../examples/support-desk/shop.ts");
const shop = openShop();
afterAll(() => {
  shop.close();
  rmSync(state, { recursive: true, force: true });
});

/** What the shop itself says was paid. */
export const refunds = () => shop.prepare("SELECT orderId, amount FROM refunds ORDER BY id").all();

/** Changes what a look-up of any order says, until the next desk. */
export const describeItem = (text: string) => shop.prepare("UPDATE orders SET item = ?").run(text);

/** Resets the shop. Each call of the result opens examples/support-desk over the same journal, as a new process would. */
export function newDesk({ model, providers }: Target, changes: Partial<Agent> = {}): () => Promise<Runtime> {
  shop.exec("DELETE FROM refunds; DELETE FROM orders");
  openShop().close();
  const store = tempStore();
  return async () => {
    const config = await loadConfig({ cwd: inRepository("examples/support-desk"), env: process.env });
    const agents = config.agents.map((agent) => ({ ...agent, model, ...changes }));
    const runtime = await createRuntime({ ...config.runtimeOptions, agents, providers, store });
    onTestFinished(() => runtime.close());
    return runtime;
  };
}

export function ofType<Type extends JournalEvent["type"]>(events: JournalEvent[], type: Type) {
  return events.filter((event): event is Extract<JournalEvent, { type: Type }> => event.type === type);
}

/** The latest run's events. They are printed too, since a real model's words explain most failures. */
export async function journalOf(runtime: Runtime): Promise<JournalEvent[]> {
  const events = await runtime.audit.events("last");
  console.log(events.flatMap(describeEvent).join("\n"));
  return events;
}

function describeEvent(event: JournalEvent): string[] {
  switch (event.type) {
    case "model.replied": {
      const calls = event.calls.map((call) => `${call.name} ${call.arguments}`);
      return [`model (${event.finish}): ${[JSON.stringify(event.text), ...calls].join(" ")}`];
    }
    case "model.failed":
      return [`failed: ${event.message}`];
    case "call.finished":
      return [`${event.tool}: ${JSON.stringify(event.outcome)}`];
    case "wait.answered":
      return [event.answer.decision];
    case "history.compacted":
      return [`compacted by ${event.by}`];
    case "run.rested":
      return [`${event.status} ${event.reason ?? ""}`];
    default:
      return [];
  }
}
