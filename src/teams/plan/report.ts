import { messageOf } from "../../core/errors.ts";
import type { CallSummary, UndoReport } from "../../core/journal/view.ts";
import { asText, type Json } from "../../core/json.ts";
import { shorten } from "../../core/text.ts";
import { ToolResult } from "../../core/tool-result.ts";
import { actorOf, type Plan } from "../../display/plan.ts";
import type { Round } from "./execute.ts";
import { fill, type Outputs } from "./references.ts";

const MAX_LENGTH = 500;

/** The work is done by now, so an answer that cannot be filled in fails nothing. */
export function answerTo({ steps, answer }: Plan, outputs: Outputs): ToolResult<Json> {
  try {
    const value = fill(answer ?? `{{output.${steps.at(-1)?.id}}}`, outputs);
    return new ToolResult(value, asText(value));
  } catch (error) {
    const all = Object.fromEntries(outputs);
    const lead = `Every step finished, but the answer could not be written: ${messageOf(error)}`;
    return new ToolResult(all, `${lead} The outputs: ${JSON.stringify(all)}`);
  }
}

/** Where a plan that did not go through stands. */
export function report(why: string, { finished, failures, left }: Round, undo: UndoReport | undefined): string {
  const spell = ({ tool, input }: CallSummary) => `${tool} ${shorten(JSON.stringify(input), MAX_LENGTH)}`;
  return [
    why,
    ...failures.map(
      ({ step, isUnknown, message }) =>
        `${isUnknown ? "Outcome unknown" : "Failed"}: ${step.id} (${actorOf(step)}): ${shorten(message, MAX_LENGTH)}`,
    ),
    ...finished.map(
      ({ step, output }) => `Finished: ${step.id} (${actorOf(step)}): ${shorten(asText(output), MAX_LENGTH)}`,
    ),
    ...(left.length > 0 ? [`Not started: ${left.join(", ")}`] : []),
    ...(undo?.reversed.map((call) => `Reversed: ${spell(call)}`) ?? []),
    ...(undo?.notReversed.map((call) => `Not reversed: ${spell(call)}: ${call.reason}`) ?? []),
  ].join("\n");
}
