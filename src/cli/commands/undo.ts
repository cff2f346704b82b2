import type { Reversal } from "../../core/journal/events.ts";
import { plural } from "../../core/text.ts";
import { escapeLine, showJson } from "../../display/escape.ts";
import { EXIT } from "../exit-codes.ts";
import { type GlobalOptions, userName } from "../options.ts";
import { withRunOf } from "../reopen.ts";
import { remark, summaryRow } from "../terminal/calls.ts";
import { paragraph } from "../terminal/layout.ts";
import { withSpinner } from "../terminal/live.ts";
import { canPrompt, type Line, printResult, stderr } from "../terminal/output.ts";
import { dim, MARKS } from "../terminal/style.ts";

interface Options extends GlobalOptions {
  dryRun?: boolean;
  to?: string;
  yes?: boolean;
}

export function undo(options: Options, id: string): Promise<number> {
  const { to } = options;
  return withRunOf(options, { kind: "run", id }, async ({ runtime, follower, id: runId }) => {
    const plan = await withSpinner("Planning", runtime.planUndo(runId, { to }));
    if (options.dryRun) {
      printResult(options, plan, () => planLines(plan));
      return EXIT.done;
    }
    // An undo ends its run, which is no use where it would reverse nothing.
    if (plan.every(({ by }) => !by)) {
      const notReversed = plan.map(({ call, tool, input, obstacle = "" }) => ({
        id: call,
        tool,
        input,
        reason: obstacle,
      }));
      follower.report({ ...(await runtime.get(runId)), undo: { reversed: [], notReversed } });
      return EXIT.done;
    }
    if (!options.yes && canPrompt(options) && !(await isConfirmed(plan))) {
      stderr.print(["Nothing was undone."]);
      return EXIT.stopped;
    }
    return follower.finish((follow) => runtime.undo(runId, { ...follow, by: userName(), to, plan }));
  });
}

async function isConfirmed(plan: Reversal[]): Promise<boolean> {
  stderr.print(planLines(plan));
  const count = plan.filter(({ by }) => by).length;
  const { confirm } = await import("../terminal/prompts.ts");
  return (await confirm(`Reverse ${plural(count, "call")}?`)) === true;
}

/** Agreeing to the plan approves its calls, so their arguments are shown whole. */
function planLines(plan: Reversal[]): Line[] {
  if (plan.length === 0) return [paragraph("The run has no effect to undo.")];
  return [
    "The undo, newest first:",
    ...plan.flatMap((reversal) => [
      summaryRow(reversal, reversal.by ? MARKS.undo : MARKS.failed),
      `    ${dim(reversal.call)}`,
      reversal.by
        ? `    ${dim("by")} ${escapeLine(reversal.by.tool)} ${showJson(reversal.by.input)}`
        : remark(reversal.obstacle, 1),
      reversal.by &&
        reversal.denied &&
        paragraph(`The undo will stop here. ${reversal.denied}`, `    ${MARKS.warning} `),
    ]),
  ];
}
