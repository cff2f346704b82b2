import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { isInput } from "../../core/journal/events.ts";
import { isRecord } from "../../core/json.ts";
import type { Log } from "../../core/log.ts";
import type { Subscription } from "../../core/records.ts";
import { retryDelay, type RetryOptions } from "../../core/retry.ts";
import type { Internals } from "../internals.ts";

/** What a subscription is owed next. */
export interface Due {
  /** The subscription's cursor once this is done. */
  cursor: number;
  /** The subscription's target once this is done, if it changes. It is read after `send`, which may fill it in. */
  target?: Subscription["target"];
  /**
   * Absent if the events up to the cursor call for nothing. What it throws is logged, so that must hold no secret.
   * If that has a `retryAfterMs`, the next attempt is no sooner.
   */
  send?(this: void, signal: AbortSignal): Promise<void>;
  /** Nothing will follow it. */
  isLast?: boolean;
  /** With nothing to send yet: when to ask again. */
  notBefore?: number;
}

export interface OutboxOptions {
  kind: string;
  /** Reads the next delivery from the journal. It must give the same one until that has been made. */
  next(subscription: Subscription): Promise<Due>;
  retry?: RetryOptions;
  /** Keeps what last went wrong in the target, as `error`. */
  keepsError?: boolean;
  log: Log;
}

/** About a day of attempts. */
const RETRY = { attempts: 200, initialDelayMs: 1000, maxDelayMs: 600_000 };
const SWEEP_MS = 1000;
/** With nothing sent, another look at once would only chase a working run's events. */
const SOON_MS = 100;
const SEND_TIMEOUT_MS = 10_000;
/** How long other processes keep off a delivery that is being made. It is all that a crash delays one by. */
const LEASE_MS = SEND_TIMEOUT_MS + 5000;
const MAX_AT_ONCE = 32;

/**
 * Tells subscribers of a run's events: at least once, and each subscriber in order. The journal is the queue and a
 * subscription is a cursor into it, so there is no moment at which an event is stored and its delivery is not.
 */
export class Outbox {
  readonly #host: Host;
  readonly #options: OutboxOptions;
  readonly #working = new Map<string, Promise<void>>();
  readonly #closed = new AbortController();
  readonly #stopObserving: () => void;
  /** Times at which something is known to fall due before the next regular sweep. */
  #soon: number[] = [];
  #sweepAt = Infinity;
  #cancelSweep = () => {};

  constructor({ internals }: { internals: Pick<Internals, "host" | "observe"> }, options: OutboxOptions) {
    this.#host = internals.host;
    this.#options = options;
    // Whatever else happens, here or in another process, waits for the next sweep.
    this.#stopObserving = internals.observe((event) => {
      if (event.type === "run.rested" || isInput(event)) this.#sweepIn(0);
    });
    this.#sweepIn(0);
  }

  /** Says whether it was added, which it is not if its id is taken or its tree is gone. */
  async add(wanted: Pick<Subscription, "tree" | "id" | "target" | "cursor">): Promise<boolean> {
    const { store, clock } = this.#host;
    const fresh = { kind: this.#options.kind, failures: 0, dueAt: clock.now(), revision: randomUUID() };
    const isAdded = await store.putSubscription({ ...wanted, ...fresh });
    this.#sweepIn(0);
    return isAdded;
  }

  /** Points a subscription elsewhere, and keeps its place. Says whether it was still as it had been read. */
  async retarget(subscription: Subscription, target: Subscription["target"]): Promise<boolean> {
    const changed = await this.#change(subscription, { target, failures: 0, dueAt: this.#host.clock.now() });
    this.#sweepIn(0);
    return changed !== undefined;
  }

  /** Looks for what is due now, and not at the next sweep. */
  wake(): void {
    this.#sweepIn(0);
  }

  /** Goes on with what is due for `lastTryMs` at most. Then it breaks off the deliveries in flight, and leaves them due. */
  async close({ lastTryMs = 0 } = {}): Promise<void> {
    if (lastTryMs > 0) {
      const deadline = setTimeout(() => this.#closed.abort(), lastTryMs);
      await this.#drain().catch(this.#report);
      clearTimeout(deadline);
    }
    this.#closed.abort();
    this.#cancelSweep();
    this.#stopObserving();
    await Promise.all(this.#working.values());
  }

  async #drain(): Promise<void> {
    const { store, clock } = this.#host;
    const { kind } = this.#options;
    while (!this.#closed.signal.aborted) {
      await this.#sweep();
      await Promise.all(this.#working.values());
      const [next] = await store.subscriptions({ kind, dueBy: clock.now() + SOON_MS, limit: 1 });
      if (next) await sleep(Math.max(1, (next.dueAt ?? 0) - clock.now()));
      else if (this.#working.size === 0) return;
    }
  }

  #sweepIn(ms: number): void {
    const { clock } = this.#host;
    if (this.#closed.signal.aborted || clock.now() + ms >= this.#sweepAt) return;
    this.#cancelSweep();
    this.#sweepAt = clock.now() + ms;
    this.#cancelSweep = clock.after(ms, () => void this.#sweep().catch(this.#report), { keepAlive: false });
  }

  async #sweep(): Promise<void> {
    const { store, clock } = this.#host;
    this.#sweepAt = Infinity;
    this.#soon = this.#soon.filter((time) => time > clock.now());
    this.#sweepIn(this.#soon.reduce((least, time) => Math.min(least, time - clock.now()), SWEEP_MS));
    for (const due of await store.subscriptions({ kind: this.#options.kind, dueBy: clock.now(), limit: MAX_AT_ONCE })) {
      const key = `${due.tree} ${due.id}`;
      if (this.#closed.signal.aborted || this.#working.size >= MAX_AT_ONCE) return;
      if (this.#working.has(key)) continue;
      const work = this.#serve(due).catch(this.#report);
      this.#working.set(
        key,
        work.finally(() => this.#working.delete(key)),
      );
    }
  }

  /** Makes one delivery, if no other process is making it. */
  async #serve(due: Subscription): Promise<void> {
    const { clock } = this.#host;
    const held = await this.#change(due, { dueAt: clock.now() + LEASE_MS });
    if (!held) return;
    let progress: Partial<Subscription>;
    try {
      const { cursor, target, send, isLast, notBefore } = await this.#options.next(held);
      await send?.(AbortSignal.any([this.#closed.signal, AbortSignal.timeout(SEND_TIMEOUT_MS)]));
      progress = { cursor, ...(target && { target }), failures: 0, dueAt: isLast ? undefined : clock.now() };
      if (!send && !isLast) progress.dueAt = notBefore ?? clock.now() + SOON_MS;
    } catch (error) {
      progress = this.#closed.signal.aborted ? { dueAt: clock.now() } : this.#afterFailure(held, error);
    }
    await this.#change(held, progress);
    const { dueAt = 0 } = progress;
    if (dueAt < clock.now() + SWEEP_MS) this.#soon.push(dueAt);
    this.#sweepIn(Math.max(0, dueAt - clock.now()));
  }

  #afterFailure({ kind, tree, target, failures: earlier }: Subscription, error: unknown): Partial<Subscription> {
    const { clock } = this.#host;
    const failures = earlier + 1;
    const asked = isRecord(error) && typeof error.retryAfterMs === "number" ? error.retryAfterMs : 0;
    const retryInMs = retryDelay({ ...RETRY, ...this.#options.retry }, failures, clock.random(), asked);
    const fields = { kind, run: tree, failures, error: messageOf(error) };
    if (retryInMs === undefined) this.#options.log("error", "deliveries given up", fields);
    else this.#options.log("warn", "delivery failed", { ...fields, retryInMs });
    const noted = this.#options.keepsError && { target: { ...target, error: fields.error } };
    return { ...noted, failures, dueAt: retryInMs === undefined ? undefined : clock.now() + retryInMs };
  }

  async #change(subscription: Subscription, changes: Partial<Subscription>): Promise<Subscription | undefined> {
    const changed = { ...subscription, ...changes, revision: randomUUID() };
    return (await this.#host.store.putSubscription(changed, subscription.revision)) ? changed : undefined;
  }

  readonly #report = (error: unknown): void => {
    if (!this.#closed.signal.aborted) this.#options.log("error", "outbox failed", { error: messageOf(error) });
  };
}
