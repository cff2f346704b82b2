import { DEFAULT_POOL, NO_POOL } from "../../core/engine.ts";
import { FairleadError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import type { Source } from "../../core/journal/events.ts";
import { isPostgresUrl } from "../../stores/postgres/address.ts";
import type { Agent } from "../agents/agent.ts";

/** The pool that a new run belongs to. A worker knows only the config, so it gets no run that flags have changed. */
export function poolFor({ store }: Host, { name, pool }: Agent, source: Source = {}): string | undefined {
  const { model, builtins, mode, editorServers } = source;
  if ([model, builtins, mode, editorServers].every((flag) => flag === undefined)) return pool;
  if (pool === undefined || !store.cluster) return NO_POOL;
  throw new FairleadError(
    "usage",
    `The agent \`${name}\` runs on the pool \`${pool}\`, as its config has it. Flags that change it, and editors, cannot be used.`,
  );
}

/** Whether only its pool's workers execute the agent, so that no other process needs its keys. */
export function isPinned({ pool = DEFAULT_POOL }: Pick<Agent, "pool">, store: string): boolean {
  return pool !== DEFAULT_POOL && isPostgresUrl(store);
}

/** Why this process would carry a run on with other tools, or under looser rules, than it was started with. */
export function mismatchOf(started: Source = {}, ours: Source | undefined): string | undefined {
  if (!ours) return undefined;
  if (started.editorServers?.length && !ours.editorServers) return "The run uses tools that only its editor has.";
  if (started.mode && ours.mode !== started.mode && ours.mode !== "read-only")
    return `The run was started with --mode ${started.mode}, which this process does not have.`;
  if (started.builtins?.length && !ours.builtins)
    return "The run was started with --builtins, which this process does not have.";
  return undefined;
}
