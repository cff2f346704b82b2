import type { Run } from "../../core/journal/view.ts";
import { escapeLine } from "../../display/escape.ts";
import { EXIT } from "../exit-codes.ts";
import { type GlobalOptions, invocation } from "../options.ts";
import { withStore } from "../store.ts";
import { formatAge, joinFacts } from "../terminal/format.ts";
import { paragraph } from "../terminal/layout.ts";
import { type Line, printResult } from "../terminal/output.ts";
import { dim } from "../terminal/style.ts";
import { describeUnsettled, describeWait, waitCommands } from "../terminal/waits.ts";

export function waits(options: GlobalOptions): Promise<number> {
  return withStore(options, async (runtime) => {
    const waiting = await runtime.list({ hasOpenWait: true });
    const unsettled = await runtime.list({ hasUnsettled: true });
    const runs = [...waiting, ...unsettled.filter(({ id }) => !waiting.some((run) => run.id === id))];
    const open = runs.flatMap((run) => run.waits);
    printResult(options, open, () => {
      const lines = runs.flatMap((run) => linesOf(run, invocation(options)));
      return lines.length > 0 ? lines.slice(0, -1) : ["Nothing is waiting."];
    });
    return EXIT.done;
  });
}

function linesOf(run: Run, fairlead: string): Line[] {
  const items = [
    ...run.waits.map((wait) => [...describeWait(wait), ...waitCommands(wait, fairlead)]),
    ...run.unsettled.map((call) => describeUnsettled(call, fairlead)),
  ];
  const heading = paragraph(joinFacts(run.id, escapeLine(run.agent), formatAge(run.createdAt)), "", dim);
  return items.length === 0 ? [] : [heading, ...items.flatMap((item) => [...item, ""])];
}
