import type { StopReason } from "@agentclientprotocol/sdk";
import type { Cause } from "../../core/journal/events.ts";
import type { CallSummary, Run, Wait } from "../../core/journal/view.ts";
import { showJson } from "../../display/escape.ts";
import { describeField, fieldsOf } from "../../display/fields.ts";
import { code, fenced, paragraphs, prose } from "./markdown.ts";

const STOP_REASONS: Partial<Record<Cause, StopReason>> = {
  cancelled: "cancelled",
  refusal: "refusal",
  output: "max_tokens",
  tokens: "max_tokens",
  steps: "max_turn_requests",
  calls: "max_turn_requests",
  usd: "max_turn_requests",
  seconds: "max_turn_requests",
  "per-day": "max_turn_requests",
};

/** Absent for a failure, which the protocol gives as an error. */
export function stopReasonOf({ status, cause }: Run): StopReason | undefined {
  return (cause && STOP_REASONS[cause]) ?? (status === "failed" ? undefined : "end_turn");
}

/** What the user must know of a run at rest, in Markdown. `command` is how to call Fairlead in a terminal. */
export function notesOn(run: Run, command: string): string[] {
  const ending =
    run.report && run.cause !== "cancelled"
      ? [
          paragraphs(
            `**The run ${run.status === "failed" ? "failed" : "stopped"}.** ${prose(run.reason)}`,
            ...run.report.next
              .filter((step) => !step.includes("fairlead settle "))
              .map((step) => advise(step, command)),
          ),
        ]
      : [];
  const isOneCall = run.status === "done" && run.confidence === undefined && run.output !== undefined && !run.undo;
  return [
    ...(isOneCall ? [fenced(run.text || showJson(run.output, 2))] : []),
    ...ending,
    ...run.unsettled.map((call) => unsettledNote(call, command)),
    ...(run.status === "waiting" ? run.waits.map((wait) => waitNote(wait, command)) : []),
  ];
}

/** Puts a step for the terminal in the editor's terms, where it has them. */
function advise(step: string, command: string): string {
  const [advice = "", rest] = step.split(": fairlead ");
  if (rest === undefined) return prose(step);
  if (rest.startsWith("run --continue ")) return `${prose(advice)}, here.`;
  return `${prose(advice)}: ${/^resume \S+$/.test(rest) ? "send `/resume`" : code(`${command} ${rest}`)}`;
}

function unsettledNote({ id, tool, input }: CallSummary, command: string): string {
  return paragraphs(
    `**${code(tool)} may have taken effect.** Its outcome is unknown, and it is not repeated without asking.`,
    fenced(showJson(input, 2), "json"),
    `Find out, then record it: ${code(`${command} settle ${id} --happened`)}, or \`--not-happened\`.`,
  );
}

export function waitNote(wait: Wait, command: string): string {
  if (wait.kind === "timer") {
    const signal = wait.signal === undefined ? "" : `, or the signal ${code(wait.signal)}`;
    return `**Paused until ${wait.until}${signal}.** ${prose(wait.reason)}`;
  }
  if (wait.kind !== "question") {
    const elsewhere = code(`${command} approve ${wait.id}`);
    return `**${code(wait.tool)} still waits for approval.** Send \`/resume\` to be asked again, or run ${elsewhere}.`;
  }
  const fields = fieldsOf(wait.schema)?.map((field) => `- ${prose(describeField(field))}`);
  const shape = fields
    ? `The answer is a JSON object with these fields:\n\n${fields.join("\n")}`
    : wait.schema && `The answer must fit ${code(showJson(wait.schema))}.`;
  return paragraphs(
    `**A tool asks:** ${prose(wait.question)}`,
    shape,
    "Your next message is the answer. `/cancel` stops the run instead.",
  );
}
