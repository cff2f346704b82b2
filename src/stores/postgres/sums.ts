import type { Mark, SpendQuery, SpendRow, Tally } from "../../core/records.ts";
import { SPEND_AMOUNTS } from "../indexing.ts";
import { type Query, whereOf } from "./database.ts";

// Spend and tallies. Each sum is spread over rows, or every run of one agent would queue for the same one.

const SHARDS = 16;
const NOBODY = "";
const SPEND_KEYS = ["day", "agent", "model", "principal"] as const;
const AMOUNTS = SPEND_AMOUNTS.map((name) => `"${name}"`);
const SUMS = AMOUNTS.map((name) => `sum(${name}) AS ${name}`).join(", ");

export const isSum = (mark: Mark) => mark.type === "counted" || mark.type === "spent";

/** The parts of an append's statement that add to the sums, if it has a `tree`. They take `sumValues`, from this number on. */
export const ADD_SUMS = (first: number) => {
  const arrays = (from: number, types: string[]) =>
    types.map((type, index) => `$${from + index}::${type}[]`).join(", ");
  const spendTypes = [...SPEND_KEYS.map(() => "text"), ...AMOUNTS.map(() => "float8")];
  return `counted AS (
    INSERT INTO tallies SELECT tool, counter, key % ${SHARDS}, count(*)
    FROM tree, unnest(${arrays(first, ["text", "text"])}) AS t (tool, counter) GROUP BY 1, 2, 3 ORDER BY 1, 2
    ON CONFLICT (tool, counter, shard) DO UPDATE SET count = tallies.count + excluded.count
  ), spent AS (
    INSERT INTO spend SELECT day, agent, model, principal, key % ${SHARDS}, ${SUMS}
    FROM tree, unnest(${arrays(first + 2, spendTypes)}) AS s (${[...SPEND_KEYS, ...AMOUNTS].join(", ")})
    GROUP BY 1, 2, 3, 4, 5 ORDER BY 1, 2, 3, 4
    ON CONFLICT (day, agent, model, principal, shard)
    DO UPDATE SET ${AMOUNTS.map((name) => `${name} = spend.${name} + excluded.${name}`).join(", ")}
  )`;
};

export function sumValues(marks: readonly Mark[]): unknown[] {
  const counts = marks.flatMap((mark) =>
    mark.type === "counted" ? mark.counters.map((counter) => ({ ...mark, counter })) : [],
  );
  const rows = marks.flatMap((mark) => (mark.type === "spent" ? mark.row : []));
  return [
    counts.map(({ tool }) => tool),
    counts.map(({ counter }) => counter),
    ...[...SPEND_KEYS, ...SPEND_AMOUNTS].map((field) => rows.map((row) => row[field] ?? NOBODY)),
  ];
}

export function readTallies(query: Query, tool: string | undefined): Promise<Tally[]> {
  const { where, values } = whereOf({ "tool = ?": tool });
  return query(`SELECT tool, counter, sum(count) AS count FROM tallies ${where} GROUP BY 1, 2`, values);
}

export async function readSpend(query: Query, { from, to, principal }: SpendQuery): Promise<SpendRow[]> {
  const { where, values } = whereOf({ "day >= ?": from, "day <= ?": to, "principal = ?": principal });
  const text = `SELECT day, agent, model, principal, ${SUMS} FROM spend ${where} GROUP BY 1, 2, 3, 4 ORDER BY 1`;
  const rows = await query<Required<SpendRow>>(text, values);
  return rows.map(({ principal: payer, ...row }) => ({ ...row, ...(payer !== NOBODY && { principal: payer }) }));
}
