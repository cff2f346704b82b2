import type { JournalEvent, Outcome } from "../../core/journal/events.ts";
import type { CallSummary } from "../../core/journal/view.ts";
import { isJsonObject } from "../../core/json.ts";
import { shorten } from "../../core/text.ts";
import { formatDuration } from "../../display/duration.ts";
import { escapeLine } from "../../display/escape.ts";
import { summaryIn } from "../../display/plan.ts";
import { targetIn } from "../../display/target.ts";
import { previewJson } from "./format.ts";
import { paragraph, row } from "./layout.ts";
import type { CallEntry } from "./ledger.ts";
import type { Line } from "./output.ts";
import { dim, MARKS } from "./style.ts";

const MESSAGE_LENGTH = 400;
const OUTCOME_MARKS: Record<Outcome["status"], string> = {
  ok: MARKS.ok,
  error: MARKS.failed,
  denied: MARKS.failed,
  cancelled: MARKS.skipped,
  unknown: MARKS.warning,
};

export function indentOf(depth: number): string {
  return "  ".repeat(Math.min(depth, 6));
}

export const tagOf = (label: string | undefined) => (label === undefined ? "" : `[${label}] `);

export function callRow(call: CallEntry, mark: string, tail = ""): Line {
  const title = `${call.isReversal ? "undo: " : ""}${escapeLine(tagOf(call.label) + shorten(call.tool, 100))}`;
  return row(
    `${indentOf(call.depth)}${mark} `,
    title,
    summaryIn(call.tool, call.input) ?? previewJson(call.input),
    tail,
  );
}

export function summaryRow({ tool, input }: Pick<CallSummary, "tool" | "input">, mark: string): Line {
  const { on, ...rest } = isJsonObject(input) ? input : {};
  const target = targetIn(on);
  const detail = target ? `${target} ${previewJson(rest)}` : previewJson(input);
  return row(`  ${mark} `, escapeLine(shorten(tool, 100)), detail);
}

/** A remark under a line of that depth. */
export function remark(text: string, depth: number): Line {
  return paragraph(shorten(text.trim(), MESSAGE_LENGTH), `${indentOf(depth)}  `, dim);
}

export function finishedLines(call: CallEntry, { outcome, at }: { outcome: Outcome; at: number }): Line[] {
  const duration = call.startedAt === undefined ? "" : formatDuration(at - call.startedAt);
  const tail = outcome.status === "ok" || outcome.status === "error" ? duration : outcome.status;
  const remarks = outcome.status === "ok" ? (outcome.warnings ?? []) : [outcome.message];
  return [callRow(call, OUTCOME_MARKS[outcome.status], tail), ...remarks.map((text) => remark(text, call.depth))];
}

/** Nothing for an attempt that was the last, or that may have landed and so is not simply repeated. */
export function retryLines(call: CallEntry, event: Extract<JournalEvent, { type: "call.failed" }>): Line[] {
  if (event.retryAt === undefined || (event.failure.uncertain && !call.isRepeatable)) return [];
  const tail = `retry in ${formatDuration(event.retryAt - event.at)}`;
  return [callRow(call, MARKS.retry, tail), remark(event.failure.message, call.depth)];
}

export function modelFailureLines(event: Extract<JournalEvent, { type: "model.failed" }>, depth: number): Line[] {
  const { retryAt, at, message, isPassedOver, isOverflow } = event;
  const next = isOverflow ? "compacting" : isPassedOver ? "going on without it" : "";
  const tail = retryAt === undefined ? next : `retry in ${formatDuration(retryAt - at)}`;
  const lead = `${indentOf(depth)}${tail === "" ? MARKS.failed : MARKS.retry} `;
  return [row(lead, "The request failed", "", tail), remark(message, depth)];
}

export function compactionText({ by }: Extract<JournalEvent, { type: "history.compacted" }>): string {
  const how = { provider: "by the provider", summary: "into a summary", abridging: "by abridging, as no summary came" };
  return `The history was compacted ${how[by]}`;
}
