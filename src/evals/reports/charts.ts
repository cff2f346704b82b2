import { shorten } from "../../core/text.ts";
import { formatDuration } from "../../display/duration.ts";
import type { CandidateSummary, EvalReport } from "../report.ts";
import { formatPerAccepted, formatPercent } from "./format.ts";
import { type Markup, markup } from "./markup.ts";

const WIDTH = 440;
const ROW = 46;
const BAR = 14;
const COLOURS = 6;

interface Bar {
  /** From 0 to 1, as is every length here. Absent where there is no figure. */
  length?: number;
  /** A paler bar behind it. */
  behind?: number;
  whisker?: { low: number; high: number };
  label: string;
}

const fixed = (value: number) => Number(value.toFixed(1));
export const colourOf = (index: number) => `c${index % COLOURS}`;

function figure(title: string, note: string, height: number, body: Markup[], description: string): Markup {
  return markup`<figure><figcaption><b>${title}</b> ${note}</figcaption>
<svg viewBox="-2 0 ${WIDTH + 4} ${height}" role="img" aria-label="${title}. ${description}">${body}</svg></figure>`;
}

function barChart(
  title: string,
  note: string,
  { candidates }: EvalReport,
  barOf: (candidate: CandidateSummary) => Bar,
  mark?: number,
): Markup {
  const x = (share: number) => fixed(share * WIDTH);
  const rows = candidates.map((candidate, index) => {
    const { length, behind, whisker, label } = barOf(candidate);
    const rect = (kind: string, share: number | undefined) =>
      share !== undefined && markup`<rect class="${kind}" y="22" width="${x(share)}" height="${BAR}" rx="2"/>`;
    return markup`<g transform="translate(0 ${index * ROW})" class="${colourOf(index)}">
<text y="15">${shorten(candidate.name, 34)}</text><text y="15" x="${WIDTH}" text-anchor="end" class="value">${label}</text>
${rect("track", 1)}${rect("bar pale", behind)}${rect("bar", length)}
${whisker && markup`<path class="whisker" d="M${x(whisker.low)} 24v10m0 -5H${x(whisker.high)}m0 -5v10"/>`}
${mark !== undefined && markup`<path class="mark" d="M${x(mark)} 19v20"/>`}</g>`;
  });
  const description = candidates.map((candidate) => `${candidate.name}: ${barOf(candidate).label}`).join("; ");
  return figure(title, note, candidates.length * ROW, rows, description);
}

function passAllChart({ candidates, repeats }: EvalReport): Markup {
  const [left, top, height] = [42, 10, 130];
  const x = (k: number) => fixed(left + ((k - 1) / (repeats - 1)) * (WIDTH - left - 20));
  const y = (share: number) => fixed(top + (1 - share) * height);
  const ticks = new Set([0, 1, 2, 3, 4].map((step) => 1 + Math.round((step * (repeats - 1)) / 4)));
  const body = [
    ...[0, 0.5, 1].map(
      (share) =>
        markup`<path class="grid" d="M${left} ${y(share)}H${WIDTH}"/><text class="tick" x="${left - 8}" y="${y(share) + 4}" text-anchor="end">${formatPercent(share)}</text>`,
    ),
    ...[...ticks].map(
      (k) => markup`<text class="tick" x="${x(k)}" y="${top + height + 20}" text-anchor="middle">k=${k}</text>`,
    ),
    ...candidates.map(({ name, passAll }, index) => {
      const dots = passAll.map(
        (share, at) =>
          markup`<circle class="bar" cx="${x(at + 1)}" cy="${y(share)}" r="3.5"><title>${name}: ${formatPercent(share)}</title></circle>`,
      );
      const points = passAll.map((share, at) => `${x(at + 1)},${y(share)}`).join(" ");
      return markup`<g class="${colourOf(index)}"><polyline class="line" points="${points}"/>${dots}</g>`;
    }),
  ];
  const description = candidates
    .map(({ name, passAll }) => `${name}: ${passAll.map(formatPercent).join(", ")}`)
    .join("; ");
  return figure("pass^k", "The chance that k trials of a task all pass.", top + height + 28, body, description);
}

export function chartsOf(report: EvalReport): Markup[] {
  const { candidates, threshold, review } = report;
  const dearest = Math.max(...candidates.map(({ cost }) => cost.perAccepted ?? 0)) || 1;
  const slowest = Math.max(...candidates.map(({ latencyMs }) => latencyMs?.p95 ?? 0)) || 1;
  const rate = ({ passRate, interval }: CandidateSummary) => ({
    length: passRate,
    whisker: interval,
    label: formatPercent(passRate),
  });
  const cost = (candidate: CandidateSummary) => {
    const { perAccepted, runs } = candidate.cost;
    const lengths = perAccepted !== null &&
      runs !== null && { length: runs / candidate.passed / dearest, behind: perAccepted / dearest };
    return { ...lengths, label: formatPerAccepted(candidate) };
  };
  const latency = ({ latencyMs: ms }: CandidateSummary) =>
    ms
      ? {
          length: ms.median / slowest,
          behind: ms.p95 / slowest,
          label: `${formatDuration(ms.median)} · ${formatDuration(ms.p95)}`,
        }
      : { label: "–" };
  return [
    barChart(
      "Pass rate",
      `With its 95% interval.${threshold === undefined ? "" : " The dashes mark the threshold."}`,
      report,
      rate,
      threshold,
    ),
    ...(report.repeats > 1 ? [passAllChart(report)] : []),
    barChart(
      "Cost per accepted outcome",
      `Failed trials included.${review ? " Review is the pale part." : ""}`,
      report,
      cost,
    ),
    barChart("Latency", "The median, and in pale the 95th percentile.", report, latency),
  ];
}
