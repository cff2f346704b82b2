import { holderOf } from "../postgres/records.ts";

export type Row = Record<string, unknown>;

/** How a Postgres table is filled. */
export interface Table {
  name: string;
  /** The SQLite tables whose rows it takes. */
  from: readonly string[];
  /** Fields that the Postgres table lacks are dropped. */
  select: string;
  /** The columns that SQLite does not have, or has in another form. */
  derive?: (row: Row) => Row;
}

function whole(name: string, more = "", derive?: Table["derive"]): Table {
  return { name, from: [name], select: `SELECT *${more && `, ${more}`} FROM ${name}`, derive };
}

function subjectIn({ body }: Row): Row {
  const subject = JSON.parse(String(body));
  return { holder: holderOf(subject), definition: subject.definition, is_earned: subject.isEarned ?? false };
}

function subscriptionIn({ target, dueAt, ...row }: Row): Row {
  const body = { ...row, target: JSON.parse(String(target)), dueAt: dueAt ?? undefined };
  return { due_at: dueAt, body: JSON.stringify(body) };
}

/** Its other columns come from the journals. The owner is left behind: none is alive. */
export const TREES: Table = {
  name: "trees",
  from: ["trees"],
  select: `SELECT key, id, agent, title, searchText AS search_text, principal, request, status, createdAt AS created_at,
    updatedAt AS updated_at, cursor, head, epoch FROM trees ORDER BY key`,
};

/** In an order that the foreign keys allow. */
export const TABLES: readonly Table[] = [
  TREES,
  whole("events"),
  { name: "blobs", from: ["blobs", "blob_uses"], select: "SELECT * FROM blob_uses JOIN blobs USING (hash)" },
  whole("ids"),
  whole("totals"),
  whole("approvals", "", subjectIn),
  whole("streaks", "", subjectIn),
  whole("labels"),
  whole("keys"),
  whole("sessions", "expiresAt AS expires_at"),
  whole("subscriptions", "", subscriptionIn),
  {
    name: "deliveries",
    from: ["deliveries", "delivery_contents"],
    select: `SELECT d.*, receivedAt AS received_at, dueAt AS due_at, c.body AS content
      FROM deliveries AS d LEFT JOIN delivery_contents AS c USING (id) ORDER BY place`,
  },
  whole("bookmarks"),
  whole("spend", "0 AS shard"),
  whole("tallies", "0 AS shard"),
];
