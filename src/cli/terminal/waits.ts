import type { CallSummary, Wait } from "../../core/journal/view.ts";
import { escapeLine, showJson } from "./escape.ts";
import { formatTime } from "./format.ts";
import { commandLine, paragraph } from "./layout.ts";
import type { Line } from "./output.ts";
import { patchLines } from "./patch.ts";
import { bold, dim, MARKS } from "./style.ts";

/** Every character of a value, with none hidden. */
function exactly(value: unknown, indent: string): Line {
  return indent + showJson(value, 2).replaceAll("\n", `\n${indent}`);
}

function previewLines(preview: string | undefined): Line[] {
  return preview === undefined ? [] : patchLines(preview).map((line) => `  ${line}`);
}

/** All that a person needs to decide. Nothing in it is shortened. */
export function describeWait(wait: Wait): Line[] {
  const lead = `${MARKS.waiting} `;
  const origin = wait.origin.length > 1 && paragraph(`From ${wait.origin.join(" › ")}`, "  ", dim);
  if (wait.kind === "timer") {
    return [paragraph(`Paused until ${formatTime(wait.until)}`, lead, bold), origin, paragraph(wait.reason, "  ", dim)];
  }
  if (wait.kind === "question") {
    const schema = wait.schema && paragraph(`The answer must fit ${showJson(wait.schema)}`, "  ", dim);
    return [paragraph(wait.question, lead, bold), origin, schema];
  }
  return [
    paragraph(`${escapeLine(wait.tool)} needs approval`, lead, bold),
    origin,
    exactly(wait.input, "  "),
    ...previewLines(wait.preview),
    paragraph(wait.reason, "  ", dim),
    ...(wait.unsettled ?? []).flatMap(({ id, tool, input }) => [
      paragraph(`It may repeat ${escapeLine(tool)} (${id}), whose outcome is unknown:`, `  ${MARKS.warning} `),
      exactly(input, "    "),
    ]),
  ];
}

/** `fairlead` is how to call the command, with any option that it needs to find the store. */
export function waitCommands(wait: Wait, fairlead: string): Line[] {
  if (wait.kind === "timer")
    return [paragraph("After that time, run:", "  ", dim), commandLine(`${fairlead} resume ${wait.runId}`)];
  const accept = wait.kind === "approval" ? `approve ${wait.id}` : `answer ${wait.id} VALUE`;
  return [commandLine(`${fairlead} ${accept}`), commandLine(`${fairlead} deny ${wait.id}`)];
}

export function describeUnsettled({ id, tool, input }: CallSummary, fairlead: string): Line[] {
  return [
    paragraph(`${escapeLine(tool)} may have taken effect`, `${MARKS.warning} `, bold),
    exactly(input, "  "),
    paragraph("Its outcome is unknown. Find out, then record it:", "  ", dim),
    commandLine(`${fairlead} settle ${id} --happened`),
    commandLine(`${fairlead} settle ${id} --not-happened`),
  ];
}
