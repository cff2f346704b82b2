import { type GlobalOptions, userName } from "../options.ts";
import { withRunOf } from "../reopen.ts";

export function deny(options: GlobalOptions & { reason?: string }, wait: string): Promise<number> {
  return withRunOf(options, { kind: "wait", id: wait }, ({ runtime, follower, id }) =>
    follower.finish((follow) => runtime.deny(id, { ...follow, by: userName(), reason: options.reason })),
  );
}
