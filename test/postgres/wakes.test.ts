import { describe, expect, onTestFinished, test } from "vitest";
import { clearAfterGone } from "../../src/engines/pg-boss/chores.ts";
import { Queues } from "../../src/engines/pg-boss/queues.ts";
import { Strikes } from "../../src/engines/pg-boss/strikes.ts";
import { createRuntime } from "../../src/index.ts";
import { openPostgresStore } from "../../src/stores/postgres/store.ts";
import { hasPostgres } from "../support/postgres.ts";
import { spy } from "../support/runs.ts";
import { callThen, node, until, usePostgres } from "./support.ts";

describe.runIf(hasPostgres)("a job", () => {
  const postgres = usePostgres();
  const jobsIn = (store) => postgres.inSchema(store, "SELECT name FROM @_jobs.job");

  async function storeWithRun(epoch) {
    const url = postgres.newStore();
    const store = await openPostgresStore(url);
    onTestFinished(() => store.close());
    await store.append("run_a", {
      after: 0,
      epoch,
      events: [{ type: "run.started", run: "run_a", at: 1, agent: "desk" }],
    });
    return { url, store };
  }

  test.each([1, 3, 4])("that finds nothing to do leaves a run's %i strikes as they are", async (strikes) => {
    const { url, store } = await storeWithRun(1);
    await postgres.inSchema(url, `UPDATE @.trees SET strikes = ${strikes}`);
    await new Strikes(store.node.database).guard("run_a", async () => {});
    expect(await postgres.inSchema(url, "SELECT strikes FROM @.trees")).toEqual([{ strikes }]);
  });

  test("that was meant for a worker which went some minutes ago is handed on", async () => {
    const { url, store } = await storeWithRun();
    const queues = await Queues.open(store.node);
    store.node.waker = queues;
    await postgres.inSchema(
      url,
      "INSERT INTO @.nodes VALUES ('x', 'm', '{}', '{}', now() - interval '5 minutes', true)",
    );
    await queues.create("worker/x");
    await queues.boss.send("worker/x", { tree: "run_a" });
    await clearAfterGone(store.node, queues, "all");
    expect(await jobsIn(url)).toEqual([{ name: "pool/default" }]);
  });

  test("for the timer of a run that was pruned is dropped", async () => {
    const store = postgres.newStore();
    const caller = await node(store, callThen("pay"), { tools: { pay: spy() }, policy: { expiresInMs: 86_400_000 } });
    const { id } = await caller.runtime.approve((await caller.start()).waits[0].id);
    expect((await caller.runtime.audit.prune({ olderThanMs: 0 })).removed).toEqual([id]);
    await postgres.inSchema(store, "UPDATE @_jobs.job SET start_after = now()");
    const logged = [];
    await (await node(store, [])).runtime.work({ log: (...line) => logged.push(line) });
    await until(async () => (await jobsIn(store)).length === 0, 5000);
    expect(logged).toEqual([]);
  });

  test("for a run whose journal cannot be read comes less and less often", async () => {
    const store = postgres.newStore();
    const caller = await node(store, ["Done"], { pools: [] });
    await caller.runtime.run("desk", "Go", { waitMs: 0 });
    await postgres.inSchema(store, "UPDATE @.events SET body = '{' WHERE cursor = 2");
    const waits = [];
    await (
      await node(store, ["Done"])
    ).runtime.work({ log: (_level, _message, { retryInMs }) => waits.push(retryInMs) });
    await until(() => waits.length >= 2);
    expect(waits.slice(0, 2)).toEqual([500, 1000]);
  });

  test("for a timer is kept while the pool's workers lack the agent, and they say so", async () => {
    const store = postgres.newStore();
    const options = { tools: { pay: spy() }, policy: { expiresInMs: 300 } };
    const caller = await node(store, callThen("pay"), options);
    const { id } = await caller.start();
    await caller.runtime.close();
    const logged = [];
    const other = await node(store, [], { name: "other" });
    await other.runtime.work({ log: (_level, _message, fields) => logged.push(fields) });
    await until(() => logged.length > 0, 5000);
    await other.runtime.close();
    expect(logged[0]).toEqual({ run: id, error: expect.stringContaining("no agent named `desk`") });

    await postgres.inSchema(store, "UPDATE @_jobs.job SET start_after = now()");
    const { runtime } = await node(store, callThen("pay"), { ...options, pools: ["default"] });
    await until(async () => (await runtime.get(id)).status === "done", 5000);
  });

  test.each(["default", "order"])("is taken in a schema named by the SQL word %s", async (schema) => {
    const store = `${postgres.url}?schema=${schema}`;
    const { start } = await node(store, ["Done"], { pools: ["default"] });
    const { id } = await start();
    await using looker = await createRuntime({ store });
    expect(await looker.list()).toMatchObject([{ id, status: "done" }]);
  });
});
