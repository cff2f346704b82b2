import { realpathSync } from "node:fs";
import type { DatabaseSync } from "node:sqlite";
import type { DeliveryStore } from "../../core/delivery.ts";
import { FairleadError, messageOf } from "../../core/errors.ts";
import type { Charge, JournalEvent, StampedEvent } from "../../core/journal/events.ts";
import { TOLERANCE } from "../../core/limits.ts";
import type {
  ApiKey,
  Append,
  AppendResult,
  ChainReport,
  HeldLabels,
  Reference,
  Session,
  SpendQuery,
  SpendRow,
  StandingApproval,
  Store,
  Streak,
  Subscription,
  SubscriptionQuery,
  Tally,
  TreeQuery,
  TreeSummary,
} from "../../core/store.ts";
import { decode, encode, link, verifyChain } from "../codec.ts";
import { indexEntry, opensFreeRead, searchTextOf, statusAfter, titleIn } from "../indexing.ts";
import { openDatabase } from "./database.ts";
import { sqliteDeliveries } from "./deliveries.ts";
import { ownersFolder } from "./files.ts";
import { GroupCommit } from "./group-commit.ts";
import { listTrees } from "./list.ts";
import { Owners } from "./owners.ts";
import { Records } from "./records.ts";
import { LIMIT, Statements } from "./statements.ts";
import { listSubscriptions, putSubscription } from "./subscriptions.ts";

interface TreeRow extends Pick<TreeSummary, "id" | "status"> {
  key: number;
  cursor: number;
  head: string;
  epoch: number;
  owner: string | null;
}

interface EventRow {
  cursor: number;
  body: string;
  hash: string;
}

const POLL_MS = 100;

/** A store in one SQLite file on a local disk, which any number of processes may share, or in `":memory:"`. */
export async function openSqliteStore(path: string): Promise<Store> {
  try {
    return new SqliteStore(path, await openDatabase(path));
  } catch (error) {
    throw storeError("opened", path, error);
  }
}

function storeError(verb: string, path: string, cause: unknown): FairleadError {
  if (cause instanceof FairleadError) return cause;
  return new FairleadError("store", `The journal ${path} could not be ${verb}: ${messageOf(cause)}.`, { cause });
}

class SqliteStore implements Store {
  readonly path: string | undefined;
  readonly deliveries: DeliveryStore;
  readonly #name: string;
  readonly #database: DatabaseSync;
  readonly #commits: GroupCommit;
  readonly #owners: Owners;
  readonly #sql: Statements;
  readonly #records: Records;
  /** The trees that this store owns. A row that names us for any other is left from a release that failed. */
  readonly #held = new Set<string>();
  readonly #watchers = new Set<{ tree: string; onChange(): void }>();
  #poll: NodeJS.Timeout | undefined;
  #dataVersion: number | undefined;

  constructor(path: string, database: DatabaseSync) {
    this.path = path === ":memory:" ? undefined : realpathSync(path);
    this.#name = path;
    this.#database = database;
    this.#sql = new Statements(database);
    this.#records = new Records(this.#sql);
    this.#commits = new GroupCommit(database);
    this.#owners = new Owners(this.path && ownersFolder(this.path));
    this.deliveries = sqliteDeliveries(this.#sql, {
      read: (query) => this.#read(query),
      write: (change) => this.#write(change),
    });
  }

  async append(tree: string, append: Append): Promise<AppendResult> {
    const result = await this.#write(() => this.#append(tree, append), !opensFreeRead(append));
    if (result === "stored" && append.after === 0 && append.epoch === 1) this.#held.add(tree);
    if (result === "stored" && append.release) this.#held.delete(tree);
    if (result === "stored" && append.epoch === undefined) {
      for (const watcher of this.#watchers) if (watcher.tree === tree) watcher.onChange();
    }
    return result;
  }

  #append(id: string, { events, marks = [], after, epoch, release }: Append): AppendResult {
    const existing = this.#tree(id);
    if (!existing && after > 0) throw new FairleadError("not_found", `The run ${id} is no longer in the store.`);
    if (!existing && epoch === 1) this.#owners.announce();
    else if (epoch !== undefined && (existing?.epoch !== epoch || existing.owner === null)) return "fenced";
    if ((existing?.cursor ?? 0) !== after) return "behind";
    if (!this.#charge(events.flatMap(({ charges = [] }) => charges))) return "over-cap";

    const tree = existing ?? this.#create(id, events, epoch);
    let { cursor, head, status } = tree;
    for (const event of events) {
      const { body, blobs } = encode(event);
      head = link(head, body);
      status = statusAfter(id, status, event);
      this.#sql.run("INSERT INTO events VALUES (?, ?, ?, ?)", tree.key, ++cursor, body, head);
      for (const [hash, text] of blobs) {
        this.#sql.run("INSERT OR IGNORE INTO blobs VALUES (?, ?)", hash, text);
        this.#sql.run("INSERT OR IGNORE INTO blob_uses VALUES (?, ?)", tree.key, hash);
      }
      const entry = indexEntry(event);
      if (entry?.isNew) this.#sql.run("INSERT OR REPLACE INTO ids VALUES (?, ?, ?)", entry.id, tree.key, entry.open);
      else if (entry) this.#sql.run("UPDATE ids SET open = ? WHERE id = ?", entry.open, entry.id);
    }
    for (const mark of marks) this.#records.apply(mark);
    const [updatedAt, owner] = [Math.floor(events.at(-1)?.at ?? 0), release ? null : tree.owner];
    this.#sql.run(
      "UPDATE trees SET cursor = ?, head = ?, updatedAt = ?, owner = ? WHERE key = ?",
      cursor,
      head,
      updatedAt,
      owner,
      tree.key,
    );
    if (status !== tree.status) this.#sql.run("UPDATE trees SET status = ? WHERE key = ?", status, tree.key);
    return "stored";
  }

  #create(id: string, events: readonly StampedEvent[], epoch = 0): TreeRow {
    const [first] = events;
    if (first?.type !== "run.started") throw new Error("a journal must begin with run.started");
    const title = titleIn(events);
    const { lastInsertRowid } = this.#sql.run(
      "INSERT INTO trees (id, agent, title, searchText, principal, request, status, createdAt, updatedAt, cursor, head, epoch) VALUES (?, ?, ?, ?, ?, ?, 'running', ?, 0, 0, '', ?)",
      id,
      first.agent,
      title,
      searchTextOf({ title, id, agent: first.agent, principal: first.principal?.id }),
      first.principal?.id ?? null,
      first.request ?? null,
      Math.floor(first.at),
      epoch,
    );
    return {
      key: Number(lastInsertRowid),
      id,
      status: "running",
      cursor: 0,
      head: id,
      epoch,
      owner: epoch > 0 ? this.#owners.self : null,
    };
  }

  /** Applies all the charges, or none if one would pass its cap. */
  #charge(charges: Charge[]): boolean {
    if (charges.length === 0) return true;
    const fits = ({ account, unit, cap }: Charge) => {
      const same = charges.filter((other) => other.account === account && other.unit === unit);
      return (
        cap === undefined ||
        same.reduce((sum, { amount }) => sum + amount, this.#total(account, unit)) <= cap + TOLERANCE
      );
    };
    if (!charges.every(fits)) return false;
    for (const { account, unit, amount } of charges) {
      this.#sql.run(
        "INSERT INTO totals VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET amount = amount + excluded.amount",
        account,
        unit,
        amount,
      );
    }
    return true;
  }

  read(tree: string, after = 0, limit = -1): Promise<JournalEvent[]> {
    return this.#read(() =>
      this.#events(tree, after, limit).map(({ cursor, body }) => decode(cursor, body, this.#blob)),
    );
  }

  watch(tree: string, onChange: () => void): () => void {
    const watcher = { tree, onChange };
    this.#watchers.add(watcher);
    this.#poll ??= setInterval(() => this.#lookForChanges(), POLL_MS).unref();
    return () => this.#watchers.delete(watcher);
  }

  #lookForChanges(): void {
    if (this.#watchers.size === 0) {
      clearInterval(this.#poll);
      this.#poll = this.#dataVersion = undefined;
      return;
    }
    const seen = this.#dataVersion;
    try {
      this.#dataVersion = this.#sql.all<{ data_version: number }>("PRAGMA data_version")[0]?.data_version;
    } catch {
      // The watchers' own reads will report what is wrong.
      this.#dataVersion = NaN;
    }
    if (this.#dataVersion !== seen) for (const watcher of this.#watchers) watcher.onChange();
  }

  async claim(id: string): Promise<number | undefined> {
    let isOurs = false;
    const claim = () => {
      const tree = this.#tree(id);
      if (!tree || this.#isOwned(tree)) return undefined;
      this.#owners.announce();
      this.#sql.run("UPDATE trees SET epoch = epoch + 1, owner = ? WHERE key = ?", this.#owners.self, tree.key);
      this.#held.add(id);
      isOurs = true;
      return tree.epoch + 1;
    };
    return this.#write(claim).catch((error: unknown) => {
      if (isOurs) this.#held.delete(id);
      throw error;
    });
  }

  async release(tree: string, epoch: number): Promise<void> {
    if ((await this.#read(() => this.#tree(tree)?.epoch).catch(() => epoch)) === epoch) this.#held.delete(tree);
    await this.#write(() => this.#sql.run("UPDATE trees SET owner = NULL WHERE id = ? AND epoch = ?", tree, epoch));
  }

  hasLiveOwner(tree: string): Promise<boolean> {
    return this.#read(() => this.#isOwned(this.#tree(tree)));
  }

  #isOwned(tree: TreeRow | undefined): boolean {
    if (!tree?.owner) return false;
    return tree.owner === this.#owners.self ? this.#held.has(tree.id) : this.#owners.isAlive(tree.owner);
  }

  list(query: TreeQuery = {}): Promise<TreeSummary[]> {
    return this.#read(() => listTrees(this.#sql, query));
  }

  find(prefix: string): Promise<Reference[]> {
    const sql = `SELECT ids.id, trees.id AS tree FROM ids JOIN trees ON key = ids.tree
                 WHERE ids.id >= ? AND ids.id < ? ORDER BY ids.id LIMIT 10`;
    return this.#read(() => this.#sql.all<Reference>(sql, prefix, `${prefix}\u{10FFFF}`).map((row) => ({ ...row })));
  }

  total({ account, unit }: Pick<Charge, "account" | "unit">): Promise<number> {
    return this.#read(() => this.#total(account, unit));
  }

  approvals(query?: { tool: string; run: string }): Promise<StandingApproval[]> {
    return this.#read(() => this.#records.approvals(query));
  }

  revoke(approval: string): Promise<boolean> {
    return this.#write(() => this.#records.revoke(approval));
  }

  streaks(length: number): Promise<Streak[]> {
    return this.#read(() => this.#records.streaks(length));
  }

  redeem(streak: Streak, approval: StandingApproval): Promise<boolean> {
    return this.#write(() => this.#records.redeem(streak, approval));
  }

  tallies(tool?: string): Promise<Tally[]> {
    return this.#read(() => this.#records.tallies(tool));
  }

  spend(query: SpendQuery): Promise<SpendRow[]> {
    return this.#read(() => this.#records.spend(query));
  }

  labels(principal: string): Promise<HeldLabels | undefined> {
    return this.#read(() => this.#records.labels(principal));
  }

  putKey(key: ApiKey, hash?: string): Promise<void> {
    return this.#write(() => this.#records.putKey(key, hash));
  }

  keys(hash?: string): Promise<ApiKey[]> {
    return this.#read(() => this.#records.keys(hash));
  }

  putSession(hash: string, session: Session): Promise<void> {
    return this.#write(() => this.#records.putSession(hash, session));
  }

  session(hash: string): Promise<Session | undefined> {
    return this.#read(() => this.#records.session(hash));
  }

  sessions(): Promise<(Session & { hash: string })[]> {
    return this.#read(() => this.#records.sessions());
  }

  takeSession(hash: string): Promise<Session | undefined> {
    return this.#write(() => this.#records.takeSession(hash));
  }

  putSubscription(subscription: Subscription, replaces?: string): Promise<boolean> {
    return this.#write(() => !!this.#tree(subscription.tree) && putSubscription(this.#sql, subscription, replaces));
  }

  subscriptions(query: SubscriptionQuery): Promise<Subscription[]> {
    return this.#read(() => listSubscriptions(this.#sql, query));
  }

  async removeSubscription(tree: string, id: string): Promise<void> {
    await this.#write(() => this.#sql.run("DELETE FROM subscriptions WHERE tree = ? AND id = ?", tree, id));
  }

  hashes(tree: string): Promise<string[]> {
    return this.#read(() => this.#events(tree, 0).map(({ hash }) => hash));
  }

  verify(id: string): Promise<ChainReport> {
    return this.#read(() => {
      // One snapshot, so that an append by another process is not taken for damage.
      this.#database.exec("BEGIN");
      try {
        return verifyChain(this.#tree(id) ?? { id, cursor: 1, head: "" }, this.#events(id, 0), this.#blob);
      } finally {
        this.#database.exec("COMMIT");
      }
    });
  }

  remove(id: string, cursor: number): Promise<boolean> {
    return this.#write(() => {
      const tree = this.#tree(id);
      if (!tree || tree.cursor !== cursor || this.#isOwned(tree)) return false;
      for (const row of this.#events(id, 0)) {
        const entry = indexEntry(decode(row.cursor, row.body, this.#blob));
        if (entry?.isNew) this.#sql.run("DELETE FROM ids WHERE id = ?", entry.id);
      }
      for (const { hash } of this.#sql.all<{ hash: string }>(
        "DELETE FROM blob_uses WHERE tree = ? RETURNING hash",
        tree.key,
      )) {
        this.#sql.run(
          "DELETE FROM blobs WHERE hash = ? AND NOT EXISTS (SELECT 1 FROM blob_uses WHERE hash = blobs.hash)",
          hash,
        );
      }
      this.#records.forgetRun(id);
      this.#sql.run("DELETE FROM subscriptions WHERE tree = ?", id);
      this.#sql.run("DELETE FROM events WHERE tree = ?", tree.key);
      this.#sql.run("DELETE FROM trees WHERE key = ?", tree.key);
      return true;
    });
  }

  async close(): Promise<void> {
    if (!this.#database.isOpen) return;
    this.#commits.flush();
    clearInterval(this.#poll);
    this.#database.close();
    this.#owners.close();
  }

  #tree(id: string): TreeRow | undefined {
    return this.#sql.all<TreeRow>("SELECT key, id, status, cursor, head, epoch, owner FROM trees WHERE id = ?", id)[0];
  }

  #events(tree: string, after: number, limit = -1): EventRow[] {
    const sql = `SELECT cursor, body, hash FROM events WHERE tree = (SELECT key FROM trees WHERE id = ?)
                 AND cursor > ? ORDER BY cursor ${LIMIT}`;
    return this.#sql.all(sql, tree, after, limit);
  }

  #total(account: string, unit: string): number {
    return (
      this.#sql.all<{ amount: number }>("SELECT amount FROM totals WHERE account = ? AND unit = ?", account, unit)[0]
        ?.amount ?? 0
    );
  }

  readonly #blob = (hash: string) =>
    this.#sql.all<{ body: string }>("SELECT body FROM blobs WHERE hash = ?", hash)[0]?.body;

  async #read<T>(query: () => T): Promise<T> {
    try {
      return query();
    } catch (error) {
      throw storeError("read", this.#name, error);
    }
  }

  #write<T>(change: () => T, needsSync = true): Promise<T> {
    return this.#commits.write(change, needsSync).catch((error: unknown) => {
      throw storeError("written", this.#name, error);
    });
  }
}
