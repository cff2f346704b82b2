import { FairleadError, messageOf } from "../../core/errors.ts";
import { digest } from "../../core/json.ts";
import { retryDelay } from "../../core/retry.ts";
import { shorten } from "../../core/text.ts";
import type { ResourceOptions } from "../../runtime/triggers/sources.ts";
import type { ResourceWatcher } from "../../tools/mcp/relayed.ts";
import type { Listener, Station } from "./listener.ts";
import { readResource, type Sight } from "./resource-reading.ts";

const DEFAULT_EVERY_MS = 60_000;
/** The least time between two reads, however many updates a server announces. */
const GAP_MS = 100;
const RECONNECT_MS = 1000;
const TYPE = "resource.changed";

/** How many changes there have been, and the digest that the last one left. */
interface Place {
  count: number;
  digest?: string;
}

/** Fires a trigger when a resource of an MCP server changes. An update only hastens a read: it is the read that tells. */
export class ResourceListener implements Listener {
  readonly #station: Station;
  readonly #options: ResourceOptions;
  /** A bookmark of another resource is no earlier sight of this one. */
  readonly #subject: string;
  readonly #closed = new AbortController();
  readonly #watcher: ResourceWatcher;
  #dueAt = Infinity;
  #cancelTimer = () => {};
  #isLooking = false;
  #failures = 0;

  constructor(station: Station, options: ResourceOptions) {
    this.#station = station;
    this.#options = options;
    this.#subject = digest([options.server, options.uri]);
    this.#watcher = {
      uri: options.uri,
      signal: this.#closed.signal,
      onUpdate: () => this.#lookIn(GAP_MS),
      onEnd: () => this.#lookIn(RECONNECT_MS),
    };
    this.#lookIn(0);
  }

  /** It does not wait for a look, which may be waiting for a server to start. Closing the runtime ends that. */
  async close(): Promise<void> {
    this.#closed.abort();
    this.#cancelTimer();
  }

  #lookIn(ms: number): void {
    const { clock } = this.#station.runtime.internals.host;
    this.#dueAt = Math.min(this.#dueAt, clock.now() + ms);
    if (this.#isLooking || this.#closed.signal.aborted) return;
    this.#cancelTimer();
    this.#cancelTimer = clock.after(this.#dueAt - clock.now(), () => void this.#takeTurn(), { keepAlive: false });
  }

  async #takeTurn(): Promise<void> {
    const { log, trigger, runtime } = this.#station;
    const { clock, secrets } = runtime.internals.host;
    const { everyMs = DEFAULT_EVERY_MS } = this.#options;
    [this.#isLooking, this.#dueAt] = [true, Infinity];
    try {
      await this.#look();
      if (this.#failures > 0) log("info", "resource read again", { trigger: trigger.name });
      this.#failures = 0;
    } catch (error) {
      if (this.#failures++ === 0 && !this.#closed.signal.aborted)
        log("warn", "resource not read", {
          trigger: trigger.name,
          error: shorten(secrets.redact(messageOf(error)), 500),
        });
    }
    this.#isLooking = false;
    const backoff = { attempts: Infinity, initialDelayMs: RECONNECT_MS, maxDelayMs: everyMs };
    this.#lookIn((this.#failures > 0 && retryDelay(backoff, this.#failures, clock.random())) || everyMs);
  }

  async #look(): Promise<void> {
    const before = await this.#place();
    const reading = await readResource(this.#station, this.#options, this.#closed.signal);
    if ("problem" in reading) {
      if (this.#failures > 0 || this.#closed.signal.aborted) await reading.forget();
      throw new Error(reading.problem);
    }
    if (reading.digest === before.digest) await reading.forget();
    else if (digest(await this.#place()) === digest(before)) await this.#record(before, reading);
    else {
      // Another process has moved on meanwhile, and what it read may be the newer.
      await reading.forget();
      this.#lookIn(GAP_MS);
    }
    // Nothing is announced of a change between the read and the subscription.
    if (await reading.watch?.(this.#watcher)) this.#lookIn(GAP_MS);
  }

  async #place(): Promise<Place> {
    const { deliveries } = this.#station.runtime.internals.host.store;
    const { name: trigger } = this.#station.trigger;
    const bookmark = await deliveries.bookmark(trigger);
    const count = typeof bookmark?.count === "number" ? bookmark.count : 0;
    if (bookmark?.subject !== this.#subject || typeof bookmark.digest !== "string") return { count: count + 1 };
    // The event is stored before the bookmark, and its process may have died between the two.
    const [last] = await deliveries.list({ trigger, limit: 1 });
    const [lastCount, lastDigest] = last?.type === TYPE ? last.eventId.split(":") : [];
    if (!(Number(lastCount) > count) || lastDigest === undefined) return { count, digest: bookmark.digest };
    const place = { count: Number(lastCount), digest: lastDigest };
    await deliveries.putBookmark(trigger, { subject: this.#subject, ...place });
    return place;
  }

  async #record(before: Place, sight: Sight): Promise<void> {
    const { runtime, trigger } = this.#station;
    const { server, uri } = this.#options;
    const count = before.digest === undefined ? before.count : before.count + 1;
    const take = (body: object) =>
      runtime.triggers.take(trigger.name, {
        id: `${count}:${sight.digest}`,
        type: TYPE,
        payload: { server, uri, ...body },
        labels: sight.labels,
      });
    if (before.digest !== undefined) {
      await take({ content: sight.content }).catch((error: unknown) => {
        if (error instanceof FairleadError && error.code === "usage") return take({ isContentOmitted: true });
        throw error;
      });
    }
    const bookmark = { subject: this.#subject, count, digest: sight.digest };
    await runtime.internals.host.store.deliveries.putBookmark(trigger.name, bookmark);
  }
}
