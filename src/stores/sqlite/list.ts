import type { TreeQuery, TreeSummary } from "../../core/store.ts";
import { openKindsIn, searchWordsIn } from "../indexing.ts";
import { LIMIT, type Statements } from "./statements.ts";

type Row = Omit<TreeSummary, "principal"> & { principal: string | null };

/** Newest first, by way of the narrowest index that the query allows. */
export function listTrees(sql: Statements, query: TreeQuery): TreeSummary[] {
  const { status, agent, principal, request, updatedBefore, before } = query;
  const [open, words] = [openKindsIn(query), searchWordsIn(query)];
  // SQLite cannot know that few trees are open and most are done. A `+` keeps it from a column's index.
  const isNarrowed = open.length > 0 || request !== undefined;
  const byStatus = !isNarrowed && status !== undefined && (status !== "done" || principal === undefined);
  const byPrincipal = !isNarrowed && !byStatus;
  const filters = Object.entries({
    [`${byStatus ? "" : "+"}status = ?`]: status,
    [`${byPrincipal ? "" : "+"}principal = ?`]: principal,
    "agent = ?": agent,
    "request = ?": request,
    // The first word rules out most rows, at less cost than the list.
    "instr(searchText, ?)": words[0],
    "NOT EXISTS (SELECT 1 FROM json_each(?) WHERE NOT instr(searchText, value))":
      words.length > 1 ? JSON.stringify(words) : undefined,
    "updatedAt < ?": updatedBefore,
    "key < (SELECT key FROM trees WHERE id = ?)": before,
  }).flatMap(([clause, value]) => (value === undefined ? [] : [{ clause, value }]));
  const hasOpen = open.map((kinds) => `key IN (SELECT tree FROM ids WHERE open IN ('${kinds.join("', '")}'))`);
  const where = ["TRUE", ...hasOpen, ...filters.map(({ clause }) => clause)].join(" AND ");
  const text = `SELECT id, agent, title, principal, cursor, status, createdAt, updatedAt FROM trees WHERE ${where} ORDER BY key DESC ${LIMIT}`;
  return sql
    .all<Row>(text, ...filters.map(({ value }) => value), query.limit ?? -1)
    .map(({ principal: owner, ...row }) => ({ ...row, ...(owner !== null && { principal: owner }) }));
}
