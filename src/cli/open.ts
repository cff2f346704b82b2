import { setTimeout as sleep } from "node:timers/promises";
import type { Config } from "../config/config.ts";
import { messageOf } from "../core/errors.ts";
import type { Log } from "../core/log.ts";
import { createRuntime, type RuntimeOptions } from "../runtime/create.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { decisionUrl } from "../server/console/links.ts";
import { configOf } from "./config.ts";
import { warn } from "./terminal/warn.ts";

/** A toolset that takes longer to close is left behind. MCP servers are killed as the process exits. */
const CLOSE_MS = 4000;

/** A runtime that has a config's agents sends notifications and spans as that config says. */
export async function withRuntime<T>(options: RuntimeOptions, work: (runtime: Runtime) => Promise<T>): Promise<T> {
  const runtime = await createRuntime(options);
  const config = configOf(options);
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
