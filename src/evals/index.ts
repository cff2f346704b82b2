export type { Candidate, TrialSetup } from "./candidate.ts";
export { evaluate } from "./evaluate.ts";
export type { EvalOptions, EvalProgress } from "./options.ts";
export type { TrialPlace } from "./places.ts";
export type { CandidateSummary, EvalReport, Review, Trial } from "./report.ts";
export { htmlReport } from "./reports/html.ts";
export { junitReport } from "./reports/junit.ts";
export { readTasks } from "./tasks/read.ts";
export type { CallPattern, CheckFunction, Task, TrialCall } from "./tasks/task.ts";
