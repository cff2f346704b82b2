import { FairleadError } from "../../core/errors.ts";
import { type GlobalOptions, jsonFrom, userName } from "../options.ts";
import { withRunOf } from "../reopen.ts";
import { stderr } from "../terminal/output.ts";
import { MARKS } from "../terminal/style.ts";

interface Options extends GlobalOptions {
  happened?: boolean;
  notHappened?: boolean;
  output?: string;
}

export async function settle(options: Options, call: string): Promise<number> {
  const { happened = false, notHappened = false } = options;
  if (!happened && !notHappened) throw new FairleadError("usage", "Say which: --happened or --not-happened.");
  const output = jsonFrom("--output", options.output);
  return withRunOf(options, { kind: "call", id: call }, async ({ runtime, follower, id }) => {
    const run = await follower.follow((follow) => runtime.settle(id, { ...follow, by: userName(), happened, output }));
    stderr.print([`${MARKS.ok} Recorded: it ${happened ? "happened" : "did not happen"}.`]);
    return follower.report(run);
  });
}
