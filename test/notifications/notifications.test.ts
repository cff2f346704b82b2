import { DatabaseSync } from "node:sqlite";
import * as fc from "fast-check";
import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { loadConfig } from "../../src/config/load.ts";
import { createRuntime, ToolError } from "../../src/index.ts";
import { readReceivers, receiverSecrets } from "../../src/runtime/notifications/options.ts";
import { openSqliteStore } from "../../src/stores/sqlite/store.ts";
import { Project, REFUND, shop } from "../cli/project.ts";
import { startServer } from "../server/support.ts";
import { isFull } from "../support/mode.ts";
import { calls, open, spy, tempStore } from "../support/runs.ts";
import { receiver, SECRET, until } from "./support.ts";

const refunds = ({ step }) => (step === 0 ? calls(["refund", { order: "order-1042" }]) : "The answer.");
const tools = () => ({ refund: spy({ effect: "write" }), look: spy({ effect: "read" }) });
const desk = (notifications, { script = refunds, ...more } = {}) =>
  open(script, { tools: tools(), runtime: { notifications }, ...more });
const quick = { initialDelayMs: 5 };

test("a wait and an end arrive signed and in order through failures, with no content and no secret in the log", async () => {
  const hook = await receiver((count) => [503, 302, 500][count] ?? 200);
  const headers = { Authorization: "Bearer hush-token" };
  const { runtime, start } = await desk({ ops: { ...hook.options, headers, retry: { initialDelayMs: 30 } } });
  const { url, logs } = await startServer({ runtime });
  const { id, waits } = await start({ principal: { id: "ann" } });
  await runtime.approve(waits[0].id);
  await until(hook.taken, ["run.waiting", "run.done"]);

  const [waiting, done] = hook.got.slice(3);
  expect(hook.got.map((post) => post.id)).toEqual([...Array(4).fill(waiting.id), done.id]);
  expect(done.id).not.toBe(waiting.id);
  expect(waiting.data).toMatchObject({ run: id, agent: "desk", principal: "ann", status: "waiting", unsettled: [] });
  expect(waiting.data.waits).toEqual([
    { id: waits[0].id, kind: "approval", tool: "refund", url: `${url}/console/#/inbox/${waits[0].id}` },
  ]);
  const events = await runtime.audit.events(id);
  expect(done).toMatchObject({ path: "/hush-path", headers: { authorization: headers.Authorization } });
  expect(done.data).toMatchObject({ waits: [], cursor: events.length, usage: (await runtime.get(id)).usage });
  expect(waiting.body + done.body).not.toMatch(/order-1042|The answer|"go"/);
  expect(logs.filter(({ message }) => message === "delivery failed")[1].error).toContain("redirects are not followed");
  expect(JSON.stringify([logs, events])).not.toMatch(/hush|whsec/);
});

test("filters choose the runs, content is sent when asked for, and each secret signs", async () => {
  const [full, ends, others] = [await receiver(), await receiver(), await receiver()];
  const second = Buffer.from("the secret that comes next").toString("base64");
  const { runtime, start } = await desk({
    full: { ...full.options, content: true, secret: [second, SECRET] },
    ends: { ...ends.options, on: ["stopped"], agents: ["de*"], principals: ["ann"] },
    others: { ...others.options, agents: ["other"] },
  });
  await runtime.approve((await start()).waits[0].id);
  await until(full.taken, ["run.waiting", "run.done"]);
  await runtime.cancel((await start({ principal: { id: "bob" } })).id);
  await runtime.cancel((await start({ principal: { id: "ann" } })).id, { reason: "No need." });
  await runtime.close();
  const [waiting, done] = full.got;
  expect(waiting.data.waits[0]).toMatchObject({ input: { order: "order-1042" } });
  expect(waiting.data.waits[0].url).toBeUndefined();
  expect(new Webhook(second).verify(done.body, done.headers).data).toMatchObject({ title: "go", text: "The answer." });
  expect(ends.got.map(({ data }) => data)).toMatchObject([
    { principal: "ann", cause: "cancelled", reason: "The run was cancelled: No need." },
  ]);
  expect(others.got).toEqual([]);
});

test("content that is too large is left out, and the notification still arrives", async () => {
  const hook = await receiver();
  const { runtime, start } = await desk({ ops: { ...hook.options, content: true } }, { script: ["x".repeat(300_000)] });
  await start();
  await runtime.close();
  expect(hook.got[0].data).toMatchObject({ status: "done", isContentOmitted: true });
  expect(hook.got[0].body.length).toBeLessThan(1000);
});

test("a run from before the config is covered, the same waits are told once, and nothing is then left to sweep", async () => {
  const [store, hook] = [tempStore(), await receiver()];
  const { id } = await (await desk({}, { store })).start();
  const { runtime } = await desk({ ops: hook.options }, { store });
  await runtime.resume(id);
  await until(hook.taken, ["run.waiting"]);
  await runtime.resume(id);
  await runtime.send(id, "Any news?");
  await runtime.close();
  expect(hook.got).toHaveLength(1);
  using database = new DatabaseSync(store);
  expect(database.prepare("SELECT dueAt FROM subscriptions").all()).toEqual([{ dueAt: null }]);
});

test("a timer is a wait only with `timers`", async () => {
  const [plain, timed] = [await receiver(), await receiver()];
  const busy = () => Promise.reject(new ToolError("Later.", { kind: "transient", retryAfterMs: 3_600_000 }));
  const { runtime } = await desk(
    { plain: plain.options, timed: { ...timed.options, timers: true } },
    { tools: { look: spy({ effect: "read", execute: busy }) } },
  );
  expect(await runtime.call("desk", "look")).toMatchObject({ status: "waiting" });
  await runtime.close();
  expect([plain.taken(), timed.got[0].data.waits]).toMatchObject([[], [{ kind: "timer" }]]);
});

test("the debt is in the commit that rests the run, so the next two processes send it, once", async () => {
  const [path, hook] = [tempStore(), await receiver()];
  const store = await openSqliteStore(path);
  const append = store.append.bind(store);
  store.append = async (tree, batch) => {
    const result = await append(tree, batch);
    if (!batch.events.some(({ type }) => type === "run.rested")) return result;
    await store.close();
    throw new Error("The process died.");
  };
  await expect((await desk({ ops: hook.options }, { store })).start()).rejects.toThrow("died");
  expect(hook.got).toEqual([]);
  const next = [await desk({ ops: hook.options }, { store: path }), await desk({ ops: hook.options }, { store: path })];
  await Promise.all(next.map(({ runtime }) => runtime.close()));
  expect(hook.taken()).toEqual(["run.waiting"]);
});

test("gateway calls that simply finish are told only with `gatewayCalls`", async () => {
  const [plain, all] = [await receiver(), await receiver()];
  const { runtime } = await desk({ plain: plain.options, all: { ...all.options, gatewayCalls: true } });
  const relay = runtime.internals.relay({ repeatWindowMs: 0, labelIdleMs: 1000 });
  const call = (tool) => relay.call({ agent: "desk", principal: { id: "ann" }, tool, input: {} }, { holdMs: 0 });
  await call("look");
  const { run } = await call("refund");
  await runtime.approve(run.waits[0].id);
  await call("refund");
  await runtime.close();
  expect(plain.taken()).toEqual(["run.waiting", "run.done"]);
  expect(all.taken().toSorted((a, b) => a.localeCompare(b))).toEqual(["run.done", "run.done", "run.waiting"]);
});

test("one that was given up is listed, keeps its run from pruning, and can be resent or dropped", async () => {
  let status = 500;
  const hook = await receiver(() => status);
  const { runtime, start } = await desk(
    { ops: { ...hook.options, retry: { ...quick, attempts: 2 } } },
    { script: () => "Hi." },
  );
  const { notifications, audit } = runtime;
  const runs = [await start(), await start()];
  await until(async () => (await notifications.list()).map(({ failures }) => failures), [2, 2]);
  const [first, second] = await notifications.list();
  expect(first).toMatchObject({ name: "ops", status: "done", error: expect.stringContaining("answered 500") });
  expect(first.nextTryAt).toBeUndefined();
  expect((await audit.prune({ olderThanMs: 0 })).kept).toMatchObject(
    runs.map(() => ({ reason: expect.stringContaining("owes a notification") })),
  );

  status = 200;
  await expect(notifications.resend(["msg_none"])).rejects.toThrow("No notification that is owed");
  await notifications.drop([second.id]);
  await notifications.resend();
  await until(() => notifications.list(), []);
  expect(hook.got.filter((post) => post.status === 200)).toMatchObject([{ id: first.id }]);
  expect((await audit.prune({ olderThanMs: 0 })).removed).toHaveLength(2);
});

test.runIf(isFull)("closing gives up on a silent receiver, and the next process sends under the same id", async () => {
  const [store, hook] = [tempStore(), await receiver((count) => (count === 0 ? undefined : 200))];
  const { runtime, start } = await desk({ ops: hook.options }, { store });
  await start();
  await runtime.close();
  await (await desk({ ops: hook.options }, { store })).runtime.close();
  expect(hook.got.map(({ id, status }) => [id, status])).toEqual([
    [hook.got[0].id, undefined],
    [hook.got[0].id, 200],
  ]);
});

test.each([
  [{ url: "ftp://hush.example/hush" }, "`url` must be http or https"],
  [{ secret: "hush" }, "16 characters"],
  [{ on: ["wating"] }, "`waiting`"],
  [{ on: [] }, "not empty"],
  [{ headers: { "Webhook-Id": "hush" } }, "is set for you"],
  [{ headers: { a: "hush\nb: c" } }, "one line"],
  [{ contents: true }, "`content`"],
])("%j is refused, and no value is quoted", async (wrong, problem) => {
  const notifications = { ops: { url: "http://127.0.0.1:1/", secret: SECRET, ...wrong } };
  const { message } = await createRuntime({ store: ":memory:", notifications }).catch((error) => error);
  expect(message).toContain(problem);
  expect(message).not.toContain("hush");
});

test("any value of any option is either usable or refused by name", async () => {
  const keys = ["url", "secret", "on", "agents", "principals", "headers", "content", "timers", "gatewayCalls", "retry"];
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...keys), fc.jsonValue(), async (key, value) => {
      const outcome = await Promise.resolve({ ops: { url: "http://127.0.0.1:1/", secret: SECRET, [key]: value } })
        .then((given) => `usable: ${readReceivers(given).flatMap(receiverSecrets).length}`)
        .catch((error) => error.message);
      expect(outcome).toMatch(
        new RegExp(`^usable: [1-9]|^The notification .ops. cannot be used.*${key.replace(/s$/, "")}`),
      );
    }),
    { seed: 3, numRuns: 400 },
  );
});

test("a config's filter must match an agent", async () => {
  const project = new Project();
  const ops = { url: "http://127.0.0.1:1/", secret: "${S}", agents: ["defualt"] };
  project.write("fairlead.json", { notifications: { ops } });
  await expect(loadConfig({ cwd: project.dir, env: { S: SECRET } })).rejects.toThrow(/matches no agent.*`default`/);
});

test.runIf(isFull)(
  "the command sends before it exits, warns of a failure, and resends",
  { timeout: 90_000 },
  async () => {
    const hook = await receiver((count) => (count === 1 ? 500 : 200));
    const notifications = { ops: { ...hook.options, retry: { attempts: 1 } } };
    const { project } = await shop(REFUND, { notifications, serve: { publicUrl: "https://agents.example.com" } });
    const { waits } = await project.json(3, "run", "Refund it");
    expect(hook.got[0].data.waits[0].url).toBe(`https://agents.example.com/console/#/inbox/${waits[0].id}`);
    expect((await project.run("approve", "last")).stderr).toContain("A notification has not arrived");
    expect((await project.run("notifications")).stdout).toContain("Given up, after 1 failure.");
    expect(await project.json(0, "notifications", "resend", "--all")).toEqual({ sent: [hook.got[1].id], owed: [] });
    expect(hook.taken()).toEqual(["run.waiting", "run.done"]);
  },
);
