import type { DeliveryContent, DeliveryRecord, DeliveryStore } from "../../core/delivery.ts";
import type { JsonObject } from "../../core/json.ts";
import { keyDigestOf } from "../indexing.ts";
import { LIMIT, type Statements } from "./statements.ts";

/** How a store runs its queries, and its changes. */
interface Access {
  read<T>(query: () => T): Promise<T>;
  write<T>(change: () => T): Promise<T>;
}

const DUE = `SELECT body FROM deliveries AS d WHERE trigger = ? AND status = 'pending' AND dueAt <= ? AND NOT EXISTS (
    SELECT 1 FROM deliveries INDEXED BY open_deliveries
    WHERE trigger = d.trigger AND key = d.key AND status IN ('pending', 'working') AND (status = 'working' OR place < d.place)
  ) ORDER BY place ${LIMIT}`;
const OVER = "receivedAt < ? AND status IN ('handled', 'ignored')";

export function sqliteDeliveries(sql: Statements, access: Access): DeliveryStore {
  const bodies = <T>(text: string, ...values: (string | number)[]) =>
    access.read(() => sql.all<{ body: string }>(text, ...values).map(({ body }): T => JSON.parse(body)));
  return {
    add: (delivery, content) =>
      access.write(() => {
        const { id, trigger, status, receivedAt, dueAt = null, slot = null, revision } = delivery;
        const row = [id, trigger, keyDigestOf(delivery), status, receivedAt, dueAt, slot, revision];
        const insert = "INSERT OR IGNORE INTO deliveries VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
        const isAdded = sql.run(insert, ...row, JSON.stringify(delivery)).changes > 0;
        if (isAdded && content) sql.run("INSERT INTO delivery_contents VALUES (?, ?)", id, JSON.stringify(content));
        return isAdded;
      }),
    change: (delivery, replaces) =>
      access.write(() => {
        const { id, status, dueAt = null, slot = null, revision } = delivery;
        const update = `UPDATE OR IGNORE deliveries SET status = ?, dueAt = ?, slot = ?, revision = ?, body = ?
                        WHERE id = ? AND revision = ?`;
        return sql.run(update, status, dueAt, slot, revision, JSON.stringify(delivery), id, replaces).changes > 0;
      }),
    list({ trigger, status, prefix, before, limit }) {
      const filters = Object.entries({
        "trigger = ?": trigger,
        "status = ?": status,
        "id >= ?": prefix,
        "id < ?": prefix && `${prefix}\u{10FFFF}`,
        "place < (SELECT place FROM deliveries WHERE id = ?)": before,
      }).flatMap(([clause, value]) => (value === undefined ? [] : [{ clause, value }]));
      const where = ["TRUE", ...filters.map(({ clause }) => clause)].join(" AND ");
      const text = `SELECT body FROM deliveries WHERE ${where} ORDER BY place DESC ${LIMIT}`;
      return bodies<DeliveryRecord>(text, ...filters.map(({ value }) => value), limit);
    },
    due: (trigger, dueBy, limit) => bodies(DUE, trigger, dueBy, limit),
    count: (trigger, status) =>
      access.read(() => {
        const text = "SELECT count(*) AS count FROM deliveries WHERE trigger = ? AND status = ?";
        return sql.all<{ count: number }>(text, trigger, status)[0]?.count ?? 0;
      }),
    content: async (id) => (await bodies<DeliveryContent>("SELECT body FROM delivery_contents WHERE id = ?", id))[0],
    prune: (receivedBefore, what) =>
      access.write(() => {
        sql.run(`DELETE FROM delivery_contents WHERE id IN (SELECT id FROM deliveries WHERE ${OVER})`, receivedBefore);
        if (what === "all") sql.run(`DELETE FROM deliveries WHERE ${OVER}`, receivedBefore);
      }),
    bookmark: async (trigger) => (await bodies<JsonObject>("SELECT body FROM bookmarks WHERE trigger = ?", trigger))[0],
    putBookmark: (trigger, bookmark) =>
      access.write(
        () => void sql.run("INSERT OR REPLACE INTO bookmarks VALUES (?, ?)", trigger, JSON.stringify(bookmark)),
      ),
  };
}
