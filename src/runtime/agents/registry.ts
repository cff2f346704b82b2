import type { Variation } from "../../core/child.ts";
import type { AgentModel } from "../../core/ensemble.ts";
import { FairleadError, messageOf } from "../../core/errors.ts";
import type { LoadedAgent } from "../../core/host.ts";
import type { Policy } from "../../core/policy.ts";
import { toJsonSchema, validator } from "../../core/schema/schema.ts";
import type { Secrets } from "../../core/secrets.ts";
import { suggest } from "../../core/text.ts";
import type { ModelChoice } from "../../models/ensembles/load.ts";
import { combine } from "../../tools/combine.ts";
import { embeddingSecrets } from "../../tools/search/embeddings/options.ts";
import { toolSearch } from "../../tools/search/tool.ts";
import { type Agent, checkAgent } from "./agent.ts";
import { policiesOf, toolsOf } from "./policies.ts";
import { vary } from "./variation.ts";

/** The parts of an agent that come from its runtime. Neither is asked for before an agent is first used. */
interface Loaders {
  model: (choice: ModelChoice) => Promise<AgentModel>;
  standing: () => Policy;
}

/** The agents that this process can run, by name. Each is loaded once, on first use. */
export class Registry {
  readonly #agents = new Map<string, { agent: Agent; loaded?: Promise<LoadedAgent> }>();
  readonly #secrets: Secrets;
  readonly #loaders: Loaders;

  constructor(agents: readonly Agent[], secrets: Secrets, loaders: Loaders) {
    this.#secrets = secrets;
    this.#loaders = loaders;
    for (const agent of agents) this.#add(agent);
  }

  names(): string[] {
    return [...this.#agents.keys()];
  }

  has(name: string): boolean {
    return this.#agents.has(name);
  }

  /** An agent that is given whole joins the registry, so that its runs can be resumed by this process. */
  get(agent: string | Agent): Agent {
    return this.#entry(agent).agent;
  }

  /** A variation borrows its agent's toolsets, and so is never closed. */
  async load(agent: string | Agent, variation?: Variation): Promise<LoadedAgent> {
    const entry = this.#entry(agent);
    entry.loaded ??= this.#load(entry.agent);
    return variation
      ? { ...(await this.#load(vary(entry.agent, variation))), narrowing: variation.tools }
      : entry.loaded;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#agents.values()].map(async ({ loaded }) => (await loaded)?.toolset.close?.()));
  }

  #entry(agent: string | Agent): { agent: Agent; loaded?: Promise<LoadedAgent> } {
    if (typeof agent !== "string") this.#add(agent);
    const name = typeof agent === "string" ? agent : agent.name;
    const entry = this.#agents.get(name);
    if (entry) return entry;
    throw new FairleadError(
      "usage",
      `This process has no agent named \`${name}\`.${suggest(name, this.#agents.keys())}`,
    );
  }

  #add(agent: Agent): void {
    const existing = this.#agents.get(agent?.name)?.agent;
    if (existing === agent && existing) return;
    checkAgent(agent);
    if (existing)
      throw new FairleadError(
        "usage",
        `Two different agents are named \`${agent.name}\`. A run finds its agent by name, so rename one.`,
      );
    this.#secrets.add(combine(agent.tools ?? {}).secrets ?? []);
    this.#secrets.add(embeddingSecrets(agent.search?.embeddings));
    this.#agents.set(agent.name, { agent });
  }

  async #load(agent: Agent): Promise<LoadedAgent> {
    const {
      name,
      instructions = "",
      limits = {},
      retry = {},
      batch = "continue",
      rollback = false,
      compaction = {},
      effort,
      output,
      requiredTools,
    } = agent;
    const policies = [...policiesOf(agent, this.#loaders.model), this.#loaders.standing()];
    const loaded = await this.#modelOf(agent);
    return {
      name,
      handOver: agent.handOver,
      pool: agent.pool,
      instructions,
      effort,
      output: output && { jsonSchema: await toJsonSchema(output), validate: validator(output) },
      requiredTool:
        typeof requiredTools === "object" ? ({ step }) => requiredTools[step - 1] ?? undefined : requiredTools,
      compaction,
      toolset: combine(toolsOf(agent)),
      search: toolSearch(agent.search ?? {}, loaded.model),
      policies,
      limits,
      retry,
      batch,
      rollback,
      ...loaded,
    };
  }

  /** A model that cannot be used here does not stand in the way of an approval, an undo or a call by hand. */
  async #modelOf({ name, model, handOver }: Agent): Promise<Pick<LoadedAgent, "model" | "modelProblem">> {
    if (handOver !== undefined) return { model: undefined };
    if (model === undefined)
      return {
        model,
        modelProblem: `The agent \`${name}\` has no model. Set its \`model\`, as in "anthropic/claude-sonnet-5-5".`,
      };
    try {
      return { model: await this.#loaders.model(model) };
    } catch (error) {
      return { model: undefined, modelProblem: messageOf(error) };
    }
  }
}
