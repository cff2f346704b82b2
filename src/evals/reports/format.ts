import { formatUsd, plural } from "../../core/text.ts";
import { formatDuration } from "../../display/duration.ts";
import { type CandidateSummary, type EvalReport, isUnder, type Trial } from "../report.ts";

export const INTERVAL_NOTE =
  "The interval is a 95% Wilson interval, on a sample size that counts a task's repeats only as far as they vary.";

/** Never 100% for less than all, nor 0% for more than none. */
export function formatPercent(share: number): string {
  const tenths = Math.round(share * 1000);
  return `${(share > 0 && share < 1 ? Math.min(999, Math.max(1, tenths)) : tenths) / 10}%`;
}

export function formatDollars(usd: number | null): string {
  return usd === null ? "unknown" : formatUsd(usd >= 1 ? Math.round(usd * 100) / 100 : usd);
}

export function formatPerAccepted({ cost, passed }: CandidateSummary): string {
  return passed === 0 ? "none accepted" : formatDollars(cost.perAccepted);
}

/** The figures that every report shows: a label, and then a cell for each candidate. */
export function figuresOf({ candidates, repeats, review }: EvalReport): string[][] {
  const row = (label: string, cell: (candidate: CandidateSummary) => string) => [label, ...candidates.map(cell)];
  const some = (has: (candidate: CandidateSummary) => boolean) => candidates.some(has);
  return [
    row("Pass rate", ({ passRate, passed, trials }) => `${formatPercent(passRate)} (${passed}/${trials})`),
    row("95% interval", ({ interval }) => `${formatPercent(interval.low)} to ${formatPercent(interval.high)}`),
    repeats > 1 &&
      row(`pass^${repeats}`, ({ passAll }) => (passAll.length < repeats ? "–" : formatPercent(passAll.at(-1) ?? 0))),
    row("Errors", ({ errors }) => String(errors)),
    row("Wrong side effects", ({ wrongEffects }) => String(wrongEffects)),
    row("Approvals asked", ({ approvals: { asked, denied } }) => `${asked}${denied > 0 ? ` (${denied} denied)` : ""}`),
    some(({ questions }) => questions > 0) && row("Questions", ({ questions }) => String(questions)),
    row("Latency, median", ({ latencyMs }) => (latencyMs ? formatDuration(latencyMs.median) : "–")),
    row("Latency, p95", ({ latencyMs }) => (latencyMs ? formatDuration(latencyMs.p95) : "–")),
    row(
      "Cost of runs",
      ({ cost, tokens }) => `${formatDollars(cost.runs)}${cost.runs === null ? ` (${plural(tokens, "token")})` : ""}`,
    ),
    review !== undefined && row("Cost of review", ({ cost }) => formatDollars(cost.review)),
    row("Cost per accepted", formatPerAccepted),
    some(({ cost }) => cost.judge !== 0) && row("Judge, not included", ({ cost }) => formatDollars(cost.judge)),
  ].filter((cells) => cells !== false);
}

export function verdictOf({ complete, stoppedBy, candidates, threshold, trials }: EvalReport): string {
  if (stoppedBy === "totalUsd")
    return `Stopped after ${plural(trials.length, "trial")}: another could take the eval past its total in dollars.`;
  if (!complete) return `Interrupted after ${plural(trials.length, "trial")}.`;
  if (threshold === undefined) {
    const count = (wanted: Trial["status"]) => trials.filter(({ status }) => status === wanted).length;
    const errors = count("error") > 0 ? `, and ${count("error")} ended in an error` : "";
    return `${count("passed")} of ${plural(trials.length, "trial")} passed${errors}.`;
  }
  const under = candidates.filter((candidate) => isUnder(candidate, threshold)).map(({ name }) => name);
  const bar = `threshold of ${formatPercent(threshold)}`;
  return under.length === 0 ? `The ${bar} is met.` : `Under the ${bar}: ${under.join(", ")}.`;
}

/** All that is wrong with a trial, the side effects first. */
export function findingsOf({ wrongEffects, reasons }: Trial): string[] {
  return [...wrongEffects.map((effect) => `Wrong side effect: ${effect}`), ...reasons];
}

/** What tells a trial from the others of its eval. */
export function titleOf(
  { task, candidate, repeat }: Pick<Trial, "task" | "candidate" | "repeat">,
  has: { repeats: number; candidates: number },
): string {
  return `${task}${has.repeats > 1 ? ` #${repeat}` : ""}${has.candidates > 1 ? ` · ${candidate}` : ""}`;
}
