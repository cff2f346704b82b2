import { FairleadError } from "../../core/errors.ts";
import type { Query } from "../postgres/database.ts";
import { type Row, TABLES } from "./tables.ts";

const BATCH = { rows: 2000, characters: 2_000_000 };
const NAMES = TABLES.map(({ name }) => name);

const COLUMNS = `SELECT attname AS name, format_type(atttypid, NULL) AS type, attidentity <> '' AS "isSerial"
  FROM pg_attribute WHERE attrelid = $1::regclass AND attnum > 0 AND NOT attisdropped`;
const sha256 = (text: string) => `encode(sha256(convert_to(${text}, 'UTF8')), 'hex')`;
const BROKEN = `WITH links AS (
    SELECT tree, cursor, body, hash, lag(hash) OVER (PARTITION BY tree ORDER BY cursor) AS previous FROM events
  ) SELECT id FROM links JOIN trees ON key = tree WHERE hash <> ${sha256("coalesce(previous, id) || chr(10) || body")}
  UNION SELECT id FROM blobs JOIN trees ON key = tree WHERE hash <> ${sha256("body")}
  UNION SELECT id FROM trees
    WHERE NOT EXISTS (SELECT FROM events WHERE tree = key AND cursor = trees.cursor AND hash = head)`;

/** Keeps other writers out until the transaction ends, and throws unless the store is empty. */
export async function reserve(query: Query, name: string): Promise<void> {
  // Checking one long journal can take more than the session's 5 seconds.
  await query("SET LOCAL idle_in_transaction_session_timeout = '10min'; SET LOCAL statement_timeout = 0");
  const check = async () => {
    const inUse = NAMES.map((table) => `SELECT '${table}' AS name WHERE EXISTS (SELECT FROM ${table})`);
    const used = (await query<{ name: string }>(inUse.join(" UNION ALL "))).map((table) => table.name);
    if (used.length === 0) return;
    throw new FairleadError(
      "conflict",
      `The store ${name} is not empty: it has ${used.join(", ")}. Copy to a new database, or name a new schema with ?schema= in the URL.`,
    );
  };
  // A store that is in use is refused before any lock can hold it up.
  await check();
  await query(`LOCK TABLE ${NAMES.join(", ")} IN EXCLUSIVE MODE`);
  await check();
}

/** Inserts the rows a batch at a time, and gives their number. */
export async function fill(
  query: Query,
  table: string,
  rows: Iterable<Row>,
  afterBatch?: () => Promise<unknown>,
): Promise<number> {
  const columns = await query<{ name: string; type: string; isSerial: boolean }>(COLUMNS, [table]);
  let count = 0;
  for (const batch of batchesOf(rows)) {
    const given = columns.filter(({ name }) => Object.hasOwn(batch[0] ?? {}, name));
    const names = given.map(({ name }) => `"${name}"`);
    const arrays = given.map(({ type }, index) => `$${index + 1}::${type}[]`);
    const values = given.map(({ name }) => batch.map((row) => row[name]));
    await query(`INSERT INTO ${table} (${names.join(", ")}) SELECT * FROM unnest(${arrays.join(", ")})`, values);
    await afterBatch?.();
    count += batch.length;
  }
  for (const { name } of columns.filter(({ isSerial }) => isSerial))
    await query(`SELECT setval(pg_get_serial_sequence($1, $2), max(${name})) FROM ${table}`, [table, name]);
  await query(`ANALYZE ${table}`);
  return count;
}

/** Has Postgres count the rows, and hash every journal again as it has stored it. */
export async function verify(query: Query, counts: Record<string, number>, damaged: readonly string[]): Promise<void> {
  for (const [table, count] of Object.entries(counts)) {
    const [found] = await query<{ count: number }>(`SELECT count(*)::float8 FROM ${table}`);
    if (found?.count !== count) throw differs(`\`${table}\` has ${found?.count} rows, and should have ${count}`);
  }
  const [broken] = await query<{ id: string }>(`SELECT id FROM (${BROKEN}) AS b WHERE id <> ALL ($1) LIMIT 1`, [
    damaged,
  ]);
  if (broken) throw differs(`the chain of ${broken.id} does not verify`);
}

function differs(problem: string): FairleadError {
  return new FairleadError("store", `The copy differs from its source, so none of it was kept: ${problem}.`);
}

function* batchesOf(rows: Iterable<Row>): Generator<Row[]> {
  let batch: Row[] = [];
  let characters = 0;
  for (const row of rows) {
    for (const value of Object.values(row)) characters += typeof value === "string" ? value.length : 0;
    if (batch.push(row) < BATCH.rows && characters < BATCH.characters) continue;
    yield batch;
    [batch, characters] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}
