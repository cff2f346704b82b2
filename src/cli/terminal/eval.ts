import width from "fast-string-width";
import { plural } from "../../core/text.ts";
import { formatDuration } from "../../display/duration.ts";
import { escapeLine } from "../../display/escape.ts";
import type { EvalProgress } from "../../evals/options.ts";
import type { EvalReport, Trial } from "../../evals/report.ts";
import { figuresOf, findingsOf, INTERVAL_NOTE, titleOf, verdictOf } from "../../evals/reports/format.ts";
import { joinFacts, previewText, shortPath } from "./format.ts";
import { align, clip, commandLine, paragraph, row } from "./layout.ts";
import { LiveRegion } from "./live.ts";
import { type Line, stderr } from "./output.ts";
import { bold, cyan, dim, MARKS } from "./style.ts";

const MAX_BAR = 30;
const MAX_RUNNING_SHOWN = 5;
const MAX_FINDINGS_SHOWN = 3;
const STATUS_MARKS = { passed: MARKS.ok, failed: MARKS.failed, error: MARKS.warning };

/** A progress bar under the trials that did not pass. With no terminal, every trial gets a line. */
export class EvalDisplay {
  readonly #sizes: Parameters<typeof titleOf>[1];
  readonly #live = new LiveRegion((spinner) => this.#rows(spinner));
  readonly #counts = { passed: 0, failed: 0, error: 0 };
  #progress: EvalProgress | undefined;
  #startedAt = 0;
  #endsAt: number | undefined;
  #shown = 0;

  constructor(sizes: Parameters<typeof titleOf>[1]) {
    this.#sizes = sizes;
  }

  show(progress: EvalProgress): void {
    const { trials, reused, total } = progress;
    if (!this.#progress) {
      this.#startedAt = Date.now();
      const note = `Resuming: ${reused} of ${plural(total, "trial")} had ended. --fresh starts again.`;
      this.#live.print([reused > 0 && paragraph(note, "", dim)]);
    }
    this.#progress = progress;
    for (const trial of trials.slice(this.#shown)) {
      this.#counts[trial.status]++;
      const ran = ++this.#shown - reused;
      if (ran > 0) this.#endsAt = this.#startedAt + ((Date.now() - this.#startedAt) / ran) * (total - reused);
      if (trial.status !== "passed" || (ran > 0 && !stderr.isTerminal)) this.#live.print(this.#linesOf(trial));
    }
  }

  warn(message: string): void {
    this.#live.print([paragraph(message, `${MARKS.warning} `)]);
  }

  close(): void {
    this.#live.close();
  }

  #linesOf(trial: Trial): Line[] {
    const findings = findingsOf(trial).slice(0, MAX_FINDINGS_SHOWN);
    const title = `${escapeLine(titleOf(trial, this.#sizes))}${trial.status === "error" ? ": error" : ""}`;
    return [
      row(`${STATUS_MARKS[trial.status]} `, title, "", trial.runId),
      ...findings.map((finding) => paragraph(previewText(finding), "    ", dim)),
      trial.status === "failed" && trial.answer !== "" && row("   ", "", `› ${previewText(trial.answer)}`),
    ];
  }

  #rows(spinner: string): Line[] {
    if (!this.#progress) return [`${spinner} Preparing`];
    const { total, running } = this.#progress;
    const { passed, failed, error } = this.#counts;
    const leftMs = (this.#endsAt ?? 0) - Date.now();
    const facts = joinFacts(
      `${this.#shown}/${total}`,
      `${passed} passed`,
      failed > 0 && `${failed} failed`,
      error > 0 && plural(error, "error"),
      leftMs >= 1000 && `${formatDuration(leftMs)} left`,
    );
    const bar = (columns: number) => {
      const length = Math.min(MAX_BAR, Math.floor(columns / 4));
      const filled = Math.floor((length * this.#shown) / total);
      return `${cyan("█".repeat(filled))}${dim("░".repeat(length - filled))} ${clip(facts, columns - length - 2)}`;
    };
    return [
      ...running
        .slice(0, MAX_RUNNING_SHOWN)
        .map((trial) => row(`${spinner} `, escapeLine(titleOf(trial, this.#sizes)))),
      bar,
    ];
  }
}

export function reportLines(report: EvalReport, page: string, fairlead: string): Line[] {
  const { trials, complete, ok, threshold } = report;
  const isSpent = report.stoppedBy === "totalUsd";
  const example = trials.find(({ status }) => status !== "passed") ?? trials[0];
  const mark = !complete
    ? MARKS.stopped
    : !ok
      ? MARKS.failed
      : threshold === undefined && example?.status !== "passed"
        ? MARKS.skipped
        : MARKS.ok;
  return [
    "",
    ...(complete || (isSpent && example) ? [figuresTable(report), paragraph(INTERVAL_NOTE, "", dim), ""] : []),
    paragraph(verdictOf(report), `${mark} `, bold),
    !complete && paragraph(`The same command goes on from here${isSpent ? ", with a higher --total-usd" : ""}.`, "  "),
    complete &&
      trials.some(({ status }) => status === "error") &&
      paragraph("Once their cause is mended, --resume carries on the trials that had an error.", "  "),
    `  Report: ${escapeLine(shortPath(page))}`,
    example && commandLine(`${fairlead} show ${example.runId}`, "  A trial: "),
  ];
}

/** The candidates side by side, or one under another where the terminal is too narrow. */
function figuresTable(report: EvalReport): Line {
  const names = report.candidates.map(({ name }) => escapeLine(name));
  const figures = figuresOf(report);
  const layOut = (rows: string[][]) =>
    align(rows).map((cells, index) => (index === 0 ? bold(cells.join("   ")) : cells.join("   ")));
  return (columns) => {
    const lines = layOut([["", ...names], ...figures]);
    if (lines.every((line) => width(line) < columns)) return lines.join("\n");
    const blocks = names.map((name, index) => [
      bold(name),
      ...align(figures.map(([label = "", ...cells]) => [label, cells[index] ?? ""])).map((cells) => cells.join("  ")),
    ]);
    return blocks.map((block) => block.join("\n")).join("\n\n");
  };
}
