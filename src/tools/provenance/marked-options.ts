import { isAbsolute } from "node:path";
import { FairleadError, rejectUnknownOptions } from "../../core/errors.ts";

export const KINDS = ["private", "untrusted"] as const;

/** Paths or globs, relative to the workspace. A folder covers what is in it, and a name with no `/` matches at any depth. */
export type MarkedPaths = { [Kind in (typeof KINDS)[number]]?: readonly string[] };

export function checkMarkedPaths(marked: MarkedPaths): void {
  rejectUnknownOptions("`labels`", marked, KINDS);
  for (const kind of KINDS) {
    const paths = marked[kind] ?? [];
    if (!Array.isArray(paths) || paths.some((path) => typeof path !== "string" || path.trim() === ""))
      throw new FairleadError("usage", `\`labels.${kind}\` must be a list of paths, as in ["customers", "*.csv"].`);
    const odd = paths.find((path: string) => isAbsolute(path) || /^[!~]|\\|(^|\/)\.\.(\/|$)/.test(path));
    if (odd !== undefined) {
      const advice = "Write it relative to the workspace, with `/`, and with no `!` in front.";
      throw new FairleadError("usage", `\`labels.${kind}\` has \`${odd}\`, which would match nothing. ${advice}`);
    }
  }
}
