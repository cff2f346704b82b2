import { type GlobalOptions, jsonFrom, userName } from "../options.ts";
import { withRunOf } from "../reopen.ts";

export async function approve(options: GlobalOptions & { input?: string }, wait: string): Promise<number> {
  const input = jsonFrom("--input", options.input);
  return withRunOf(options, { kind: "wait", id: wait }, ({ runtime, follower, id }) =>
    follower.finish((follow) => runtime.approve(id, { ...follow, by: userName(), input })),
  );
}
