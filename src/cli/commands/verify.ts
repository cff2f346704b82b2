import type { ChainReport } from "../../core/store.ts";
import { plural } from "../../core/text.ts";
import { escapeLine } from "../../display/escape.ts";
import { EXIT } from "../exit-codes.ts";
import type { GlobalOptions } from "../options.ts";
import { withStore } from "../store.ts";
import { paragraph } from "../terminal/layout.ts";
import { type Line, printResult } from "../terminal/output.ts";
import { dim, MARKS } from "../terminal/style.ts";

type Report = ChainReport & { id: string };

export function verify(options: GlobalOptions & { head?: string }, id: string | undefined): Promise<number> {
  return withStore(options, async (runtime) => {
    const reports: Report[] = [];
    for await (const report of runtime.audit.verify(id, { head: options.head })) reports.push(report);
    const damaged = reports.filter(({ damage }) => damage).length;
    const verdict = `${plural(reports.length, "run")} checked, ${damaged || "none"} damaged.`;
    printResult(options, reports, () => [...reports.flatMap(linesOf), verdict]);
    return damaged > 0 ? EXIT.failed : EXIT.done;
  });
}

function linesOf({ id, events, head, damage }: Report): Line[] {
  return [
    `${damage ? MARKS.failed : MARKS.ok} ${escapeLine(id)}  ${dim(plural(events, "event"))}`,
    damage ? paragraph(`At event ${damage.cursor}: ${damage.problem}.`, "  ") : dim(`  head ${escapeLine(head)}`),
  ];
}
