import { once } from "node:events";
import { connect, createServer } from "node:net";
import * as fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { agent, composite, createRuntime } from "../../src/index.ts";
import { readAddress } from "../../src/stores/postgres/address.ts";
import { pack, unpack } from "../../src/stores/postgres/bulletins.ts";
import { Database } from "../../src/stores/postgres/database.ts";
import { migrate, MIGRATIONS } from "../../src/stores/postgres/migrations.ts";
import { openPostgresStore } from "../../src/stores/postgres/store.ts";
import { scriptedModel } from "../../src/testing/scripted-model.ts";
import { startServer } from "../server/support.ts";
import { hasPostgres, PASSWORD } from "../support/postgres.ts";
import { blocking, calls, eventsOf, results, spy, tempFolder } from "../support/runs.ts";
import { settled } from "../triggers/support.ts";
import { callThen, node, until, usePostgres } from "./support.ts";

describe.runIf(hasPostgres)("on Postgres", () => {
  const postgres = usePostgres();
  const { inSchema } = postgres;

  test("with no worker, a runtime carries its own runs as it does on SQLite", async () => {
    const [store, pay] = [postgres.newStore(), spy({ execute: () => `paid with ${PASSWORD}` })];
    const first = await node(store, callThen("pay"), { tools: { pay } });
    const { waits } = await first.start();
    await first.runtime.close();
    const { runtime, model } = await node(store, callThen("pay"), { tools: { pay } });
    expect(await runtime.approve(waits[0].id)).toMatchObject({ status: "done" });
    expect([pay.inputs.length, results(model)]).toEqual([1, ["paid with [redacted]"]]);
  });

  test("a server with no tools and no model streams, approves and cancels what workers execute", async () => {
    const store = postgres.newStore();
    const [pay, hang] = [spy(), blocking({ effect: "read" })];
    const isWatched = Promise.withResolvers();
    const isSeen = Promise.withResolvers();
    const model = scriptedModel([calls("pay"), calls("hang")]);
    const talkative = {
      ...model,
      async *stream(request) {
        yield { type: "text", text: await isWatched.promise };
        await isSeen.promise;
        yield* model.stream(request);
      },
    };
    const worker = await createRuntime({
      store,
      stateDir: tempFolder(),
      agents: [agent({ name: "desk", model: talkative, tools: { pay, hang } })],
    });
    onTestFinished(() => worker.close());
    await worker.work();
    const runtimeOptions = {
      store,
      stateDir: tempFolder(),
      env: {},
      agents: [agent({ name: "desk", model: "anthropic/claude-sonnet-5-5" })],
    };
    const [one, two] = await Promise.all([0, 1].map(() => startServer({ runtimeOptions, serve: { pools: [] } })));
    const [ann, root] = [await one.as("ann"), await two.as("root", "admin")];

    const { id } = await ann.start({ agent: "desk", prompt: "go" });
    const texts = [];
    const stream = two.runtime.stream(id);
    for await (const event of stream) {
      if (event.type === "model.requested") isWatched.resolve("Thinking…");
      if (event.type === "text.delta") isSeen.resolve(texts.push(event.text));
    }
    const { waits } = await stream.result;
    expect([texts, waits]).toMatchObject([["Thinking…"], [{ tool: "pay" }]]);
    await root.approve(waits[0].id);
    const { signal } = await hang.started;
    expect(await one.runtime.cancel(id)).toMatchObject({ cause: "cancelled" });
    expect([signal.aborted, pay.inputs.length]).toEqual([true, 1]);
  });

  test("a pinned agent runs only on its pool, says when that has no worker, and can be cancelled meanwhile", async () => {
    const store = postgres.newStore();
    const [here, there] = [spy({ effect: "read" }), spy({ effect: "read" })];
    const caller = await node(store, callThen("click"), { pool: "gui", tools: { click: here } });
    await node(store, callThen("click"), { pool: "gui", tools: { click: here }, pools: ["default"] });
    const [kept, dropped] = [await caller.start(), await caller.start()];
    expect(kept).toMatchObject({
      status: "stopped",
      cause: "unavailable",
      reason: expect.stringContaining("pool `gui`"),
    });
    expect(await caller.runtime.cancel(dropped.id)).toMatchObject({ cause: "cancelled" });

    await node(store, callThen("click"), { pool: "gui", tools: { click: there }, pools: ["gui"] });
    expect([(await caller.runtime.stream(kept.id).result).status, (await caller.start()).status]).toEqual([
      "done",
      "done",
    ]);
    expect([here.inputs.length, there.inputs.length]).toEqual([0, 2]);
  });

  test("a pinned agent is no child of a run on another pool", async () => {
    const model = scriptedModel(["Clicked"]);
    const ask = composite({
      description: "Ask",
      inputSchema: {},
      execute: async (_, context) => (await context.run("gui", "Click")).reason,
    });
    const parent = await node(postgres.newStore(), callThen("ask"), {
      tools: { ask },
      others: [agent({ name: "gui", pool: "gui", model })],
    });
    await parent.start();
    expect([results(parent.model), model.requests]).toEqual([[expect.stringContaining("only on the pool `gui`")], []]);
  });

  test("no worker takes a run that flags have changed", async () => {
    const [store, pay] = [postgres.newStore(), spy()];
    const command = await node(store, callThen("pay"), { tools: { pay }, runtime: { source: { mode: "plan-first" } } });
    const worker = await node(store, callThen("pay"), { tools: { pay }, pools: ["default"], runtime: { source: {} } });
    const { id, waits } = await command.start();
    expect(await worker.runtime.approve(waits[0].id)).toMatchObject({
      cause: "unavailable",
      reason: expect.stringContaining("flags"),
    });
    expect([pay.inputs.length, (await command.runtime.resume(id)).status]).toEqual([0, "done"]);
  });

  test("a timer outlasts the process that set it", async () => {
    const store = postgres.newStore();
    const options = { tools: { pay: spy() }, policy: { expiresInMs: 300 } };
    const caller = await node(store, callThen("pay"), options);
    const { id, status } = await caller.start();
    await caller.runtime.close();
    const { runtime, model } = await node(store, callThen("pay"), { ...options, pools: ["default"] });
    await until(async () => (await runtime.get(id)).status === "done");
    expect([status, results(model)]).toEqual(["waiting", [expect.stringMatching(/expired|in time/)]]);
  });

  test("an event and its wake-up commit together, or neither does", async () => {
    const store = postgres.newStore();
    const { runtime, start } = await node(store, [], { pools: [] });
    const { id } = await start({ waitMs: 0 });
    expect(await inSchema(store, "SELECT name, data FROM @_jobs.job")).toEqual([
      { name: "pool/default", data: { tree: id } },
    ]);
    await inSchema(store, "ALTER TABLE @_jobs.job ADD CONSTRAINT refuse CHECK (false) NOT VALID");
    await expect(start({ waitMs: 0 })).rejects.toThrow("could not be used");
    expect(await runtime.list()).toHaveLength(1);
  });

  test("a worker that was taken for dead is fenced, and its write is not repeated", async () => {
    const [store, pay] = [postgres.newStore(), blocking()];
    const options = { tools: { pay }, policy: { allow: ["pay"] } };
    const stale = await node(store, callThen("pay"), options);
    const starting = stale.start().catch((error) => error);
    const { runId } = await pay.started;
    const { runtime } = await node(store, callThen("pay"), { ...options, pools: ["default"] });
    await inSchema(store, "UPDATE @.trees SET owner = 'a node that has gone'");
    await until(async () => (await runtime.get(runId)).status === "done");
    pay.finish("paid");
    await starting;
    expect(await eventsOf(runtime, "call.finished")).toMatchObject([{ outcome: { status: "unknown" } }]);
    expect([
      pay.inputs.length,
      stale.model.requests.length,
      (await Array.fromAsync(runtime.audit.verify()))[0].damage,
    ]).toEqual([1, 1, undefined]);
  });

  test("a daily budget, a standing approval, the inbox and a schedule are one for all workers", async () => {
    const [store, pay] = [postgres.newStore(), spy()];
    const triggers = {
      queue: { limits: { perDay: { steps: 5 } }, retry: { attempts: 1 } },
      tick: { schedule: { cron: "* * * * * *", overlap: "allow" }, prompt: "Tick" },
    };
    const script = (view) => (view.lastUserText === "go" ? callThen("pay")(view) : "Done");
    const both = [];
    for (let count = 0; count < 2; count++)
      both.push(await node(store, script, { tools: { pay }, pools: ["default"], runtime: { triggers } }));
    const [one, two] = both.map(({ runtime }) => runtime);
    await Promise.all([one.triggers.start(), two.triggers.start()]);
    await two.approve((await both[0].start()).waits[0].id, { for: "always" });
    expect((await Promise.all(both.map(({ start }) => start()))).map(({ status }) => status)).toEqual(["done", "done"]);

    await Promise.all(
      [one, two].flatMap((each) =>
        Array.from({ length: 8 }, (_, n) => each.triggers.deliver("queue", { id: `e${n}` })),
      ),
    );
    await until(async () => (await one.triggers.deliveries({ trigger: "tick", status: "handled" })).length > 0);
    const queued = (await settled(one.triggers)).filter(({ trigger }) => trigger === "queue");
    expect([queued.length, queued.filter(({ status }) => status === "handled").length]).toEqual([8, 5]);
    const ticks = both
      .flatMap(({ model }) => model.requests.map(({ messages }) => messages[0].text))
      .filter((text) => text.startsWith("Tick"));
    expect(new Set(ticks).size).toBe(ticks.length);
  });

  test("an outage pauses a run with a write in flight, loses nothing, and has the server refuse at once", async () => {
    const pay = blocking();
    const { runtime, start } = await node(postgres.newStore(), callThen("pay"), {
      tools: { pay },
      policy: { allow: ["pay"] },
    });
    const { request } = await startServer({ runtime });
    const running = start();
    await pay.started;
    await postgres.stop();
    pay.finish("paid");
    await until(() => runtime.internals.host.store.cluster.isCutOff());
    const statuses = await Promise.all(
      ["/healthz", "/readyz", "/v1/runs"].map(async (path) => (await request(`GET ${path}`)).status),
    );
    await postgres.start();
    expect([statuses, await running]).toMatchObject([[200, 503, 503], { status: "done", unsettled: [] }]);
    expect(pay.inputs).toHaveLength(1);
  });

  test("an append whose answer is lost is stored once, with its charge", async () => {
    let cutAfter;
    const proxy = createServer((client) => {
      const server = connect(postgres.port, "127.0.0.1");
      let isCut = false;
      client.on("data", (data) => {
        if (cutAfter && data.includes(cutAfter)) [isCut, cutAfter] = [true, undefined];
        server.write(data);
      });
      server.on("data", (data) => (isCut ? client.destroy() : client.write(data)));
      for (const [one, other] of [
        [client, server],
        [server, client],
      ])
        one.on("error", () => {}).on("close", () => other.end());
    }).listen(0, "127.0.0.1");
    await once(proxy, "listening");
    const store = await openPostgresStore(postgres.newStore().replace(`:${postgres.port}`, `:${proxy.address().port}`));
    onTestFinished(() => store.close().then(() => void proxy.close()));
    const event = (body) => ({ ...body, run: "run_a", at: 1 });
    await store.append("run_a", { after: 0, epoch: 1, events: [event({ type: "run.started", agent: "desk" })] });

    const charge = { account: "day", unit: "usd", amount: 1 };
    const appends = [
      ["warning.raised", {}],
      ["COMMIT", { charges: [charge] }],
    ];
    for (const [index, [trigger, more]] of appends.entries()) {
      cutAfter = trigger;
      const events = [event({ type: "warning.raised", message: "once", ...more })];
      expect([await store.append("run_a", { after: index + 1, epoch: 1, events }), cutAfter]).toEqual([
        "stored",
        undefined,
      ]);
    }
    expect([(await store.verify("run_a")).events, await store.total(charge)]).toEqual([3, 1]);
  });

  test("six processes that start at once migrate once; a newer format and a stranger's schema are refused", async () => {
    const store = postgres.newStore();
    const runtimes = await Promise.all(Array.from({ length: 6 }, () => createRuntime({ store })));
    await Promise.all(runtimes.map((runtime) => runtime.close()));
    const databases = await Promise.all([0, 1, 2].map(() => Database.open(readAddress(store))));
    await Promise.all(
      databases.map((each) => migrate(each, [...MIGRATIONS, "CREATE TABLE later ()"]).finally(() => each.close())),
    );
    await expect(createRuntime({ store })).rejects.toThrow("Upgrade Fairlead");
    await postgres.sql("CREATE TABLE public.theirs ()");
    await expect(createRuntime({ store: `${postgres.url}?schema=public` })).rejects.toThrow("another program's tables");
  });

  test("a changed event shows in the chain, and text with a NUL comes back whole", async () => {
    const store = postgres.newStore();
    const { runtime } = await node(store, ["Done"]);
    const { id } = await runtime.run("desk", "100% of a\0b");
    expect(await runtime.list({ search: "100%" })).toMatchObject([{ title: "100% of a\0b" }]);
    expect(await runtime.list({ search: "1%f" })).toEqual([]);
    await inSchema(store, "UPDATE @.events SET body = replace(body, '100', '200')");
    expect(await Array.fromAsync(runtime.audit.verify(id))).toMatchObject([{ damage: { cursor: 2 } }]);
  });
});

test("bulletins fit a notification, and their text arrives whole and in order", async () => {
  const text = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.constantFrom("\0\n".repeat(3000), "a😀".repeat(2000), "same"),
  );
  await fc.assert(
    fc.property(fc.array(text, { maxLength: 6 }), (texts) => {
      const deltas = texts.map((each) => ({
        tree: "run_a",
        delta: { type: "text.delta", run: "run_a", cursor: 1, text: each },
      }));
      const payloads = pack("sender", [{ tree: "run_a" }, ...deltas, { tree: "run_a" }]);
      const heard = payloads.flatMap(unpack);
      expect(payloads.filter((payload) => Buffer.byteLength(payload) >= 8000 || payload.includes("\0"))).toEqual([]);
      expect([heard.map(({ delta }) => delta?.text).join(""), heard.filter(({ delta }) => !delta).length]).toEqual([
        texts.join(""),
        1,
      ]);
    }),
    { seed: 13 },
  );
});
