import { resolve } from "node:path";
import { type Config, DEFAULT_AGENT, type LoadOptions } from "../config/config.ts";
import { FairleadError } from "../core/errors.ts";
import { suggest } from "../core/text.ts";
import { loadAgentModel } from "../models/providers.ts";
import type { Mode } from "../policies/modes.ts";
import type { Agent } from "../runtime/agents/agent.ts";
import type { RuntimeOptions } from "../runtime/create.ts";
import type { AgentOptions, GlobalOptions } from "./options.ts";

const configs = new WeakMap<object, Config>();

/** The config that `configFor` made these agents from, if it did. */
export function configOf({ agents }: RuntimeOptions): Config | undefined {
  return agents && configs.get(agents);
}

/** Loads the config. `model` replaces the top-level model, and also that of `agent`, which may have its own. */
export async function configFor({
  config: file,
  model,
  agent,
  builtins,
  worktree,
  mode,
  editorServers,
  trial,
  cwd = process.cwd(),
}: Pick<GlobalOptions, "config"> &
  Partial<Omit<LoadOptions, "file" | "env">> & { agent?: string; mode?: Mode }): Promise<Config> {
  const { loadConfig } = await import("../config/load.ts");
  const config = await loadConfig({
    cwd,
    file: file && resolve(file),
    model,
    builtins,
    worktree,
    editorServers,
    trial,
    env: process.env,
  });
  const withFlags = (each: Agent): Agent => ({
    ...each,
    ...(model !== undefined && each.name === agent && { model }),
    // A flag may tighten the config's mode, and never loosen it.
    ...(mode && each.policy?.mode !== "read-only" && { policy: { ...each.policy, mode } }),
  });
  const all = config.runtimeOptions.agents.map(withFlags);
  const agents = all.filter(({ name }) => config.agents.some((each) => each.name === name));
  const source = { ...config.runtimeOptions.source, mode };
  configs.set(all, config);
  return { ...config, agents, runtimeOptions: { ...config.runtimeOptions, agents: all, source } };
}

export function agentIn({ agents }: Config, { agent: name = DEFAULT_AGENT }: AgentOptions): Agent {
  const agent = agents.find((each) => each.name === name);
  if (agent) return agent;
  const names = agents.map((each) => each.name);
  throw new FairleadError("usage", `The config has no agent named \`${name}\`.${suggest(name, names)}`);
}

/** Gives the model's id. A missing key is found here, before anything is typed or a store is created. */
export async function requireModel({ model }: Agent, { file, runtimeOptions }: Config): Promise<string> {
  if (model === undefined) {
    const fix = file === undefined ? "write a config with `fairlead init`" : `set \`model\` in ${file}`;
    throw new FairleadError("usage", `No model is set. Pass --model PROVIDER/MODEL, or ${fix}.`);
  }
  return (await loadAgentModel(model, runtimeOptions.providers, runtimeOptions.env)).id;
}
