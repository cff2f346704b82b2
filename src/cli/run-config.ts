import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { Config } from "../config/config.ts";
import { isSameFile } from "../config/places.ts";
import { FairleadError } from "../core/errors.ts";
import type { JournalEvent, Source } from "../core/journal/events.ts";
import { configFor } from "./config.ts";
import type { GlobalOptions } from "./options.ts";

export type ReopenOptions = GlobalOptions & { model?: string };

/** The config as the run had it, with the flags that it was started with. */
export function configForRun(options: ReopenOptions, store: string, events: readonly JournalEvent[]): Promise<Config> {
  const { run, agent, source } = events.find((event) => event.type === "run.started") ?? {};
  // A run that was given a model keeps the last one that it was given.
  const latest = events
    .filter((event) => event.type === "run.configured")
    .findLast((event) => event.run === run && event.model);
  const model = options.model ?? (source?.model && (latest?.model?.id ?? source.model));
  return configOfRun(
    { config: options.config, model, agent, builtins: source?.builtins, mode: source?.mode },
    source,
    store,
  );
}

async function configOfRun(
  here: Parameters<typeof configFor>[0],
  source: Source | undefined,
  store: string,
): Promise<Config> {
  const file = source?.config;
  if (here.config !== undefined || file === undefined) {
    const isSame = here.config !== undefined && file !== undefined && isSameFile(here.config, file);
    const config = await (isSame ? configWhereStarted(here, source) : configFor(here));
    if (source || config.file !== undefined) return config;
    const fix =
      "Have it call `runtime.resume` or `runtime.recover`, or name a config that has its agent with --config.";
    throw new FairleadError("usage", `A program started the run. ${fix}`);
  }
  const own = existsSync(dirname(file)) ? await configWhereStarted({ ...here, config: file }, source) : undefined;
  if (own && (own.runtimeOptions.store === store || isSameFile(own.runtimeOptions.store, store))) return own;

  // The project was moved or copied, store and all.
  const config = await configFor(here);
  if (config.file !== undefined && basename(config.file) === basename(file)) return config;
  const problem = own ? "now has another store" : "is gone";
  throw new FairleadError("usage", `${file} ${problem}. Name the config to go on with by --config.`);
}

/** Where that folder is gone this one stands in, unless the run's tools would then work on the wrong files. */
async function configWhereStarted(options: Parameters<typeof configFor>[0], source?: Source): Promise<Config> {
  const config = await configFor({ ...options, cwd: source?.cwd });
  return config.builtins || existsSync(config.workspace) ? config : configFor(options);
}
