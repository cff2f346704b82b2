import { isRecord } from "../../core/json.ts";
import { Queue } from "../../core/queue.ts";
import type { Resource, ToolContext } from "../../core/tool-context.ts";
import type { Boundary } from "../../sandbox/boundary.ts";
import { startProxy } from "../../sandbox/egress/proxy.ts";
import type { EgressProxy } from "../../sandbox/egress/types.ts";
import { EgressLog, type Refusal } from "../egress-log.ts";
import { type Bash, type Ending, FLOOD_MB } from "./bash.ts";
import { launch } from "./launch.ts";
import type { ShellOptions } from "./options.ts";
import type { Job } from "./protocol.ts";

const MAX_JOBS = 20;

/** What a later shell needs to know of this one. `isOpen` is false once the model has been told of its end. */
type Remembered = { folder: string; jobs: string[]; isOpen: boolean };

export interface Command {
  command: string | undefined;
  timeoutMs: number;
  restart: boolean;
}

export interface Ran {
  output: string;
  exitCode: number | null;
  omittedBytes: number;
  /** Why the shell ended during this command, if it did. */
  ended: Ending | undefined;
  /** Where the next command will start. */
  folder: string;
  /** What became of an earlier shell. */
  notice: string | undefined;
  backgroundOutput: string;
  /** What the sandbox itself said. */
  remarks: string;
  jobs: Job[];
  endedJobs: Job[];
  refused: Refusal[];
}

/** The shell of a run tree or of a child's worktree, and its proxy. It starts a new bash when the last is gone, and says what that lost. */
export class Session implements Resource {
  readonly outlastsWaits = true;
  readonly #options: ShellOptions;
  readonly #log: EgressLog;
  readonly #proxy: EgressProxy;
  readonly #closing = new AbortController();
  #closed: Promise<void> | undefined;
  #bash: Bash | undefined;
  #folder = "";
  #jobs: Job[] = [];
  readonly #queue = new Queue();

  private constructor(options: ShellOptions, log: EgressLog, proxy: EgressProxy) {
    this.#options = options;
    this.#log = log;
    this.#proxy = proxy;
  }

  static async open(options: ShellOptions, context: ToolContext): Promise<Session> {
    const log = new EgressLog(context);
    return new Session(options, log, await startProxy({ ...options.egress, onDecision: log.onDecision }));
  }

  /** Commands take turns, since child runs may share the shell. */
  run(command: Command, boundary: Boundary, context: ToolContext): Promise<Ran> {
    return this.#queue.run(() => this.#run(command, boundary, context));
  }

  close(): Promise<void> {
    return (this.#closed ??= this.#close());
  }

  async #close(): Promise<void> {
    this.#closing.abort();
    await this.#queue.drained();
    await this.#bash?.kill();
    await this.#proxy.close();
  }

  async #run({ command, timeoutMs, restart }: Command, boundary: Boundary, context: ToolContext): Promise<Ran> {
    const signal = AbortSignal.any([context.signal, this.#closing.signal]);
    this.#log.begin(context);
    if (restart) await this.#bash?.kill();
    const earlierOutput = this.#bash?.takeBackground() ?? "";
    const earlierRemarks = this.#bash?.takeRemarks();
    const { bash, notice } =
      this.#bash && !this.#bash.ending ? { bash: this.#bash } : await this.#replace(restart, boundary, context, signal);

    const { output, exitCode, report } = await bash.run(command ?? "", timeoutMs, signal);
    const jobs = report?.jobs.slice(0, MAX_JOBS) ?? [];
    const endedJobs = this.#jobs.filter(({ pid }) => !report?.jobs.some((job) => job.pid === pid));
    const ended = report ? undefined : bash.ending;
    this.#jobs = jobs;
    this.#folder = report?.folder ?? this.#folder;
    await this.#remember(context, report !== undefined);
    return {
      output: output.text(),
      exitCode,
      omittedBytes: output.omittedBytes,
      ended,
      folder: this.#folder,
      notice,
      backgroundOutput: earlierOutput,
      remarks: [earlierRemarks, bash.takeRemarks()].join("\n").trim(),
      jobs,
      endedJobs,
      refused: this.#log.takeRefusals(),
    };
  }

  async #replace(restart: boolean, boundary: Boundary, context: ToolContext, signal: AbortSignal) {
    const earlier = this.#bash;
    await earlier?.kill();
    const last = recall(context);
    const wanted = restart ? undefined : last?.folder;
    const { bash, folder } = await launch(
      this.#options.sandbox,
      { boundary, proxy: this.#proxy, folder: wanted },
      signal,
    );
    [this.#bash, this.#folder, this.#jobs] = [bash, folder, []];
    await this.#remember(context, true);

    const sentences = [];
    if (restart) sentences.push("The shell was restarted.");
    else if (last?.isOpen) sentences.push(`This is a new shell: the earlier one ${fate(earlier?.ending)}.`);
    if (last?.isOpen) sentences.push(this.#losses(last));
    if (wanted !== undefined && wanted !== folder) sentences.push(`The folder ${wanted} no longer exists.`);
    return { bash, notice: sentences.length > 0 ? `${sentences.join(" ")} This one started in ${folder}.` : undefined };
  }

  #losses({ jobs }: Remembered): string {
    const named = jobs.length > 0 ? ` (${jobs.map((job) => `\`${job}\``).join(", ")})` : "";
    const files = this.#options.sandbox.confines ? ", as are files outside the workspace" : "";
    return `Its variables, functions and background jobs${named} are gone${files}.`;
  }

  /** Only a change is recorded, so that most commands cost no write. */
  async #remember(context: ToolContext, isOpen: boolean): Promise<void> {
    const value: Remembered = { folder: this.#folder, jobs: this.#jobs.map(({ command }) => command), isOpen };
    if (JSON.stringify(value) !== JSON.stringify(recall(context)))
      await context.record({ type: "state", key: stateKey(context), value });
  }
}

function fate(ending: Ending | undefined): string {
  if (ending === undefined) return "was closed while the run was not active";
  return ending === "flood" ? `was stopped after background jobs printed over ${FLOOD_MB} MB` : "was ended";
}

function stateKey({ worktrees }: ToolContext): string {
  const own = worktrees?.at(-1);
  return own ? `shell in ${own.name}` : "shell";
}

function recall(context: ToolContext): Remembered | undefined {
  const value = context.facts("state").findLast(({ key }) => key === stateKey(context))?.value;
  if (!isRecord(value) || typeof value.folder !== "string" || !Array.isArray(value.jobs)) return undefined;
  return { folder: value.folder, jobs: value.jobs.map(String), isOpen: value.isOpen === true };
}
