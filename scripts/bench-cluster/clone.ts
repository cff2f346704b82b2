import { link } from "../../src/stores/codec.ts";
import type { PostgresStore } from "../../src/stores/postgres/store.ts";

const BATCH = 2000;

/** Copies a waiting run many times over, each with its own ids, chain and timer. Running them all would take far longer. */
export async function cloneWaiting({ node }: PostgresStore, template: string, count: number): Promise<string[]> {
  const { query } = node.database;
  const from = "(SELECT key FROM trees WHERE id = $1)";
  const events = await query<{ body: string }>(`SELECT body FROM events WHERE tree = ${from} ORDER BY cursor`, [
    template,
  ]);
  const clones = Array.from({ length: count }, (_, index) => `x${index}`);
  for (let start = 0; start < count; start += BATCH) {
    const suffixes = clones.slice(start, start + BATCH);
    const journals = suffixes.map((suffix) => {
      let head = template + suffix;
      const bodies = events.map(({ body }) => body.replace(/"((?:run|call|wait)_\w{16})"/g, `"$1${suffix}"`));
      return bodies.map((body, index) => ({
        id: template + suffix,
        cursor: index + 1,
        body,
        hash: (head = link(head, body)),
      }));
    });
    await query(
      `WITH made AS (
         INSERT INTO trees (id, agent, title, search_text, status, created_at, updated_at, cursor, head, epoch, pool)
         SELECT id || suffix, agent, title, search_text, status, created_at, updated_at, cursor, c.head, epoch, pool
         FROM trees, unnest($2::text[], $3::text[]) AS c (suffix, head) WHERE id = $1 RETURNING key, id
       ), indexed AS (
         INSERT INTO ids SELECT ids.id || substr(made.id, length($1) + 1), key, open FROM ids, made WHERE tree = ${from}
       )
       INSERT INTO events SELECT key, cursor, body, hash
       FROM made JOIN json_to_recordset($4) AS e (id text, cursor integer, body text, hash text) USING (id)`,
      [template, suffixes, journals.map((journal) => journal.at(-1)?.hash), JSON.stringify(journals.flat())],
    );
    const at = Date.now() + 30 * 86_400_000;
    await node.wakeAfter(async () => suffixes.map((suffix) => ({ tree: template + suffix, at })));
  }
  await query("VACUUM ANALYZE");
  return clones.map((suffix) => template + suffix);
}
