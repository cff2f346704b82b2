import { formatDuration } from "../../display/duration.ts";
import { escapeLine } from "../../display/escape.ts";
import type { ToolStats } from "../../runtime/tool-stats.ts";
import { EXIT } from "../exit-codes.ts";
import type { GlobalOptions } from "../options.ts";
import { withStore } from "../store.ts";
import { joinFacts } from "../terminal/format.ts";
import { paragraph } from "../terminal/layout.ts";
import { type Line, printResult } from "../terminal/output.ts";
import { bold } from "../terminal/style.ts";

export function stats(options: GlobalOptions): Promise<number> {
  return withStore(options, async (runtime) => {
    const all = await runtime.toolStats();
    printResult(options, all, () => (all.length === 0 ? ["No tool has been called yet."] : all.flatMap(linesOf)));
    return EXIT.done;
  });
}

/** Counts of nought are left out. */
function linesOf(record: ToolStats): Line[] {
  const {
    tool,
    calls,
    succeeded,
    errors,
    unknown,
    cancelled,
    latency,
    approved,
    edited,
    granted,
    denied,
    blocked,
    undone,
  } = record;
  const failures = Object.entries(errors).map(([kind, count]) => `${number(count)} failed (${kind})`);
  const rows = [
    joinFacts(
      calls > 0 && `${number(succeeded)} of ${number(calls)} succeeded`,
      ...failures,
      ...counts({ unknown, cancelled, undone }),
    ),
    latency ? `median ${formatDuration(latency.p50Ms)} · 95% within ${formatDuration(latency.p95Ms)}` : "",
    joinFacts(
      ...counts({ approved, edited, denied, "under a standing approval": granted, "blocked by policy": blocked }),
    ),
  ];
  return [bold(escapeLine(tool)), ...rows.filter((row) => row !== "").map((row) => paragraph(row, "  "))];
}

function counts(named: Record<string, number>): string[] {
  return Object.entries(named).flatMap(([name, count]) => (count > 0 ? `${number(count)} ${name}` : []));
}

function number(count: number): string {
  return count.toLocaleString("en-US");
}
