import type { CandidateSummary, EvalReport, Trial } from "../report.ts";
import { sum } from "../statistics.ts";
import { findingsOf, titleOf } from "./format.ts";
import { type Markup, markup } from "./markup.ts";

/** A suite for each candidate and a case for each trial. A failed task is a `failure`, and a broken trial an `error`. */
export function junitReport(report: EvalReport): string {
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="${report.name}" ${counts(report.trials)}>
${report.candidates.map((candidate) => suite(report, candidate))}</testsuites>
`.text;
}

function counts(trials: readonly Trial[]): Markup {
  const count = (wanted: Trial["status"]) => trials.filter(({ status }) => status === wanted).length;
  const seconds = sum(trials.map(({ latencyMs }) => latencyMs)) / 1000;
  return markup`tests="${trials.length}" failures="${count("failed")}" errors="${count("error")}" time="${seconds}"`;
}

function suite(report: EvalReport, { name, passRate, interval, cost }: CandidateSummary): Markup {
  const trials = report.trials.filter(({ candidate }) => candidate === name);
  const properties = {
    complete: report.complete,
    passRate,
    passRateLow: interval.low,
    passRateHigh: interval.high,
    usdPerAccepted: cost.perAccepted ?? "unknown",
  };
  return markup`  <testsuite name="${name}" ${counts(trials)} timestamp="${report.createdAt.slice(0, 19)}">
    <properties>
${Object.entries(properties).map(([key, value]) => markup`      <property name="${key}" value="${String(value)}"/>\n`)}    </properties>
${trials.map((trial) => testCase(report, trial))}  </testsuite>
`;
}

function testCase({ name, repeats }: EvalReport, trial: Trial): Markup {
  const findings = findingsOf(trial);
  const tag = trial.status === "error" ? "error" : "failure";
  const problem = markup`      <${tag} message="${findings[0]?.split("\n")[0]}">${findings.join("\n")}</${tag}>\n`;
  return markup`    <testcase classname="${name}.${trial.candidate}" name="${titleOf(trial, { repeats, candidates: 1 })}" time="${trial.latencyMs / 1000}">
${trial.status !== "passed" && problem}      <system-out>fairlead show ${trial.runId}\n${trial.answer}</system-out>
    </testcase>
`;
}
