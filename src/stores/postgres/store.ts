import { hostname } from "node:os";
import { FairleadError, messageOf } from "../../core/errors.ts";
import type { Store } from "../../core/store.ts";
import { blobsIn, decode, verifyChain } from "../codec.ts";
import { readAddress } from "./address.ts";
import { Appender } from "./append.ts";
import { Database, type Query } from "./database.ts";
import { postgresDeliveries } from "./deliveries.ts";
import { listTrees } from "./list.ts";
import { migrate } from "./migrations.ts";
import { Node } from "./node.ts";
import { postgresRecords } from "./records.ts";
import { postgresShared } from "./shared.ts";
import { readSpend, readTallies } from "./sums.ts";
import { Watchers } from "./watchers.ts";

export interface PostgresStore extends Store {
  /** For the engine, whose wakes join the store's transactions. */
  readonly node: Node;
}

interface EventRow {
  cursor: number;
  body: string;
  hash: string;
}

const KEY = "(SELECT key FROM trees WHERE id = $1)";
const EVENTS = `SELECT cursor, body, hash FROM events WHERE tree = ${KEY} AND cursor > $2 ORDER BY cursor LIMIT $3`;
const FIND = `SELECT ids.id, trees.id AS tree FROM ids JOIN trees ON key = ids.tree
  WHERE ids.id >= $1 AND ids.id < $1 || chr(1114111) ORDER BY ids.id LIMIT 10`;
/** On a retry, the first try may have made us the owner. */
const CLAIM = `UPDATE trees SET epoch = epoch + 1, owner = $2, last_owner = $2
  WHERE id = $1 AND (owner IS NULL OR (owner = $2 AND $3)) RETURNING epoch`;
const RELEASE = `WITH freed AS (UPDATE trees SET owner = NULL WHERE id = $1 AND epoch = $2 AND owner IS NOT NULL RETURNING id, status)
  SELECT id AS tree FROM freed WHERE status = 'running'`;
const REMOVE = `WITH gone AS (DELETE FROM trees WHERE id = $1 AND cursor = $2 AND owner IS NULL RETURNING key, id),
    e AS (DELETE FROM events USING gone WHERE tree = gone.key),
    b AS (DELETE FROM blobs USING gone WHERE tree = gone.key),
    i AS (DELETE FROM ids USING gone WHERE tree = gone.key),
    a AS (DELETE FROM approvals USING gone WHERE run = gone.id)
  SELECT key FROM gone`;

/** A store in a Postgres schema, which processes on any number of machines may share. Once open, its work waits out an outage. */
export async function openPostgresStore(url: string, { machine = hostname() } = {}): Promise<PostgresStore> {
  const database = await Database.open(readAddress(url));
  const node = new Node(database, machine);
  try {
    await migrate(database);
    await node.join();
  } catch (error) {
    await Promise.all([node.bulletins.close(), database.close()]);
    throw error;
  }
  database.bePatient(Infinity);
  return storeOn(node);
}

function storeOn(node: Node): PostgresStore {
  const { database, bulletins } = node;
  const { query } = database;
  const [appender, watchers] = [new Appender(node), new Watchers(node)];
  let closing: Promise<void> | undefined;
  return {
    node,
    cluster: {
      machine: node.machine,
      homeOf: async (tree) =>
        (await query<{ home: string | null }>("SELECT home FROM trees WHERE id = $1", [tree]))[0]?.home ?? undefined,
      shared: postgresShared(database),
      isCutOff: () => node.isCutOff,
      logTo: (log) => void (database.log = log),
      broadcast: (tree, delta) => bulletins.post({ tree, delta }),
      onDelta: (listener) => bulletins.hear(({ tree, delta }) => delta && listener(tree, delta)),
    },
    async append(tree, append) {
      const result = await appender.append(tree, append);
      if (result === "stored") bulletins.post({ tree });
      if (result === "stored" && append.epoch === undefined) watchers.tell(tree);
      return result;
    },
    async read(tree, after = 0, limit) {
      const rows = await query<EventRow>(EVENTS, [tree, after, limit], "events");
      const last = rows.at(-1);
      if (last && limit === undefined) appender.heads.set(tree, last.hash);
      try {
        const blobs = await blobsOf(
          query,
          tree,
          rows.flatMap(({ body }) => blobsIn(body)),
        );
        return rows.map(({ cursor, body }) => decode(cursor, body, blobs));
      } catch (cause) {
        if (cause instanceof FairleadError) throw cause;
        throw new FairleadError("store", `The journal of ${tree} could not be read: ${messageOf(cause)}.`, { cause });
      }
    },
    watch: (tree, onChange) => watchers.add(tree, onChange),

    claim: (tree) =>
      database.attempt(
        async (inside, isRetry) =>
          (await inside<{ epoch: number }>(CLAIM, [tree, node.id, isRetry], "claim"))[0]?.epoch,
      ),
    release: (tree, epoch) => node.wakeAfter((inside) => inside(RELEASE, [tree, epoch])),
    hasLiveOwner: async (tree) =>
      (await query("SELECT FROM trees WHERE id = $1 AND owner IS NOT NULL", [tree])).length > 0,

    list: (wanted = {}) => listTrees(query, wanted),
    find: (prefix) => query(FIND, [prefix]),
    tallies: (tool) => readTallies(query, tool),
    spend: (wanted) => readSpend(query, wanted),
    ...postgresRecords(database),
    deliveries: postgresDeliveries(database),

    hashes: async (tree) => (await query<EventRow>(EVENTS, [tree, 0, null], "events")).map(({ hash }) => hash),
    verify: (id) =>
      database.transaction(async (inside) => {
        // One snapshot, so that an append by another process is not taken for damage.
        await inside(
          "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SET LOCAL idle_in_transaction_session_timeout = 0",
        );
        const [tree] = await inside<{ id: string; cursor: number; head: string }>(
          "SELECT id, cursor, head FROM trees WHERE id = $1",
          [id],
        );
        const rows = await inside<EventRow>(EVENTS, [id, 0, null], "events");
        return verifyChain(tree ?? { id, cursor: 1, head: "" }, rows, await blobsOf(inside, id));
      }),
    remove: async (tree, cursor) => (await query(REMOVE, [tree, cursor])).length > 0,
    close: () =>
      (closing ??= (async () => {
        watchers.close();
        await node.leave();
        await bulletins.close();
        await database.close();
      })()),
  };
}

/** A reader of the tree's blobs that have these hashes, or of all. */
async function blobsOf(query: Query, tree: string, hashes?: string[]): Promise<(hash: string) => string | undefined> {
  const text = `SELECT hash, body FROM blobs WHERE tree = ${KEY} AND ($2::text[] IS NULL OR hash = ANY ($2))`;
  const rows = hashes?.length === 0 ? [] : await query<{ hash: string; body: string }>(text, [tree, hashes]);
  const found = new Map(rows.map(({ hash, body }) => [hash, body]));
  return (hash) => found.get(hash);
}
