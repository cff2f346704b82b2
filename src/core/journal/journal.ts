import { type Clock, tick } from "../clock.ts";
import { FairleadError } from "../errors.ts";
import type { Mark } from "../records.ts";
import type { Append, Store } from "../store.ts";
import type { Delta, JournalEvent, NewEvent, Outcome, RunEvent, StampedEvent } from "./events.ts";
import { RELEASED } from "./fold-compaction.ts";
import { fold } from "./fold.ts";
import { type CallState, emptyState, type TreeState } from "./state.ts";

interface Hooks {
  /** What an event changes in the records that span runs. */
  marksOf?(state: TreeState, event: JournalEvent): Mark[];
  /** Gets each event that this journal itself has stored. It must not throw. */
  onStored?(event: JournalEvent, state: TreeState): void;
}

/**
 * One tree's events in a store, and their fold.
 *
 * The owner `record`s: the event is folded at once and stored a moment later, together with its neighbours, so the owner
 * must `flush` before it acts on the world. Anyone may `submit`: the decision is made on a state that is known to be
 * current, and folded once stored. After a failure the fold may be ahead of the store, so the journal is `broken` for
 * good and must be opened afresh.
 */
export class Journal {
  readonly tree: string;
  readonly state: TreeState = emptyState();
  /** The cursor of the last stored event that has been folded. */
  cursor = 0;
  /** Set by the owner while it takes facts from tools, which may come at any time. */
  isWorking = false;
  broken: { error: unknown } | undefined;

  readonly #store: Store;
  readonly #clock: Clock;
  readonly #hooks: Hooks;
  readonly #watchers = new Set<() => void>();
  readonly #subscribers = new Set<(event: RunEvent) => void>();
  /** The cursor of the last event of each run's model. */
  readonly #lastStepEvent = new Map<string, number>();
  #epoch: number | undefined;
  #unstored: StampedEvent[] = [];
  #flushed: Promise<void> = Promise.resolve();
  #queue: Promise<unknown> = Promise.resolve();

  constructor(tree: string, store: Store, clock: Clock, hooks: Hooks = {}) {
    this.tree = tree;
    this.#store = store;
    this.#clock = clock;
    this.#hooks = hooks;
  }

  get isOwner(): boolean {
    return this.#epoch !== undefined;
  }

  /** Calls back after every change to the state, and when the journal breaks. */
  watch(watcher: () => void): () => void {
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  /** Calls back with each event once it is stored, in cursor order, and with deltas. */
  subscribe(subscriber: (event: RunEvent) => void): () => void {
    this.#subscribers.add(subscriber);
    return () => this.#subscribers.delete(subscriber);
  }

  show(delta: Omit<Delta, "cursor">): void {
    this.#store.cluster?.broadcast(this.tree, { ...delta, cursor: this.cursor });
    for (const subscriber of this.#subscribers) subscriber({ ...delta, cursor: this.cursor });
  }

  /** Shows what the owner, in another process, has shown, unless its run's step has ended since. */
  showRemote(delta: Delta): Promise<void> {
    return this.#inTurn(async () => {
      if (this.#subscribers.size === 0) return;
      if (delta.cursor > this.cursor) await this.#readNew();
      if (delta.cursor < (this.#lastStepEvent.get(delta.run) ?? 0)) return;
      for (const subscriber of this.#subscribers) subscriber({ ...delta, cursor: this.cursor });
    });
  }

  /** Folds what others have appended. */
  catchUp(): Promise<void> {
    return this.#inTurn(() => this.#readNew());
  }

  /** A finished call's outcome, read from the store if a compaction has let go of it. */
  async outcomeOf({ id, outcome }: CallState): Promise<Outcome> {
    const found = outcome === RELEASED ? (await this.#storedOutcomes()).get(id) : outcome;
    if (!found) throw new Error(`The call \`${id}\` has no outcome.`);
    return found;
  }

  /** Brings back the outcomes that a compaction has let go of, for the calls that may have to be undone. */
  async recall(): Promise<void> {
    const released = this.state.effects.filter(({ outcome }) => outcome === RELEASED);
    if (released.length === 0) return;
    const outcomes = await this.#storedOutcomes();
    for (const call of released) call.outcome = outcomes.get(call.id);
  }

  async #storedOutcomes(): Promise<Map<string, Outcome>> {
    await this.flush();
    const events = await this.#store.read(this.tree);
    return new Map(events.flatMap((event) => (event.type === "call.finished" ? [[event.call, event.outcome]] : [])));
  }

  /** Becomes the owner, unless a live one exists. */
  claim(): Promise<boolean> {
    return this.#inTurn(async () => {
      this.#epoch = await this.#guard(() => this.#store.claim(this.tree));
      await this.#readNew();
      return this.isOwner;
    });
  }

  /** Owns a tree whose id is new, with no claim, so that its first events are stored with the ones that follow. */
  begin(events: readonly NewEvent[]): void {
    this.#epoch = 1;
    for (const event of events) this.record(event);
  }

  /** Gives up ownership, if it is still held, without a word in the journal. */
  async abandon(): Promise<void> {
    const epoch = this.#epoch;
    this.#epoch = undefined;
    if (epoch === undefined) return;
    await this.#store.release(this.tree, epoch).catch((error: unknown) => (this.broken ??= { error }));
    this.#notify();
  }

  /** Events recorded before the next `await` are stored all or none. */
  record(event: NewEvent): void {
    const stamped = { ...event, at: this.#clock.now() };
    if (this.#unstored.push(stamped) === 1) {
      this.#flushed = tick(this.#clock).then(() => this.#inTurn(() => this.#storeRecorded()));
      this.#flushed.catch(() => {});
    }
    fold(this.state, stamped);
    this.#notify();
  }

  /** Resolves when everything recorded is durable, and every input stored before it has been folded. */
  flush(): Promise<void> {
    return this.#flushed;
  }

  /**
   * Stores what `decide` returns, deciding again whenever the journal has moved meanwhile.
   * Resolves to whether anything was stored: a decision may be empty, and a charge may be refused.
   */
  submit(decide: (state: TreeState) => NewEvent[], role: "input" | "owner" | "release" = "input"): Promise<boolean> {
    return this.#inTurn(async () => {
      for (;;) {
        // The owner's last events share the append that ends its pass.
        if (role !== "release") while (this.#unstored.length > 0) await this.#storeRecorded();
        const events = decide(this.state).map((event) => ({ ...event, at: this.#clock.now() }));
        if (events.length === 0) return false;
        const epoch = role === "input" ? undefined : this.#epoch;
        const recorded = this.#unstored.splice(0);
        const result = await this.#append({ events: [...recorded, ...events], epoch, release: role === "release" });
        if (result !== "stored") this.#unstored.unshift(...recorded);
        if (result === "behind") continue;
        if (result === "over-cap") return false;
        if (role === "release") this.#epoch = undefined;
        this.#announce(recorded);
        for (const event of events) fold(this.state, event);
        this.#announce(events);
        this.#notify();
        return true;
      }
    });
  }

  async #storeRecorded(): Promise<void> {
    const events = this.#unstored;
    if (events.length === 0) return;
    this.#unstored = [];
    // With no epoch these would pass for inputs. -1 is no owner's, so the store fences them.
    while ((await this.#append({ events, epoch: this.#epoch ?? -1 })) === "behind");
    this.#announce(events);
  }

  #append(append: Omit<Append, "after">): Promise<"stored" | "behind" | "over-cap"> {
    return this.#guard(async () => {
      const marks = append.events.flatMap(
        (event, index) => this.#hooks.marksOf?.(this.state, { ...event, cursor: this.cursor + index + 1 }) ?? [],
      );
      const result = await this.#store.append(this.tree, { ...append, marks, after: this.cursor });
      if (result === "fenced") throw new FairleadError("conflict", `Another process has taken over ${this.tree}.`);
      if (result === "behind") await this.#readNew();
      return result;
    });
  }

  #readNew(): Promise<void> {
    return this.#guard(async () => {
      const events = await this.#store.read(this.tree, this.cursor);
      for (const event of events) fold(this.state, event);
      this.#announce(events, { isOurs: false });
      if (events.length > 0) this.#notify();
    });
  }

  #announce(events: readonly StampedEvent[], { isOurs = true } = {}): void {
    for (const event of events) {
      const stored = { ...event, cursor: ++this.cursor };
      if (event.type.startsWith("model.")) this.#lastStepEvent.set(event.run, this.cursor);
      if (isOurs) this.#hooks.onStored?.(stored, this.state);
      for (const subscriber of this.#subscribers) subscriber(stored);
    }
  }

  #notify(): void {
    for (const watcher of this.#watchers) watcher();
  }

  /** Store operations run one at a time, in the order asked. */
  #inTurn<T>(operation: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(() => {
      if (this.broken) throw this.broken.error;
      return operation();
    });
    this.#queue = result.catch(() => {});
    return result;
  }

  async #guard<T>(operation: () => Promise<T>): Promise<T> {
    try {
      return await operation();
    } catch (error) {
      this.broken ??= { error };
      this.#notify();
      throw error;
    }
  }
}
