import type { DeliveryContent, DeliveryStore } from "../../core/delivery.ts";
import { isRecord, type JsonObject } from "../../core/json.ts";
import { keyDigestOf } from "../indexing.ts";
import { bodies, type Database, whereOf } from "./database.ts";

const UNIQUE_VIOLATION = "23505";
const ADD =
  "INSERT INTO deliveries VALUES (DEFAULT, $1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT DO NOTHING RETURNING id";
const CHANGE = `UPDATE deliveries SET status = $2, due_at = $3, slot = $4, revision = $5, body = $6
  WHERE id = $1 AND revision = ANY ($7) RETURNING id`;
const DUE = `SELECT body FROM deliveries AS d WHERE trigger = $1 AND status = 'pending' AND due_at <= $2 AND NOT EXISTS (
    SELECT FROM deliveries
    WHERE trigger = d.trigger AND key = d.key AND status IN ('pending', 'working') AND (status = 'working' OR place < d.place)
  ) ORDER BY place LIMIT $3`;
const OVER = "received_at < $1 AND status IN ('handled', 'ignored')";

export function postgresDeliveries(database: Database): DeliveryStore {
  const { query } = database;
  return {
    async add(delivery, content) {
      const { id, trigger, status, receivedAt, dueAt, slot, revision } = delivery;
      const row = [id, trigger, keyDigestOf(delivery), status, receivedAt, dueAt, slot, revision];
      return (await query(ADD, [...row, JSON.stringify(delivery), content && JSON.stringify(content)])).length > 0;
    },
    change: (delivery, replaces) =>
      database.attempt(async (inside, isRetry) => {
        const { id, status, dueAt, slot, revision } = delivery;
        const expected = isRetry ? [replaces, revision] : [replaces];
        try {
          return (
            (await inside(CHANGE, [id, status, dueAt, slot, revision, JSON.stringify(delivery), expected])).length > 0
          );
        } catch (error) {
          if (isRecord(error) && error.code === UNIQUE_VIOLATION) return false;
          throw error;
        }
      }),
    list({ trigger, status, prefix, before, limit }) {
      const { where, values } = whereOf({
        "trigger = ?": trigger,
        "status = ?": status,
        "id >= ? AND id < ? || chr(1114111)": prefix,
        "place < (SELECT place FROM deliveries WHERE id = ?)": before,
      });
      return bodies(
        query(`SELECT body FROM deliveries ${where} ORDER BY place DESC LIMIT $${values.push(limit)}`, values),
      );
    },
    due: (trigger, dueBy, limit) => bodies(query(DUE, [trigger, dueBy, limit])),
    async count(trigger, status) {
      const text = "SELECT count(*)::integer FROM deliveries WHERE trigger = $1 AND status = $2";
      return (await query<{ count: number }>(text, [trigger, status]))[0]?.count ?? 0;
    },
    async content(id) {
      const text = "SELECT content AS body FROM deliveries WHERE id = $1 AND content IS NOT NULL";
      return (await bodies<DeliveryContent>(query(text, [id])))[0];
    },
    async prune(receivedBefore, what) {
      const forget = `UPDATE deliveries SET content = NULL WHERE ${OVER} AND content IS NOT NULL`;
      await query(what === "all" ? `DELETE FROM deliveries WHERE ${OVER}` : forget, [receivedBefore]);
    },
    bookmark: async (trigger) =>
      (await bodies<JsonObject>(query("SELECT body FROM bookmarks WHERE trigger = $1", [trigger])))[0],
    async putBookmark(trigger, bookmark) {
      const upsert = "INSERT INTO bookmarks VALUES ($1, $2) ON CONFLICT (trigger) DO UPDATE SET body = $2";
      await query(upsert, [trigger, JSON.stringify(bookmark)]);
    },
  };
}
