import type { SessionUpdate } from "@agentclientprotocol/sdk";
import type { RunEvent } from "../../core/journal/events.ts";
import { rootOf } from "../../core/journal/state.ts";
import type { Editor, Project } from "./context.ts";
import { prose } from "./markdown.ts";
import { Narrator, remark } from "./narrator.ts";

/** Sends the editor each event of a run once and in order, however many sources tell of it, and whatever they miss. */
export class Feed {
  readonly narrator: Narrator;
  readonly #id: string;
  readonly #editor: Editor;
  readonly #project: Project;
  #cursor = 0;
  #queue: Promise<void> = Promise.resolve();

  constructor(id: string, editor: Editor, project: Project) {
    this.narrator = new Narrator(id, project.workspace);
    this.#id = id;
    this.#editor = editor;
    this.#project = project;
  }

  /** Of the last event that was sent. */
  get cursor(): number {
    return this.#cursor;
  }

  readonly push = (event: RunEvent): void => {
    // What cannot be read now is read by the next `catchUp`, which reports the failure.
    this.#enqueue(async () => {
      const previous = "at" in event ? event.cursor - 1 : event.cursor;
      if (previous > this.#cursor) await this.#read({ upTo: previous });
      if (!("at" in event) || event.cursor === this.#cursor + 1) await this.#send(this.#take(event));
    }).catch(() => {});
  };

  /** Resolves when all that the store holds has been sent. A replay leaves out notices, which are news only once. */
  catchUp(how: "live" | "replay" | "silent" = "live"): Promise<void> {
    return this.#enqueue(() => this.#read({ how }));
  }

  send(...updates: SessionUpdate[]): Promise<void> {
    return this.#enqueue(() => this.#send(updates));
  }

  say(markdown: string): Promise<void> {
    return this.send(remark(markdown));
  }

  async #read({ upTo = Infinity, how = "live" }): Promise<void> {
    for (const event of await this.#project.runtime.internals.host.store.read(this.#id, this.#cursor)) {
      if (event.cursor > upTo) return;
      const updates = this.#take(event);
      if (how === "silent") continue;
      await this.#send(updates.filter(({ sessionUpdate }) => how === "live" || sessionUpdate !== "notice"));
    }
  }

  #take(event: RunEvent): SessionUpdate[] {
    if ("at" in event) this.#cursor = event.cursor;
    return this.narrator.tell(event);
  }

  /** The protocol wants the size of the window, so nothing is sent for a model that does not give one. */
  async sendUsage(): Promise<void> {
    const { runtime, agent } = this.#project;
    const size = (await runtime.internals.registry.load(agent)).model?.contextWindow;
    const [used, usd] = await runtime.internals.read(this.#id, (state) => {
      const { measured, usage } = rootOf(state);
      return [measured?.tokens, usage.usd] as const;
    });
    if (size === undefined || used === undefined) return;
    const cost = usd === null ? undefined : { amount: usd, currency: "USD" };
    await this.send({ sessionUpdate: "usage_update", used, size, cost });
  }

  async #send(updates: SessionUpdate[]): Promise<void> {
    const { client, capabilities } = this.#editor;
    for (const given of updates) {
      const needsWords = given.sessionUpdate === "notice" && !capabilities.session?.notices;
      const update = needsWords ? remark(`> ${prose(given.title)}`) : given;
      // An editor that has gone ends the session by closing the connection.
      await client.notify("session/update", { sessionId: this.#id, update }).catch(() => {});
    }
  }

  #enqueue(task: () => Promise<void>): Promise<void> {
    const done = this.#queue.then(task);
    this.#queue = done.catch(() => {});
    return done;
  }
}
