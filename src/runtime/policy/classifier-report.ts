import { LOST } from "../../core/gate/scoring.ts";
import type { JournalEvent } from "../../core/journal/events.ts";

export interface ClassifierReport {
  scored: number;
  /** Requests that gave no score, so that their calls asked. */
  failed: number;
  /** Calls that a person approved as they were. */
  approved: number;
  /** Calls that a person denied, edited or undid. */
  rejected: number;
  /** For each value of `askAt`, how many of those calls would have run unasked. */
  thresholds: { askAt: number; approvedUnasked: number; rejectedUnasked: number }[];
}

const THRESHOLDS = [0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];

export async function reportOnScores(journals: AsyncIterable<readonly JournalEvent[]>): Promise<ClassifierReport> {
  const risks: Record<"approved" | "rejected", number[]> = { approved: [], rejected: [] };
  let [scored, failed] = [0, 0];
  for await (const events of journals) {
    const calls = new Map<string, { risk: number; verdict?: keyof typeof risks }>();
    const waits = new Map<string, string | undefined>();
    for (const event of events) {
      if (event.type === "call.scored" && event.score.risk === undefined) failed += Number(event.key !== LOST);
      else if (event.type === "call.scored" && !calls.has(event.call))
        calls.set(event.call, { risk: event.score.risk ?? 0 });
      else if (event.type === "wait.opened" && event.request.kind === "approval") waits.set(event.wait, event.call);
      else if (event.type === "wait.answered") {
        const call = calls.get(waits.get(event.wait) ?? "");
        const isApproved = event.answer.decision === "approved" && event.answer.input === undefined;
        if (call && call.verdict !== "rejected") call.verdict = isApproved ? "approved" : "rejected";
      } else if (event.type === "undo.requested" && !event.after) {
        for (const call of event.reversals.flatMap((reversal) => calls.get(reversal.call) ?? []))
          call.verdict = "rejected";
      }
    }
    scored += calls.size;
    for (const { risk, verdict } of calls.values()) if (verdict) risks[verdict].push(risk);
  }
  const below = (askAt: number, verdict: keyof typeof risks) => risks[verdict].filter((risk) => risk < askAt).length;
  return {
    scored,
    failed,
    approved: risks.approved.length,
    rejected: risks.rejected.length,
    thresholds: THRESHOLDS.map((askAt) => ({
      askAt,
      approvedUnasked: below(askAt, "approved"),
      rejectedUnasked: below(askAt, "rejected"),
    })),
  };
}
