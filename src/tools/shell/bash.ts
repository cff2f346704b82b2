import { randomUUID } from "node:crypto";
import { Socket } from "node:net";
import { shorten } from "../../core/text.ts";
import type { Confined } from "../../sandbox/sandbox.ts";
import { Excerpt, Frame } from "./output.ts";
import { readEnd, readRemarks, readReport, type Report, request } from "./protocol.ts";

export const FLOOD_MB = 64;
const KEPT_BYTES = 2 ** 20;
const KEPT_BACKGROUND_BYTES = 16_384;
const KEPT_REPORT_LENGTH = 1_000_000;
const KEPT_REMARK_LENGTH = 1000;
/** How long output that is already on its way may take to arrive, once the shell has ended. */
const DRAIN_MS = 500;

/** Why a shell is gone. */
export type Ending = "exit" | "timeout" | "flood" | "killed";

export interface Finished {
  output: Excerpt;
  /** `null` if the command was stopped. */
  exitCode: number | null;
  /** Absent if the shell did not outlive the command. */
  report?: Report;
}

interface Running {
  marker: string;
  output: Excerpt;
  /** Absent once the marker has come. */
  frame: Frame | undefined;
  report?: Report;
  done(): void;
}

/** One bash process, which runs one command at a time. To stop a command is to end the shell, with all that it started. */
export class Bash {
  ending: Ending | undefined;
  readonly #process: Confined;
  #reports = "";
  #exitCode: number | null = null;
  #background = new Excerpt(KEPT_BACKGROUND_BYTES);
  #running: Running | undefined;
  #killed: Promise<void> | undefined;

  constructor(process: Confined) {
    this.#process = process;
    const { stdin, stdout, stderr, exited } = process;
    for (const stream of [stdin, stdout, stderr]) {
      // A broken pipe means that the process has ended, which `exited` reports.
      stream.on("error", () => {});
      if (stream instanceof Socket) stream.unref();
    }
    stdout.on("data", (chunk: Buffer) => this.#onOutput(chunk));
    stderr.setEncoding("utf8").on("data", (text: string) => this.#onReport(text));
    void exited.then(
      (code) => this.#onExit(code),
      () => this.#onExit(null),
    );
  }

  /** What the sandbox itself has said since this was last asked: why it did not start, ended, or moved a file aside. */
  takeRemarks(): string {
    const remarks = readRemarks(this.#reports);
    this.#reports = "";
    return shorten(remarks, KEPT_REMARK_LENGTH);
  }

  /** What was printed between commands, since the last time that this was asked. */
  takeBackground(): string {
    const text = this.#background.text();
    this.#background = new Excerpt(KEPT_BACKGROUND_BYTES);
    return text;
  }

  /** If the shell ends meanwhile, this resolves only when its whole process tree is gone. */
  async run(command: string, timeoutMs: number, signal: AbortSignal): Promise<Finished> {
    signal.throwIfAborted();
    const output = new Excerpt(KEPT_BYTES);
    if (this.ending) return { output, exitCode: this.#exitCode };
    const { promise, resolve } = Promise.withResolvers<void>();
    const marker = randomUUID();
    const frame = new Frame(marker, (chunk) => output.add(chunk));
    const running: Running = (this.#running = { marker, output, frame, done: resolve });
    const abort = () => void this.kill();
    const timer = setTimeout(() => void this.kill("timeout"), timeoutMs);
    signal.addEventListener("abort", abort);
    this.#process.stdin.write(request(command, marker));
    await promise;
    clearTimeout(timer);
    signal.removeEventListener("abort", abort);
    if (this.ending) await this.kill();
    this.#running = undefined;
    running.frame?.flush();
    signal.throwIfAborted();
    const { report } = running;
    return { output, exitCode: report?.exitCode ?? this.#exitCode, ...(!this.ending && { report }) };
  }

  kill(ending: Ending = "killed"): Promise<void> {
    this.ending ??= ending;
    return (this.#killed ??= (async () => {
      // Nothing else may be holding the event loop open.
      const hold = setInterval(() => {}, 1000);
      await this.#process.kill().catch(() => {});
      clearInterval(hold);
      this.#running?.done();
    })());
  }

  #onOutput(chunk: Buffer): void {
    const running = this.#running;
    const later = running?.frame ? running.frame.add(chunk) : chunk;
    // What is still in the pipe of a shell that we stopped is no background job's.
    if (later && (!this.ending || this.ending === "exit")) this.#background.add(later);
    if (running && later) running.frame = undefined;
    if (Math.max(running?.output.bytes ?? 0, this.#background.bytes) > FLOOD_MB * 2 ** 20) void this.kill("flood");
    this.#settle();
  }

  #onReport(text: string): void {
    this.#reports = (this.#reports + text).slice(-KEPT_REPORT_LENGTH);
    const running = this.#running;
    const found = running && readReport(this.#reports, running.marker);
    const exitCode = readEnd(this.#reports);
    if (found) [running.report, this.#reports] = [found.report, found.around];
    if (exitCode !== undefined) this.#onExit(exitCode);
    this.#settle();
  }

  #onExit(exitCode: number | null): void {
    if (this.ending) return;
    this.ending = "exit";
    this.#exitCode = exitCode;
    if (this.#running) setTimeout(() => void this.kill(), DRAIN_MS).unref();
    else void this.kill();
    this.#settle();
  }

  #settle(): void {
    const running = this.#running;
    if (running && !running.frame && (running.report || this.ending)) running.done();
  }
}

/** Follows "The command". */
export function describeEnding(ending: Ending, exitCode: number | null, timeoutMs: number): string {
  if (ending === "timeout") return `timed out after ${timeoutMs / 1000} s and was stopped`;
  if (ending === "flood") return `printed over ${FLOOD_MB} MB and was stopped`;
  return exitCode === null ? "was killed" : `ended the shell with exit code ${exitCode}`;
}
