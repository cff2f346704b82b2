import { FairleadError } from "../../core/errors.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { EXIT } from "../exit-codes.ts";
import { Follower } from "../follow.ts";
import { withRuntime } from "../open.ts";
import { type GlobalOptions, invocation, userName } from "../options.ts";
import { findStore, recorderOptions } from "../store.ts";
import { paragraph } from "../terminal/layout.ts";
import { printResult, stderr } from "../terminal/output.ts";
import { describeUnsettled } from "../terminal/waits.ts";

interface Options extends GlobalOptions {
  reason?: string;
  all?: boolean;
}

export async function cancel(options: Options, id: string | undefined): Promise<number> {
  if ((id === undefined) !== (options.all === true))
    throw new FairleadError("usage", "Name the run to cancel, or `last`, or else pass --all.");
  return withRuntime(await recorderOptions(options, await findStore(options)), async (runtime) => {
    if (id === undefined) return cancelAll(runtime, options);
    const { id: runId } = await runtime.get(id);
    const follower = new Follower(runtime, options, await runtime.audit.events(runId));
    const { reason } = options;
    const run = await follower.follow((follow) => runtime.cancel(runId, { ...follow, by: userName(), reason }));
    if (run.status === "done" || run.status === "failed") stderr.print(["The run had already ended."]);
    return follower.report(run);
  });
}

async function cancelAll(runtime: Runtime, options: Options): Promise<number> {
  const runs = await runtime.cancelAll({ by: userName(), reason: options.reason });
  printResult(options, runs, () =>
    runs.length === 0
      ? ["No run is working or waiting."]
      : runs.flatMap(({ id, status, reason, unsettled }) => [
          paragraph(`${id}: ${reason ?? status}`),
          ...unsettled.flatMap((call) => describeUnsettled(call, invocation(options))),
        ]),
  );
  return EXIT.done;
}
