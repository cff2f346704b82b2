import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { resultFileIn } from "../worker/process.ts";
import { BENCH } from "./folders.ts";

/** What a worker may take beyond its cap, to load and warm up, before it is killed. */
const START_UP_MS = 45_000;

/** A worker inherits nothing: no key, proxy or tracing endpoint. */
export const environmentAt = (home: string) => ({
  HOME: home,
  NODE_ENV: "production",
  DO_NOT_TRACK: "1",
  LANGCHAIN_TRACING_V2: "false",
  LANGSMITH_TRACING: "false",
  MASTRA_TELEMETRY_DISABLED: "1",
  OPENAI_AGENTS_DISABLE_TRACING: "1",
  OTEL_SDK_DISABLED: "true",
});

export const errorIn = (stderr: string) => /^\w*Error\b.*/m.exec(stderr)?.[0];

export interface Failure {
  failure: string;
  /** What ended the process, unless the harness did. */
  signal?: NodeJS.Signals | null;
}

/** Runs a file of worker/ in a fresh process, and gives its result or the reason that it has none. */
export async function runWorker<Result>(
  name: string,
  job: { folder: string; capMs: number },
  nodeFlags: string[] = [],
): Promise<Result | Failure> {
  const file = join(BENCH, "worker", `${name}.ts`);
  const child = spawn(process.execPath, [...nodeFlags, file, JSON.stringify(job)], {
    cwd: job.folder,
    env: environmentAt(job.folder),
    stdio: ["ignore", "ignore", "pipe"],
    timeout: job.capMs + START_UP_MS,
    killSignal: "SIGKILL",
  });
  let errors = "";
  child.stderr.on("data", (data: Buffer) => (errors = (errors + data.toString()).slice(-100_000)));
  await new Promise((resolve, reject) => child.on("close", resolve).on("error", reject));
  const resultFile = resultFileIn(job.folder);
  if (existsSync(resultFile)) return JSON.parse(readFileSync(resultFile, "utf8"));
  if (child.killed) return { failure: "it hung, and was killed" };
  const signal = child.signalCode;
  return { failure: errorIn(errors) ?? `it ended with ${signal ?? child.exitCode}`, signal };
}
