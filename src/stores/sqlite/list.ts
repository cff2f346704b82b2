import type { TreeQuery, TreeSummary } from "../../core/store.ts";
import { LIMIT, type Statements } from "./statements.ts";

type Row = Omit<TreeSummary, "principal"> & { principal: string | null };

/** Newest first, by way of the narrowest index that the query allows. */
export function listTrees(sql: Statements, query: TreeQuery): TreeSummary[] {
  const { status, agent, principal, request, hasOpenWait, hasOpenTimer, hasUnsettled, updatedBefore, before } = query;
  // SQLite cannot know that few trees are open and most are done. A `+` keeps it from a column's index.
  const isNarrowed = hasOpenWait || hasOpenTimer || hasUnsettled || request !== undefined;
  const byStatus = !isNarrowed && status !== undefined && (status !== "done" || principal === undefined);
  const byPrincipal = !isNarrowed && !byStatus;
  const filters = Object.entries({
    [`${byStatus ? "" : "+"}status = ?`]: status,
    [`${byPrincipal ? "" : "+"}principal = ?`]: principal,
    "agent = ?": agent,
    "request = ?": request,
    "key IN (SELECT tree FROM ids WHERE open IN ('timer', ?))": hasOpenWait ? "wait" : undefined,
    "key IN (SELECT tree FROM ids WHERE open = ?)": hasOpenTimer ? "timer" : undefined,
    "key IN (SELECT tree FROM ids WHERE ? = open)": hasUnsettled ? "doubt" : undefined,
    "updatedAt < ?": updatedBefore,
    "key < (SELECT key FROM trees WHERE id = ?)": before,
  }).flatMap(([clause, value]) => (value === undefined ? [] : [{ clause, value }]));
  const where = ["TRUE", ...filters.map(({ clause }) => clause)].join(" AND ");
  const text = `SELECT id, agent, principal, status, createdAt, updatedAt FROM trees WHERE ${where} ORDER BY key DESC ${LIMIT}`;
  return sql
    .all<Row>(text, ...filters.map(({ value }) => value), query.limit ?? -1)
    .map(({ principal: owner, ...row }) => ({ ...row, ...(owner !== null && { principal: owner }) }));
}
