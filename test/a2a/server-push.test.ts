import { once } from "node:events";
import { expect, test, vi } from "vitest";
import { post } from "../../src/runtime/outbox/post.ts";
import { systemClock } from "../../src/runtime/system-clock.ts";
import { EgressPolicy } from "../../src/sandbox/egress/policy.ts";
import { shop } from "../cli/project.ts";
import { deskTools, obey } from "../server/api-support.ts";
import { isFull } from "../support/mode.ts";
import { open, tempStore } from "../support/runs.ts";
import { a2aDesk, message, receiver } from "./server-support.ts";

const pushTo = ({ host }, retry = {}) => ({
  a2a: { push: { allowedHosts: [host], retry: { initialDelayMs: 5, ...retry } } },
});
const inline = ({ url }, more) => ({ taskPushNotificationConfig: { url, ...more } });
const until = (read, wanted) => vi.waitFor(() => expect(read()).toEqual(wanted), { timeout: 5000, interval: 10 });

test("each status is pushed in order through failures, and the credentials reach no journal or log", async () => {
  const hook = await receiver((count) => [[0, 1, 3].includes(count) ? 503 : 200]);
  const { ann, runtime, logs } = await a2aDesk({}, pushTo(hook));
  const authentication = { scheme: "Bearer", credentials: "hush-credentials" };
  const { id } = await ann.send(
    "Hi there",
    {},
    inline({ url: `${hook.url}/hush-path` }, { token: "hush-token", authentication }),
  );
  await until(hook.taken, ["SUBMITTED", "WORKING", "COMPLETED"]);
  expect(hook.got.at(-1)).toMatchObject({
    headers: { authorization: "Bearer hush-credentials", "x-a2a-notification-token": "hush-token" },
    body: { task: { id, artifacts: [{ parts: [{ text: "You said: Hi there" }] }] } },
  });
  expect(logs.filter((line) => line.message === "delivery failed")).toHaveLength(3);
  expect(JSON.stringify([logs, await runtime.audit.events(id)])).not.toContain("hush");
  expect(JSON.stringify(await ann.rpc("ListTaskPushNotificationConfigs", { taskId: id }))).not.toContain(
    "hush-credentials",
  );
});

test("what was cut off by a stop, or happened with no server up, is pushed once by the next two", async () => {
  const [store, hook] = [tempStore(), await receiver((count) => (count === 1 ? undefined : [200]))];
  const first = await a2aDesk({ store }, pushTo(hook));
  const { id } = await first.ann.send("refund", {}, inline(hook));
  await until(() => hook.got.length, 2);
  await first.server.close();

  const { runtime } = await open(obey, { store, tools: deskTools() });
  await runtime.approve((await runtime.get(id)).waits[0].id);
  await Promise.all([a2aDesk({ store }, pushTo(hook)), a2aDesk({ store }, pushTo(hook))]);
  await until(hook.taken, ["SUBMITTED", "WORKING", "WORKING", "WORKING", "COMPLETED"]);
  const times = hook.got.map(({ body }) => Date.parse(body.task.status.timestamp));
  expect(times).toEqual(times.toSorted((a, b) => a - b));
});

test("a delivery whose process died is made again when its lease ends", async () => {
  const [store, hook] = [tempStore(), await receiver((count) => (count === 0 ? undefined : [200]))];
  const dying = await a2aDesk({ store }, pushTo(hook));
  await dying.ann.send("Hi there", {}, inline(hook));
  await until(() => hook.got.length, 1);
  await dying.runtime.close();
  const clock = { ...systemClock, now: () => Date.now() + 16_000 };
  await a2aDesk({ store, runtime: { clock } }, pushTo(hook));
  await until(hook.taken, ["SUBMITTED", "WORKING", "COMPLETED"]);
  expect(hook.got[1].body).toEqual(hook.got[0].body);
});

test.runIf(isFull)(
  "the command: a push that a SIGKILL cut off is made after a restart",
  { timeout: 90_000 },
  async () => {
    const hook = await receiver((count) => (count === 1 ? undefined : [200]));
    const { project } = await shop(() => "Done.", { serve: pushTo(hook) });
    const { runtime } = await open([], { store: project.path(".fairlead/fairlead.db") });
    const { token } = await runtime.keys.create({ principal: "ann", roles: ["run"] });
    const { child, result } = project.start("serve", "--port", "0");
    const [url] = /http:\S+/.exec((await once(child.stdout, "data"))[0]);
    const params = { message: message("Go"), configuration: inline(hook, { token: "kept" }) };
    await fetch(`${url}/a2a/default`, {
      method: "POST",
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "SendMessage", params }),
    });
    await until(() => hook.got.length, 2);
    child.kill("SIGKILL");
    await result;
    expect(hook.taken()).toEqual(["SUBMITTED"]);

    project.start("serve", "--port", "0");
    await vi.waitFor(() => expect(hook.taken()).toEqual(["SUBMITTED", "WORKING", "COMPLETED"]), { timeout: 45_000 });
    expect(hook.got[2].body).toEqual(hook.got[1].body);
    expect(hook.got[3]).toMatchObject({
      headers: { "x-a2a-notification-token": "kept" },
      body: { task: { artifacts: [{ parts: [{ text: "Done." }] }] } },
    });
  },
);

test("a revoked key's config is sent nothing, until another key sets it", async () => {
  const hook = await receiver();
  const { ann, caller, runtime } = await a2aDesk({}, pushTo(hook));
  const { id: taskId } = await ann.send("survey");
  const config = { taskId, url: hook.url };
  await ann.rpc("CreateTaskPushNotificationConfig", config);
  await until(hook.taken, ["INPUT_REQUIRED"]);
  await runtime.keys.revoke((await runtime.keys.list())[0].id);
  const renewed = await caller("ann");
  await renewed.send("7", { taskId });
  const { store } = runtime.internals.host;
  await vi.waitUntil(async () => (await store.subscriptions({ tree: taskId }))[0].dueAt === undefined);
  expect(hook.taken()).toEqual(["INPUT_REQUIRED"]);
  await renewed.rpc("CreateTaskPushNotificationConfig", config);
  await until(hook.taken, ["INPUT_REQUIRED", "WORKING", "COMPLETED"]);
});

test("configs that are set at the same moment keep to the bound", async () => {
  const hook = await receiver();
  const { ann } = await a2aDesk({}, pushTo(hook));
  const { id: taskId } = await ann.send("Hi there");
  const create = (_, index) => ann.rpc("CreateTaskPushNotificationConfig", { taskId, id: `c${index}`, url: hook.url });
  await Promise.allSettled(Array.from({ length: 20 }, create));
  expect((await ann.rpc("ListTaskPushNotificationConfigs", { taskId })).configs).toHaveLength(10);
});

test("configs are the caller's own, bounded, and silent once deleted; 0.3 is pushed to in 0.3", async () => {
  const [hook, version] = [await receiver(), ""];
  const { ann, caller } = await a2aDesk({}, pushTo(hook));
  const { id: taskId } = await ann.send("survey");
  const create = (id) => ann.rpc("CreateTaskPushNotificationConfig", { taskId, id, url: hook.url });
  const ids = Array.from({ length: 9 }, (_, index) => String(index));
  for (const id of ids) await create(id);
  await ann.rpc(
    "tasks/pushNotificationConfig/set",
    { taskId, pushNotificationConfig: { id: "old", url: hook.url } },
    { version },
  );
  await expect(create("more")).rejects.toMatchObject({ message: expect.stringContaining("10 push configs") });
  expect(await ann.rpc("GetTaskPushNotificationConfig", { taskId, id: "3" })).toEqual(await create("3"));
  const bob = await caller("bob");
  for (const method of ["Create", "Get", "Delete"])
    await expect(
      bob.rpc(`${method}TaskPushNotificationConfig`, { taskId, id: "3", url: hook.url }),
    ).rejects.toMatchObject({ code: -32001 });
  await until(() => hook.got.length, 10);

  for (const id of ids) await ann.rpc("DeleteTaskPushNotificationConfig", { taskId, id });
  await ann.send("7", { taskId });
  await until(() => hook.taken().slice(10), ["working", "completed"]);
  expect(hook.got.at(-1).body).toMatchObject({ kind: "task", id: taskId });
});

test("push is off by default, and otherwise only to listed hosts; a refused config starts nothing", async () => {
  const [hook, other] = [await receiver(), await receiver()];
  await expect((await a2aDesk()).ann.send("Hi there", {}, inline(hook))).rejects.toMatchObject({ code: -32003 });
  const { ann, runtime } = await a2aDesk({}, pushTo(hook));
  for (const config of [
    other,
    { url: `ftp://${hook.host}` },
    { url: `http://a:b@${hook.host}` },
    { url: hook.url, token: "a\nb" },
    { url: hook.url, authentication: { credentials: "with no scheme" } },
  ])
    await expect(
      ann.send("Hi there", {}, inline(config, { token: config.token, authentication: config.authentication })),
    ).rejects.toMatchObject({
      code: -32602,
    });
  expect(await runtime.list()).toEqual([]);
});

test("a redirect is not followed, and deliveries are given up after their attempts", async () => {
  const elsewhere = await receiver();
  const hook = await receiver(() => [307, { location: elsewhere.url }]);
  const { ann, logs, runtime } = await a2aDesk({}, pushTo(hook, { attempts: 2 }));
  const { id: tree } = await ann.send("Hi there", {}, inline(hook));
  await until(
    () => logs.filter(({ level }) => level === "error").map(({ error }) => error),
    [expect.stringContaining("redirects are not followed")],
  );
  await vi.waitUntil(async () => (await runtime.internals.host.store.subscriptions({ tree }))[0].dueAt === undefined);
  expect([hook.got.length, elsewhere.got.length]).toEqual([2, 0]);
});

test("a listed name is refused at the time of sending if it resolves to an address that is not public", async () => {
  const hook = await receiver();
  const name = hook.host.replace("127.0.0.1", "hooks.test");
  const send = (...allowedHosts) =>
    post(
      new EgressPolicy({ allowedHosts, resolve: async () => ["127.0.0.1"] }),
      { url: `http://${name}/`, headers: {}, body: "{}" },
      AbortSignal.timeout(2000),
    );
  await expect(send(name)).rejects.toThrow("no public address");
  expect(hook.got).toEqual([]);
  await send(name, hook.host);
  expect(hook.got).toHaveLength(1);
});
