import type { Clock } from "../clock.ts";
import { messageOf } from "../errors.ts";
import type { Lane } from "../gate/lane.ts";
import type { Host, LoadedAgent } from "../host.ts";
import type { EventBody, Rest } from "../journal/events.ts";
import type { Journal } from "../journal/journal.ts";
import type { CallState, RunState, TreeState } from "../journal/state.ts";
import type { Json } from "../json.ts";
import type { Forecast } from "../tool-context.ts";

/** Why work is ending early, and what may be aborted for it. `local` covers reads too. The rest is left to finish. */
export interface Halt extends Rest {
  aborts: "nothing" | "reads" | "local" | "everything";
}

/** The ways back in, for composites and hooks. There are no others. */
export interface Entrances {
  gate(scope: Scope, lane: Lane, call: CallState): Promise<void>;
  run(scope: Scope): Promise<Rest>;
  forecast(scope: Scope, asker: CallState, tool: string, input: Json | undefined): Promise<Forecast>;
}

/** Thrown to unwind a strand whose scope has halted. The journal already says where it stood. */
const HALTED = new Error("halted");
const URGENCY = ["nothing", "reads", "local", "everything"];

/**
 * One pass of the owner over a tree. Its work is a set of strands; when every one is blocked on a wait or on
 * another, the tree has nothing to do and can rest.
 */
export class Pass {
  readonly journal: Journal;
  readonly host: Host;
  readonly enter: Entrances;
  /** Reservations are made one at a time. */
  reserving: Promise<unknown> = Promise.resolve();
  readonly #onIdle: () => void;
  /** The first strand is the one that starts the pass. */
  #busy = 1;
  #checking = false;

  constructor(journal: Journal, host: Host, enter: Entrances, onIdle: () => void) {
    this.journal = journal;
    this.host = host;
    this.enter = enter;
    this.#onIdle = onIdle;
  }

  count(change: 1 | -1): void {
    this.#busy += change;
    if (this.#busy > 0 || this.#checking) return;
    this.#checking = true;
    this.host.clock.defer(() => {
      this.#checking = false;
      if (this.#busy === 0) this.#onIdle();
    });
  }
}

/** A part of a pass that can be halted on its own: a run, a turn, or the inside of a composite call. */
export class Scope {
  readonly pass: Pass;
  readonly run: RunState;
  readonly agent: LoadedAgent;
  readonly root: Scope;
  /** The outermost scope of this run, then that of each ancestor run. */
  readonly lineage: readonly [Scope, ...Scope[]];
  halt: Halt | undefined;
  readonly #listeners = new Set<(halt: Halt) => void>();

  constructor(pass: Pass, run: RunState, agent: LoadedAgent, parent?: Scope) {
    this.pass = pass;
    this.run = run;
    this.agent = agent;
    this.root = parent?.root ?? this;
    this.lineage = parent?.run === run ? parent.lineage : [this, ...(parent?.lineage ?? [])];
  }

  get state(): TreeState {
    return this.pass.journal.state;
  }

  get host(): Host {
    return this.pass.host;
  }

  get clock(): Clock {
    return this.pass.host.clock;
  }

  record(event: EventBody): void {
    this.pass.journal.record({ run: this.run.id, ...event });
  }

  warn(text: string): void {
    const message = this.host.secrets.redact(text);
    if (!this.state.warnings.has(message)) this.record({ type: "warning.raised", message });
  }

  /** Stops the tree, resumably, if this process cannot run the agent. */
  unlessUnavailable(loading: Promise<LoadedAgent>): Promise<LoadedAgent> {
    return loading.catch((error: unknown) => {
      const reason = this.host.secrets.redact(messageOf(error));
      return this.raise(this.root, { status: "stopped", cause: "unavailable", reason, aborts: "nothing" });
    });
  }

  /** Runs `work` in a scope that halts when this one does, and may also halt alone. */
  async within<T>(work: (inner: Scope) => Promise<T>, run = this.run, agent = this.agent): Promise<T> {
    const inner = new Scope(this.pass, run, agent, this);
    const unlink = this.onHalt((halt) => inner.stop(halt));
    try {
      return await work(inner);
    } finally {
      unlink();
    }
  }

  /** The first halt stands, unless a later one aborts more. */
  stop(halt: Halt): void {
    if (this.halt && URGENCY.indexOf(halt.aborts) <= URGENCY.indexOf(this.halt.aborts)) return;
    this.halt = halt;
    for (const listener of this.#listeners) listener(halt);
  }

  /** Calls back at once if the scope has already halted. */
  onHalt(listener: (halt: Halt) => void): () => void {
    this.#listeners.add(listener);
    if (this.halt) listener(this.halt);
    return () => this.#listeners.delete(listener);
  }

  /** Unwinds the strand if the scope has halted. */
  check(): void {
    if (this.halt) throw HALTED;
  }

  unwind(): never {
    throw HALTED;
  }

  /** Halts a scope that encloses this one, and unwinds the strand. */
  raise(target: Scope, halt: Halt): never {
    target.stop(halt);
    throw HALTED;
  }

  /** Runs a strand. It never rejects: an unexpected error fails the tree's run, not the process. */
  async spawn(work: () => Promise<void>): Promise<void> {
    this.pass.count(1);
    try {
      await work();
    } catch (error) {
      if (error === HALTED) return;
      const reason = this.host.secrets.redact(`Internal error: ${messageOf(error)}`);
      this.root.stop({ status: "failed", cause: "internal", reason, aborts: "everything" });
    } finally {
      this.pass.count(-1);
    }
  }

  /** Awaits something that only other strands, or an input, can bring about. */
  async blockedOn<T>(promise: Promise<T>): Promise<T> {
    this.pass.count(-1);
    try {
      return await promise;
    } finally {
      this.pass.count(1);
    }
  }

  /** Resolves when `subscribe` calls back, or unwinds the strand if the scope halts first. Always unsubscribes. */
  async next<T = void>(subscribe: (done: (value: T) => void) => (() => void) | void): Promise<T> {
    this.check();
    const { promise, resolve, reject } = Promise.withResolvers<T>();
    const unsubscribe = subscribe(resolve);
    const unlink = this.onHalt(() => reject(HALTED));
    try {
      return await promise;
    } finally {
      unlink();
      unsubscribe?.();
    }
  }

  /** Blocks until the state satisfies the condition. */
  async until(condition: () => boolean): Promise<void> {
    if (condition()) return;
    await this.blockedOn(this.next((done) => this.pass.journal.watch(() => condition() && done())));
  }

  /** Awaits outside code, such as a policy or a toolset, that has no way to be aborted. */
  unlessHalted<T>(promise: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const unlink = this.onHalt(() => reject(HALTED));
      promise.then(resolve, reject).then(unlink, unlink);
    });
  }
}
