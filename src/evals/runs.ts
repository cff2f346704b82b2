import type { Cause } from "../core/journal/events.ts";
import type { TreeState } from "../core/journal/state.ts";
import type { Run } from "../core/journal/view.ts";
import type { Agent } from "../runtime/agents/agent.ts";
import { runIdOfKey, type RunOptions } from "../runtime/inputs/start.ts";
import type { Runtime } from "../runtime/runtime.ts";

/** A run that ends for one of these says nothing of its agent. */
const OUTSIDE_CAUSES = new Set<Cause | undefined>([
  "model",
  "unavailable",
  "workspace",
  "crashes",
  "mismatch",
  "internal",
  "interrupted",
]);

export function endedFromOutside({ cause }: Run): boolean {
  return OUTSIDE_CAUSES.has(cause);
}

export async function hasRun({ internals }: Runtime, id: string): Promise<boolean> {
  return (await internals.host.store.find(id)).length > 0;
}

/** The same key gives the same run. One that ended for an outside cause is carried on. */
export async function startOrResume(
  runtime: Runtime,
  agent: Agent,
  prompt: string,
  options: RunOptions & { idempotencyKey: string },
): Promise<Run> {
  const id = runIdOfKey(options.principal, options.idempotencyKey);
  if (!(await hasRun(runtime, id))) return runtime.run(agent, prompt, options);
  const run = await runtime.get(id);
  return endedFromOutside(run) ? runtime.resume(id, { signal: options.signal, limits: options.limits }) : run;
}

/** What went wrong around the agent: a fatal error, a failed setup, or a child's provider. */
export function troubleIn({ fatal, calls, runs }: TreeState): string | undefined {
  const setup = [...calls.values()].findLast(({ duty }) => duty === "setup")?.outcome;
  const child = [...runs.values()].find(({ parent, rest }) => parent && OUTSIDE_CAUSES.has(rest?.cause));
  return fatal ?? (setup && setup.status !== "ok" ? setup.message : child?.rest?.reason);
}

/** A request that never reported may have been charged for. */
export function usdOf({ usage, unconfirmedUsd = 0 }: Run): number | null {
  return usage.usd === null ? null : usage.usd + unconfirmedUsd;
}
