import { hash } from "node:crypto";
import type { Documents, Rates, Shared } from "../../core/shared.ts";
import type { Database, Query } from "./database.ts";

const SWEEP_MS = 60_000;

const LIVE = "expires_at > clock_timestamp()";
const EXPIRY = "coalesce(clock_timestamp() + $3::float8 * interval '1 ms', 'infinity')";
const GET = `SELECT body FROM documents WHERE key = $1 AND ${LIVE}`;
const NAME = "substr(key, length($1) + 1) AS name";
const UNDER = `FROM documents WHERE key >= $1 AND key < $1 || chr(1114111) AND ${LIVE} ORDER BY key`;
const CREATE = `INSERT INTO documents AS old VALUES ($1, $2, ${EXPIRY})
  ON CONFLICT (key) DO UPDATE SET body = $2, expires_at = excluded.expires_at WHERE NOT old.${LIVE} RETURNING key`;
const REPLACE = `UPDATE documents SET body = $2, expires_at = ${EXPIRY} WHERE key = $1 AND body = $4 AND ${LIVE} RETURNING key`;
const REMOVE = `DELETE FROM documents WHERE key = $1 AND body = $2 AND ${LIVE} RETURNING key`;
const TAKE = `SELECT taken, wait_ms AS "waitMs" FROM take_rate($1, $2, $3, $4, $5)`;
const SWEEP = `WITH gone AS (DELETE FROM documents WHERE ctid IN (SELECT ctid FROM documents WHERE expires_at < 'infinity' AND expires_at < now() FOR UPDATE SKIP LOCKED))
  DELETE FROM rates WHERE ctid IN (SELECT ctid FROM rates WHERE ends_at < extract(epoch FROM now()) * 1000 FOR UPDATE SKIP LOCKED)`;

export function postgresShared(database: Database): Shared {
  let sweptAt = performance.now();
  /** What has expired is never read, so this only frees its space. */
  function sweep(): void {
    if (performance.now() - sweptAt < SWEEP_MS) return;
    sweptAt = performance.now();
    database.once(SWEEP).catch(() => {});
  }
  return { rates: ratesIn(database, sweep), documents: documentsIn(database, sweep) };
}

/** The documents, as part of a transaction. */
export function documentsWithin(query: Query): Documents {
  return documentsIn({ query, attempt: (work) => work(query, false) }, () => {});
}

function ratesIn({ query }: Database, sweep: () => void): Rates {
  return {
    // Sent again after a lost connection, it may count twice, which errs on the side of the limit.
    async take(key, { calls, perMs }, { places, withinMs } = { places: 1, withinMs: 0 }) {
      sweep();
      const values = [hash("sha256", key, "base64url"), Math.floor(calls), perMs, places, withinMs];
      const [row] = await query<{ taken: number; waitMs: number }>(TAKE, values, "take rate");
      return row ?? { taken: 0, waitMs: perMs };
    },
  };
}

function documentsIn(database: Pick<Database, "query" | "attempt">, sweep: () => void): Documents {
  const { query } = database;
  const get = async (key: string, on = query) => (await on<{ body: string }>(GET, [key], "document"))[0]?.body;
  return {
    get: (key) => get(key),
    names: async (prefix) =>
      (await query<{ name: string }>(`SELECT ${NAME} ${UNDER}`, [prefix])).map(({ name }) => name),
    async under(prefix) {
      const rows = await query<{ name: string; body: string }>(`SELECT ${NAME}, body ${UNDER}`, [prefix]);
      return new Map(rows.map(({ name, body }) => [name, body]));
    },
    swap(key, from, to, expiresInMs) {
      sweep();
      return database.attempt(async (inside, isRetry) => {
        if (from === undefined && to === undefined) return (await get(key, inside)) === undefined;
        const rows = await (to === undefined
          ? inside(REMOVE, [key, from])
          : from === undefined
            ? inside(CREATE, [key, to, expiresInMs])
            : inside(REPLACE, [key, to, expiresInMs, from]));
        // The try that seemed to fail may have made the change.
        return rows.length > 0 || (isRetry && (await get(key, inside)) === to);
      });
    },
  };
}
