import { mkdirSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { FairleadError, messageOf } from "../../core/errors.ts";
import type { Budget } from "../../core/limits.ts";
import { glob, suggest } from "../../core/text.ts";
import { evaluateIn } from "../../evals/evaluate.ts";
import type { EvalReport, Review } from "../../evals/report.ts";
import { htmlReport } from "../../evals/reports/html.ts";
import { junitReport } from "../../evals/reports/junit.ts";
import { readTasks } from "../../evals/tasks/read.ts";
import { listOf, type Task } from "../../evals/tasks/task.ts";
import { checkPathsOf } from "../../evals/withheld.ts";
import { configFor } from "../config.ts";
import { EXIT } from "../exit-codes.ts";
import { type GlobalOptions, invocation, limitsFrom, userName } from "../options.ts";
import { interruptible } from "../signals.ts";
import { EvalDisplay, reportLines } from "../terminal/eval.ts";
import { printResult } from "../terminal/output.ts";
import { warn } from "../terminal/warn.ts";
import { candidatesIn, instructionFiles, versionOf } from "./eval-candidates.ts";

interface Options extends GlobalOptions, Budget {
  agent?: string[];
  model?: string[];
  builtins?: string[];
  repeats?: number;
  concurrency?: number;
  only?: string[];
  threshold?: number;
  approve?: string[];
  judge?: string;
  totalUsd?: number;
  checkTimeout?: number;
  out?: string;
  resume?: boolean;
  fresh?: boolean;
  hourlyRate?: number;
  reviewMinutes?: number;
  approvalMinutes?: number;
}

export async function evaluate(options: Options, file: string): Promise<number> {
  const { repeats = 1, concurrency, threshold, approve, totalUsd, out } = options;
  if (totalUsd !== undefined && totalUsd < (options.usd ?? Infinity))
    throw new FairleadError(
      "usage",
      "--total-usd needs --usd, which is reserved for each trial, and must be at least that much.",
    );
  const review = reviewFrom(options);
  const all = await readTasks(file, { onWarning: warn });
  const tasks = select(all, options.only);
  const config = await configFor({ config: options.config, builtins: options.builtins });
  const candidates = candidatesIn(config, options);
  const judge = options.judge ?? config.agents[0]?.model;
  const judged = tasks.find((task) => task.judge !== undefined);
  if (judged && judge === undefined)
    throw new FairleadError(
      "usage",
      `The task \`${judged.id}\` has a \`judge\`. Name its model with --judge PROVIDER/MODEL.`,
    );
  if (out !== undefined) writeOrRefuse(out, () => mkdirSync(out, { recursive: true }));
  for (const warning of config.warnings) warn(warning);

  const reports = out === undefined ? [] : Object.values(reportFiles(out));
  const around = { common: instructionFiles(config), withheld: [file, ...reports, ...checkPathsOf(all)] };
  const display = new EvalDisplay({ repeats, candidates: Object.keys(candidates).length });
  const { report, folder } = await interruptible((signal) =>
    evaluateIn(
      {
        name: relative(config.dir, resolve(file)),
        tasks,
        candidates,
        repeats,
        concurrency,
        threshold,
        review,
        judge,
        approve,
        signal,
        by: userName(),
        limits: limitsFrom(options),
        totalUsd,
        checkTimeoutMs: options.checkTimeout,
        resume: options.fresh ? false : options.resume,
        version: versionOf(config),
        stateDir: config.stateDir,
        onProgress: (progress) => display.show(progress),
        onWarning: (message) => display.warn(message),
      },
      around,
    ),
  ).finally(() => display.close());

  const files = writeReports(report, resolve(out ?? folder));
  printResult(options, { ...report, files }, () => reportLines(report, files.html, invocation(options)));
  return report.ok ? EXIT.done : report.complete ? EXIT.failed : EXIT.stopped;
}

function reviewFrom({
  hourlyRate,
  reviewMinutes: minutes,
  approvalMinutes: minutesPerApproval,
}: Options): Review | undefined {
  const hasTime = minutes !== undefined || minutesPerApproval !== undefined;
  if (hasTime === (hourlyRate !== undefined))
    return hourlyRate === undefined ? undefined : { hourlyRate, minutes, minutesPerApproval };
  throw new FairleadError(
    "usage",
    "A person's time needs --hourly-rate, and with it --review-minutes or --approval-minutes.",
  );
}

function select(tasks: Task[], patterns: string[] | undefined): Task[] {
  if (!patterns) return tasks;
  const namesOf = ({ id, tags }: Task) => [id, ...listOf(tags)];
  const names = new Set(tasks.flatMap(namesOf));
  const idle = patterns.find((pattern) => ![...names].some(glob(pattern)));
  if (idle !== undefined)
    throw new FairleadError("usage", `No task has the id or the tag \`${idle}\`.${suggest(idle, names)}`);
  return tasks.filter((task) => patterns.some((pattern) => namesOf(task).some(glob(pattern))));
}

type ReportFiles = Record<"html" | "json" | "junit", string>;

function reportFiles(folder: string): ReportFiles {
  return {
    html: join(folder, "report.html"),
    json: join(folder, "report.json"),
    junit: join(folder, "junit.xml"),
  };
}

function writeReports(report: EvalReport, folder: string): ReportFiles {
  const files = reportFiles(folder);
  writeOrRefuse(folder, () => {
    writeFileSync(files.html, htmlReport(report));
    writeFileSync(files.json, `${JSON.stringify(report, undefined, 2)}\n`);
    writeFileSync(files.junit, junitReport(report));
  });
  return files;
}

function writeOrRefuse(folder: string, write: () => unknown): void {
  try {
    write();
  } catch (error) {
    throw new FairleadError(
      "usage",
      `Reports cannot be written to ${folder}: ${messageOf(error)}. Name another folder with --out; --resume keeps any verdicts.`,
    );
  }
}
