import { totalTokens } from "../../../src/core/model.ts";
import type { SpendRow } from "../../../src/server/client.ts";

const DAY_MS = 86_400_000;

export type Dimension = "agent" | "model" | "principal";
export type Measure = "usd" | "tokens";

export const amountOf = (row: SpendRow, measure: Measure) => (measure === "usd" ? row.usd : totalTokens(row));

/** An unknown price is never shown as free. */
export const haveNoPrice = (rows: readonly SpendRow[]) =>
  rows.some((row) => row.unpriced > 0) && rows.every((row) => row.usd === 0);

export function sum<T>(items: readonly T[], amount: (item: T) => number): number {
  return items.reduce((total, item) => total + amount(item), 0);
}

/** The last `count` UTC days, oldest first. */
export function daysUpTo(now: number, count: number): string[] {
  return Array.from({ length: count }, (_, index) =>
    new Date(now - (count - 1 - index) * DAY_MS).toISOString().slice(0, 10),
  );
}

export interface Group {
  name: string;
  amount: number;
  rows: SpendRow[];
}

/** At most `limit` groups, largest first. Those beyond it are joined in the last. */
export function groupsOf(rows: readonly SpendRow[], dimension: Dimension, measure: Measure, limit: number): Group[] {
  const group = (name: string, members: SpendRow[]) => ({
    name,
    rows: members,
    amount: sum(members, (row) => amountOf(row, measure)),
  });
  const groups = [...Map.groupBy(rows, (row) => row[dimension])]
    .map(([name = "No principal", members]) => group(name, members))
    .toSorted((a, b) => b.amount - a.amount || (a.name < b.name ? -1 : 1));
  if (groups.length <= limit) return groups;
  const rest = groups.splice(limit - 1);
  return [
    ...groups,
    group(
      `${rest.length} others`,
      rest.flatMap((each) => each.rows),
    ),
  ];
}

/** The top of an axis: a round number whose half is round too. */
export function ceiling(largest: number): number {
  if (largest <= 0) return 1;
  const magnitude = 10 ** Math.floor(Math.log10(largest));
  return magnitude * ([1, 2, 3, 4, 6, 8].find((step) => step * magnitude >= largest) ?? 10);
}
