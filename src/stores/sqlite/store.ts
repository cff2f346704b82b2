import { realpathSync } from "node:fs";
import type { DatabaseSync } from "node:sqlite";
import type { DeliveryStore } from "../../core/delivery.ts";
import type { Charge, JournalEvent } from "../../core/journal/events.ts";
import type {
  ApiKey,
  HeldLabels,
  Session,
  SpendQuery,
  SpendRow,
  StandingApproval,
  Streak,
  Subscription,
  SubscriptionQuery,
  Tally,
} from "../../core/records.ts";
import type { Append, AppendResult, ChainReport, Reference, Store, TreeQuery, TreeSummary } from "../../core/store.ts";
import { opensFreeRead } from "../indexing.ts";
import { openDatabase, storeError } from "./database.ts";
import { sqliteDeliveries } from "./deliveries.ts";
import { ownersFolder } from "./files.ts";
import { GroupCommit } from "./group-commit.ts";
import { Journals, type TreeRow } from "./journals.ts";
import { listTrees } from "./list.ts";
import { Owners } from "./owners.ts";
import { Records } from "./records.ts";
import { Statements } from "./statements.ts";
import { listSubscriptions, putSubscription } from "./subscriptions.ts";
import { Watchers } from "./watchers.ts";

/** A store in one SQLite file on a local disk, which any number of processes may share, or in `":memory:"`. */
export async function openSqliteStore(path: string): Promise<Store> {
  try {
    return new SqliteStore(path, await openDatabase(path));
  } catch (error) {
    throw storeError("opened", path, error);
  }
}

/** Runs each query, and each change in a shared commit, on the tables' own classes. It keeps only what this process owns. */
class SqliteStore implements Store {
  readonly path: string | undefined;
  readonly deliveries: DeliveryStore;
  readonly #name: string;
  readonly #database: DatabaseSync;
  readonly #commits: GroupCommit;
  readonly #owners: Owners;
  readonly #sql: Statements;
  readonly #records: Records;
  readonly #journals: Journals;
  readonly #watchers: Watchers;
  /** The trees that this store owns. A row that names us for any other is left from a release that failed. */
  readonly #held = new Set<string>();

  constructor(path: string, database: DatabaseSync) {
    this.path = path === ":memory:" ? undefined : realpathSync(path);
    this.#name = path;
    this.#database = database;
    this.#sql = new Statements(database);
    this.#records = new Records(this.#sql);
    this.#commits = new GroupCommit(database);
    this.#owners = new Owners(this.path && ownersFolder(this.path));
    this.#journals = new Journals(this.#sql, this.#records, this.#owners);
    this.#watchers = new Watchers(this.#sql);
    this.deliveries = sqliteDeliveries(this.#sql, {
      read: (query) => this.#read(query),
      write: (change) => this.#write(change),
    });
  }

  async append(tree: string, append: Append): Promise<AppendResult> {
    const result = await this.#write(() => this.#journals.append(tree, append), !opensFreeRead(append));
    if (result === "stored" && append.after === 0 && append.epoch === 1) this.#held.add(tree);
    if (result === "stored" && append.release) this.#held.delete(tree);
    if (result === "stored" && append.epoch === undefined) this.#watchers.notify(tree);
    return result;
  }

  read(tree: string, after = 0, limit = -1): Promise<JournalEvent[]> {
    return this.#read(() => this.#journals.read(tree, after, limit));
  }

  watch(tree: string, onChange: () => void): () => void {
    return this.#watchers.add(tree, onChange);
  }

  async claim(id: string): Promise<number | undefined> {
    let isOurs = false;
    const claim = () => {
      const tree = this.#journals.tree(id);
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
    if ((await this.#read(() => this.#journals.tree(tree)?.epoch).catch(() => epoch)) === epoch)
      this.#held.delete(tree);
    await this.#write(() => this.#sql.run("UPDATE trees SET owner = NULL WHERE id = ? AND epoch = ?", tree, epoch));
  }

  hasLiveOwner(tree: string): Promise<boolean> {
    return this.#read(() => this.#isOwned(this.#journals.tree(tree)));
  }

  #isOwned(tree: TreeRow | undefined): boolean {
    if (!tree?.owner) return false;
    return tree.owner === this.#owners.self ? this.#held.has(tree.id) : this.#owners.isAlive(tree.owner);
  }

  list(query: TreeQuery = {}): Promise<TreeSummary[]> {
    return this.#read(() => listTrees(this.#sql, query));
  }

  find(prefix: string): Promise<Reference[]> {
    return this.#read(() => this.#journals.find(prefix));
  }

  total({ account, unit }: Pick<Charge, "account" | "unit">): Promise<number> {
    return this.#read(() => this.#journals.total(account, unit));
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
    return this.#write(
      () => !!this.#journals.tree(subscription.tree) && putSubscription(this.#sql, subscription, replaces),
    );
  }

  subscriptions(query: SubscriptionQuery): Promise<Subscription[]> {
    return this.#read(() => listSubscriptions(this.#sql, query));
  }

  async removeSubscription(tree: string, id: string): Promise<void> {
    await this.#write(() => this.#sql.run("DELETE FROM subscriptions WHERE tree = ? AND id = ?", tree, id));
  }

  hashes(tree: string): Promise<string[]> {
    return this.#read(() => this.#journals.hashes(tree));
  }

  verify(id: string): Promise<ChainReport> {
    return this.#read(() => {
      // One snapshot, so that an append by another process is not taken for damage.
      this.#database.exec("BEGIN");
      try {
        return this.#journals.verify(id);
      } finally {
        this.#database.exec("COMMIT");
      }
    });
  }

  remove(id: string, cursor: number): Promise<boolean> {
    return this.#write(() => {
      const tree = this.#journals.tree(id);
      if (!tree || tree.cursor !== cursor || this.#isOwned(tree)) return false;
      this.#journals.remove(tree);
      return true;
    });
  }

  async close(): Promise<void> {
    if (!this.#database.isOpen) return;
    this.#commits.flush();
    this.#watchers.close();
    this.#database.close();
    this.#owners.close();
  }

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
