// Runs per second on 1, 2 and 4 real workers, and what 100,000 waiting runs cost them, as Markdown. Postgres is real, and
// syncs. The model is scripted, with a fixed latency. It needs Linux and a build. `--small` only shows that it works.
import assert from "node:assert/strict";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { startPostgres } from "../test/support/postgres.ts";
import { cloneWaiting } from "./bench-cluster/clone.ts";
import { Cluster, type Measure, SLOTS } from "./bench-cluster/cluster.ts";

const { small } = parseArgs({ options: { small: { type: "boolean" } } }).values;
const SIZES = small
  ? { waves: 1, runs: 50, waiting: 4000, rounds: 1 }
  : { waves: 3, runs: 300, waiting: 100_000, rounds: 3 };
const [SLOW_MS, FAST_MS, REPLIES] = [1000, 100, 3];
const WRITTEN = `SELECT txid_current() AS commits, pg_current_wal_lsn() - '0/0' AS log, pg_database_size(current_database()) AS size`;

const line = (cells: readonly (string | number)[]) => console.log(`| ${cells.join(" | ")} |`);
const heading = (...cells: string[]) => (console.log(), line(cells), line(cells.map(() => "---")));

/** The median, and the range. */
function spread(values: number[]): string {
  const sorted = values.toSorted((a, b) => a - b).map((value) => value.toFixed(0));
  return `${sorted[sorted.length >> 1]} (${sorted[0]} to ${sorted.at(-1)})`;
}

async function compareWorkers(cluster: Cluster): Promise<void> {
  heading("Model's latency", "Workers", "Runs", "Runs a second", "What the slots allow");
  for (const modelMs of [SLOW_MS, FAST_MS]) {
    for (const workers of [1, 2, 4]) {
      const runs = modelMs === SLOW_MS ? SIZES.waves * SLOTS * workers : SIZES.runs;
      const { rate } = await cluster.measure({ workers, modelMs, runs });
      const allowed = (workers * SLOTS * 1000) / (REPLIES * modelMs);
      line([`${modelMs} ms`, workers, runs, rate.toFixed(1), allowed.toFixed(1)]);
    }
  }
}

async function compareWaiting(empty: Cluster, crowded: Cluster): Promise<void> {
  const template = await crowded.withWorkers(1, 0, () => crowded.runtime.run("default", "wait"));
  assert.equal(template.status, "waiting");
  const clones = await cloneWaiting(crowded.store, template.id, SIZES.waiting);

  const sides = [empty, crowded].map((cluster) => ({ cluster, measures: new Array<Measure>() }));
  for (let round = 0; round < SIZES.rounds; round++)
    for (const { cluster, measures } of sides)
      measures.push(await cluster.measure({ workers: 2, modelMs: FAST_MS, runs: SIZES.runs }));
  heading("Waiting runs", `Runs a second, on 2 workers at ${FAST_MS} ms`, "A worker's peak memory, MiB");
  for (const { cluster, measures } of sides) {
    const waiting = (cluster === crowded ? clones.length : 0).toLocaleString("en-US");
    line([waiting, spread(measures.map(({ rate }) => rate)), spread(measures.map(({ peakMib }) => peakMib))]);
  }

  // The copies are real runs: any of them can be approved, and then ends with a sound chain.
  await crowded.withWorkers(1, 0, async () => {
    for (const id of clones.filter((_, index) => index % (clones.length / 20) === 0)) {
      assert.equal((await crowded.runtime.approve(id)).status, "done");
      assert.equal((await crowded.store.verify(id)).damage, undefined);
    }
  });
}

const postgres = await startPostgres();
try {
  await using empty = await Cluster.open(postgres.newStore());
  await using crowded = await Cluster.open(postgres.newStore());
  const [{ server_version: version }] = await postgres.sql("SHOW server_version");
  console.log(
    `On ${cpus().length} cores (${cpus()[0]?.model.trim()}), with Node ${process.versions.node} and PostgreSQL ${version.split(" ")[0]}:`,
  );
  const [before] = await postgres.sql(WRITTEN);
  await compareWorkers(empty);
  const [after] = await postgres.sql(WRITTEN);
  const { length } = await empty.store.list();
  const each = (name: string, unit = 1) => ((after[name] - before[name]) / length / unit).toFixed(0);
  console.log(
    `\nA run took about ${each("commits")} commits, ${each("log", 1000)} KB of write-ahead log and ${each("size", 1000)} KB of tables.`,
  );
  await compareWaiting(empty, crowded);
} finally {
  await postgres.close();
}
