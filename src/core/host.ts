import type { AgentRef, Variation } from "./child.ts";
import type { Clock } from "./clock.ts";
import type { AgentModel } from "./ensemble.ts";
import type { ToolSearch } from "./gate/exposure.ts";
import type { Principal } from "./journal/events.ts";
import type { Journal } from "./journal/journal.ts";
import type { JsonObject } from "./json.ts";
import type { AgentLimits, Budget } from "./limits.ts";
import type { Effort } from "./model.ts";
import type { Policy } from "./policy.ts";
import type { RetryOptions } from "./retry.ts";
import type { validator } from "./schema/schema.ts";
import type { Secrets } from "./secrets.ts";
import type { Store } from "./store.ts";
import type { Resource } from "./tool-context.ts";
import type { Tool } from "./tool.ts";
import type { Toolset } from "./toolset.ts";

/** What to do when some calls of a turn fail: tell the model, first try them again, or skip the rest and fail the run. */
export type BatchPolicy = "continue" | "retry" | "abort";

/** An agent with its names resolved. */
export interface LoadedAgent {
  name: string;
  /** Absent if the agent names none, or it cannot be used here; `modelProblem` then says why. */
  model: AgentModel | undefined;
  modelProblem?: string;
  /** The tool that gets each message, in place of a model. */
  handOver?: string;
  /** Set where a child keeps only a part of its agent's tools. */
  narrowing?: Variation["tools"];
  instructions: string;
  effort?: Effort;
  output?: { jsonSchema: JsonObject | undefined; validate: ReturnType<typeof validator> };
  requiredTool?(step: { step: number; context: unknown }): string | undefined;
  compaction: { atTokens?: number } | false;
  toolset: Toolset<Tool>;
  search: ToolSearch;
  policies: readonly Policy[];
  limits: AgentLimits;
  retry: RetryOptions;
  batch: BatchPolicy;
  rollback: boolean;
  pool?: string;
}

/** Keeps what a tree's calls share in this process. */
export interface Resources {
  get<T extends Resource>(journal: Journal, key: object, open: () => Promise<T>): Promise<T>;
  /** The tree is at work in this process again. */
  resume(journal: Journal): void;
  /** Closes the tree's resources, but for those that outlast a wait, if it is about to wait. It never rejects. */
  release(journal: Journal, isWaiting: boolean): Promise<void>;
  close(): Promise<void>;
}

/** What binds every run that acts for one principal. */
export interface Mandate {
  /** The part of a toolset that it sees. The same toolset gives the same part. */
  narrow?: (toolset: Toolset<Tool>) => Toolset<Tool>;
  policies: readonly Policy[];
  perDay?: Budget;
}

/** Everything that the core needs from outside. */
export interface Host {
  store: Store;
  clock: Clock;
  secrets: Secrets;
  resources: Resources;
  /** Writes that were aborted and whose code is still running in this process, by call. */
  lingering: Map<string, Promise<void>>;
  /** Rejects, saying why, if this process cannot run the agent. */
  loadAgent(agent: AgentRef, variation?: Variation): Promise<LoadedAgent>;
  /** The same names, the most reliable tool first. */
  rankTools(names: readonly string[]): Promise<string[]>;
  mandateOf(principal: Principal): Mandate;
  /** Where others reach the server in this process, once there is one. */
  serverUrl?: string;
  /** Where machines share the store: this one, if it has a name. */
  machine?: string;
}
