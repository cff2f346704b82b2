import { Follower } from "../follow.ts";
import { findStore, recorderOptions, withRuntime } from "../open.ts";
import { type GlobalOptions, userName } from "../options.ts";
import { stderr } from "../terminal/output.ts";

export async function cancel(options: GlobalOptions & { reason?: string }, id: string): Promise<number> {
  return withRuntime(await recorderOptions(options, await findStore(options)), async (runtime) => {
    const { id: runId } = await runtime.get(id);
    const follower = new Follower(runtime, options, await runtime.audit.events(runId));
    const { reason } = options;
    const run = await follower.follow((follow) => runtime.cancel(runId, { ...follow, by: userName(), reason }));
    if (run.status === "done" || run.status === "failed") stderr.print(["The run had already ended."]);
    return follower.report(run);
  });
}
