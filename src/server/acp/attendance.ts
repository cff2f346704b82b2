import { FairleadError } from "../../core/errors.ts";
import { isInput, type RunEvent } from "../../core/journal/events.ts";
import { isOpen, known, rootOf } from "../../core/journal/state.ts";
import type { Run, Wait } from "../../core/journal/view.ts";
import { timersOf } from "../../runtime/trees/trees.ts";
import { untilAppended } from "../appended.ts";
import { type Action, ask, type Parts } from "./ask.ts";
import { waitNote } from "./endings.ts";
import { code, prose } from "./markdown.ts";
import type { ApprovalWait } from "./permission.ts";
import type { QuestionWait } from "./question.ts";

/** A turn stays open for a timer that is due so soon. */
const HOLD_MS = 60_000;

/** Stays with a run, shows what it does and puts its waits to the user, until `signal` aborts. That never stops the run. */
export class Attendance {
  readonly #parts: Parts;
  readonly #signal: AbortSignal;
  /** The waits that the user has not answered when asked. */
  readonly #putOff: Set<string>;

  constructor(parts: Parts, putOff: Set<string>, signal: AbortSignal) {
    this.#parts = parts;
    this.#putOff = putOff;
    this.#signal = signal;
  }

  /** Resolves when the run rests with nothing that the user can decide now. */
  async attend(action: Action): Promise<Run> {
    const { feed, project } = this.#parts;
    let run = await this.#follow(action);
    while (run.status === "waiting" && !this.#signal.aborted) {
      const wait = run.waits
        .filter((each) => each.kind === "approval" || each.kind === "question")
        .find(({ id }) => !this.#putOff.has(id));
      const soon = run.waits.find((each) => each.kind === "timer" && dueAt(each) <= this.#now() + HOLD_MS);
      if (wait) run = await this.#put(wait, run);
      else if (soon) {
        await feed.say(waitNote(soon, project.command));
        await this.#untilOver(soon, this.#signal);
        run = await this.#follow(this.#carryOn);
      } else break;
    }
    return run;
  }

  /** Follows what any process does with the run, and takes it up only for a due timer or an answer that nobody has acted on. */
  readonly watch: Action = async (follow) => {
    const { id, feed, project } = this.#parts;
    const watcher = { after: feed.cursor, onEvent: follow.onEvent ?? feed.push, signal: this.#signal };
    const run = await project.runtime.internals.watch(id, watcher);
    // A process that lacks the agent, or the editor's servers, records an answer and leaves the work to us.
    const isLeftToUs =
      run.cause === "interrupted" &&
      (await project.runtime.internals.host.store.read(id, feed.cursor - 1)).at(-1)?.type === "wait.answered";
    return isLeftToUs || this.#isDue(run) ? this.#carryOn(follow) : run;
  };

  /** Resolves when the run has something new to show, or a timer of it is due. */
  async untilNews(run: Run): Promise<void> {
    const { id, feed, project } = this.#parts;
    const { store } = project.runtime.internals.host;
    do await untilAppended(project.runtime, id, feed.cursor, this.#signal);
    while (!this.#signal.aborted && !this.#isDue(run) && (await store.read(id, feed.cursor, 1)).length === 0);
  }

  /** Takes up a run that has work to do, unless another process already has. */
  readonly #carryOn: Action = (follow) => {
    const { id, project } = this.#parts;
    if (this.#signal.aborted) return project.runtime.get(id);
    return project.runtime.internals.act(id, follow, (journal) =>
      journal.submit((state) => {
        const isDue = rootOf(state).rest?.status === "waiting" && timersOf(state).some((at) => at <= this.#now());
        return isDue ? [{ type: "resume.requested", run: id }] : [];
      }),
    );
  };

  async #follow(action: Action): Promise<Run> {
    const { id, feed, project } = this.#parts;
    const signal = this.#signal;
    const left = Promise.withResolvers<undefined>();
    const leave = () => left.resolve(undefined);
    // To leave before an action's input is stored would let a cancel overtake it.
    let isStored = action === this.watch || action === this.#carryOn;
    const onAbort = () => isStored && leave();
    signal.addEventListener("abort", onAbort);
    try {
      const onEvent = (event: RunEvent) => {
        isStored ||= "at" in event && isInput(event);
        if (signal.aborted) onAbort();
        else feed.push(event);
      };
      const run = (await Promise.race([action({ onEvent }), left.promise])) ?? (await project.runtime.get(id));
      await feed.catchUp();
      await feed.sendUsage();
      return run;
    } finally {
      signal.removeEventListener("abort", onAbort);
    }
  }

  async #put(wait: ApprovalWait | QuestionWait, run: Run): Promise<Run> {
    const { cursor } = this.#parts.feed;
    const settled = new AbortController();
    const signal = AbortSignal.any([this.#signal, settled.signal]);
    const over = this.#untilOver(wait, signal).finally(() => settled.abort());
    const [decision, isOver] = await Promise.all([ask(this.#parts, wait, signal).finally(() => settled.abort()), over]);
    if (this.#signal.aborted) return run;
    if (!decision && !isOver) this.#putOff.add(wait.id);
    try {
      if (decision) return await this.#follow(decision);
    } catch (error) {
      if (!(error instanceof FairleadError) || error.code === "store") throw error;
      // It was a bad answer, which leaves the wait open. Anything else means that someone decided first.
      if (error.code === "usage") {
        this.#putOff.add(wait.id);
        await this.#parts.feed.say(prose(error.message));
      }
    }
    await this.#tellDecision(wait, cursor);
    return this.#follow(this.#carryOn);
  }

  async #tellDecision(wait: ApprovalWait | QuestionWait, after: number): Promise<void> {
    const { id, feed, project } = this.#parts;
    const answer = (await project.runtime.internals.host.store.read(id, after))
      .filter((event) => event.type === "wait.answered")
      .find((event) => event.wait === wait.id);
    if (!answer) return;
    const what = wait.kind === "approval" ? code(wait.tool) : "The question";
    await feed.say(`${what} was ${answer.answer.decision} elsewhere${answer.by ? `, by ${code(answer.by)}` : ""}.`);
  }

  /** Gives true once the wait has ended or is due, and false if `signal` aborts first. */
  async #untilOver(wait: Wait, signal: AbortSignal): Promise<boolean> {
    const { id, project } = this.#parts;
    const { internals } = project.runtime;
    for (let cursor = this.#parts.feed.cursor; !signal.aborted;) {
      cursor = (await internals.host.store.read(id, cursor)).at(-1)?.cursor ?? cursor;
      const isOver = await internals.read(id, (state) => !isOpen(known(state.waits, wait.id)));
      if (isOver || dueAt(wait) <= this.#now()) return true;
      await untilAppended(project.runtime, id, cursor, signal);
    }
    return false;
  }

  #isDue({ status, waits }: Run): boolean {
    return status === "waiting" && waits.some((wait) => dueAt(wait) <= this.#now());
  }

  #now(): number {
    return this.#parts.project.runtime.internals.host.clock.now();
  }
}

function dueAt(wait: Wait): number {
  const time = wait.kind === "timer" ? wait.until : wait.kind === "approval" ? wait.expiresAt : undefined;
  return time === undefined ? Infinity : Date.parse(time);
}
