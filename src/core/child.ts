import type { CallSummary, Run } from "./journal/view.ts";
import type { Limits } from "./limits.ts";
import type { Schema } from "./schema/schema.ts";

/** An agent, or the name of one that the runtime has. */
export type AgentRef = string | { name: string };

/**
 * How a child differs from its agent. Its policy is never among these, so none of them gives it more authority.
 * With any of them it works on a model, even if its agent has a `handOver`.
 */
export interface Variation {
  /** Whatever an agent's `model` may be. */
  model?: string | object;
  /** They replace the agent's own. */
  instructions?: string;
  /** They follow the agent's own. */
  moreInstructions?: string;
  /** The part of the agent's tools that it keeps, by name or pattern. */
  tools?: { only?: readonly string[]; except?: readonly string[] };
  /** The schema of its answer. */
  output?: Schema;
}

export interface ChildOptions extends Variation {
  /** For the child and its descendants. Those of its ancestors hold as well. */
  limits?: Limits;
  /** An earlier child of the same call that is done. This one goes on with its conversation. */
  continues?: string;
  /** What the request is called where the run is shown. */
  label?: string;
  /** Its changes to the workspace go to the copy of this name, which whoever starts it must merge. */
  worktree?: string;
}

/** A copy of the workspace that a child writes in. It may not have been made yet. */
export interface ChildWorktree {
  name: string;
  /** How many checkpoints the tree had when the first child in it started. */
  checkpointsBefore: number;
}

/** `writes` are those that it or its descendants began, whatever came of them. */
export type ChildRun = Run & { writes: CallSummary[] };

export const VARIATION_KEYS = ["model", "instructions", "moreInstructions", "tools", "output"] as const;

export function nameOf(agent: AgentRef): string {
  return typeof agent === "string" ? agent : agent.name;
}
