import { setImmediate } from "node:timers/promises";
import { type ContentBlock, type PromptResponse, RequestError } from "@agentclientprotocol/sdk";
import { FairleadError, messageOf } from "../../core/errors.ts";
import { titleOf } from "../../core/journal/title.ts";
import type { Run } from "../../core/journal/view.ts";
import { checkModel, startEvent, submitStart } from "../../runtime/inputs/start.ts";
import { submitMessage } from "../../runtime/inputs/submit.ts";
import type { Action, Parts } from "./ask.ts";
import { Attendance } from "./attendance.ts";
import type { Editor, Project } from "./context.ts";
import { notesOn, stopReasonOf } from "./endings.ts";
import { Feed } from "./feed.ts";
import { type Message, takeIn } from "./intake.ts";
import { warning } from "./narrator.ts";
import { answerIn } from "./question.ts";

const COMMANDS = [
  { name: "resume", description: "Carry the run on, or be asked again about what it waits for" },
  { name: "cancel", description: "Stop the run, and withdraw what it waits for" },
];

/** Work that can be told to leave off. `ended` never rejects. */
interface Task {
  leave: AbortController;
  ended: Promise<unknown>;
}

/** One run, which its first prompt starts. Between turns the session goes on watching it, and asks what it must. */
export class Session {
  readonly #parts: Parts;
  readonly #putOff = new Set<string>();
  /** The notes on the run's last rest. */
  #told: string[] = [];
  #turn: (Task & { isCancelled: boolean }) | undefined;
  #vigil: Task | undefined;
  #isClosed = false;

  constructor(id: string, editor: Editor, project: Project) {
    this.#parts = { id, editor, project, feed: new Feed(id, editor, project) };
  }

  recall(how: "replay" | "silent"): Promise<void> {
    return this.#parts.feed.catchUp(how);
  }

  /** Call it once the editor knows of the session. */
  greet(): void {
    const { feed, project } = this.#parts;
    void feed.send(
      { sessionUpdate: "available_commands_update", availableCommands: COMMANDS },
      ...project.warnings.map(warning),
    );
    this.#keepVigil();
  }

  async prompt(blocks: ContentBlock[]): Promise<PromptResponse> {
    // An editor may send the next prompt as soon as it has sent a cancel.
    while (this.#turn?.isCancelled) await this.#turn.ended;
    if (this.#turn)
      throw new FairleadError("conflict", "This session is still answering. Wait for that, or cancel it.");
    const { promise: ended, resolve } = Promise.withResolvers<void>();
    const turn = (this.#turn = { leave: new AbortController(), ended, isCancelled: false });
    try {
      await this.#endVigil();
      const action = await this.#actionFor(blocks);
      this.#putOff.clear();
      this.#told = [];
      let run = await new Attendance(this.#parts, this.#putOff, turn.leave.signal).attend(action);
      if (turn.isCancelled) run = await this.#cancelRun();
      if (this.#isClosed) return { stopReason: "cancelled" };
      await this.#report(run);
      const stopReason = turn.isCancelled ? "cancelled" : stopReasonOf(run);
      if (stopReason) return { stopReason };
      throw new RequestError(RequestError.internalError().code, run.reason ?? "", { runId: run.id, cause: run.cause });
    } finally {
      this.#turn = undefined;
      this.#keepVigil();
      resolve();
    }
  }

  async cancel(): Promise<void> {
    if (this.#turn) {
      this.#turn.isCancelled = true;
      return this.#turn.leave.abort();
    }
    const { id, feed, project } = this.#parts;
    const status = feed.cursor > 0 && (await project.runtime.get(id)).status;
    if (status === "running" || status === "waiting") await project.runtime.cancel(id, { by: this.#parts.editor.user });
  }

  /** Its run is left resumable, with its waits open. */
  async close(): Promise<void> {
    this.#isClosed = true;
    this.#turn?.leave.abort();
    await Promise.all([this.#turn?.ended, this.#endVigil()]);
    await this.#parts.project.close();
  }

  async #actionFor(blocks: ContentBlock[]): Promise<Action> {
    const { id, editor, project, feed } = this.#parts;
    const { runtime } = project;
    const message = takeIn(runtime.internals.host, project, blocks);
    await feed.catchUp();
    const run = feed.cursor > 0 ? await runtime.get(id) : undefined;
    if (COMMANDS.some(({ name }) => message.text === `/${name}`)) {
      if (!run) throw new FairleadError("usage", "Nothing has been asked in this session yet.");
      const by = editor.user;
      return (follow) =>
        message.text === "/resume" ? runtime.resume(id, follow) : runtime.cancel(id, { ...follow, by });
    }
    const question = run?.waits.find((wait) => wait.kind === "question");
    if (!question) {
      feed.narrator.sent = message.text;
      return run
        ? (follow) => runtime.internals.act(id, follow, (journal) => submitMessage(journal, message))
        : this.#start(message);
    }
    if (message.labels)
      throw new FairleadError("usage", "A tool waits for an answer, which must be plain text. Send that, or /cancel.");
    const answer = await answerIn(message.text, question);
    return (follow) => runtime.answer(question.id, answer, { ...follow, by: editor.user });
  }

  async #start(message: Message): Promise<Action> {
    const { id, project, feed } = this.#parts;
    const { agent, runOptions } = project;
    const { internals } = project.runtime;
    const started = await startEvent(internals.host, agent, id, runOptions, internals.source);
    checkModel(internals.host, await internals.registry.load(agent), runOptions);
    const first = { type: "message.received", run: id, ...message } as const;
    await feed.send({ sessionUpdate: "session_info_update", title: titleOf({ ...first, at: 0 }) });
    return (follow) => internals.act(id, follow, (journal) => submitStart(journal, started, first));
  }

  async #cancelRun(): Promise<Run> {
    const { id, editor, project, feed } = this.#parts;
    const run = await project.runtime.cancel(id, { by: editor.user });
    await feed.catchUp();
    return run;
  }

  async #report(run: Run): Promise<void> {
    const { feed, project } = this.#parts;
    const notes = notesOn(run, project.command);
    for (const note of notes) if (!this.#told.includes(note)) await feed.say(note);
    this.#told = notes;
  }

  #keepVigil(): void {
    const { feed } = this.#parts;
    if (this.#isClosed || this.#turn || this.#vigil || feed.cursor === 0) return;
    const leave = new AbortController();
    const { signal } = leave;
    const attendance = new Attendance(this.#parts, this.#putOff, signal);
    const watch = async () => {
      // The response that ends a turn, or opens the session, goes first.
      await setImmediate();
      while (!signal.aborted) {
        const run = await attendance.attend(attendance.watch);
        if (signal.aborted) return;
        await this.#report(run);
        await attendance.untilNews(run);
      }
    };
    const ended = watch().catch((error: unknown) =>
      feed.send(warning(`The run cannot be followed. ${messageOf(error)}`)),
    );
    this.#vigil = { leave, ended };
  }

  async #endVigil(): Promise<void> {
    this.#vigil?.leave.abort();
    await this.#vigil?.ended;
    this.#vigil = undefined;
  }
}
