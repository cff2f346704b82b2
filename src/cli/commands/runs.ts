import type { Run } from "../../core/journal/view.ts";
import { escapeLine } from "../../display/escape.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { eachRun } from "../each-run.ts";
import { EXIT } from "../exit-codes.ts";
import type { GlobalOptions } from "../options.ts";
import { withStore } from "../store.ts";
import { formatAge, formatCost, formatStatus, joinFacts, previewJson, previewText } from "../terminal/format.ts";
import { clip, table } from "../terminal/layout.ts";
import { printJson, stderr, stdout } from "../terminal/output.ts";
import { dim, yellow } from "../terminal/style.ts";

const DEFAULT_LIMIT = 20;

export function runs(
  options: GlobalOptions & { limit?: number; status?: Run["status"]; search?: string },
): Promise<number> {
  const { json, status, search, limit = json ? Infinity : DEFAULT_LIMIT } = options;
  return withStore(options, async (runtime) => {
    const found: Run[] = [];
    for await (const run of eachRun(runtime, search)) {
      if ((status === undefined || run.status === status) && found.push(run) > limit) break;
    }
    const listed = found.slice(0, limit);
    if (json) printJson(listed);
    else if (found.length === 0 && search) stdout.print(["No run matches."]);
    else if (found.length === 0) stdout.print([status ? `No run is ${status}.` : "There are no runs yet."]);
    else {
      const rows = await Promise.all(listed.map((run) => cellsOf(runtime, run)));
      stdout.print([table(["RUN", "STATUS", "STARTED", "COST", "TASK"], rows, stack)]);
      if (found.length > limit) stderr.print([dim("There are more: raise --limit.")]);
    }
    return EXIT.done;
  });
}

function stack([id, status, age, cost, task = ""]: readonly string[], columns: number): string[] {
  return [`${id}  ${status}`, `  ${clip(task, columns - 2)}`, `  ${dim(joinFacts(age, cost))}`];
}

async function cellsOf(runtime: Runtime, run: Run): Promise<string[]> {
  const [, first] = await runtime.audit.events(run.id);
  const message = first?.type === "message.received" ? previewText(first.title ?? first.text) : "";
  const task = first?.type === "call.proposed" ? `${escapeLine(first.tool)} ${previewJson(first.input)}` : message;
  const doubt = run.unsettled.length > 0 ? yellow(", unsettled") : "";
  const undone = run.undo?.reversed.length ? ", undone" : "";
  return [run.id, formatStatus(run.status) + undone + doubt, formatAge(run.createdAt), formatCost(run.usage), task];
}
