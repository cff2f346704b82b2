import type { CallSummary, Report, Run, UndoReport } from "../../core/journal/view.ts";
import { formatUsd } from "../../core/text.ts";
import type { Approval, Proposal } from "../../runtime/policy/approvals.ts";
import { describeGiven, describeProposal } from "./approvals.ts";
import { remark, summaryRow } from "./calls.ts";
import { factLines } from "./facts.ts";
import { formatCost, formatStatus, joinFacts } from "./format.ts";
import { commandLine, paragraph } from "./layout.ts";
import type { Line } from "./output.ts";
import { bold, dim, MARKS } from "./style.ts";
import { describeUnsettled, describeWait, waitCommands } from "./waits.ts";

const MAX_FINISHED = 10;

interface SummaryOptions {
  /** How to call the command, with any option that it needs to find the store. */
  fairlead: string;
  /** The warnings and the ids of the waits that are on the screen already. */
  shown?: ReadonlySet<string>;
  /** The standing approvals that have just been given, and those that the run's tools have earned. */
  given?: readonly Approval[];
  proposals?: readonly Proposal[];
}

/** Where a run stands, and what to do next. */
export function summarise(
  run: Run,
  { fairlead, shown = new Set(), given = [], proposals = [] }: SummaryOptions,
): Line[] {
  const warnings = (run.warnings ?? []).filter((warning) => !shown.has(warning));
  if (run.unconfirmedUsd) {
    warnings.push(`Requests that never reported may have cost up to ${formatUsd(run.unconfirmedUsd)} more.`);
  }
  const sections = [
    warnings.map((warning) => paragraph(warning, `${MARKS.warning} `)),
    run.undo ? undoLines(run.undo) : workLines(run, fairlead),
    run.report ? [endingLine(run.status, run.reason), ...reportLines(run.report, fairlead)] : [],
    ...given.map((approval) => describeGiven(approval, fairlead)),
    ...proposals.map((proposal) => describeProposal(proposal, fairlead)),
    ...run.unsettled.map((call) => describeUnsettled(call, fairlead)),
    ...run.waits.map((wait) => [
      ...(shown.has(wait.id) ? ["To decide later:"] : describeWait(wait)),
      ...waitCommands(wait, fairlead),
    ]),
  ].filter((section) => section.length > 0);
  return [...sections.flatMap((section) => ["", ...section]), "", statusLine(run)];
}

function statusLine({ status, id, usage, undo, agreement }: Run): Line {
  const cost = joinFacts(
    formatCost(usage),
    agreement && `${agreement.last.agreed} of ${agreement.last.asked} agree`,
    !!undo?.reversed.length && "undone",
  );
  const parts = [formatStatus(status), dim(id), dim(cost)].filter(Boolean);
  return (columns) => parts.join(status.length + id.length + cost.length + 6 <= columns ? dim(" · ") : " ");
}

function endingLine(status: "stopped" | "failed", reason: string): Line {
  return paragraph(reason, `${MARKS[status]} `, bold);
}

function reportLines({ finished, remaining, next }: Report, fairlead: string): Line[] {
  const earlier = finished.length - MAX_FINISHED;
  // Each unsettled call has a section of its own.
  const steps = next.filter((step) => !step.includes("fairlead settle "));
  return [
    finished.length > 0 && "Finished:",
    earlier > 0 && dim(`  … ${earlier} earlier`),
    ...finished.slice(-MAX_FINISHED).map((call) => summaryRow(call, MARKS.ok)),
    ...listed("Remaining:", remaining, (call) => [summaryRow(call, MARKS.skipped)]),
    ...steps.flatMap((step) => {
      const [advice = "", command] = step.split(": fairlead ");
      return command === undefined ? paragraph(step) : [paragraph(`${advice}:`), commandLine(`${fairlead} ${command}`)];
    }),
  ];
}

function workLines({ id, artifacts = [], evidence = [], worktree }: Run, fairlead: string): Line[] {
  const more = artifacts.length - MAX_FINISHED;
  return [
    ...artifacts.slice(0, MAX_FINISHED).flatMap((artifact) => factLines({ type: "artifact", ...artifact }, "")),
    ...(more > 0 ? [dim(`  … and ${more} more`)] : []),
    ...evidence.map(({ command, passed }) => paragraph(`Check: ${command}`, `${passed ? MARKS.ok : MARKS.failed} `)),
    ...(worktree ? [...factLines({ type: "worktree", ...worktree }, ""), commandLine(`${fairlead} diff ${id}`)] : []),
  ];
}

function undoLines({ reversed, notReversed }: UndoReport): Line[] {
  return [
    reversed.length === 0 && "Nothing was reversed.",
    ...listed("Reversed:", reversed, (call) => [summaryRow(call, MARKS.ok)]),
    ...listed("Not reversed:", notReversed, (call) => [summaryRow(call, MARKS.failed), remark(call.reason, 1)]),
  ];
}

function listed<Call extends CallSummary>(title: string, calls: Call[], lines: (call: Call) => Line[]): Line[] {
  return calls.length === 0 ? [] : [title, ...calls.flatMap(lines)];
}
