import type { DeliveryContent, DeliveryRecord, DeliveryStore } from "../../core/delivery.ts";
import type { JsonObject } from "../../core/json.ts";

const copy = <T>(value: T): T => value && JSON.parse(JSON.stringify(value));

/** The triggers' deliveries, for a store that is held in memory. */
export class MemoryDeliveries {
  readonly #records = new Map<string, DeliveryRecord>();
  readonly #contents = new Map<string, DeliveryContent>();
  readonly #bookmarks = new Map<string, JsonObject>();

  /** The data as one process reaches it. */
  through(write: <T>(change: () => T) => Promise<T>): DeliveryStore {
    return {
      add: (delivery, content) => write(() => this.#add(delivery, content)),
      change: (delivery, replaces) => write(() => this.#change(delivery, replaces)),
      list: async ({ trigger, status, prefix = "", before, limit }) => {
        const newestFirst = [...this.#records.values()].toReversed();
        const fits = (each: DeliveryRecord) =>
          each.trigger === (trigger ?? each.trigger) &&
          each.status === (status ?? each.status) &&
          each.id.startsWith(prefix);
        const older = newestFirst.slice(newestFirst.findIndex(({ id }) => id === before) + 1);
        return copy(older.filter(fits).slice(0, limit));
      },
      due: async (trigger, dueBy, limit) => copy(this.#due(trigger, dueBy).slice(0, limit)),
      count: async (trigger, status) => this.#of(trigger, status).length,
      content: async (id) => copy(this.#contents.get(id)),
      prune: (receivedBefore, what) =>
        write(() => {
          for (const { id, receivedAt, status } of this.#records.values()) {
            if (receivedAt >= receivedBefore || (status !== "handled" && status !== "ignored")) continue;
            this.#contents.delete(id);
            if (what === "all") this.#records.delete(id);
          }
        }),
      bookmark: async (trigger) => copy(this.#bookmarks.get(trigger)),
      putBookmark: (trigger, bookmark) => write(() => void this.#bookmarks.set(trigger, copy(bookmark))),
    };
  }

  #add(delivery: DeliveryRecord, content: DeliveryContent | undefined): boolean {
    if (this.#records.has(delivery.id)) return false;
    this.#records.set(delivery.id, copy(delivery));
    if (content) this.#contents.set(delivery.id, copy(content));
    return true;
  }

  #change(delivery: DeliveryRecord, replaces: string): boolean {
    const { id, trigger, slot } = delivery;
    const isTaken = this.#of(trigger, "working").some((other) => other.id !== id && other.slot === slot);
    if (isTaken || this.#records.get(id)?.revision !== replaces) return false;
    this.#records.set(id, copy(delivery));
    return true;
  }

  #due(trigger: string, dueBy: number): DeliveryRecord[] {
    const busy = new Set(this.#of(trigger, "working").map(({ key }) => key));
    return this.#of(trigger, "pending").filter(({ key, dueAt = Infinity }) => {
      const isNext = key === undefined || !busy.has(key);
      busy.add(key);
      return isNext && dueAt <= dueBy;
    });
  }

  #of(trigger: string, status: DeliveryRecord["status"]): DeliveryRecord[] {
    return [...this.#records.values()].filter((each) => each.trigger === trigger && each.status === status);
  }
}
