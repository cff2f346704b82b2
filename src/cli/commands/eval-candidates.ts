import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Config, DEFAULT_AGENT } from "../../config/config.ts";
import { PROGRAM_FILE } from "../../config/trial-servers.ts";
import { FairleadError } from "../../core/errors.ts";
import type { Candidate } from "../../evals/candidate.ts";
import { digestOfSources } from "../../evals/sources.ts";
import { agentIn, configFor } from "../config.ts";
import type { GlobalOptions } from "../options.ts";

/** What an agent reads from its workspace as part of its instructions. */
const INSTRUCTION_PATHS = ["AGENTS.md", ".agents/skills"];

interface Options extends GlobalOptions {
  agent?: string[];
  model?: string[];
  builtins?: string[];
}

/** Each agent with each model. Every trial loads the config anew, for its own workspace. */
export function candidatesIn(
  config: Config,
  { agent: agents = [DEFAULT_AGENT], model: models, ...options }: Options,
): Record<string, Candidate> {
  const entries = agents.flatMap((agent) => {
    const { model: own, handOver } = agentIn(config, { agent });
    if ((own ?? handOver ?? models) === undefined)
      throw new FairleadError("usage", "No model is set. Pass --model PROVIDER/MODEL, or set `model` in the config.");
    return (models ?? [undefined]).map((model) => {
      const candidate: Candidate = async (trial) => {
        const loaded = await configFor({ config: options.config, builtins: options.builtins, agent, model, trial });
        const { agents: all, providers, secrets, principals, env, source } = loaded.runtimeOptions;
        return {
          agent: agentIn(loaded, { agent }),
          agents: all,
          providers,
          secrets,
          principals,
          env,
          source,
          sandbox: loaded.sandbox,
        };
      };
      const name =
        model === undefined ? agent : agent === DEFAULT_AGENT && agents.length === 1 ? model : `${agent} on ${model}`;
      return [name, candidate] as const;
    });
  });
  return Object.fromEntries(entries);
}

/** Changes with the config, the modules that it imports, and its servers' programs. */
export function versionOf({ file, servers, workspace }: Config): string {
  const programs = Object.values(servers).flatMap((server) => {
    if (server.status !== "enabled" || !("command" in server.options)) return [];
    const { command, args = [], cwd = workspace } = server.options;
    return [command, ...args].filter((word) => PROGRAM_FILE.test(word)).map((word) => resolve(cwd, word));
  });
  return digestOfSources([...(file === undefined ? [] : [file]), ...programs]);
}

/** They are part of the agent, so every trial's workspace starts with them. */
export function instructionFiles({ workspace }: Config): { folder: string; paths: string[] } {
  return { folder: workspace, paths: INSTRUCTION_PATHS.filter((path) => existsSync(join(workspace, path))) };
}
