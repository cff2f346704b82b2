import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { describe, expect, onTestFinished, test } from "vitest";
import { builtinTools, composite, createRuntime } from "../../src/index.ts";
import { copyStore } from "../../src/runtime/cluster/store-copy.ts";
import { systemClock } from "../../src/runtime/system-clock.ts";
import { unsealStore } from "../../src/stores/copy/source.ts";
import { TABLES } from "../../src/stores/copy/tables.ts";
import { openPostgresStore } from "../../src/stores/postgres/store.ts";
import { openDatabase } from "../../src/stores/sqlite/database.ts";
import { openSqliteStore } from "../../src/stores/sqlite/store.ts";
import { isFull } from "../support/mode.ts";
import { hasPostgres } from "../support/postgres.ts";
import { calls, open, spy, tempFolder, tempStore } from "../support/runs.ts";
import { until, usePostgres } from "./support.ts";

const LONG = "é\0😀\\\"'".repeat(2000);
const tablesIn = (database) =>
  database
    .prepare("SELECT name FROM sqlite_schema WHERE type = 'table'")
    .all()
    .map(({ name }) => name);

function onFile(path, work) {
  using database = new DatabaseSync(path);
  return work(database);
}

const started = (run, more = {}) => ({ type: "run.started", run, at: 1, agent: "desk", ...more });
const delivery = (id, more = {}) => ({
  id,
  trigger: "mail",
  eventId: id,
  key: "k",
  receivedAt: 1.5,
  status: "pending",
  dueAt: 2,
  failures: 0,
  replays: 0,
  revision: "r",
  ...more,
});
const SUBJECT = { agent: "desk", principal: "dana", tool: "pay", definition: "d1" };

/** A file with rows in every table. */
async function fullStore() {
  const path = tempStore();
  const store = await openSqliteStore(path);
  const tokens = { inputTokens: 1, cacheReadTokens: 2, cacheWriteTokens: 3, outputTokens: 4 };
  const marks = [
    { type: "counted", tool: "pay", counters: ["ok"] },
    {
      type: "spent",
      row: { day: "2030-01-01", agent: "desk", model: "m", usd: 0.1, requests: 1, unpriced: 0, ...tokens },
    },
    { type: "granted", approval: { ...SUBJECT, id: "b", createdAt: 1, isEarned: true } },
    { type: "granted", approval: { ...SUBJECT, id: "a", createdAt: 2, run: "run_b" } },
    { type: "extended", streak: { ...SUBJECT, id: "s", commands: [] } },
    { type: "labelled", principal: "dana", at: 1, expiresAt: 9, labels: [{ kind: "private", source: "crm" }] },
  ];
  for (const run of ["run_b", "run_a"]) {
    const charges = [{ account: "day", unit: "usd", amount: 0.1 }];
    const events = [
      started(run, { principal: { id: "dana" }, pool: "gui", workspace: "shared" }),
      { type: "message.received", run, at: 2, text: "The title" },
      { type: "message.received", run, at: 2, text: LONG, charges },
    ];
    await store.append(run, { after: 0, events, marks: marks.splice(0) });
  }
  for (const id of ["z", "y"]) await store.putKey({ id, principal: "dana", roles: ["run"], createdAt: 1 }, `#${id}`);
  await store.putSession("#s", { kind: "link", principal: "dana", roles: ["run"], createdAt: 1, expiresAt: 9 });
  const subscription = { tree: "run_a", kind: "k", target: { url: "u" }, cursor: 0, failures: 0, revision: "r" };
  await store.putSubscription({ ...subscription, id: "due", dueAt: 5 });
  await store.putSubscription({ ...subscription, id: "over" });
  await store.deliveries.add(delivery("z"), { payload: LONG });
  await store.deliveries.add(delivery("y"), undefined);
  await store.deliveries.putBookmark("mail", { at: 7 });
  const contents = await contentsOf(store);
  await store.close();
  return { path, contents };
}

async function contentsOf(store) {
  const { deliveries } = store;
  const trees = await store.list();
  return Promise.all([
    trees,
    ...trees.flatMap(({ id }) => [
      store.read(id),
      store.hashes(id),
      store.verify(id),
      store.subscriptions({ tree: id }),
    ]),
    store.find("run_"),
    store.total({ account: "day", unit: "usd" }),
    store.approvals(),
    store.streaks(1),
    store.tallies(),
    store.spend({ from: "2030", to: "2031" }),
    store.labels("dana"),
    store.keys(),
    store.keys("#y"),
    store.sessions(),
    store.subscriptions({ kind: "k", dueBy: 5, limit: 9 }),
    deliveries.list({ limit: 9 }),
    deliveries.due("mail", 2, 9),
    deliveries.content("z"),
    deliveries.content("y"),
    deliveries.bookmark("mail"),
  ]);
}

test("the copy takes every table of a SQLite store", async () => {
  using database = await openDatabase(":memory:");
  expect(TABLES.flatMap(({ from }) => from).toSorted()).toEqual(tablesIn(database).toSorted());
});

describe.runIf(hasPostgres)("store copy", () => {
  const postgres = usePostgres();
  const copy = (from, to) => copyStore({ from, to, stateDir: dirname(from) });
  const schemaOf = (url) => new URL(url).searchParams.get("schema");
  async function openTarget(url) {
    const store = await openPostgresStore(url);
    onTestFinished(() => store.close());
    return store;
  }

  test("gives a store that reads the same, and can be added to", async () => {
    const [{ path, contents }, to] = [await fullStore(), postgres.newStore()];
    const isEmpty = (file, name) => !file.prepare(`SELECT 1 FROM ${name}`).get();
    expect(onFile(path, (file) => tablesIn(file).filter((name) => isEmpty(file, name)))).toEqual([]);

    expect(await copy(path, to)).toMatchObject({ rows: { trees: 2, events: 6, blobs: 2 }, woken: 2, damaged: [] });
    const store = await openTarget(to);
    expect(await contentsOf(store)).toEqual(contents);
    expect(await postgres.sql(`SELECT DISTINCT pool, workspace, home FROM ${schemaOf(to)}.trees`)).toEqual([
      { pool: "gui", workspace: "shared", home: null },
    ]);

    const marks = [
      { type: "broken", tool: "pay", lapses: true },
      { type: "defined", subject: SUBJECT },
    ];
    await store.append("run_0", { after: 0, events: [started("run_0")], marks });
    await store.deliveries.add(delivery("x"), undefined);
    expect((await store.list()).map(({ id }) => id)).toEqual(["run_0", "run_a", "run_b"]);
    expect((await store.deliveries.list({ limit: 9 })).map(({ id }) => id)).toEqual(["x", "y", "z"]);
    expect((await store.approvals()).map(({ id }) => id)).toEqual(["a"]);
  });

  test("lets a worker carry on the runs that wait, sleep or have work, each once", async () => {
    const [from, to, workspace] = [tempStore(), postgres.newStore(), tempFolder()];
    const stateDir = dirname(from);
    writeFileSync(join(workspace, "a.txt"), "a");
    const pay = spy({ effect: "write" });
    const nap = composite({
      description: "Sleep",
      inputSchema: { type: "object" },
      execute: (_, context) => context.wait({ ms: 61_000 }),
    });
    const tools = [{ pay, nap }, builtinTools({ use: ["files"], workspace, stateDir })];
    const script = ({ step, lastUserText }) => (step === 0 ? calls(lastUserText) : "Done");
    // A run rests only for a sleep of over a minute, so this one began a minute ago.
    const clock = { ...systemClock, now: () => Date.now() - 60_000 };
    const before = (await open(script, { store: from, tools, runtime: { clock } })).runtime;
    const [paying, reading, sleeping] = await Promise.all(
      ["pay", "list_files", "nap"].map((prompt) => before.run("desk", prompt)),
    );
    await before.close();
    const file = await openSqliteStore(from);
    const message = { type: "message.received", run: "run_idle", at: 2, text: "pay" };
    await file.append("run_idle", { after: 0, events: [started("run_idle"), message] });
    await file.close();

    expect(await copy(from, to)).toMatchObject({ waiting: 2, woken: 1, timers: 1, tied: 1 });
    const { runtime } = await open(script, { store: to, tools, runtime: { stateDir } });
    const { cluster } = runtime.internals.host.store;
    expect(await cluster.homeOf(reading.id)).toBe(readFileSync(join(stateDir, "machine"), "utf8"));
    expect(await cluster.homeOf(paying.id)).toBeUndefined();
    await runtime.work();
    await until(async () => (await runtime.get("run_idle")).status === "waiting", 5000);
    await until(async () => (await runtime.get(sleeping.id)).status === "done", 5000);
    expect((await runtime.approve(paying.waits[0].id)).status).toBe("done");
    expect(pay.inputs).toHaveLength(1);
  });

  test("refuses a source that is open, seals it after, and refuses a target that is in use", async () => {
    const [{ path }, to] = [await fullStore(), postgres.newStore()];
    const idle = await openSqliteStore(path);
    await expect(copy(path, to)).rejects.toThrow(/Another process has .* open/);
    await idle.close();

    const copying = copy(path, to);
    await new Promise(setImmediate);
    const reader = `new (require("node:sqlite").DatabaseSync)(process.argv[1]).exec("SELECT * FROM trees")`;
    expect(() => execFileSync(process.execPath, ["-e", reader, path], { stdio: "pipe" })).toThrow("database is locked");
    await copying;
    const place = `postgres://127.0.0.1:${postgres.port}/postgres?schema=${schemaOf(to)}`;
    await expect(createRuntime({ store: path })).rejects.toThrow(`is sealed: it was copied to ${place} at`);
    await expect(copy(path, postgres.newStore())).rejects.toThrow("fairlead store unseal");
    expect(readFileSync(path, "latin1")).not.toContain("word-for-tests");

    expect(unsealStore(path)).toMatchObject({ destination: place });
    await expect(copy(path, to)).rejects.toThrow(/is not empty: it has trees, events/);
    expect(unsealStore(path)).toBeUndefined();
  });

  test.runIf(isFull)("keeps nothing of a copy that differs, and names a chain that was already broken", async () => {
    const [{ path }, to] = [await fullStore(), postgres.newStore()];
    const [store, schema] = [await openTarget(to), schemaOf(to)];
    await postgres.sql(`CREATE FUNCTION ${schema}.spoil() RETURNS trigger LANGUAGE plpgsql
      AS 'BEGIN NEW.body = NEW.body || chr(32); RETURN NEW; END';
      CREATE TRIGGER spoil BEFORE INSERT ON ${schema}.events FOR EACH ROW EXECUTE FUNCTION ${schema}.spoil()`);
    await expect(copy(path, to)).rejects.toThrow(/does not verify\. Nothing was copied/);
    expect([await store.list(), await store.keys(), await postgres.sql(`SELECT FROM ${schema}_jobs.job`)]).toEqual([
      [],
      [],
      [],
    ]);

    await postgres.sql(`DROP TRIGGER spoil ON ${schema}.events`);
    onFile(path, (file) => file.exec("UPDATE events SET body = body || ' ' WHERE tree = 1 AND cursor = 2"));
    expect(await copy(path, to)).toMatchObject({ damaged: ["run_b"], woken: 1 });
    expect((await store.verify("run_b")).damage).toMatchObject({ cursor: 2 });
  });
});
