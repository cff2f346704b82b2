import type { TreeQuery, TreeSummary } from "../../core/store.ts";
import { openKindsIn, searchWordsIn } from "../indexing.ts";
import { type Query, whereOf } from "./database.ts";

type Row = Omit<TreeSummary, "principal"> & { principal: string | null };

const COLUMNS = 'id, agent, title, principal, cursor, status, created_at AS "createdAt", updated_at AS "updatedAt"';

/** Newest first. */
export async function listTrees(query: Query, wanted: TreeQuery): Promise<TreeSummary[]> {
  const words = searchWordsIn(wanted);
  const { where, values } = whereOf({
    "status = ?": wanted.status,
    "principal = ?": wanted.principal,
    "agent = ?": wanted.agent,
    "request = ?": wanted.request,
    "search_text LIKE ALL (?)":
      words.length > 0 ? words.map((word) => `%${word.replace(/[\\%_]/g, "\\$&")}%`) : undefined,
    "updated_at < ?": wanted.updatedBefore,
    "key < (SELECT key FROM trees WHERE id = ?)": wanted.before,
  });
  const hasOpen = openKindsIn(wanted).map(
    (kinds) => `AND key IN (SELECT tree FROM ids WHERE open IN ('${kinds.join("', '")}'))`,
  );
  const text = `SELECT ${COLUMNS} FROM trees ${where} ${hasOpen.join(" ")} ORDER BY key DESC LIMIT $${values.push(wanted.limit)}`;
  return (await query<Row>(text, values)).map(({ principal, ...row }) => ({
    ...row,
    ...(principal !== null && { principal }),
  }));
}
