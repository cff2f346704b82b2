import { plural } from "../../core/text.ts";
import { EXIT } from "../exit-codes.ts";
import type { GlobalOptions } from "../options.ts";
import { withStore } from "../store.ts";
import { paragraph } from "../terminal/layout.ts";
import { printResult } from "../terminal/output.ts";

export function prune(
  options: GlobalOptions & { olderThan: number; dryRun?: boolean; abandonWorkspaces?: boolean },
): Promise<number> {
  const { olderThan: olderThanMs, dryRun, abandonWorkspaces } = options;
  return withStore(options, async (runtime) => {
    const report = await runtime.audit.prune({ olderThanMs, dryRun, abandonWorkspaces });
    printResult(options, report, () => [
      `${dryRun ? "Would remove" : "Removed"} ${plural(report.removed.length, "run")}.`,
      ...report.removed.map((id) => `  ${id}`),
      ...report.kept.map(({ id, reason }) => paragraph(`${id} stays: ${reason}.`)),
    ]);
    return EXIT.done;
  });
}
