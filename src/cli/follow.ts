import { FairleadError } from "../core/errors.ts";
import type { JournalEvent, RunEvent } from "../core/journal/events.ts";
import type { Run, Wait } from "../core/journal/view.ts";
import { escapeText, showJson } from "../display/escape.ts";
import { type Approval, type Proposal, viewApproval } from "../runtime/policy/approvals.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { FollowOptions } from "../runtime/trees/trees.ts";
import { exitCodeOf } from "./exit-codes.ts";
import { type GlobalOptions, invocation } from "./options.ts";
import { interruptible, wasInterrupted } from "./signals.ts";
import { commandLine, paragraph } from "./terminal/layout.ts";
import { Ledger } from "./terminal/ledger.ts";
import { canPrompt, printJson, stderr, stdout } from "./terminal/output.ts";
import { Progress } from "./terminal/progress.ts";
import { MARKS } from "./terminal/style.ts";
import { summarise } from "./terminal/summary.ts";
import { describeWait } from "./terminal/waits.ts";

/** Sets a run going, and resolves when it rests. */
export type Action = (follow: FollowOptions) => Promise<Run>;

/** Stays with one run: shows its progress, puts its waits to the person at the terminal, and says how it ended. */
export class Follower {
  readonly #runtime: Runtime;
  readonly #options: GlobalOptions;
  readonly #ledger = new Ledger();
  readonly #streams: boolean;
  /** The warnings and waits that are on the screen. */
  readonly #shown = new Set<string>();
  /** What the run did while it was followed. Its earlier answers are not printed again. */
  readonly #seen = new Set<RunEvent["type"]>();

  /** The standing approvals given, and the tools called, while it was followed. */
  readonly #given: Approval[] = [];
  readonly #called = new Set<string>();
  #proposals: Proposal[] = [];

  /** `history` is what the run's journal holds already. */
  constructor(runtime: Runtime, options: GlobalOptions, history: readonly JournalEvent[] = []) {
    this.#runtime = runtime;
    this.#options = options;
    this.#streams = !options.json && stdout.isTerminal && stderr.isTerminal;
    for (const event of history) {
      this.#ledger.add(event);
      // It was shown when it was raised, and may no longer hold.
      if (event.type === "warning.raised") this.#shown.add(event.message);
    }
  }

  /** Follows the run until it rests for good, reports, and gives the exit code. */
  async finish(action: Action): Promise<number> {
    return this.report(await this.follow(action));
  }

  /** Follows the run until it rests with nothing that the person wants to decide now. */
  async follow(action: Action): Promise<Run> {
    const putOff = new Set<string>();
    let run = await this.#watch(action);
    while (run.status === "waiting" && canPrompt(this.#options) && !wasInterrupted()) {
      const wait = run.waits.find(({ id, kind }) => (kind === "approval" || kind === "question") && !putOff.has(id));
      if (!wait) break;
      const outcome = await this.#put(this.#ledger.root ?? run.id, wait);
      if (typeof outcome !== "string") run = outcome;
      else if (outcome === "later") putOff.add(wait.id);
      else break;
    }
    // Of several waits, each is described again beside its commands.
    if (run.waits.length > 1) for (const { id } of run.waits) this.#shown.delete(id);
    if (this.#seen.has("wait.answered"))
      this.#proposals = (await this.#runtime.approvals.proposals()).filter(({ tool }) => this.#called.has(tool));
    return run;
  }

  report(run: Run): number {
    if (this.#options.json) printJson(run);
    else stdout.print([this.#resultOf(run)]);
    const news = { given: this.#given.splice(0), proposals: this.#proposals.splice(0) };
    stderr.print(summarise(run, { fairlead: invocation(this.#options), shown: this.#shown, ...news }));
    this.#called.clear();
    this.#seen.clear();
    return exitCodeOf(run);
  }

  #resultOf({ status, text, output, undo }: Run): string | undefined {
    if (output !== undefined && this.#seen.has("output.accepted"))
      return this.#streams ? undefined : showJson(output, 2);
    if (output !== undefined) {
      if (undo || !this.#seen.has("call.finished")) return undefined;
      return text === "" ? showJson(output, 2) : escapeText(text.replace(/\r?\n$/, ""));
    }
    const isNew = this.#seen.has("model.replied") || this.#seen.has("model.failed");
    return isNew && !this.#streams && status !== "waiting" && text !== "" ? escapeText(text.trimEnd()) : undefined;
  }

  async #watch(action: Action): Promise<Run> {
    const progress = new Progress(this.#ledger, { streams: this.#streams, warned: this.#shown });
    const onEvent = (event: RunEvent) => {
      this.#seen.add(event.type);
      if (event.type === "call.finished") this.#called.add(event.tool);
      if (event.type === "wait.answered" && event.answer.decision === "approved" && event.answer.standing)
        this.#given.push(viewApproval(event.answer.standing));
      progress.show(event);
    };
    const onForcedExit = () => {
      progress.close();
      const { root } = this.#ledger;
      if (root) stderr.print(["", "To go on:", commandLine(`${invocation(this.#options)} resume ${root}`)]);
    };
    process.once("exit", onForcedExit);
    try {
      return await interruptible((signal) => action({ onEvent, signal }));
    } finally {
      process.off("exit", onForcedExit);
      progress.close();
    }
  }

  async #put(tree: string, wait: Wait): Promise<Run | "later" | "quit"> {
    const { decide } = await import("./decide.ts");
    stderr.print(["", ...describeWait(wait)]);
    this.#shown.add(wait.id);
    for (;;) {
      const decision = await decide(this.#runtime, tree, wait);
      if (typeof decision === "string") return decision;
      try {
        stderr.print([""]);
        return await this.#watch(decision);
      } catch (error) {
        if (!(error instanceof FairleadError) || error.code === "store") throw error;
        stderr.print([paragraph(error.message, `${MARKS.failed} `)]);
        // Someone else decided first. Anything else was a bad answer, which leaves the wait open.
        if (error.code !== "usage") return this.#runtime.get(tree);
      }
    }
  }
}
