import type { Subscription, SubscriptionQuery } from "../../core/records.ts";
import { LIMIT, type Statements } from "./statements.ts";

type Row = Omit<Subscription, "target" | "dueAt"> & { target: string; dueAt: number | null };

const DUE = `SELECT * FROM subscriptions AS s WHERE kind = ? AND dueAt <= ?
  AND cursor < (SELECT cursor FROM trees WHERE id = s.tree) ORDER BY dueAt ${LIMIT}`;
const UNFINISHED = "SELECT * FROM subscriptions WHERE instr(kind, ?) = 1 AND (dueAt IS NOT NULL OR failures > 0)";
const INSERT = `INSERT OR IGNORE INTO subscriptions (kind, target, cursor, failures, dueAt, revision, tree, id)
  VALUES (?, ?, ?, ?, ?, ?, ?, ?)`;
const UPDATE = `UPDATE subscriptions SET kind = ?, target = ?, cursor = ?, failures = ?, dueAt = ?, revision = ?
  WHERE tree = ? AND id = ? AND revision = ?`;

export function putSubscription(sql: Statements, subscription: Subscription, replaces: string | undefined): boolean {
  const { tree, id, kind, target, cursor, failures, dueAt = null, revision } = subscription;
  const values = [kind, JSON.stringify(target), cursor, failures, dueAt, revision, tree, id];
  return (replaces === undefined ? sql.run(INSERT, ...values) : sql.run(UPDATE, ...values, replaces)).changes > 0;
}

export function listSubscriptions(sql: Statements, query: SubscriptionQuery): Subscription[] {
  const rows =
    "tree" in query
      ? sql.all<Row>("SELECT * FROM subscriptions WHERE tree = ? ORDER BY id", query.tree)
      : "kindPrefix" in query
        ? sql.all<Row>(UNFINISHED, query.kindPrefix)
        : sql.all<Row>(DUE, query.kind, query.dueBy, query.limit);
  return rows.map(({ target, dueAt, ...row }) => ({
    ...row,
    target: JSON.parse(target),
    ...(dueAt !== null && { dueAt }),
  }));
}
