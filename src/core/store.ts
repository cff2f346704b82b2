import type { DeliveryStore } from "./delivery.ts";
import type { Charge, Delta, JournalEvent, RestStatus, StampedEvent } from "./journal/events.ts";
import type { Log } from "./log.ts";
import type {
  ApiKey,
  HeldLabels,
  Mark,
  Session,
  SpendQuery,
  SpendRow,
  StandingApproval,
  Streak,
  Subscription,
  SubscriptionQuery,
  Tally,
} from "./records.ts";
import type { Shared } from "./shared.ts";

export interface Append {
  events: readonly StampedEvent[];
  /** Applied in order, in the same transaction. */
  marks?: readonly Mark[];
  /** The cursor of the last event that the writer has folded; 0 creates the tree. */
  after: number;
  /** Given by the owner. Inputs have none. With `after` 0 it must be 1, and the writer becomes the owner. */
  epoch?: number;
  /** Gives up ownership in the same transaction. */
  release?: boolean;
}

/** Anything but `stored` means that nothing was written. */
export type AppendResult =
  | "stored"
  /** The journal has events after `after`. */
  | "behind"
  /** The epoch is no longer the owner's. */
  | "fenced"
  /** A charge would have passed its cap. */
  | "over-cap";

export interface TreeSummary {
  id: string;
  agent: string;
  title: string;
  principal?: string;
  /** Of its last event. */
  cursor: number;
  /** `running` means that it has work to do, whether or not a process is doing it. */
  status: RestStatus | "running";
  createdAt: number;
  updatedAt: number;
}

export interface TreeQuery {
  status?: TreeSummary["status"];
  agent?: string;
  principal?: string;
  /** Only trees whose first event has this digest. */
  request?: string;
  /** Only trees with a wait that is still open. */
  hasOpenWait?: boolean;
  /** Only trees with an open timer, due or not. */
  hasOpenTimer?: boolean;
  /** Only trees with a write that is unsettled, or still in flight. */
  hasUnsettled?: boolean;
  /** Only trees with an open approval or question, or with a write that is unsettled or still in flight. */
  mayNeedPerson?: boolean;
  /** Only trees whose title, id, agent and principal between them hold each of its words, in any case. */
  search?: string;
  updatedBefore?: number;
  /** Only trees older than this one, to get the next page. */
  before?: string;
  limit?: number;
}

export interface Reference {
  id: string;
  tree: string;
}

export interface ChainReport {
  events: number;
  /** The last hash. Keep it elsewhere to detect a later rewrite. */
  head: string;
  damage?: { cursor: number; problem: string };
}

/** What a store has whose processes may be on many machines. */
export interface Cluster {
  /** What a tree that this process ties to its disk gets as its home. Empty in a process that only looks. */
  readonly machine: string;
  /** The machine that has the tree's workspace, if it has used one. */
  homeOf(tree: string): Promise<string | undefined>;
  readonly shared: Shared;
  /** The database is away, and work is waiting for it. */
  isCutOff(): boolean;
  logTo(log: Log): void;
  /** Shows a delta to the other processes. It may be lost. */
  broadcast(tree: string, delta: Delta): void;
  onDelta(listener: (tree: string, delta: Delta) => void): () => void;
}

/** Holds one journal for each tree of runs, named by its root. Every method rejects with a `FairleadError`. */
export interface Store {
  /** Its file, if it has one. */
  readonly path?: string;
  readonly cluster?: Cluster;
  /** Atomic, and resolves only once the events are durable. */
  append(tree: string, append: Append): Promise<AppendResult>;
  /** The events after a cursor, or the first `limit` of them, upcast to the current version. */
  read(tree: string, after?: number, limit?: number): Promise<JournalEvent[]>;
  /** Calls back some time after another writer appends. It may also call back for nothing. */
  watch(tree: string, onChange: () => void): () => void;

  /** Raises the epoch and returns it, unless a live owner has the tree. */
  claim(tree: string): Promise<number | undefined>;
  release(tree: string, epoch: number): Promise<void>;
  hasLiveOwner(tree: string): Promise<boolean>;

  /** Newest first. */
  list(query?: TreeQuery): Promise<TreeSummary[]>;
  /** The first ten ids, in order, that start with the prefix. Of calls, only the writes that started are found. */
  find(prefix: string): Promise<Reference[]>;
  /** What has been charged to an account in one unit. */
  total(charge: Pick<Charge, "account" | "unit">): Promise<number>;

  /** Oldest first, expired ones included. With a query, only the tool's, and none that is limited to another run. */
  approvals(query?: { tool: string; run: string }): Promise<StandingApproval[]>;
  /** Says whether there was one to remove. */
  revoke(approval: string): Promise<boolean>;
  /** Those of at least this length, by id. */
  streaks(length: number): Promise<Streak[]>;
  /** Puts an approval in the place of a streak, unless that has been broken since it was read. */
  redeem(streak: Streak, approval: StandingApproval): Promise<boolean>;
  /** The counters of one tool or of all, in any order. They outlive the trees that made them. */
  tallies(tool?: string): Promise<Tally[]>;

  /** By day, and within one in any order. The rows outlive the trees that made them. */
  spend(query: SpendQuery): Promise<SpendRow[]>;

  /** They may have expired. */
  labels(principal: string): Promise<HeldLabels | undefined>;

  /** Adds a key with the hash of its token, or without one replaces the key that has its id. */
  putKey(key: ApiKey, hash?: string): Promise<void>;
  /** Oldest first. With a hash, only the key that has it. */
  keys(hash?: string): Promise<ApiKey[]>;

  /** Adds a session under the hash of its token, or replaces it. Drops those that expired before its `createdAt`. */
  putSession(hash: string, session: Session): Promise<void>;
  /** It may have expired. */
  session(hash: string): Promise<Session | undefined>;
  /** Oldest first. They may have expired. */
  sessions(): Promise<(Session & { hash: string })[]>;
  /** Removes it, atomically: of two takers, one gets it. */
  takeSession(hash: string): Promise<Session | undefined>;

  /**
   * Adds a subscription, or with `replaces` changes the one that has that revision. Says whether it did: it does not if
   * the id is taken, the revision is another, or the tree is gone.
   */
  putSubscription(subscription: Subscription, replaces?: string): Promise<boolean>;
  /** A tree's by id, and due ones by how long they have been due. */
  subscriptions(query: SubscriptionQuery): Promise<Subscription[]>;
  removeSubscription(tree: string, id: string): Promise<void>;

  readonly deliveries: DeliveryStore;

  /** The hash of each event, in cursor order. Each covers the stored bytes of its event and all before it. */
  hashes(tree: string): Promise<string[]>;
  verify(tree: string): Promise<ChainReport>;
  /** Removes a whole tree, its subscriptions and the approvals limited to it, unless it has events after the cursor or a live owner. */
  remove(tree: string, cursor: number): Promise<boolean>;
  close(): Promise<void>;
}
