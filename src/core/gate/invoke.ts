import { ToolError } from "../errors.ts";
import type { Fact } from "../journal/facts.ts";
import type { CallState } from "../journal/state.ts";
import type { Scope } from "../run/scope.ts";
import type { ToolContext } from "../tool-context.ts";
import type { Effect } from "../tool.ts";
import { callContext } from "./context.ts";
import { offer } from "./offer.ts";
import { resumption } from "./pause.ts";
import { startTimeout, type TimeLimits } from "./timeout.ts";

export type Invoked<T> = { value: T } | { error: unknown };

/**
 * Runs a tool's own code under a time limit. A timeout aborts it and is an error; a halt that covers its effect
 * aborts it and unwinds the strand. Whatever it returns after an abort is ignored.
 */
export async function invoke<T>(
  scope: Scope,
  call: CallState,
  { effect, ...limits }: TimeLimits & { effect: Effect },
  code: (context: ToolContext) => T | PromiseLike<T>,
): Promise<Invoked<T>> {
  const controller = new AbortController();
  const { promise, resolve } = Promise.withResolvers<Invoked<T> | undefined>();
  const timeout = startTimeout(scope, call, limits, (message) => {
    resolve({ error: new ToolError(message, { kind: "transient", uncertain: true }) });
    controller.abort(new DOMException(message, "TimeoutError"));
  });
  const unlink = scope.onHalt(({ aborts, reason }) => {
    if (!isAborted(aborts, effect)) return;
    resolve(undefined);
    controller.abort(new DOMException(reason, "AbortError"));
  });

  const { pass } = scope;
  const { journal, host } = pass;
  const context: ToolContext = {
    ...callContext(scope, call),
    idempotencyKey: call.id,
    signal: controller.signal,
    serverUrl: host.serverUrl,
    machine: host.machine,
    undoes: call.undoes?.id,
    resumed: resumption(scope.state, call),
    redact: (text) => host.secrets.redact(text),
    progress(text) {
      timeout.extend();
      journal.show({ type: "progress.delta", run: call.run.id, call: call.id, text: host.secrets.redact(text) });
    },
    tools: async () => (await offer(scope)).catalog.summaries,
    forecast: (tool, input) => pass.enter.forecast(scope, call, tool, input),
    resource: (key, open) => host.resources.get(journal, key, open),
    async record(given) {
      // A fact that came after the last event of a pass would have no owner to store it.
      if (!journal.isWorking) return;
      // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- redaction changes text, never shape
      const fact = { ...(host.secrets.redactValue(given) as Fact), type: given.type } as Fact;
      scope.record({ type: "call.recorded", call: call.id, fact });
      await journal.flush();
    },
  };
  const run = async () => ({ value: await code(context) });
  const running = controller.signal.aborted ? undefined : run().then(resolve, (error: unknown) => resolve({ error }));
  const result = await promise;
  if (running && controller.signal.aborted && effect === "write") {
    const { lingering } = scope.host;
    lingering.set(
      call.id,
      running.then(() => void lingering.delete(call.id)),
    );
  }
  timeout.stop();
  unlink();
  return result ?? scope.unwind();
}

export function isAborted(aborts: string | undefined, effect: Effect): boolean {
  return (
    aborts === "everything" || (aborts === "local" && effect !== "write") || (aborts === "reads" && effect === "read")
  );
}
