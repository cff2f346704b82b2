import { FairleadError } from "../../core/errors.ts";
import type { Charge, JournalEvent } from "../../core/journal/events.ts";
import { TOLERANCE } from "../../core/limits.ts";
import type { Append, AppendResult, Store, TreeQuery, TreeSummary } from "../../core/store.ts";
import { link } from "../../stores/codec.ts";
import {
  type IndexEntry,
  indexEntry,
  openKindsIn,
  searchTextOf,
  searchWordsIn,
  statusAfter,
  titleIn,
} from "../../stores/indexing.ts";
import { MemoryDeliveries } from "../../stores/memory/deliveries.ts";
import { MemoryRecords } from "../../stores/memory/records.ts";
import type { Mortal } from "./timeline.ts";

interface Tree extends Omit<TreeSummary, "cursor"> {
  request?: string;
  bodies: string[];
  ids: Map<string, IndexEntry["open"]>;
  epoch: number;
  owner?: { process: Mortal; holds: Set<string> };
}

const COMPARED = ["status", "agent", "principal", "request"] as const;

/** How a process reaches the disk. This is where delays and faults go. */
export interface Channel {
  write<T>(change: () => T): Promise<T>;
  later(callback: () => void): void;
}

/** A store's data in memory, which outlives the simulated processes that share it. */
export class Disk {
  readonly #trees = new Map<string, Tree>();
  readonly #totals = new Map<string, number>();
  readonly #records = new MemoryRecords();
  readonly #deliveries = new MemoryDeliveries();
  readonly #watchers = new Set<{ tree: string; notify(): void }>();

  /** What is durable now, for the checkers. */
  events(tree: string, after = 0): JournalEvent[] {
    return (this.#trees.get(tree)?.bodies ?? []).slice(after).map((body) => JSON.parse(body));
  }

  /** How many stored events hold all these texts. */
  count(...texts: string[]): number {
    const bodies = [...this.#trees.values()].flatMap((tree) => tree.bodies);
    return bodies.filter((body) => texts.every((text) => body.includes(text))).length;
  }

  treeIds(): string[] {
    return [...this.#trees.keys()];
  }

  storeFor(process: Mortal, channel: Channel): Store {
    const self = { process, holds: new Set<string>() };
    const isOwned = ({ id, owner }: Tree) => (owner === self ? self.holds.has(id) : owner?.process.isAlive === true);
    const hashes = (id: string) => {
      let head = id;
      return (this.#trees.get(id)?.bodies ?? []).map((body) => (head = link(head, body)));
    };
    return {
      append: async (id, append) => {
        const result = await channel.write(() => this.#append(id, append, self));
        if (result === "stored" && append.after === 0 && append.epoch === 1) self.holds.add(id);
        if (result === "stored" && append.release) self.holds.delete(id);
        return result;
      },
      read: async (id, after, limit) => this.events(id, after).slice(0, limit),
      watch: (tree, onChange) => {
        const watcher = { tree, notify: () => channel.later(() => this.#watchers.has(watcher) && onChange()) };
        this.#watchers.add(watcher);
        return () => this.#watchers.delete(watcher);
      },
      claim: (id) => {
        let isOurs = false;
        const claim = () => {
          const tree = this.#trees.get(id);
          if (!tree || isOwned(tree)) return undefined;
          [tree.owner, isOurs] = [self, true];
          self.holds.add(id);
          return ++tree.epoch;
        };
        return channel.write(claim).catch((error: unknown) => {
          if (isOurs) self.holds.delete(id);
          throw error;
        });
      },
      release: async (id, epoch) => {
        const tree = this.#trees.get(id);
        if (tree?.epoch !== epoch) return;
        self.holds.delete(id);
        await channel.write(() => tree.epoch === epoch && (tree.owner = undefined));
      },
      hasLiveOwner: async (id) => [...this.#trees.values()].some((tree) => tree.id === id && isOwned(tree)),
      list: async (query = {}) => this.#list(query),
      find: async (prefix) =>
        [...this.#trees.values()]
          .flatMap((tree) =>
            [...tree.ids.keys()].filter((id) => id.startsWith(prefix)).map((id) => ({ id, tree: tree.id })),
          )
          .toSorted((a, b) => (a.id < b.id ? -1 : 1))
          .slice(0, 10),
      total: async (charge) => this.#total(charge),
      approvals: async (query) => this.#records.approvals(query),
      revoke: (id) => channel.write(() => this.#records.revoke(id)),
      streaks: async (length) => this.#records.streaks(length),
      redeem: (streak, approval) => channel.write(() => this.#records.redeem(streak, approval)),
      tallies: async (tool) => this.#records.tallies(tool),
      spend: async (query) => this.#records.spend(query),
      labels: async (principal) => this.#records.labels(principal),
      putKey: (key, hash) => channel.write(() => this.#records.putKey(key, hash)),
      keys: async (hash) => this.#records.keys(hash),
      putSession: (hash, session) => channel.write(() => this.#records.putSession(hash, session)),
      session: async (hash) => this.#records.session(hash),
      sessions: async () => this.#records.sessions(),
      takeSession: (hash) => channel.write(() => this.#records.takeSession(hash)),
      putSubscription: (subscription, replaces) =>
        channel.write(
          () => this.#trees.has(subscription.tree) && this.#records.putSubscription(subscription, replaces),
        ),
      subscriptions: async (query) =>
        this.#records.subscriptions(query, (id) => this.#trees.get(id)?.bodies.length ?? 0),
      removeSubscription: (tree, id) => channel.write(() => this.#records.removeSubscription(tree, id)),
      deliveries: this.#deliveries.through((change) => channel.write(change)),
      hashes: async (id) => hashes(id),
      verify: async (id) => ({ events: hashes(id).length, head: hashes(id).at(-1) ?? id }),
      remove: (id, cursor) =>
        channel.write(() => {
          const tree = this.#trees.get(id);
          if (tree?.bodies.length !== cursor || isOwned(tree)) return false;
          this.#records.forgetRun(id);
          return this.#trees.delete(id);
        }),
      close: async () => void (process.isAlive = false),
    };
  }

  #append(id: string, { events, marks = [], after, epoch, release }: Append, writer: Tree["owner"]): AppendResult {
    const [first] = events;
    let tree = this.#trees.get(id);
    if (!tree) {
      if (after > 0 || first?.type !== "run.started") throw new FairleadError("store", `There is no tree ${id}.`);
      tree = {
        id,
        agent: first.agent,
        title: titleIn(events),
        principal: first.principal?.id,
        request: first.request,
        status: "running",
        createdAt: first.at,
        updatedAt: 0,
        bodies: [],
        ids: new Map(),
        ...(epoch === 1 ? { epoch, owner: writer } : { epoch: 0 }),
      };
    }
    if (epoch !== undefined && (tree.epoch !== epoch || !tree.owner)) return "fenced";
    if (tree.bodies.length !== after) return "behind";
    const charges = events.flatMap((event) => event.charges ?? []);
    if (charges.some((charge) => this.#total(charge) + charge.amount > (charge.cap ?? Infinity) + TOLERANCE))
      return "over-cap";

    for (const charge of charges)
      this.#totals.set(`${charge.account} ${charge.unit}`, this.#total(charge) + charge.amount);
    for (const event of events) {
      tree.bodies.push(JSON.stringify({ ...event, cursor: tree.bodies.length + 1 }));
      tree.status = statusAfter(id, tree.status, event);
      tree.updatedAt = event.at;
      const entry = indexEntry(event);
      if (entry && (entry.isNew || tree.ids.has(entry.id))) tree.ids.set(entry.id, entry.open);
    }
    for (const mark of marks) this.#records.apply(mark);
    if (release) tree.owner = undefined;
    this.#trees.set(id, tree);
    for (const watcher of this.#watchers) if (watcher.tree === id && (epoch === undefined || release)) watcher.notify();
    return "stored";
  }

  #total({ account, unit }: Pick<Charge, "account" | "unit">): number {
    return this.#totals.get(`${account} ${unit}`) ?? 0;
  }

  #list(query: TreeQuery): TreeSummary[] {
    const { updatedBefore = Infinity, before, limit } = query;
    const [open, words] = [openKindsIn(query), searchWordsIn(query)];
    const newestFirst = [...this.#trees.values()].toReversed();
    return newestFirst
      .slice(newestFirst.findIndex(({ id }) => id === before) + 1)
      .filter((tree) => tree.updatedAt < updatedBefore)
      .filter((tree) => COMPARED.every((field) => (query[field] ?? tree[field]) === tree[field]))
      .filter(({ ids }) => open.every((kinds) => [...ids.values()].some((kind) => kinds.includes(kind))))
      .filter((tree) => words.every((word) => searchTextOf(tree).includes(word)))
      .slice(0, limit)
      .map(({ id, agent, title, principal, bodies, status, createdAt, updatedAt }) => ({
        id,
        agent,
        title,
        ...(principal !== undefined && { principal }),
        cursor: bodies.length,
        status,
        createdAt,
        updatedAt,
      }));
  }
}
