/* oxlint-disable typescript/no-unnecessary-type-conversion -- a caller in JavaScript may pass what is not text */
import { randomUUID } from "node:crypto";
import { DELIVERY_STATUSES, type DeliveryQuery, type DeliveryRecord } from "../../core/delivery.ts";
import { FairleadError, messageOf, rejectUnknownOptions } from "../../core/errors.ts";
import { rootOf } from "../../core/journal/state.ts";
import type { Json } from "../../core/json.ts";
import type { Log } from "../../core/log.ts";
import { shorten, suggest } from "../../core/text.ts";
import { pick, withKind } from "../lookup.ts";
import type { FollowOptions, Trees } from "../trees/trees.ts";
import { Dispatcher } from "./dispatcher.ts";
import type { TriggerEvent, Utterance } from "./events.ts";
import type { Parts } from "./hand-in.ts";
import { takeIn, type Terms } from "./intake.ts";
import type { Trigger } from "./options.ts";
import { nextTimes, type Timetable } from "./schedule.ts";
import { takesPosts } from "./sources.ts";
import { Sweeper } from "./sweeper.ts";
import { type Delivery, type TriggerInfo, viewDelivery } from "./views.ts";

/** `isRepeat` says that the event had already come, and that nothing was changed. */
export type Acknowledgement = Delivery & { isRepeat: boolean };

const EVENT_KEYS = ["id", "type", "sender", "isBot", "key", "payload"];
/** For so long a delivery that is over is remembered, and a repeat of it is told. */
const REMEMBERED_MS = 30 * 86_400_000;
const PRUNE_MS = 3_600_000;
const FOLLOW_MS = 200;

/** Events from outside. Each is stored under its id, acknowledged, and then starts or wakes a run. */
export class Triggers {
  /** @internal */
  readonly all: readonly Trigger[];
  readonly #parts: Parts;
  readonly #trees: Trees;
  readonly #timetables: ReadonlyMap<string, Timetable>;
  readonly #dispatcher: Dispatcher;
  readonly #sweepers = new Map<string, Sweeper>();
  #cancelPruning: (() => void) | undefined;

  /** @internal */
  constructor(parts: Parts, trees: Trees, all: readonly Trigger[], timetables: ReadonlyMap<string, Timetable>) {
    this.all = all;
    this.#parts = parts;
    this.#trees = trees;
    this.#timetables = timetables;
    this.#dispatcher = new Dispatcher(parts, trees);
  }

  /** Fires the schedules and works on the deliveries from now on, those of a dead process included. A server calls it. */
  async start(options: { log?: Log } = {}): Promise<void> {
    rejectUnknownOptions("triggers.start()", options, ["log"]);
    if (options.log) this.#dispatcher.log = options.log;
    for (const [name, timetable] of this.#timetables) this.#sweeperOf(this.#named(name)).keepTo(timetable);
    await Promise.all(this.all.map((trigger) => this.#sweeperOf(trigger).sweep()));
  }

  /** Resolves once the event is durable, which is the time to acknowledge it. This process then works on the trigger's events. */
  async deliver(trigger: string, event: TriggerEvent): Promise<Acknowledgement> {
    rejectUnknownOptions("An event", event, EVENT_KEYS);
    return this.take(trigger, event);
  }

  /** @internal */
  async take(name: string, event: Utterance, terms?: Terms): Promise<Acknowledgement> {
    const trigger = this.#named(name);
    const { record, isRepeat } = await takeIn(this.#parts.host, trigger, event, terms);
    void this.#sweeperOf(trigger).sweep();
    return { ...viewDelivery(record), isRepeat };
  }

  /** Stores an event by hand, past the filters unless `filter` is set. A server picks it up, or `follow` does. */
  async fire(
    trigger: string,
    event: Partial<Omit<TriggerEvent, "isBot">> = {},
    { filter = false } = {},
  ): Promise<Acknowledgement> {
    rejectUnknownOptions("An event", event, EVENT_KEYS);
    const { id = randomUUID(), type = "manual" } = event;
    const taken = await takeIn(
      this.#parts.host,
      this.#named(trigger),
      { ...event, id, type },
      { skipsFilters: !filter },
    );
    void this.#sweepers.get(trigger)?.sweep();
    return { ...viewDelivery(taken.record), isRepeat: taken.isRepeat };
  }

  /** Makes a delivery pending again. A failed one's run is resumed, so what it did is not repeated. A handled one acts afresh. */
  async replay(id: string): Promise<Delivery> {
    const delivery = await this.#find(id);
    const { status, failures, replays } = delivery;
    if (status === "working" || (status === "pending" && failures === 0))
      throw new FairleadError("conflict", `${delivery.id} is ${status}, so there is nothing to replay yet.`);
    if (!(await this.#parts.host.store.deliveries.content(delivery.id))) {
      const why = status === "ignored" ? "was ignored, so its content was not kept" : "has had its content pruned";
      throw new FairleadError(
        "conflict",
        `${delivery.id} ${why}. Have it sent again under a new id, or fire the trigger.`,
      );
    }
    const resumeFrom = status === "handled" ? undefined : await this.#resumePoint(delivery);
    const afresh = resumeFrom === undefined && { run: undefined, replays: replays + 1 };
    const again = { status: "pending", dueAt: 0, failures: 0, reason: undefined, resumeFrom, ...afresh } as const;
    const changed = await this.#dispatcher.change(delivery, again);
    if (!changed) throw new FairleadError("conflict", `${delivery.id} has just changed. Look at it again.`);
    void this.#sweepers.get(delivery.trigger)?.sweep();
    return viewDelivery(changed);
  }

  /** @internal Oldest first, or a server could take up a later event of a key before an earlier one. */
  async replayFailed(trigger: string): Promise<Delivery[]> {
    const query = { trigger: this.#named(trigger).name, status: "failed", limit: Number.MAX_SAFE_INTEGER } as const;
    const replayed: Delivery[] = [];
    for (const { id } of (await this.deliveries(query)).toReversed()) replayed.push(await this.replay(id));
    return replayed;
  }

  /** Works on one delivery here, or watches whoever does, until its run rests. It stays pending if it is not its turn. */
  async follow(id: string, options: Omit<FollowOptions, "waitMs"> = {}): Promise<Delivery> {
    rejectUnknownOptions("triggers.follow()", options, ["onEvent", "signal"]);
    for (;;) {
      const { id: whole, trigger } = await this.#find(id);
      await Promise.all(await this.#dispatcher.dispatch(this.#named(trigger), whole, options));
      const delivery = await this.#find(whole);
      if (delivery.status !== "working" || options.signal?.aborted) return viewDelivery(delivery);
      await new Promise<void>((resolve) => this.#parts.host.clock.after(FOLLOW_MS, resolve));
    }
  }

  /** It changes nothing. */
  list(): Promise<TriggerInfo[]> {
    return Promise.all(this.all.map((trigger) => this.#describe(trigger)));
  }

  /** Newest first, 50 by default. `before` is the id of the last one of the previous page. */
  async deliveries(query: Partial<Omit<DeliveryQuery, "prefix">> = {}): Promise<Delivery[]> {
    rejectUnknownOptions("triggers.deliveries()", query, ["trigger", "status", "before", "limit"]);
    const { status, limit = 50 } = query;
    if (status !== undefined && !DELIVERY_STATUSES.includes(status))
      throw new FairleadError(
        "usage",
        `There is no status \`${status}\`.${suggest(String(status), DELIVERY_STATUSES)}`,
      );
    if (!Number.isSafeInteger(limit) || limit < 1)
      throw new FairleadError("usage", "`limit` must be a whole number above 0.");
    return (await this.#parts.host.store.deliveries.list({ ...query, limit })).map(viewDelivery);
  }

  /** One delivery, with what it brought while that is kept. */
  async delivery(id: string): Promise<Delivery & { payload?: Json; text?: string }> {
    const record = await this.#find(id);
    const { payload, text } = (await this.#parts.host.store.deliveries.content(record.id)) ?? {};
    return { ...viewDelivery(record), ...(payload !== undefined && { payload }), ...(text !== undefined && { text }) };
  }

  /** @internal Resolves when the runs that it attends have rested, or been interrupted. */
  async stop(): Promise<void> {
    this.#cancelPruning?.();
    await Promise.all([...this.#sweepers.values()].map((sweeper) => sweeper.stop()));
  }

  #named(name: string): Trigger {
    const trigger = this.all.find((each) => each.name === name);
    if (trigger) return trigger;
    const names = this.all.map((each) => each.name);
    throw new FairleadError(
      "not_found",
      `There is no trigger named \`${shorten(String(name), 80)}\`.${suggest(String(name), names)}`,
    );
  }

  #sweeperOf(trigger: Trigger): Sweeper {
    if (this.#trees.closed) throw new FairleadError("usage", "The runtime is closed.");
    const sweeper = this.#sweepers.get(trigger.name) ?? new Sweeper(this.#parts.host, this.#dispatcher, trigger);
    this.#sweepers.set(trigger.name, sweeper);
    if (!this.#cancelPruning) this.#keepPruning();
    return sweeper;
  }

  #keepPruning(): void {
    const { store, clock } = this.#parts.host;
    this.#cancelPruning = clock.after(PRUNE_MS, () => this.#keepPruning(), { keepAlive: false });
    store.deliveries
      .prune(clock.now() - REMEMBERED_MS, "all")
      .catch((error: unknown) => this.#dispatcher.log("error", "deliveries not pruned", { error: messageOf(error) }));
  }

  async #find(id: string): Promise<DeliveryRecord> {
    const query = id === "last" ? { limit: 1 } : { prefix: withKind("delivery", id), limit: 10 };
    const found = await this.#parts.host.store.deliveries.list(query);
    return id === "last" && found[0] ? found[0] : pick("delivery", id, found);
  }

  /** Nothing, if the run is gone, was undone, or never got the event. */
  async #resumePoint({ id, run, replays }: DeliveryRecord): Promise<number | undefined> {
    if (run === undefined) return undefined;
    this.#trees.forget(run);
    return this.#trees.use(run, async ({ state, cursor }) => {
      if (!state.receipts.has(`${id}.${replays}`) || state.undo) return undefined;
      // A run that someone has seen to its end meanwhile is left as it is.
      return rootOf(state).rest?.status === "done" ? 0 : cursor;
    });
  }

  async #describe(trigger: Trigger): Promise<TriggerInfo> {
    const { name, source, agent, principal, concurrency, schedule, resource } = trigger;
    const { store, clock, secrets } = this.#parts.host;
    const count = (status: "pending" | "working" | "failed") => store.deliveries.count(name, status);
    const [last] = await this.deliveries({ trigger: name, limit: 1 });
    const timetable = this.#timetables.get(name);
    const { cron, at, timezone = "UTC" } = schedule ?? {};
    const next = timetable && nextTimes(timetable, clock.now(), 3).map((time) => new Date(time).toISOString());
    return {
      name,
      source,
      agent,
      principal,
      concurrency,
      ...(next && { schedule: { ...(cron === undefined ? { at } : { cron }), timezone, next } }),
      ...(takesPosts(trigger) && { path: `/hooks/${name}` }),
      ...(resource && { resource: { server: resource.server, uri: secrets.redact(resource.uri) } }),
      pending: await count("pending"),
      working: await count("working"),
      failed: await count("failed"),
      ...(last && { last }),
    };
  }
}
