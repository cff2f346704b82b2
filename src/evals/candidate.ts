import { FairleadError } from "../core/errors.ts";
import { isRecord } from "../core/json.ts";
import type { Agent } from "../runtime/agents/agent.ts";
import { createRuntime, type RuntimeOptions } from "../runtime/create.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { SandboxOptions } from "../sandbox/sandbox.ts";
import { storeIn, type TrialPlace } from "./places.ts";

/** An agent with what its runtime needs. `agents` are the others that it may start, and `sandbox` is for check commands. */
export interface TrialSetup extends Pick<
  RuntimeOptions,
  "agents" | "providers" | "secrets" | "principals" | "env" | "source"
> {
  agent: Agent;
  sandbox?: SandboxOptions;
}

/** Makes the agent anew for each trial, so that trials share nothing. */
export type Candidate = (place: TrialPlace) => Agent | TrialSetup | PromiseLike<Agent | TrialSetup>;

/** Lends a runtime that has the candidate, with no triggers and no notifications. */
export async function withCandidate<T>(
  candidate: Candidate,
  place: TrialPlace,
  work: (runtime: Runtime, setup: TrialSetup) => Promise<T>,
): Promise<T> {
  const made = await candidate({ ...place });
  const setup = "agent" in made ? made : { agent: made };
  const { agent, agents = [], providers, secrets, principals, env, source } = setup;
  const all = [agent, ...agents.filter(({ name }) => name !== agent.name)];
  const own = { store: storeIn(place), stateDir: place.stateDir };
  const runtime = await createRuntime({ agents: all, providers, secrets, principals, env, source, ...own });
  try {
    return await work(runtime, setup);
  } finally {
    await runtime.close();
  }
}

export function checkCandidates(candidates: Readonly<Record<string, Candidate>>): void {
  const all = isRecord(candidates) ? Object.values(candidates) : [];
  if (all.length === 0 || all.some((candidate) => typeof candidate !== "function"))
    throw new FairleadError(
      "usage",
      "`candidates` must have functions by name, as in { careful: () => agent({ ... }) }.",
    );
}
