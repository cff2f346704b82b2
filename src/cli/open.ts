import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Config, DEFAULT_AGENT, type LoadOptions } from "../config/config.ts";
import { locateStore } from "../config/places.ts";
import { findConfig } from "../config/read.ts";
import { FairleadError, messageOf } from "../core/errors.ts";
import type { Log } from "../core/log.ts";
import { suggest } from "../core/text.ts";
import { findTrial, storeIn, type TrialPlace } from "../evals/places.ts";
import type { Mode } from "../policies/modes.ts";
import type { Agent } from "../runtime/agents/agent.ts";
import { createRuntime, type RuntimeOptions } from "../runtime/create.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { decisionUrl } from "../server/console/links.ts";
import { isPostgresUrl } from "../stores/postgres/address.ts";
import type { AgentOptions, GlobalOptions } from "./options.ts";
import { paragraph } from "./terminal/layout.ts";
import { stderr } from "./terminal/output.ts";
import { MARKS } from "./terminal/style.ts";

/** A toolset that takes longer to close is left behind. MCP servers are killed as the process exits. */
const CLOSE_MS = 4000;

export const IN_MEMORY = ":memory:";

/** The config that a list of agents came from. A runtime that has them is traced as it says. */
const configs = new WeakMap<object, Config>();

export function warn(message: string): void {
  stderr.print([paragraph(message, `${MARKS.warning} `)]);
}

export async function withRuntime<T>(options: RuntimeOptions, work: (runtime: Runtime) => Promise<T>): Promise<T> {
  const runtime = await createRuntime(options);
  const config = options.agents && configs.get(options.agents);
  runtime.internals.host.store.cluster?.logTo((_, message, fields) => warn([`${message}.`, fields?.error].join(" ")));
  runtime.notifications.configure(sendingOptions(config));
  let stopTracing: (() => Promise<void>) | undefined;
  try {
    stopTracing = config && (await exportSpans(runtime, config));
    return await work(runtime);
  } finally {
    await Promise.race([runtime.close(), sleep(CLOSE_MS)]);
    await stopTracing?.();
  }
}

/** A command knows of a server only by `serve.publicUrl`, and says only once that a notification failed. */
function sendingOptions(config: Config | undefined) {
  const { publicUrl = "", console: hasConsole } = config?.serve ?? {};
  let hasWarned = false;
  const log: Log = (_level, _message, { error } = {}) => {
    if (!hasWarned)
      warn(`A notification has not arrived. ${String(error)} \`fairlead notifications\` lists what is owed.`);
    hasWarned = true;
  };
  return { log, approvalUrl: (waitId: string) => decisionUrl(publicUrl, waitId, hasConsole) };
}

/** The variables may have been set for some other program, so what keeps spans from being sent is only a warning. */
async function exportSpans(runtime: Runtime, { env, telemetry }: Config) {
  const { startExporting, tracesEndpoint } = await import("../server/telemetry/export.ts");
  if (tracesEndpoint(env) === undefined) return undefined;
  const flush = await startExporting(env, warn).catch((error: unknown) => warn(messageOf(error)));
  if (!flush) return undefined;
  const stop = (await import("../server/telemetry/spans.ts")).traceRuns(runtime, telemetry);
  return () => (stop(), flush());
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

/** The store's path. Where there is none yet, an empty one in memory stands in, so that looking creates nothing. */
export async function findStore({ config: file }: GlobalOptions): Promise<string> {
  const cwd = process.cwd();
  try {
    const { store } = await locateStore({ cwd, file });
    return existsSync(store) || store.includes("://") ? store : IN_MEMORY;
  } catch (error) {
    const folder = file === undefined ? cwd : dirname(findConfig({ cwd, file }) ?? file);
    const usual = join(folder, ".fairlead", "fairlead.db");
    if (!existsSync(usual)) throw error;
    warn(`The config cannot be read, so the store beside it is used. ${messageOf(error)}`);
    return usual;
  }
}

/** A runtime with no agents. It needs no key and no sound config, and starts no server. */
export async function withStore<T>(options: GlobalOptions, work: (runtime: Runtime) => Promise<T>): Promise<T> {
  const store = await findStore(options);
  const { stateDir } = isPostgresUrl(store) ? await locateStore({ cwd: process.cwd(), file: options.config }) : {};
  return withRuntime({ store, stateDir }, work);
}

/** The same, on the store that has this run. A trial of an eval has one of its own. */
export async function withStoreOf<T>(
  options: GlobalOptions,
  runId: string,
  work: (runtime: Runtime, trial?: TrialPlace) => Promise<T>,
): Promise<T> {
  const { stateDir } = await locateStore({ cwd: process.cwd(), file: options.config }).catch(() => ({
    stateDir: resolve(".fairlead"),
  }));
  const trial = findTrial(stateDir, runId);
  return trial ? withRuntime({ store: storeIn(trial) }, (runtime) => work(runtime, trial)) : withStore(options, work);
}

/** Options for a runtime that records inputs and runs nothing. It knows the config's secrets, if the config loads. */
export async function recorderOptions(options: GlobalOptions, store: string): Promise<RuntimeOptions> {
  const config = await configFor({ config: options.config }).catch(() => {});
  return { ...config?.runtimeOptions, agents: [], store };
}
