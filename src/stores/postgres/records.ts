import type { HeldLabels, Mark, Streak, Subject, Subscription, SubscriptionQuery } from "../../core/records.ts";
import type { Store } from "../../core/store.ts";
import { labelsAfter } from "../indexing.ts";
import { bodies, type Database, type Query, whereOf } from "./database.ts";

const EVERY_RUN = "";

/** Whose approval or streak it is. */
export const holderOf = ({ agent, principal }: Subject) => JSON.stringify([agent, principal ?? null]);

/** Of a mark that is not a sum. The caller holds the transaction. */
export async function applyMark(query: Query, mark: Mark): Promise<void> {
  if (mark.type === "granted") {
    const { approval } = mark;
    const { id, tool, run = EVERY_RUN, definition, isEarned = false } = approval;
    const values = [id, tool, run, holderOf(approval), definition, isEarned, JSON.stringify(approval)];
    await query("INSERT INTO approvals VALUES (DEFAULT, $1, $2, $3, $4, $5, $6, $7)", values);
  } else if (mark.type === "extended") {
    const { streak } = mark;
    await query(
      "INSERT INTO streaks VALUES ($1, $2, $3, $4, 1, $5) ON CONFLICT (id) DO UPDATE SET length = streaks.length + 1, body = $5",
      [streak.id, streak.tool, holderOf(streak), streak.definition, JSON.stringify(streak)],
    );
  } else if (mark.type === "broken") {
    await query("DELETE FROM streaks WHERE tool = $1", [mark.tool]);
    if (mark.lapses) await query("DELETE FROM approvals WHERE tool = $1 AND is_earned", [mark.tool]);
  } else if (mark.type === "defined") {
    const outdated = "WHERE tool = $1 AND holder = $2 AND definition <> $3";
    const values = [mark.subject.tool, holderOf(mark.subject), mark.subject.definition];
    await query(`WITH s AS (DELETE FROM streaks ${outdated}) DELETE FROM approvals ${outdated}`, values);
  } else if (mark.type === "labelled") {
    // This locks the row, whether or not it was there.
    const lock =
      "INSERT INTO labels VALUES ($1, 'null') ON CONFLICT (principal) DO UPDATE SET body = labels.body RETURNING body";
    const [held] = await bodies<HeldLabels | undefined>(query(lock, [mark.principal]));
    await query("UPDATE labels SET body = $2 WHERE principal = $1", [
      mark.principal,
      JSON.stringify(labelsAfter(held, mark)),
    ]);
  } else if (mark.type === "subscribed") await putSubscription(query, mark.subscription);
}

type Records = Pick<
  Store,
  | "approvals"
  | "revoke"
  | "streaks"
  | "redeem"
  | "labels"
  | "total"
  | "putKey"
  | "keys"
  | "putSession"
  | "session"
  | "sessions"
  | "takeSession"
  | "putSubscription"
  | "subscriptions"
  | "removeSubscription"
>;

/** The tables that span runs. */
export function postgresRecords(database: Database): Records {
  const { query } = database;
  const first = async <T>(text: string, ...values: unknown[]) => (await bodies<T>(query(text, values)))[0];
  return {
    approvals(wanted) {
      const { where, values } = whereOf({
        "tool = ?": wanted?.tool,
        "run = ANY (?)": wanted && [wanted.run, EVERY_RUN],
      });
      return bodies(query(`SELECT body FROM approvals ${where} ORDER BY key`, values));
    },
    revoke: async (id) => (await query("DELETE FROM approvals WHERE id = $1 RETURNING id", [id])).length > 0,
    async streaks(least) {
      const rows = await query<{ body: string; length: number }>(
        "SELECT body, length FROM streaks WHERE length >= $1 ORDER BY id",
        [least],
      );
      return rows.map(({ body, length }): Streak => ({ ...JSON.parse(body), length }));
    },
    redeem: ({ id, length }, approval) =>
      database.transaction(async (inside) => {
        const [stands] = await inside("DELETE FROM streaks WHERE id = $1 AND length >= $2 RETURNING id", [id, length]);
        if (stands) await applyMark(inside, { type: "granted", approval });
        return stands !== undefined;
      }),
    labels: (principal) => first("SELECT body FROM labels WHERE principal = $1", principal),
    async total({ account, unit }) {
      const [row] = await query<{ amount: number }>("SELECT amount FROM totals WHERE account = $1 AND unit = $2", [
        account,
        unit,
      ]);
      return row?.amount ?? 0;
    },

    async putKey(key, hash) {
      const values = [key.id, JSON.stringify(key)];
      if (hash === undefined) await query("UPDATE keys SET body = $2 WHERE id = $1", values);
      else
        await query("INSERT INTO keys VALUES (DEFAULT, $1, $3, $2) ON CONFLICT (hash) DO NOTHING", [...values, hash]);
    },
    keys(hash) {
      const { where, values } = whereOf({ "hash = ?": hash });
      return bodies(query(`SELECT body FROM keys ${where} ORDER BY key`, values));
    },

    async putSession(hash, session) {
      await query("DELETE FROM sessions WHERE expires_at < $1", [session.createdAt]);
      const upsert =
        "INSERT INTO sessions VALUES (DEFAULT, $1, $2, $3) ON CONFLICT (hash) DO UPDATE SET expires_at = $2, body = $3";
      await query(upsert, [hash, session.expiresAt, JSON.stringify(session)]);
    },
    session: (hash) => first("SELECT body FROM sessions WHERE hash = $1", hash),
    async sessions() {
      const rows = await query<{ hash: string; body: string }>("SELECT hash, body FROM sessions ORDER BY key");
      return rows.map(({ hash, body }) => ({ ...JSON.parse(body), hash }));
    },
    takeSession: (hash) => first("DELETE FROM sessions WHERE hash = $1 RETURNING body", hash),

    putSubscription: (subscription, replaces) =>
      database.attempt((inside, isRetry) => putSubscription(inside, subscription, replaces, isRetry)),
    subscriptions: (wanted) => bodies(query(...subscriptionsQuery(wanted))),
    async removeSubscription(tree, id) {
      await query("DELETE FROM subscriptions WHERE tree = $1 AND id = $2", [tree, id]);
    },
  };
}

/** On a retry, finding our own revision means that the first try got through. */
async function putSubscription(
  query: Query,
  subscription: Subscription,
  replaces?: string,
  isRetry = false,
): Promise<boolean> {
  const { tree, id, kind, cursor, failures, dueAt, revision } = subscription;
  const values = [tree, id, kind, cursor, failures, dueAt, revision, JSON.stringify(subscription)];
  const insert = `INSERT INTO subscriptions SELECT id, $2, $3, $4, $5, $6, $7, $8 FROM trees WHERE id = $1 FOR KEY SHARE
    ON CONFLICT DO NOTHING RETURNING id`;
  const update = `UPDATE subscriptions SET kind = $3, cursor = $4, failures = $5, due_at = $6, revision = $7, body = $8
    WHERE tree = $1 AND id = $2 AND revision = ANY ($9) RETURNING id`;
  const expected = isRetry ? [replaces, revision] : [replaces];
  return (await (replaces === undefined ? query(insert, values) : query(update, [...values, expected]))).length > 0;
}

function subscriptionsQuery(wanted: SubscriptionQuery): [string, unknown[]] {
  if ("tree" in wanted) return ["SELECT body FROM subscriptions WHERE tree = $1 ORDER BY id", [wanted.tree]];
  if ("kindPrefix" in wanted)
    return [
      "SELECT body FROM subscriptions WHERE starts_with(kind, $1) AND (due_at IS NOT NULL OR failures > 0)",
      [wanted.kindPrefix],
    ];
  const due = `SELECT body FROM subscriptions AS s WHERE kind = $1 AND due_at <= $2
    AND cursor < (SELECT cursor FROM trees WHERE id = s.tree) ORDER BY due_at LIMIT $3`;
  return [due, [wanted.kind, wanted.dueBy, wanted.limit]];
}
