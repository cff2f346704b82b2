import { FairleadError } from "../../core/errors.ts";
import type { JournalEvent } from "../../core/journal/events.ts";
import type { Run } from "../../core/journal/view.ts";
import { canonical } from "../../core/json.ts";
import type { Budget } from "../../core/limits.ts";
import { escapeText } from "../../display/escape.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { eachRun } from "../each-run.ts";
import { EXIT, exitCodeOf } from "../exit-codes.ts";
import { withRuntime } from "../open.ts";
import { type GlobalOptions, invocation, limitsFrom } from "../options.ts";
import { optionsForRun, withRunOf } from "../reopen.ts";
import { interruptible, wasInterrupted } from "../signals.ts";
import { findStore } from "../store.ts";
import { Ledger } from "../terminal/ledger.ts";
import { printJson, stderr, stdout } from "../terminal/output.ts";
import { Progress } from "../terminal/progress.ts";
import { summarise } from "../terminal/summary.ts";

interface Options extends GlobalOptions, Budget {
  model?: string;
  all?: boolean;
}

export async function resume(options: Options, id: string | undefined): Promise<number> {
  const limits = limitsFrom(options);
  if (options.all) {
    if (id === undefined && !limits && options.model === undefined) return resumeAll(options);
    throw new FairleadError("usage", "--all takes no run, model or limit: each run goes on as it was started.");
  }
  if (id === undefined) throw new FairleadError("usage", "Name the run to resume, or `last`, or pass --all.");
  return withRunOf(options, { kind: "run", id }, ({ runtime, follower, run, id: runId }) => {
    if (run.status === "done") stderr.print(["The run is already done."]);
    return follower.finish((follow) => runtime.resume(runId, { ...follow, limits }));
  });
}

async function resumeAll(options: Options): Promise<number> {
  const store = await findStore(options);
  const runs: Run[] = [];
  for (const journals of await withRuntime({ store }, orphansBySource)) {
    if (wasInterrupted()) break;
    const runtimeOptions = await optionsForRun(options, store, journals[0] ?? []);
    runs.push(...(await withRuntime(runtimeOptions, (runtime) => recover(runtime, journals.flat()))));
  }
  if (options.json) printJson(runs);
  if (runs.length === 0) stderr.print(["No run was picked up."]);
  for (const run of runs) {
    if (!options.json && run.status === "done" && run.text !== "") stdout.print([escapeText(run.text)]);
    stderr.print(summarise(run, { fairlead: invocation(options) }));
  }
  const codes = new Set(runs.map(exitCodeOf));
  return [EXIT.failed, EXIT.stopped, EXIT.waiting].find((code) => codes.has(code)) ?? EXIT.done;
}

/** The journals of the runs that `recover` may want, grouped by the config and model that it needs for them. */
async function orphansBySource(runtime: Runtime): Promise<JournalEvent[][][]> {
  const journals: JournalEvent[][] = [];
  for await (const { id, cause, waits } of eachRun(runtime)) {
    const hasTimer = waits.some((wait) => wait.kind === "timer" || "expiresAt" in wait);
    if (cause === "interrupted" || hasTimer) journals.push(await runtime.audit.events(id));
  }
  const sourceOf = ([first]: JournalEvent[]) => canonical((first?.type === "run.started" && first.source) || {});
  return [...Map.groupBy(journals, sourceOf).values()];
}

async function recover(runtime: Runtime, history: JournalEvent[]): Promise<Run[]> {
  const ledger = new Ledger();
  for (const event of history) ledger.add(event);
  const progress = new Progress(ledger, { streams: false, warned: new Set() });
  try {
    return await interruptible((signal) => runtime.recover({ signal, onEvent: (event) => progress.show(event) }));
  } finally {
    progress.close();
  }
}
