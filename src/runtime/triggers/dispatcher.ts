import { randomUUID } from "node:crypto";
import type { DeliveryRecord } from "../../core/delivery.ts";
import { FairleadError, messageOf } from "../../core/errors.ts";
import type { Cause } from "../../core/journal/events.ts";
import type { Run } from "../../core/journal/view.ts";
import type { Log } from "../../core/log.ts";
import { retryDelay } from "../../core/retry.ts";
import { shorten } from "../../core/text.ts";
import type { FollowOptions, Trees } from "../trees/trees.ts";
import { handIn, type Parts, runFor } from "./hand-in.ts";
import { MAX_CONCURRENCY, type Trigger } from "./options.ts";

/** About a quarter of an hour of attempts. */
const RETRY = { attempts: 6, initialDelayMs: 30_000, maxDelayMs: 600_000 };
const DAY_MS = 86_400_000;
/** What may pass by itself. Resuming the run repeats nothing that it has done. */
const PASSING: readonly Cause[] = ["model", "unavailable", "per-day"];

type Changes = Partial<DeliveryRecord>;

/**
 * Takes deliveries to their runs. A delivery takes one of its trigger's slots in the store, is handed in, and gives the
 * slot back when its run rests. Every step is conditional or harmless to repeat, so any number of processes may do this
 * at once, and any may finish what a dead one began.
 */
export class Dispatcher {
  log: Log = () => {};
  readonly #parts: Parts;
  readonly #trees: Trees;
  readonly #attended = new Set<string>();

  constructor(parts: Parts, trees: Trees) {
    this.#parts = parts;
    this.#trees = trees;
  }

  /** Sets going what the trigger has room for, or of that `only` one. Each promise says, when its run has rested, whether a slot is free again. */
  async dispatch(trigger: Trigger, only?: string, options: FollowOptions = {}): Promise<Promise<boolean>[]> {
    const { store, clock } = this.#parts.host;
    const working = await store.deliveries.list({ trigger: trigger.name, status: "working", limit: MAX_CONCURRENCY });
    const held = new Set(working.map(({ slot }) => slot));
    const free = Array.from({ length: trigger.concurrency }, (_, slot) => slot).filter((slot) => !held.has(slot));
    const room = trigger.concurrency - working.length;
    const due = room > 0 ? await store.deliveries.due(trigger.name, clock.now(), only ? MAX_CONCURRENCY : room) : [];
    const isWanted = ({ id }: DeliveryRecord) => id === (only ?? id) && !this.#trees.closed;
    const begun = await Promise.all(
      due.filter(isWanted).map((delivery, index) => {
        const run = delivery.run ?? runFor(trigger, delivery);
        return this.change(delivery, { status: "working", slot: free[index], run, dueAt: undefined });
      }),
    );
    return [...working.filter(isWanted), ...begun].flatMap((delivery) =>
      delivery && !this.#attended.has(delivery.revision) ? [this.#attend(trigger, delivery, options)] : [],
    );
  }

  /** Gives the delivery as changed, unless someone else has changed it first. */
  async change(delivery: DeliveryRecord, changes: Changes): Promise<DeliveryRecord | undefined> {
    const changed = { ...delivery, ...changes, revision: randomUUID() };
    return (await this.#parts.host.store.deliveries.change(changed, delivery.revision)) ? changed : undefined;
  }

  async #attend(trigger: Trigger, delivery: DeliveryRecord, options: FollowOptions): Promise<boolean> {
    this.#attended.add(delivery.revision);
    try {
      const ending = await this.#carryOut(trigger, delivery, options);
      if (!ending) return false;
      if (!(await this.change(delivery, { ...ending, slot: undefined }))) return true;
      const fields = { trigger: trigger.name, delivery: delivery.id, run: delivery.run, failures: ending.failures };
      if (ending.status === "failed") this.log("error", "event given up", fields);
      if (ending.status === "pending") this.log("warn", "event failed", fields);
      return true;
    } finally {
      this.#attended.delete(delivery.revision);
    }
  }

  /** Nothing, if it is to be left working for the next process or the next sweep. */
  async #carryOut(trigger: Trigger, delivery: DeliveryRecord, options: FollowOptions): Promise<Changes | undefined> {
    const { run: tree = runFor(trigger, delivery) } = delivery;
    try {
      this.#trees.forget(tree);
      return await this.#trees.use(tree, async (journal) => {
        const run = await this.#trees.act(tree, options, () => handIn(this.#parts, trigger, delivery, journal));
        return this.#endingOf(trigger, delivery, run, journal.cursor);
      });
    } catch (error) {
      if (this.#trees.closed || (error instanceof FairleadError && error.code === "store")) return undefined;
      return this.#afterFailure(trigger, delivery, messageOf(error));
    }
  }

  #endingOf(trigger: Trigger, delivery: DeliveryRecord, run: Run, cursor: number): Changes | undefined {
    if (run.status === "running" || (run.cause === "interrupted" && this.#trees.closed)) return undefined;
    if (run.status === "done" || run.status === "waiting" || run.cause === "cancelled")
      return { status: "handled", reason: undefined, resumeFrom: undefined };
    const failure = { ...this.#afterFailure(trigger, delivery, run.reason), resumeFrom: cursor };
    if (!PASSING.includes(run.cause) || run.undo) return { ...failure, status: "failed", dueAt: undefined };
    const tomorrow = (Math.floor(this.#parts.host.clock.now() / DAY_MS) + 1) * DAY_MS;
    return run.cause === "per-day" && failure.status === "pending" ? { ...failure, dueAt: tomorrow } : failure;
  }

  #afterFailure({ retry }: Trigger, delivery: DeliveryRecord, reason: string): Changes {
    const { clock, secrets } = this.#parts.host;
    const failures = delivery.failures + 1;
    const delay = retryDelay({ ...RETRY, ...retry }, failures, clock.random());
    return {
      failures,
      reason: shorten(secrets.redact(reason), 1000),
      ...(delay === undefined ? { status: "failed" } : { status: "pending", dueAt: clock.now() + delay }),
    };
  }
}
