import { plural } from "../../core/text.ts";
import type { EvalReport, Trial } from "../report.ts";
import { chartsOf, colourOf } from "./charts.ts";
import { figuresOf, findingsOf, formatDollars, INTERVAL_NOTE, titleOf, verdictOf } from "./format.ts";
import { type Markup, markup } from "./markup.ts";
import { STYLE } from "./style.ts";

const MARKS = { passed: "✓", failed: "✗", error: "!" };

/** One page that needs no other file, no script and no network. */
export function htmlReport(report: EvalReport): string {
  const { name, tasks, repeats, candidates, trials, createdAt } = report;
  const missed = trials.filter(({ status }) => status !== "passed");
  const table = (corner: string, rows: Markup[]) => markup`<div class="scroll" tabindex="0"><table>
<thead><tr><th scope="col">${corner}</th>${candidates.map(
    (candidate, index) => markup`<th scope="col"><i class="swatch ${colourOf(index)}"></i>${candidate.name}</th>`,
  )}</tr></thead>
<tbody>${rows}</tbody></table></div>`;
  return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${name} · Fairlead eval</title><style>${STYLE}</style></head>
<body><main><h1>${name}</h1>
<p class="soft">${plural(tasks.length, "task")} · ${plural(repeats, "repeat")} · ${createdAt.slice(0, 16).replace("T", " ")} UTC</p>
<p class="verdict ${report.ok ? report.threshold !== undefined && "passed" : "failed"}">${verdictOf(report)}</p>
<div class="charts">${chartsOf(report)}</div>
<h2>Figures</h2>
${table(
  "Figure",
  figuresOf(report).map(([label, ...cells]) => row(label, cells)),
)}
<p class="soft">${methodOf(report)}</p>
<h2>Tasks</h2>
<p class="soft">✓ passed · ✗ failed · ! an error, which says nothing of the agent</p>
${table("Task", taskRows(report))}
${missed.length > 0 && markup`<h2>Trials that did not pass</h2>${missed.map((trial) => details(report, trial))}`}
</main></body></html>
`.text;
}

function row(label: string | undefined, cells: readonly (string | Markup[])[]): Markup {
  return markup`<tr><th scope="row">${label}</th>${cells.map((cell) => markup`<td>${cell}</td>`)}</tr>\n`;
}

function methodOf({ review }: EvalReport): string {
  const { minutes = 0, minutesPerApproval = 0 } = review ?? {};
  const time = review
    ? `Review is ${plural(minutes, "minute")} a trial and ${minutesPerApproval} an approval, at ${formatDollars(review.hourlyRate)} an hour.`
    : "No review time is counted.";
  return `${INTERVAL_NOTE} An error counts as not passed. ${time}`;
}

function taskRows({ tasks, candidates, trials }: EvalReport): Markup[] {
  const byTask = Map.groupBy(trials, ({ task }) => task);
  const mark = ({ status, runId }: Trial) =>
    status === "passed"
      ? markup`<span class="passed" title="${runId}">${MARKS.passed}</span><wbr>`
      : markup`<a class="${status}" href="#${runId}" aria-label="${status}">${MARKS[status]}</a><wbr>`;
  return tasks.map((task) =>
    row(
      task,
      candidates.map(({ name }) => (byTask.get(task) ?? []).filter(({ candidate }) => candidate === name).map(mark)),
    ),
  );
}

function details({ repeats, candidates }: EvalReport, trial: Trial): Markup {
  const { runId, status, answer } = trial;
  return markup`<article id="${runId}"><h3><span class="${status}">${MARKS[status]} ${status}</span> ${titleOf(trial, { repeats, candidates: candidates.length })}</h3>
<pre>${findingsOf(trial).join("\n")}</pre>
${answer !== "" && markup`<details><summary>The answer</summary><pre>${answer}</pre></details>`}
<code class="soft">fairlead show ${runId}</code></article>\n`;
}
