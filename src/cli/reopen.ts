import { existsSync, realpathSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { Config } from "../config/config.ts";
import { FairleadError, messageOf } from "../core/errors.ts";
import type { JournalEvent, Source } from "../core/journal/events.ts";
import type { Run } from "../core/journal/view.ts";
import type { RuntimeOptions } from "../runtime/create.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { toolPrefix } from "../tools/names.ts";
import { Follower } from "./follow.ts";
import { configFor, findStore, recorderOptions, warn, withRuntime } from "./open.ts";
import type { GlobalOptions } from "./options.ts";

const PAGE = 50;

type Options = GlobalOptions & { model?: string };

/** What a person typed to name a run, or a wait or an unsettled call in one. */
interface Target {
  kind: "run" | "wait" | "call";
  id: string;
}

interface Reopened {
  runtime: Runtime;
  follower: Follower;
  /** The target's run as it stood. */
  run: Run;
  /** The target's id. `last` is replaced by the run that it named, since another may start meanwhile. */
  id: string;
}

/** Opens a runtime as the target's run had it: with its config and its `--model`. If that fails, it only records. */
export async function withRunOf<T>(
  options: Options,
  target: Target,
  work: (reopened: Reopened) => Promise<T>,
): Promise<T> {
  const store = await findStore(options);
  const { run, events } = await withRuntime({ store }, async (runtime) => {
    const found = await (target.kind === "run" ? runtime.get(target.id) : runtime.locate(target.kind, target.id));
    return { run: found, events: await runtime.audit.events(found.id) };
  });
  const isEditors = target.kind === "wait" && needsEditor(run, events);
  if (isEditors) warn("The run waits on a tool of an editor, and goes on when its session is open there.");
  const runtimeOptions = await (isEditors ? recorderOptions(options, store) : optionsForRun(options, store, events));
  const id = target.kind === "run" || target.id === "last" ? run.id : target.id;
  return withRuntime(runtimeOptions, (runtime) =>
    work({ runtime, run, id, follower: new Follower(runtime, options, events) }),
  );
}

/** To carry such a run on here would use up the approval on a tool that this process lacks. */
function needsEditor({ waits }: Run, [started]: readonly JournalEvent[]): boolean {
  const prefixes = (started?.type === "run.started" && started.source?.editorServers?.map(toolPrefix)) || [];
  return waits.some((wait) => wait.kind === "approval" && prefixes.some((prefix) => wait.tool.startsWith(prefix)));
}

/** Every run, or those that a search finds, newest first, read a page at a time. */
export async function* eachRun(runtime: Runtime, search?: string): AsyncGenerator<Run> {
  for (let before: string | undefined; ;) {
    const page = await runtime.list({ search, before, limit: PAGE });
    yield* page;
    if (page.length < PAGE) return;
    before = page.at(-1)?.id;
  }
}

/** Warns, and gives a runtime with no agents, when the run's config cannot be used here. */
export async function optionsForRun(
  options: Options,
  store: string,
  events: readonly JournalEvent[],
): Promise<RuntimeOptions> {
  const [started] = events;
  if (started?.type !== "run.started") return { store };
  try {
    const config = await configForRun(options, store, events);
    for (const warning of config.warnings) warn(warning);
    return { ...config.runtimeOptions, store, source: started.source };
  } catch (error) {
    if (!(error instanceof FairleadError)) throw error;
    warn(`The config of ${started.run} cannot be used here. ${messageOf(error)}`);
    return recorderOptions(options, store);
  }
}

/** The config as the run had it, with the flags that it was started with. */
export function configForRun(options: Options, store: string, events: readonly JournalEvent[]): Promise<Config> {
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
    throw new FairleadError("usage", "A program started the run. Name a config that has its agent with --config.");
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

function isSameFile(a: string, b: string): boolean {
  return existsSync(a) && existsSync(b) && realpathSync(a) === realpathSync(b);
}
