import type { Advance, Engine, Hindrance } from "../../core/engine.ts";
import { FairleadError, messageOf } from "../../core/errors.ts";
import type { Host, LoadedAgent } from "../../core/host.ts";
import { dueTimeOf, type NewEvent, type Rest, type RunEvent, type Source } from "../../core/journal/events.ts";
import type { Journal } from "../../core/journal/journal.ts";
import { known, rootOf, type TreeState } from "../../core/journal/state.ts";
import { type Run, viewRun } from "../../core/journal/view.ts";
import type { Log } from "../../core/log.ts";
import { drive } from "../../core/run/drive.ts";
import { mismatchOf } from "../cluster/placement.ts";
import type { Receiver } from "../notifications/options.ts";
import { type Observer, type OpenTree, OpenTrees } from "./open-trees.ts";

/** How a caller watches, and interrupts, a run that it has set going. */
export interface FollowOptions {
  /** Gets each event once it is stored, and streamed text as it arrives. */
  onEvent?: (event: RunEvent) => void;
  /** Aborts the work in flight in this process, and leaves the run `stopped` and resumable. */
  signal?: AbortSignal;
  /** Resolve after so long at most, with the run as it then stands. The work goes on in this process. */
  waitMs?: number;
}

export const FOLLOW_KEYS = ["onEvent", "signal", "waitMs"];

/** How often a caller checks that a run which another process owns still has that owner. */
export const OWNER_CHECK_MS = 500;
/** How soon a worker looks again at a tree whose agent it could not load. */
const PUT_OFF_MS = 15_000;
const ORPHANED: Rest = {
  status: "stopped",
  cause: "interrupted",
  reason: "The run has work to do, but no process is working on it.",
};

/** Advances trees when the engine says so, and stays with a caller until its tree rests. */
export class Trees {
  readonly #host: Host;
  readonly #engine: Engine;
  readonly #source: Source | undefined;
  readonly #open: OpenTrees;
  readonly #advancing = new Set<string>();
  /** Set once this process is a worker. */
  #workLog: Log | undefined;
  #closed = false;

  constructor(host: Host, engine: Engine, receivers: readonly Receiver[], source: Source | undefined) {
    this.#host = host;
    this.#engine = engine;
    this.#open = new OpenTrees(host, receivers);
    this.#source = source;
    engine.start(this.#attempt);
    host.store.cluster?.onDelta(
      (tree, delta) =>
        void this.#open
          .get(tree)
          ?.journal.showRemote(delta)
          .catch(() => {}),
    );
  }

  readonly #attempt: Advance = async (tree, hindrance) => {
    this.#advancing.add(tree);
    try {
      // A runtime that has begun to close leaves the tree to the next.
      if (this.#closed) await this.#engine.wake(tree);
      else await this.use(tree, (journal) => this.#advance(journal, hindrance));
    } finally {
      this.#advancing.delete(tree);
    }
  };

  /** Calls back with each event that this process stores, until the returned function is called. */
  observe(observer: Observer): () => void {
    return this.#open.observe(observer);
  }

  /** Lends a tree's journal, caught up with the store. */
  use<T>(tree: string, work: (journal: Journal) => Promise<T>): Promise<T> {
    if (this.#closed) return Promise.reject(new FairleadError("usage", "The runtime is closed."));
    return this.#open.use(tree, work);
  }

  /** Call it before using an id that can come again: its tree may have been pruned since it was folded. */
  forget(tree: string): void {
    this.#open.forget(tree);
  }

  /** Starts a tree under an id that is new and advances it here, past the engine, in as few appends as can be. */
  begin<T>(tree: string, events: NewEvent[], agent: LoadedAgent, work: (journal: Journal) => Promise<T>): Promise<T> {
    const advancing = this.use(tree, (journal) => {
      journal.begin(events);
      return this.#drive(journal, agent, this.#host.clock.now());
    });
    advancing.catch(() => {});
    return this.use(tree, (journal) => journal.flush().then(() => work(journal)));
  }

  /** Appends an input by `submit`, then has the tree advanced, here or by its owner, until it rests. */
  act(tree: string, options: FollowOptions, submit: (journal: Journal) => Promise<unknown>): Promise<Run> {
    return this.use(tree, async (journal) => {
      const { onEvent, waitMs = 0 } = options;
      if (!(waitMs >= 0)) throw new FairleadError("usage", "`waitMs` must be a number, 0 or more.");
      let thrown: { error: unknown } | undefined;
      const deliver = (event: RunEvent) => {
        try {
          if (!thrown) onEvent?.(structuredClone(event));
        } catch (error) {
          thrown = { error };
        }
      };
      const unsubscribe = onEvent && journal.subscribe(deliver);
      try {
        await submit(journal);
        const run = await this.untilRested(journal, options);
        if (thrown) throw thrown.error;
        return run;
      } finally {
        unsubscribe?.();
      }
    });
  }

  /** A run as it stands. One that should be running, and has no owner, shows as stopped. */
  async view(journal: Journal, id = journal.tree, unattended = ORPHANED): Promise<Run> {
    const isLive = await this.isLive(journal);
    const { rest = isLive ? undefined : unattended } = rootOf(journal.state);
    return viewRun(journal.state, known(journal.state.runs, id), rest);
  }

  /** Whether some process is working on the tree, or is about to. */
  async isLive(journal: Journal): Promise<boolean> {
    if (rootOf(journal.state).rest) return false;
    const open = this.#open.get(journal.tree);
    const isWanted = open?.followers.size || (this.#advancing.has(journal.tree) && !this.#closed);
    if (journal.isOwner || (isWanted && !open?.obstacle) || (await this.#host.store.hasLiveOwner(journal.tree)))
      return true;
    if (this.#engine.prospect && (await this.#engine.prospect(journal.tree)).by === "worker") return true;
    // The owner may have rested the run just before we asked.
    await journal.catchUp();
    return false;
  }

  /** Has the engine advance the tree when each of its timers is due. */
  async scheduleTimers({ tree, state }: Journal, after = -Infinity): Promise<void> {
    for (const until of timersOf(state)) if (until > after) await this.#engine.wake(tree, until);
  }

  async work(options: Parameters<Required<Engine>["work"]>[0], log: Log = () => {}): Promise<void> {
    if (!this.#engine.work)
      throw new FairleadError("usage", "Workers need `store` to be a postgres:// URL. On SQLite, call recover().");
    this.#workLog ??= log;
    await this.#engine.work(options);
  }

  get closed(): boolean {
    return this.#closed;
  }

  /** Lets what is in flight here go on for `graceMs`, then interrupts it. The runs are left for `recover`. */
  async close(graceMs: number): Promise<void> {
    this.#closed = true;
    const abort = (signal: "interrupt" | "shutdown") => this.#open.all().forEach((open) => open[signal].abort());
    abort("shutdown");
    const cancelGrace = graceMs > 0 ? this.#host.clock.after(graceMs, () => abort("interrupt")) : abort("interrupt");
    await this.#engine.close();
    for (const { followers } of this.#open.all()) for (const look of followers) look();
    await this.#open.drain();
    cancelGrace?.();
  }

  /** Has a lent tree advanced until it rests. `left` ends the waiting, and not the work. */
  async untilRested(journal: Journal, { signal, waitMs = Infinity }: FollowOptions, left?: AbortSignal): Promise<Run> {
    const { store, clock } = this.#host;
    const root = rootOf(journal.state);
    const open = this.#open.get(journal.tree);
    if (open?.journal !== journal) throw journal.broken?.error;

    let wakeUp = () => {};
    const look = () => wakeUp();
    const interrupt = () => open.interrupt.abort();
    const stops = [
      journal.watch(() => (root.rest || journal.broken) && look()),
      store.watch(journal.tree, () => journal.isOwner || void journal.catchUp().catch(() => {})),
      () => open.followers.delete(look),
      () => signal?.removeEventListener("abort", interrupt),
      () => left?.removeEventListener("abort", look),
    ];
    open.followers.add(look);
    delete open.obstacle;
    signal?.addEventListener("abort", interrupt);
    left?.addEventListener("abort", look);
    if (signal?.aborted) interrupt();
    const leaveAt = clock.now() + waitMs;
    try {
      for (let round = 0; !root.rest; round++) {
        if (!journal.isOwner && (journal.broken || open.obstacle || this.#closed || (signal?.aborted && round > 0)))
          break;
        const { promise, resolve } = Promise.withResolvers<void>();
        wakeUp = resolve;
        const timeLeft = left?.aborted ? 0 : leaveAt - clock.now();
        if (!journal.isOwner && (round === 0 || timeLeft > 0)) await this.#rouse(open, timeLeft <= 0);
        if (timeLeft <= 0) break;
        const cancelCheck = clock.after(Math.min(OWNER_CHECK_MS, timeLeft), resolve);
        await promise;
        cancelCheck();
      }
    } finally {
      for (const stop of stops) stop();
      if (!journal.isOwner && !this.#closed) open.interrupt = new AbortController();
    }
    if (journal.broken) throw journal.broken.error;
    const { obstacle } = this.#open.lent(journal.tree);
    if (!obstacle) return this.view(journal);
    const reason = `${obstacle} Everything is recorded, and the run will go on when a process that has the agent resumes it.`;
    return this.view(journal, journal.tree, { status: "stopped", cause: "unavailable", reason });
  }

  /** Sees to it that a tree with work is advanced, or notes why it cannot be. */
  async #rouse(open: OpenTree, isLeaving: boolean): Promise<void> {
    const { tree, state } = open.journal;
    const prospect = this.#engine.prospect && (await this.#engine.prospect(tree));
    if (!prospect || prospect.by === "caller") {
      await this.#engine.wake(tree);
      // A caller that does not wait would be gone before the advance found that the agent is missing.
      if (isLeaving && !state.cancel)
        await this.#agentOf(state).catch((error: unknown) => this.#noteObstacle(open, messageOf(error)));
      return;
    }
    if (prospect.by !== "nobody") return;
    // A cancel needs no agent, so any process can carry it out.
    if (state.cancel) await this.#attempt(tree, { until: Infinity });
    else await this.#noteObstacle(open, prospect.reason);
  }

  async #noteObstacle(open: OpenTree, obstacle: string): Promise<void> {
    if (await this.#host.store.hasLiveOwner(open.journal.tree)) return;
    open.obstacle = obstacle;
    for (const look of open.followers) look();
  }

  /** A worker has no caller to tell, and the timer that it was woken for would not fire again. */
  async #putOff(open: OpenTree, obstacle: string): Promise<void> {
    const { tree, state } = open.journal;
    if (this.#workLog && rootOf(state).rest) await this.#engine.wake(tree, this.#host.clock.now() + PUT_OFF_MS);
    this.#workLog?.("warn", "run put off", { run: tree, error: obstacle });
    await this.#noteObstacle(open, obstacle);
  }

  async #advance(journal: Journal, hindrance: Hindrance | undefined): Promise<void> {
    const { state, tree } = journal;
    const open = this.#open.lent(tree);
    const startedAt = this.#host.clock.now();
    // A timer can outlast its tree, which has been pruned.
    if (journal.isOwner || state.runs.size === 0) return;
    // A timer that another machine's clock has fired may not be due by ours.
    if (!hasWork(state, startedAt)) return this.scheduleTimers(journal, startedAt);
    if (hindrance && !state.cancel)
      return hindrance.rest ? park(journal, hindrance.rest, startedAt) : this.#engine.wake(tree, hindrance.until);

    let agent: LoadedAgent | undefined;
    try {
      if (!hindrance) agent = await this.#agentOf(state);
    } catch (error) {
      if (!state.cancel) return this.#putOff(open, messageOf(error));
    }
    if (await journal.claim()) await this.#drive(journal, agent, startedAt);
  }

  async #agentOf(state: TreeState): Promise<LoadedAgent> {
    const { agent, source } = rootOf(state);
    const mismatch = mismatchOf(source, this.#source);
    if (mismatch) throw new FairleadError("usage", mismatch);
    return this.#host.loadAgent(agent);
  }

  async #drive(journal: Journal, agent: LoadedAgent | undefined, startedAt: number): Promise<void> {
    const open = this.#open.lent(journal.tree);
    try {
      const signals = { interrupt: open.interrupt.signal, shutdown: open.shutdown.signal };
      await (hasWork(journal.state, startedAt) ? drive(journal, this.#host, agent, signals) : journal.abandon());
      await this.scheduleTimers(journal, startedAt);
    } finally {
      if (open.interrupt.signal.aborted && !this.#closed) open.interrupt = new AbortController();
      for (const look of open.followers) look();
    }
  }
}

/** Rests a tree that has work, and does none of it. */
async function park(journal: Journal, rest: Rest, now: number): Promise<void> {
  if (!(await journal.claim())) return;
  const { tree: run } = journal;
  const events: NewEvent[] = [
    { type: "run.claimed", run },
    { type: "run.rested", run, ...rest },
  ];
  await journal
    .submit((state) => (hasWork(state, now) && !state.cancel ? events : []), "release")
    .finally(() => journal.abandon());
}

function hasWork(state: TreeState, now: number): boolean {
  const { rest } = rootOf(state);
  return !rest || (rest.status === "waiting" && timersOf(state).some((until) => until <= now));
}

export function timersOf({ openWaits }: TreeState): number[] {
  return [...openWaits].flatMap(({ request }) => dueTimeOf(request) ?? []);
}
