import { FairleadError, messageOf } from "../core/errors.ts";
import type { JournalEvent } from "../core/journal/events.ts";
import type { Run } from "../core/journal/view.ts";
import type { RuntimeOptions } from "../runtime/create.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { toolPrefix } from "../tools/names.ts";
import { Follower } from "./follow.ts";
import { withRuntime } from "./open.ts";
import { configForRun, type ReopenOptions } from "./run-config.ts";
import { findStore, recorderOptions } from "./store.ts";
import { warn } from "./terminal/warn.ts";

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
  options: ReopenOptions,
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

/** Warns, and gives a runtime with no agents, when the run's config cannot be used here. */
export async function optionsForRun(
  options: ReopenOptions,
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
