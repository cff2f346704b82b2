import type { Conditions } from "../../policies/conditions.ts";
import type { StandingOptions } from "../../runtime/policy/standing.ts";
import { type GlobalOptions, jsonFrom, userName } from "../options.ts";
import { withRunOf } from "../reopen.ts";

interface Options extends GlobalOptions, Pick<StandingOptions, "for" | "pattern"> {
  input?: string;
  when?: string;
  expires?: number;
  clear?: string;
}

export async function approve(options: Options, wait: string): Promise<number> {
  const approval = {
    by: userName(),
    input: jsonFrom("--input", options.input),
    clear: options.clear,
    for: options.for,
    pattern: options.pattern,
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the runtime checks them
    when: jsonFrom("--when", options.when) as Conditions | undefined,
    expiresInMs: options.expires,
  };
  return withRunOf(options, { kind: "wait", id: wait }, ({ runtime, follower, id }) =>
    follower.finish((follow) => runtime.approve(id, { ...follow, ...approval })),
  );
}
