import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, onTestFinished, test, vi } from "vitest";
import { createRuntime } from "../../src/index.ts";
import { decode, encode } from "../../src/stores/codec.ts";
import { opensFreeRead } from "../../src/stores/indexing.ts";
import { openDatabase } from "../../src/stores/sqlite/database.ts";
import { GroupCommit } from "../../src/stores/sqlite/group-commit.ts";
import { MIGRATIONS } from "../../src/stores/sqlite/migrations.ts";
import { openSqliteStore } from "../../src/stores/sqlite/store.ts";
import { calls, open, spy, tempFolder, tempStore } from "../support/runs.ts";

const started = (run) => ({ after: 0, events: [{ type: "run.started", run, agent: "desk", at: 1 }] });
const source = (path) => JSON.stringify(new URL(`../../src/${path}`, import.meta.url).href);

/** Runs a module in a process of its own. `prefix` is shell code that runs first. */
function child(code, prefix = "") {
  const args = ["-c", `${prefix} exec "$0" --input-type=module -e "$1"`, process.execPath, code];
  const spawned = spawn("sh", args, { stdio: ["ignore", "pipe", "inherit"] });
  onTestFinished(() => void spawned.kill("SIGKILL"));
  return spawned;
}

test("the file is in WAL mode, fully synced, private, and ignored by git", async () => {
  const folder = join(tempFolder(), ".fairlead");
  using database = await openDatabase(join(folder, "fairlead.db"));
  expect({
    ...database.prepare("SELECT * FROM pragma_journal_mode, pragma_synchronous, pragma_user_version").get(),
  }).toEqual({ journal_mode: "wal", synchronous: 2, user_version: 1 });
  expect(statSync(join(folder, "fairlead.db")).mode & 0o077).toBe(0);
  expect(readFileSync(join(folder, ".gitignore"), "utf8")).toBe("*\n");
});

test("writes of one turn share a commit, and one that throws is rolled back alone", async () => {
  const path = tempStore();
  using database = await openDatabase(path);
  using observer = new DatabaseSync(path);
  const visible = () =>
    observer
      .prepare("SELECT hash FROM blobs")
      .all()
      .map(({ hash }) => hash);
  const commits = new GroupCommit(database);
  const insert = (name) =>
    commits.write(() => {
      database.prepare("INSERT INTO blobs VALUES (?, '')").run(name);
      if (name === "bad") throw new Error("bad");
      return visible();
    });
  expect(await Promise.allSettled(["a", "bad", "c"].map(insert))).toMatchObject([
    { value: [] },
    { status: "rejected" },
    { value: [] },
  ]);
  expect(visible()).toEqual(["a", "c"]);
});

test("a commit is synced if any of its writes needs that", async () => {
  using database = await openDatabase(tempStore());
  const commits = new GroupCommit(database);
  const level = () => database.prepare("PRAGMA synchronous").get()!.synchronous;
  const commit = (...needs) => Promise.all(needs.map((needsSync) => commits.write(level, needsSync)));
  expect([await commit(false), await commit(false, true), await commit(false), await commit(undefined)]).toEqual([
    [1],
    [2, 2],
    [1],
    [2],
  ]);
});

test("only the opening of a tree with a free read may go unsynced", () => {
  const opening = (...starts) => ({
    after: 0,
    events: [...started("run").events, ...starts.map((start) => ({ type: "call.started", ...start }))],
  });
  const [read, write] = [{ attempt: { effect: "read" } }, { attempt: { effect: "write" } }];
  const others = [
    opening(),
    opening(write),
    opening(write, read),
    opening({ attempt: { effect: "local" } }),
    opening({ ...read, spent: { usd: 0.01 } }),
    opening({ ...read, charges: [{ account: "day", unit: "calls", amount: 1 }] }),
    opening(read, { type: "call.finished" }),
    { ...opening(read), after: 3 },
  ];
  expect(opensFreeRead(opening(read))).toBe(true);
  expect(others.filter(opensFreeRead)).toEqual([]);
});

test("the store asks for a sync of a write's start, and not of a free read's", async () => {
  const store = await openSqliteStore(tempStore());
  onTestFinished(() => store.close());
  using write = vi.spyOn(GroupCommit.prototype, "write");
  for (const effect of ["write", "read"]) {
    const start = { type: "call.started", call: effect, attempt: { effect }, at: 1 };
    await store.append(effect, { after: 0, events: [...started(effect).events, start] });
  }
  expect(write.mock.calls.map(([, needsSync]) => needsSync)).toEqual([true, false]);
});

test("a later format migrates the file once, a failed migration changes nothing, and older code then refuses it", async () => {
  const path = tempStore();
  await (await open(["done"], { store: path })).start();
  await expect(openDatabase(path, [...MIGRATIONS, "ALTER TABLE trees ADD note TEXT; nonsense"])).rejects.toThrow(
    /syntax/,
  );
  for (let time = 0; time < 2; time++) {
    using database = await openDatabase(path, [...MIGRATIONS, "ALTER TABLE trees ADD note TEXT"]);
    expect(database.prepare("SELECT agent, note FROM trees").all()).toMatchObject([{ agent: "desk", note: null }]);
  }
  await expect(openSqliteStore(path)).rejects.toThrow(/format 2.*Upgrade/);
});

test("old events are upcast on read, and newer ones are refused", () => {
  const { body } = encode({ type: "message.received", run: "run_a", at: 1, text: "hi" });
  const upcast = ({ text, ...event }) => ({ ...event, parts: [text] });
  expect(decode(1, body, () => undefined, [upcast])).toEqual({
    type: "message.received",
    run: "run_a",
    at: 1,
    cursor: 1,
    parts: ["hi"],
  });
  expect(() => decode(1, body.replace('"v":1', '"v":2'), () => undefined)).toThrow(/newer version/);
});

test("a file that is not ours is named and left untouched", async () => {
  const [text, foreign] = [tempStore(), tempStore()];
  writeFileSync(text, "notes ".repeat(100));
  using other = new DatabaseSync(foreign);
  other.exec("CREATE TABLE orders (id)");
  for (const [path, problem] of [
    [text, /not a database/],
    [foreign, /some other program/],
  ]) {
    const before = readFileSync(path);
    await expect(createRuntime({ store: path })).rejects.toMatchObject({
      code: "store",
      message: expect.stringMatching(problem),
    });
    expect(readFileSync(path)).toEqual(before);
  }
});

test("several processes can create and fill one file at once", async () => {
  const path = tempStore();
  const code = `
    const store = await (await import(${source("stores/sqlite/store.ts")})).openSqliteStore(${JSON.stringify(path)});
    for (let n = 0; n < 25; n++) await store.append("run_" + process.pid + n, (${String(started)})("run_" + process.pid + n));
    await store.close();`;
  expect(await Promise.all([1, 2, 3, 4].map(async () => (await once(child(code), "exit"))[0]))).toEqual([0, 0, 0, 0]);
  await using runtime = await createRuntime({ store: path });
  expect(await runtime.list()).toHaveLength(100);
});

test("a paused owner keeps its run, and a killed one loses it at once", async () => {
  const path = tempStore();
  const store = await openSqliteStore(path);
  onTestFinished(() => store.close());
  await store.append("run_a", started("run_a"));
  const owner = child(`
    const store = await (await import(${source("stores/sqlite/store.ts")})).openSqliteStore(${JSON.stringify(path)});
    console.log(await store.claim("run_a"));
    setInterval(() => {}, 1000);`);
  await once(owner.stdout, "data");
  owner.kill("SIGSTOP");
  expect(await store.claim("run_a")).toBeUndefined();
  owner.kill("SIGKILL");
  await once(owner, "exit");
  expect(await store.claim("run_a")).toBe(2);
});

test("a closed store leaves no lock behind", async () => {
  const store = tempStore();
  const { start, runtime } = await open(["done"], { store });
  await start();
  await runtime.close();
  expect(readdirSync(`${store}-owners`)).toEqual([]);
});

test("if the journal cannot be written, no write starts, the error says why, and the run goes on later", async () => {
  const store = tempStore();
  const script = ({ step }) => (step < 60 ? { calls: [{ tool: "send", input: { step } }] } : "done");
  // The system refuses to let any file of this process grow past the limit, as a full disk would.
  const limited = child(
    `const { agent, createRuntime, tool } = await import(${source("index.ts")});
     const { scriptedModel } = await import(${source("testing/scripted-model.ts")});
     const sent = [];
     const send = tool({ description: "", inputSchema: {}, target: ({ step }) => String(step), execute: ({ step }) => sent.push(step) });
     const desk = agent({ name: "desk", model: scriptedModel(${String(script)}), tools: { send }, policy: { default: "allow" } });
     const runtime = await createRuntime({ store: ${JSON.stringify(store)} });
     await runtime.run(desk, "go").catch(({ code, message }) => console.log(JSON.stringify({ code, message, sent })));`,
    "trap '' XFSZ; ulimit -f 1000;",
  );
  const [output] = await Promise.all([once(limited.stdout, "data"), once(limited, "exit")]);
  const { code, message, sent } = JSON.parse(output);
  expect([code, message]).toEqual([
    "store",
    expect.stringMatching(/journal .*fairlead\.db could not be written: (disk I\/O error|database or disk is full)/),
  ]);

  const send = spy({ target: ({ step }) => String(step) });
  const { runtime } = await open(script, { store, tools: { send }, policy: { default: "allow" } });
  const starts = (await runtime.audit.events("last")).filter(({ type }) => type === "call.started");
  expect(sent.length).toBeGreaterThan(0);
  expect(sent).toEqual(starts.map(({ input }) => input.step));
  expect((await runtime.resume("last")).status).toBe("done");
  expect([...sent, ...send.inputs.map(({ step }) => step)]).toEqual(Array.from({ length: 60 }, (_, step) => step));
});

test("tool definitions are stored once, however many runs use them", async () => {
  const store = tempStore();
  const { start } = await open([calls("look"), "done"], {
    store,
    tools: { look: spy({ effect: "read", description: "long ".repeat(2000) }) },
  });
  await Promise.all([start(), start(), start()]);
  using database = new DatabaseSync(store);
  expect(database.prepare("SELECT count(*) AS count FROM blobs").get().count).toBe(1);
});
