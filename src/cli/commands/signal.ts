import { answerFrom, type GlobalOptions, userName } from "../options.ts";
import { withRunOf } from "../reopen.ts";

export function signal(
  options: GlobalOptions & { key?: string },
  run: string,
  name: string,
  text?: string,
): Promise<number> {
  const value = text === undefined ? null : answerFrom(text, undefined);
  return withRunOf(options, { kind: "run", id: run }, ({ runtime, follower, id }) =>
    follower.finish((follow) => runtime.signal(id, name, value, { ...follow, key: options.key, by: userName() })),
  );
}
