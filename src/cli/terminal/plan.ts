import type { Outcome } from "../../core/journal/events.ts";
import { escapeLine, showJson } from "../../display/escape.ts";
import {
  actorOf,
  factsOf,
  headlineOf,
  layersOf,
  PLAN_CHECK,
  PLAN_TOOLS,
  type PlanSheet,
  problemsIn,
  rowsOf,
  sheetIn,
  type SheetRow,
  stakesOf,
} from "../../display/plan.ts";
import { paragraph } from "./layout.ts";
import type { Line } from "./output.ts";
import { bold, cyan, dim, MARKS } from "./style.ts";

const heading = (row: SheetRow) =>
  escapeLine(`[${row.id}] ${actorOf(row)}${row.needs.length > 0 ? `, after ${row.needs.join(", ")}` : ""}`);

/** What stands for the result of one of a plan's own calls, or `undefined` for any other. */
export function planLines(tool: string, outcome: Outcome, indent: string): Line[] | undefined {
  if (outcome.status !== "ok" || (tool !== PLAN_TOOLS && tool !== PLAN_CHECK)) return undefined;
  const sheet = sheetIn(tool, outcome.output);
  if (!sheet) {
    const problems = problemsIn(tool, outcome.output);
    if (problems.length === 0) return [];
    return [
      paragraph("The plan has problems", `${indent}${MARKS.retry} `),
      ...problems.map((problem) => paragraph(problem, `${indent}  `, dim)),
    ];
  }
  const rows = rowsOf(sheet);
  return [
    paragraph(`Plan: ${headlineOf(rows)}`, `${indent}${cyan("◆")} `, bold),
    ...layersOf(rows)
      .flat()
      .map((row) => paragraph(`${heading(row)} · ${escapeLine(stakesOf(row).join(" · "))}`, `${indent}  `, dim)),
  ];
}

/** All that a person needs to approve a plan. Nothing in it is shortened. */
export function sheetLines(sheet: PlanSheet): Line[] {
  const rows = rowsOf(sheet);
  return [
    paragraph(headlineOf(rows), "  "),
    ...layersOf(rows)
      .flat()
      .flatMap((row) => [
        paragraph(heading(row), "  ", bold),
        `    ${showJson("tool" in row ? row.input : row.task)}`,
        paragraph(escapeLine(factsOf(row, true).join(" · ")), "    "),
        row.reason !== undefined && paragraph(row.reason, "    ", dim),
      ]),
    sheet.answer !== undefined && `  Answer: ${showJson(sheet.answer)}`,
  ];
}
