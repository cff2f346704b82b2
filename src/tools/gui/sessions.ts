import { hash } from "node:crypto";
import type { Resource, ToolContext } from "../../core/tool-context.ts";

/** How long an outside client's session outlasts its last call. */
const IDLE_MS = 600_000;
/** When so many outside clients have one, the one that has been idle longest is closed. */
const MAX_CLIENTS = 16;

export interface Session {
  /** It has crashed, or was closed. The next call gets a new one. */
  readonly isOver: boolean;
  close(): Promise<void>;
}

/** `isReplacement` says that the same run or client had one before, whose screen is now lost. */
type Open<S> = (context: ToolContext, history: { isReplacement: boolean }) => Promise<S>;

class Slots<S extends Session> implements Resource {
  readonly outlastsWaits = true;
  readonly #opening = new Map<string, Promise<S>>();

  async get(owner: string, open: () => Promise<S>): Promise<S> {
    const held = this.#opening.get(owner);
    const session = await held?.catch(() => {});
    if (this.#opening.get(owner) !== held) return this.get(owner, open);
    if (session && !session.isOver) return session;
    const opening = Promise.resolve(session?.close()).then(open, open);
    this.#opening.set(owner, opening);
    return opening;
  }

  async drop(owner: string): Promise<void> {
    const held = this.#opening.get(owner);
    this.#opening.delete(owner);
    await held?.then((session) => session.close()).catch(() => {});
  }

  async close(): Promise<void> {
    await Promise.all([...this.#opening.keys()].map((owner) => this.drop(owner)));
  }
}

/**
 * A browser or a desktop for each run. Each call of an outside client is a run of its own, so there it is one for each
 * principal. All are caches, and end with their process.
 */
export class Sessions<S extends Session> {
  readonly #name: string;
  readonly #open: Open<S>;
  readonly #clients = new Slots<S>();
  /** The least recently used comes first. */
  readonly #idleTimers = new Map<string, NodeJS.Timeout>();

  constructor(name: string, open: Open<S>) {
    this.#name = name;
    this.#open = open;
  }

  async of(context: ToolContext): Promise<S> {
    if (context.caller) return this.#ofClient(context);
    const key = `${this.#name} of ${context.runId}`;
    const slots = await context.resource(this, async () => new Slots<S>());
    return slots.get(key, async () => {
      const isReplacement = context.facts("state").some((fact) => fact.key === key);
      if (!isReplacement) await context.record({ type: "state", key, value: true });
      return this.#open(context, { isReplacement });
    });
  }

  #ofClient(context: ToolContext): Promise<S> {
    const owner = hash("sha256", JSON.stringify([context.principal?.id, context.workspace]));
    const isReplacement = this.#idleTimers.has(owner);
    this.#forget(owner);
    this.#idleTimers.set(owner, setTimeout(() => this.#end(owner), IDLE_MS).unref());
    for (const oldest of [...this.#idleTimers.keys()].slice(0, -MAX_CLIENTS)) this.#end(oldest);
    return this.#clients.get(owner, () => this.#open(context, { isReplacement }));
  }

  #forget(owner: string): void {
    clearTimeout(this.#idleTimers.get(owner));
    this.#idleTimers.delete(owner);
  }

  #end(owner: string): void {
    this.#forget(owner);
    void this.#clients.drop(owner);
  }

  async close(): Promise<void> {
    for (const owner of this.#idleTimers.keys()) this.#forget(owner);
    await this.#clients.close();
  }
}
