import { DatabaseSync } from "node:sqlite";
import { expect, test } from "vitest";
import { link } from "../../src/stores/codec.ts";
import { blocking, calls, manualClock, open, spy, tempStore } from "../support/runs.ts";

async function finishedRun() {
  const store = tempStore();
  const look = spy({ effect: "read", execute: () => "large ".repeat(2000) });
  const { start, runtime } = await open([calls("look"), "done"], { store, tools: { look } });
  const { id } = await start();
  return { id, store, runtime, verify: (...args) => Array.fromAsync(runtime.audit.verify(...args)) };
}

test.each([
  [
    "an edited event",
    "UPDATE events SET body = replace(body, 'go', 'no') WHERE cursor = 2",
    { cursor: 2, problem: /does not match/ },
  ],
  ["a missing event", "DELETE FROM events WHERE cursor = 4", { cursor: 4, problem: /missing/ }],
  ["a lost end", "DELETE FROM events WHERE cursor > 9", { cursor: 10, problem: /does not end/ }],
  [
    "an edited large value",
    "UPDATE blobs SET body = replace(body, 'large', 'small')",
    { cursor: 9, problem: /was changed/ },
  ],
  ["a missing large value", "DELETE FROM blobs", { cursor: 9, problem: /is missing/ }],
])("verify finds %s", async (_, damage, { cursor, problem }) => {
  const { id, store, verify } = await finishedRun();
  expect(await verify()).toEqual([{ id, events: 12, head: expect.stringMatching(/^[0-9a-f]{64}$/) }]);
  using database = new DatabaseSync(store);
  database.exec(damage);
  expect(await verify()).toMatchObject([{ damage: { cursor, problem: expect.stringMatching(problem) } }]);
});

test("a rewritten chain shows only against a head that was kept", async () => {
  const { id, store, verify } = await finishedRun();
  const [{ head }] = await verify(id);
  expect((await verify(id, { head }))[0].damage).toBeUndefined();
  using database = new DatabaseSync(store);
  let hash = id;
  for (const { cursor, body } of database
    .prepare("SELECT cursor, replace(body, 'go', 'no') AS body FROM events ORDER BY cursor")
    .all()) {
    hash = link(hash, body);
    database.prepare("UPDATE events SET body = ?, hash = ? WHERE cursor = ?").run(body, hash, cursor);
  }
  database.prepare("UPDATE trees SET head = ?").run(hash);
  expect((await verify(id))[0].damage).toBeUndefined();
  expect((await verify(id, { head }))[0].damage.problem).toMatch(/rewritten/);
});

test("export gives every event whole, with its hash", async () => {
  const { id, runtime, verify } = await finishedRun();
  const lines = await Array.fromAsync(runtime.audit.export());
  expect(lines).toMatchObject(await runtime.audit.events(id));
  expect(lines.at(-1)).toMatchObject({ tree: id, hash: (await verify())[0].head });
});

test("prune removes old finished runs, and never one that waits, is unsettled or has work left", async () => {
  const clock = manualClock();
  const tools = {
    look: spy({ effect: "read" }),
    asks: spy(),
    lost: spy({ execute: () => JSON.parse("{") }),
    slow: blocking({ effect: "read" }),
  };
  const { runtime } = await open([], { tools, policy: { allow: ["lost"] }, runtime: { clock } });
  const [done, waiting, unsettled] = [
    await runtime.call("desk", "look"),
    await runtime.call("desk", "asks"),
    await runtime.call("desk", "lost"),
  ];
  const interrupted = await runtime.call("desk", "slow", {}, { signal: AbortSignal.abort() });
  await clock.advance(10_000);
  const recent = await runtime.call("desk", "look");

  const report = await runtime.audit.prune({ olderThanMs: 5000, dryRun: true });
  expect(await runtime.list()).toHaveLength(5);
  expect(await runtime.audit.prune({ olderThanMs: 5000 })).toEqual(report);
  expect(report).toEqual({
    removed: [done.id],
    kept: [
      { id: interrupted.id, reason: "it has work left" },
      { id: unsettled.id, reason: "it has an unsettled call" },
      { id: waiting.id, reason: "it is waiting" },
    ],
  });
  expect((await runtime.list()).map(({ id }) => id)).toEqual([recent.id, interrupted.id, unsettled.id, waiting.id]);
  await expect(runtime.get(done.id)).rejects.toMatchObject({ code: "not_found" });
});

test("one damaged run does not hide the others", async () => {
  const { id, store, runtime } = await finishedRun();
  const healthy = await runtime.run("desk", "again");
  using database = new DatabaseSync(store);
  database.exec("UPDATE events SET body = '{' WHERE tree = 1 AND cursor = 3");
  expect(await (await open([], { store })).runtime.list()).toMatchObject([
    healthy,
    { id, status: "failed", cause: "internal" },
  ]);
});
