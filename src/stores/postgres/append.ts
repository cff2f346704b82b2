import { BoundedMap } from "../../core/bounded-map.ts";
import { DEFAULT_POOL } from "../../core/engine.ts";
import { FairleadError } from "../../core/errors.ts";
import { type Charge, dueTimeOf, wakes } from "../../core/journal/events.ts";
import { TOLERANCE } from "../../core/limits.ts";
import type { Append, AppendResult, TreeSummary } from "../../core/store.ts";
import { encode, link } from "../codec.ts";
import { type IndexEntry, indexEntry, searchTextOf, statusAfter, tiesToMachine, titleIn } from "../indexing.ts";
import type { Query } from "./database.ts";
import type { Node, Wake } from "./node.ts";
import { applyMark } from "./records.ts";
import { ADD_SUMS, isSum, sumValues } from "./sums.ts";

/** A run that shares a named workspace goes to the machine that has it, if that has been seen of late. */
const CREATE = `INSERT INTO trees (id, agent, title, search_text, principal, request, created_at, epoch, owner, last_owner, pool,
    workspace, status, updated_at, cursor, head, home)
  VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $9, $10, $11, 'running', 0, 0, $1,
    (SELECT machine FROM nodes WHERE machine = (
      SELECT home FROM trees WHERE workspace = $11 AND pool = $10 AND home IS NOT NULL ORDER BY key DESC LIMIT 1) LIMIT 1))
  ON CONFLICT (id) DO NOTHING RETURNING key`;

/** One statement, which does nothing unless the cursor, the head and the epoch are as the writer believes. */
const APPEND = `WITH tree AS (
    UPDATE trees SET cursor = cursor + cardinality($5::text[]), head = $4, updated_at = $7, status = coalesce($8, status),
      owner = CASE WHEN $10 THEN NULL ELSE owner END, strikes = CASE WHEN $10 THEN 0 ELSE strikes END, home = coalesce(home, $11)
    WHERE id = $1 AND cursor = $2 AND head = $3 AND ($9::integer IS NULL OR (epoch = $9 AND owner IS NOT NULL))
    RETURNING key
  ), new_events AS (
    INSERT INTO events SELECT key, $2 + n, body, hash FROM tree, unnest($5, $6::text[]) WITH ORDINALITY AS e (body, hash, n)
  ), new_blobs AS (
    INSERT INTO blobs SELECT key, hash, body FROM tree, unnest($12::text[], $13::text[]) AS b (hash, body) ON CONFLICT DO NOTHING
  ), entries AS (
    SELECT id, key, open, is_new FROM tree, unnest($14::text[], $15::text[], $16::boolean[]) AS e (id, open, is_new)
  ), new_ids AS (
    INSERT INTO ids SELECT id, key, open FROM entries WHERE is_new
    ON CONFLICT (id) DO UPDATE SET tree = excluded.tree, open = excluded.open
  ), changed_ids AS (
    UPDATE ids SET open = entries.open FROM entries WHERE ids.id = ANY ($14) AND ids.id = entries.id AND NOT is_new
  ), ${ADD_SUMS(17)}
  SELECT key FROM tree`;

/** `hash` is of the last event that the append would have made, and `previous` of the one before its first. */
const LOOK = `SELECT cursor, head, epoch, owner,
    (SELECT hash FROM events WHERE tree = key AND cursor = $2) AS previous,
    (SELECT hash FROM events WHERE tree = key AND cursor = $3) AS hash
  FROM trees WHERE id = $1`;

interface Look {
  cursor: number;
  head: string;
  epoch: number;
  owner: string | null;
  previous: string | null;
  hash: string | null;
}

/** Appends to journals. An owner's plain append is one round trip; one with charges, wakes or other marks is a transaction. */
export class Appender {
  /** The last head that was seen of each tree. It is only a guess: the database checks it. */
  readonly heads = new BoundedMap<string, string>(10_000);
  readonly #node: Node;

  constructor(node: Node) {
    this.#node = node;
  }

  async append(tree: string, append: Append): Promise<AppendResult> {
    const { events, marks = [], after } = append;
    const encoded = events.map(encode);
    const charges = events.flatMap((event) => event.charges ?? []);
    const [otherMarks, owed] = [marks.filter((mark) => !isSum(mark)), wakesOf(tree, append)];
    const isPlain = after > 0 && charges.length + otherMarks.length + owed.length === 0;
    const hashesFrom = (head: string) => encoded.map(({ body }) => (head = link(head, body)));
    let announce = () => {};

    const write = async (query: Query, previous: string): Promise<"stored" | "over-cap" | "refused"> => {
      const hashes = hashesFrom(previous);
      const values = appendValues({ tree, previous, hashes, encoded, machine: this.#node.machine }, append);
      const isCreated = after > 0 || (await this.#create(query, tree, append));
      if (!isCreated || (await query(APPEND, values, "append")).length === 0) return "refused";
      if (!(await charge(query, charges))) return "over-cap";
      for (const mark of otherMarks) await applyMark(query, mark);
      if (owed.length > 0) announce = await this.#node.waker.add(query, owed);
      this.heads.set(tree, hashes.at(-1) ?? previous);
      return "stored";
    };

    const result = await this.#node.database.attempt(async (query, isRetry): Promise<AppendResult> => {
      for (let previous = after === 0 ? tree : (this.heads.get(tree) ?? ""); ;) {
        if (!isPlain) await query("BEGIN");
        const written = await write(query, previous);
        if (!isPlain) await query(written === "stored" ? "COMMIT" : "ROLLBACK");
        if (written !== "refused") return written;

        const [found] = await query<Look>(LOOK, [tree, after, after + events.length], "look");
        if (!found && after > 0) throw new FairleadError("not_found", `The run ${tree} is no longer in the store.`);
        // The connection was lost after the commit.
        if (isRetry && found?.hash === hashesFrom(found?.previous ?? tree).at(-1)) return "stored";
        if (append.epoch !== undefined && (found?.epoch !== append.epoch || found.owner === null)) return "fenced";
        if (found && found.cursor !== after) return "behind";
        previous = found?.head ?? tree;
      }
    });
    if (result === "stored") announce();
    return result;
  }

  async #create(query: Query, id: string, { events, epoch }: Append): Promise<boolean> {
    const [first] = events;
    if (first?.type !== "run.started" || (epoch ?? 1) !== 1) {
      if (epoch !== undefined || (await query("SELECT FROM trees WHERE id = $1", [id])).length > 0) return false;
      throw new Error("a journal must begin with run.started");
    }
    const { agent, request, pool = DEFAULT_POOL, workspace, at } = first;
    const [title, principal] = [titleIn(events), first.principal?.id];
    const summary = [
      id,
      agent,
      title,
      searchTextOf({ title, id, agent, principal }),
      principal,
      request,
      Math.floor(at),
    ];
    return (
      (await query(CREATE, [...summary, epoch ?? 0, epoch && this.#node.id, pool, workspace], "create")).length > 0
    );
  }
}

interface Chained {
  tree: string;
  previous: string;
  hashes: string[];
  encoded: ReturnType<typeof encode>[];
  machine: string;
}

function appendValues({ tree, previous, hashes, encoded, machine }: Chained, append: Append): unknown[] {
  const { events, marks = [], after, epoch, release = false } = append;
  const blobs = new Map(encoded.flatMap((each) => [...each.blobs]));
  const entries = new Map<string, IndexEntry>();
  for (const entry of events.flatMap((event) => indexEntry(event) ?? []))
    entries.set(entry.id, { ...entry, isNew: entry.isNew ?? entries.get(entry.id)?.isNew ?? false });
  const status = events.reduce<TreeSummary["status"] | undefined>(
    (last, event) => statusAfter(tree, last, event),
    undefined,
  );
  return [
    tree,
    after,
    previous,
    hashes.at(-1) ?? previous,
    encoded.map(({ body }) => body),
    hashes,
    Math.floor(events.at(-1)?.at ?? 0),
    status,
    epoch,
    release,
    events.some(tiesToMachine) ? machine : null,
    [...blobs.keys()],
    [...blobs.values()],
    ...(["id", "open", "isNew"] as const).map((field) => [...entries.values()].map((entry) => entry[field])),
    ...sumValues(marks),
  ];
}

/** Of an input that gives the tree work, and of each timer. */
function wakesOf(tree: string, { events, epoch, after }: Append): Wake[] {
  const isWoken = epoch === undefined && (after === 0 || events.some(wakes));
  const timers = events.flatMap((event) => (event.type === "wait.opened" ? (dueTimeOf(event.request) ?? []) : []));
  return [...(isWoken ? [{ tree, isOfInput: true }] : []), ...timers.map((at) => ({ tree, at }))];
}

/** Says whether all the charges fit their caps. If not, the transaction must be rolled back. */
async function charge(query: Query, charges: readonly Charge[]): Promise<boolean> {
  if (charges.length === 0) return true;
  const columns = (["account", "unit", "amount"] as const).map((field) => charges.map((each) => each[field]));
  const totals = await query<Pick<Charge, "account" | "unit" | "amount">>(
    `INSERT INTO totals SELECT account, unit, sum(amount) FROM unnest($1::text[], $2::text[], $3::float8[]) AS c (account, unit, amount)
     GROUP BY 1, 2 ORDER BY 1, 2 ON CONFLICT (account, unit) DO UPDATE SET amount = totals.amount + excluded.amount RETURNING *`,
    columns,
    "charge",
  );
  return charges.every(({ account, unit, cap = Infinity }) =>
    totals.every((total) => total.account !== account || total.unit !== unit || total.amount <= cap + TOLERANCE),
  );
}
