import { FairleadError } from "../../core/errors.ts";
import type { Charge, JournalEvent, StampedEvent } from "../../core/journal/events.ts";
import { TOLERANCE } from "../../core/limits.ts";
import type { Append, AppendResult, ChainReport, Reference, TreeSummary } from "../../core/store.ts";
import { decode, encode, link, verifyChain } from "../codec.ts";
import { indexEntry, searchTextOf, statusAfter, titleIn } from "../indexing.ts";
import type { Owners } from "./owners.ts";
import type { Records } from "./records.ts";
import { LIMIT, type Statements } from "./statements.ts";

export interface TreeRow extends Pick<TreeSummary, "id" | "status"> {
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

/** The tables that hold journals: trees, events, blobs, ids and totals. The caller holds the transaction. */
export class Journals {
  readonly #sql: Statements;
  readonly #records: Records;
  readonly #owners: Owners;

  constructor(sql: Statements, records: Records, owners: Owners) {
    this.#sql = sql;
    this.#records = records;
    this.#owners = owners;
  }

  tree(id: string): TreeRow | undefined {
    return this.#sql.all<TreeRow>("SELECT key, id, status, cursor, head, epoch, owner FROM trees WHERE id = ?", id)[0];
  }

  append(id: string, { events, marks = [], after, epoch, release }: Append): AppendResult {
    const existing = this.tree(id);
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

  read(tree: string, after: number, limit: number): JournalEvent[] {
    return this.#events(tree, after, limit).map(({ cursor, body }) => decode(cursor, body, this.#blob));
  }

  find(prefix: string): Reference[] {
    const sql = `SELECT ids.id, trees.id AS tree FROM ids JOIN trees ON key = ids.tree
                 WHERE ids.id >= ? AND ids.id < ? ORDER BY ids.id LIMIT 10`;
    return this.#sql.all<Reference>(sql, prefix, `${prefix}\u{10FFFF}`).map((row) => ({ ...row }));
  }

  total(account: string, unit: string): number {
    return (
      this.#sql.all<{ amount: number }>("SELECT amount FROM totals WHERE account = ? AND unit = ?", account, unit)[0]
        ?.amount ?? 0
    );
  }

  hashes(tree: string): string[] {
    return this.#events(tree, 0).map(({ hash }) => hash);
  }

  verify(id: string): ChainReport {
    return verifyChain(this.tree(id) ?? { id, cursor: 1, head: "" }, this.#events(id, 0), this.#blob);
  }

  /** With the records that are limited to it, and the blobs that no other tree uses. */
  remove({ id, key }: TreeRow): void {
    for (const row of this.#events(id, 0)) {
      const entry = indexEntry(decode(row.cursor, row.body, this.#blob));
      if (entry?.isNew) this.#sql.run("DELETE FROM ids WHERE id = ?", entry.id);
    }
    const used = this.#sql.all<{ hash: string }>("DELETE FROM blob_uses WHERE tree = ? RETURNING hash", key);
    for (const { hash } of used) {
      this.#sql.run(
        "DELETE FROM blobs WHERE hash = ? AND NOT EXISTS (SELECT 1 FROM blob_uses WHERE hash = blobs.hash)",
        hash,
      );
    }
    this.#records.forgetRun(id);
    this.#sql.run("DELETE FROM subscriptions WHERE tree = ?", id);
    this.#sql.run("DELETE FROM events WHERE tree = ?", key);
    this.#sql.run("DELETE FROM trees WHERE key = ?", key);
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
        same.reduce((sum, { amount }) => sum + amount, this.total(account, unit)) <= cap + TOLERANCE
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

  #events(tree: string, after: number, limit = -1): EventRow[] {
    const sql = `SELECT cursor, body, hash FROM events WHERE tree = (SELECT key FROM trees WHERE id = ?)
                 AND cursor > ? ORDER BY cursor ${LIMIT}`;
    return this.#sql.all(sql, tree, after, limit);
  }

  readonly #blob = (hash: string) =>
    this.#sql.all<{ body: string }>("SELECT body FROM blobs WHERE hash = ?", hash)[0]?.body;
}
