import { mkdir, rm } from "node:fs/promises";
import { FairleadError } from "../core/errors.ts";
import { digest, isRecord } from "../core/json.ts";
import type { Agent } from "../runtime/agents/agent.ts";
import { createRuntime, type RuntimeOptions } from "../runtime/create.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { SandboxOptions } from "../sandbox/sandbox.ts";
import { placeIn, storeIn, type TrialPlace } from "./places.ts";
import { digestFiles } from "./workspace.ts";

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

/**
 * Sets the candidate up once, so that `tryOut` can find what would keep every trial from working, before anything is spent.
 * Gives a digest that changes when the agent or its tools do.
 */
export async function probe(
  candidate: Candidate,
  folder: string,
  prepare: (place: TrialPlace) => Promise<void>,
  tryOut: (runtime: Runtime, setup: TrialSetup, place: TrialPlace) => Promise<void>,
): Promise<string> {
  const place = placeIn(folder);
  await rm(folder, { recursive: true, force: true });
  await mkdir(place.workspace, { recursive: true });
  try {
    await prepare(place);
    const files = await digestFiles(place.workspace, () => true);
    return await withCandidate(candidate, place, async (runtime, setup) => {
      const loaded = await runtime.internals.registry.load(setup.agent.name);
      await tryOut(runtime, setup, place);
      const { catalog, instructions } = await runtime.internals.catalog(loaded.name, undefined);
      const { tools: _tools, search: _search, model: _model, ...settings } = setup.agent;
      const model = loaded.model && [loaded.model.id, "settings" in loaded.model && loaded.model.settings];
      const tools = [...catalog.entries.values()].map((entry) => [entry.digest(), String(entry.tool.execute)]);
      return digest([
        describe(settings),
        loaded.output?.jsonSchema,
        model,
        instructions,
        files,
        tools.toSorted((a, b) => a.join().localeCompare(b.join())),
      ]);
    });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Plain data as it is, and a function or a pattern as its source. What a library made, such as a schema, has no stable form. */
function describe(value: unknown): unknown {
  if (typeof value === "function" || value instanceof RegExp) return String(value);
  if (Array.isArray(value)) return value.map(describe);
  if (!isRecord(value)) return value;
  if ("stream" in value || "~standard" in value || Object.getPrototypeOf(value) !== Object.prototype) return value.id;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, describe(item)]));
}

export function checkCandidates(candidates: Readonly<Record<string, Candidate>>): void {
  const all = isRecord(candidates) ? Object.values(candidates) : [];
  if (all.length === 0 || all.some((candidate) => typeof candidate !== "function"))
    throw new FairleadError(
      "usage",
      "`candidates` must have functions by name, as in { careful: () => agent({ ... }) }.",
    );
}
