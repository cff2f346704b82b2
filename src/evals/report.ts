import { passAll, passRate, percentile, sum, type Tally } from "./statistics.ts";

/** One run of one task by one candidate. */
export interface Trial {
  task: string;
  candidate: string;
  /** From 1. */
  repeat: number;
  /** An `error` says nothing of the agent: a provider, a server, the sandbox or a check did not work. It is not a pass. */
  status: "passed" | "failed" | "error";
  /** Why it did not pass, its wrong side effects apart. */
  reasons: string[];
  wrongEffects: string[];
  /** For `fairlead show`. */
  runId: string;
  workspace: string;
  /** The start of the run's answer. */
  answer: string;
  approvals: { asked: number; approved: number; denied: number };
  questions: number;
  /** Active time: neither waits nor checks count. */
  latencyMs: number;
  tokens: number;
  /** `null` if a price is unknown. */
  usd: number | null;
  judgeUsd: number | null;
}

/** What a person's time adds to the cost. */
export interface Review {
  hourlyRate: number;
  /** For each trial, passed or not. */
  minutes?: number;
  /** For each approval that is asked for, and each question. */
  minutesPerApproval?: number;
}

export interface CandidateSummary {
  name: string;
  trials: number;
  passed: number;
  failed: number;
  errors: number;
  passRate: number;
  /** A 95% Wilson interval, on the effective sample size. */
  interval: { low: number; high: number };
  /** pass^k for k from 1: the chance that k trials of a task all pass. */
  passAll: number[];
  wrongEffects: number;
  approvals: Trial["approvals"];
  questions: number;
  /** Of the trials that had no error. `null` if there are none. */
  latencyMs: { median: number; p95: number } | null;
  tokens: number;
  /** In dollars. A figure that an unknown price is part of is `null`, as is `perAccepted` when nothing passed. */
  cost: { runs: number | null; review: number; perAccepted: number | null; judge: number | null };
}

export interface EvalReport {
  name: string;
  /** An ISO 8601 time. */
  createdAt: string;
  /** Every trial has ended, and every candidate has reached the threshold, or without one has had no error. */
  ok: boolean;
  /** Every trial has ended. */
  complete: boolean;
  /** Which option kept it from being complete. */
  stoppedBy?: "signal" | "totalUsd";
  tasks: string[];
  repeats: number;
  threshold?: number;
  review?: Review;
  /** How many of the trials had ended in an earlier sitting. */
  reused: number;
  candidates: CandidateSummary[];
  trials: Trial[];
}

/** A rate that is the threshold but for rounding has reached it. */
export function isUnder({ passRate: rate }: CandidateSummary, threshold = 0): boolean {
  return rate < threshold - 1e-9;
}

export function summarise(name: string, trials: readonly Trial[], review: Review | undefined): CandidateSummary {
  const count = (status: Trial["status"], among = trials) => among.filter((trial) => trial.status === status).length;
  const total = (of: (trial: Trial) => number) => sum(trials.map(of));
  const dollars = (of: (trial: Trial) => number | null) =>
    trials.some((trial) => of(trial) === null) ? null : round(total((trial) => of(trial) ?? 0));
  const tallies: Tally[] = [...Map.groupBy(trials, ({ task }) => task).values()].map((ofTask) => ({
    passed: count("passed", ofTask),
    trials: ofTask.length,
  }));
  const { rate, ...interval } = passRate(tallies);
  const repeats = tallies.reduce((most, tally) => Math.max(most, tally.trials), 0);
  const times = trials.filter(({ status }) => status !== "error").map(({ latencyMs }) => latencyMs);
  const [median, p95] = [percentile(times, 0.5), percentile(times, 0.95)];
  const [passed, asked, questions] = [
    count("passed"),
    total(({ approvals }) => approvals.asked),
    total((trial) => trial.questions),
  ];
  const { hourlyRate = 0, minutes = 0, minutesPerApproval = 0 } = review ?? {};
  const reviewUsd = round(((trials.length * minutes + (asked + questions) * minutesPerApproval) * hourlyRate) / 60);
  const runs = dollars(({ usd }) => usd);
  return {
    name,
    trials: trials.length,
    passed,
    failed: count("failed"),
    errors: count("error"),
    passRate: round(rate),
    interval,
    passAll: Array.from({ length: repeats }, (_, index) => round(passAll(tallies, index + 1) ?? 0)),
    wrongEffects: total(({ wrongEffects }) => wrongEffects.length),
    approvals: {
      asked,
      approved: total(({ approvals }) => approvals.approved),
      denied: total(({ approvals }) => approvals.denied),
    },
    questions,
    latencyMs: median === undefined || p95 === undefined ? null : { median, p95 },
    tokens: total(({ tokens }) => tokens),
    cost: {
      runs,
      review: reviewUsd,
      perAccepted: runs === null || passed === 0 ? null : round((runs + reviewUsd) / passed),
      judge: dollars(({ judgeUsd }) => judgeUsd),
    },
  };
}

function round(value: number): number {
  return Math.round(value * 1e10) / 1e10;
}
