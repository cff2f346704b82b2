import type { CallSummary, Wait } from "../../core/journal/view.ts";
import type { JsonObject } from "../../core/json.ts";
import { clearable } from "../../display/clearable.ts";
import { escapeLine, showJson } from "../../display/escape.ts";
import { describeField, fieldsOf } from "../../display/fields.ts";
import { sheetIn } from "../../display/plan.ts";
import { formatTime } from "./format.ts";
import { commandLine, paragraph } from "./layout.ts";
import type { Line } from "./output.ts";
import { patchLines } from "./patch.ts";
import { sheetLines } from "./plan.ts";
import { bold, dim, MARKS } from "./style.ts";

/** Every character of a value, with none hidden. */
function exactly(value: unknown, indent: string): Line {
  return indent + showJson(value, 2).replaceAll("\n", `\n${indent}`);
}

function previewLines(preview: string | undefined): Line[] {
  return preview === undefined ? [] : patchLines(preview).map((line) => `  ${line}`);
}

function schemaLines(schema: JsonObject | undefined): Line[] {
  const fields = fieldsOf(schema);
  if (!fields) return [schema && paragraph(`The answer must fit ${showJson(schema)}`, "  ", dim)];
  return [
    paragraph("The answer is an object with these fields:", "  ", dim),
    ...fields.map((field) => paragraph(escapeLine(describeField(field)), "  - ", dim)),
  ];
}

/** All that a person needs to decide. Nothing in it is shortened. */
export function describeWait(wait: Wait): Line[] {
  const lead = `${MARKS.waiting} `;
  const origin = wait.origin.length > 1 && paragraph(`From ${wait.origin.join(" › ")}`, "  ", dim);
  if (wait.kind === "timer") {
    return [paragraph(`Paused until ${formatTime(wait.until)}`, lead, bold), origin, paragraph(wait.reason, "  ", dim)];
  }
  if (wait.kind === "caller") {
    const heading = `${escapeLine(wait.tool)} is approved, and runs when its client repeats the call`;
    return [paragraph(heading, lead, bold), origin, exactly(wait.input, "  ")];
  }
  if (wait.kind === "question") return [paragraph(wait.question, lead, bold), origin, ...schemaLines(wait.schema)];
  const sheet = sheetIn(wait.tool, wait.input);
  return [
    paragraph(`${sheet ? "A plan" : escapeLine(wait.tool)} needs approval`, lead, bold),
    origin,
    ...(sheet ? sheetLines(sheet) : [exactly(wait.input, "  "), ...previewLines(wait.preview)]),
    paragraph(wait.reason, "  ", dim),
    wait.approvers && paragraph(`Who may approve: ${escapeLine(wait.approvers.join(", ")) || "nobody"}`, "  "),
    wait.expiresAt !== undefined && paragraph(`Expires at ${formatTime(wait.expiresAt)}`, "  "),
    ...(wait.unsettled ?? []).flatMap(({ id, tool, input }) => [
      paragraph(`It may repeat ${escapeLine(tool)} (${id}), whose outcome is unknown:`, `  ${MARKS.warning} `),
      exactly(input, "    "),
    ]),
  ];
}

/** `fairlead` is how to call the command, with any option that it needs to find the store. */
export function waitCommands(wait: Wait, fairlead: string): Line[] {
  // The name is the code's own, but may have been made from a model's text.
  if (wait.kind === "timer" && wait.signal !== undefined && /^[\w.:-]{1,200}$/.test(wait.signal))
    return [
      paragraph("To give it that signal:", "  ", dim),
      commandLine(`${fairlead} signal ${wait.runId} ${wait.signal} VALUE`),
    ];
  if (wait.kind === "timer")
    return [paragraph("After that time, run:", "  ", dim), commandLine(`${fairlead} resume ${wait.runId}`)];
  if (wait.kind === "caller")
    return [paragraph("To take the approval back:", "  ", dim), commandLine(`${fairlead} deny ${wait.id}`)];
  const accept = wait.kind === "approval" ? `approve ${wait.id}` : `answer ${wait.id} VALUE`;
  // A destination is the model's text, so one that a shell could take for more than a word is left for the person to type.
  const [destination] = clearable(wait).map((each) => (/^\w[\w./@:+-]{0,200}$/.test(each) ? each : "DESTINATION"));
  return [
    commandLine(`${fairlead} ${accept}`),
    destination !== undefined && commandLine(`${fairlead} ${accept} --clear ${destination}`),
    commandLine(`${fairlead} deny ${wait.id}`),
  ];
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
