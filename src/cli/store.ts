import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { locateStore } from "../config/places.ts";
import { findConfig } from "../config/read.ts";
import { messageOf } from "../core/errors.ts";
import { findTrial, storeIn, type TrialPlace } from "../evals/places.ts";
import type { RuntimeOptions } from "../runtime/create.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { isPostgresUrl } from "../stores/postgres/address.ts";
import { configFor } from "./config.ts";
import { withRuntime } from "./open.ts";
import type { GlobalOptions } from "./options.ts";
import { warn } from "./terminal/warn.ts";

export const IN_MEMORY = ":memory:";

/** Where there is no such store yet, an empty one in memory stands in, so that looking creates nothing. */
export function existingStore(store: string): string {
  return existsSync(store) || store.includes("://") ? store : IN_MEMORY;
}

/** The config's store, to look at. One beside a config that cannot be read is still found. */
export async function findStore({ config: file }: GlobalOptions): Promise<string> {
  const cwd = process.cwd();
  try {
    return existingStore((await locateStore({ cwd, file })).store);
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
