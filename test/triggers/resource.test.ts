import { McpServer } from "@modelcontextprotocol/server";
import { expect, onTestFinished, test } from "vitest";
import { loadConfig } from "../../src/config/load.ts";
import { mcpServer } from "../../src/index.ts";
import { Project } from "../cli/project.ts";
import { serveShop } from "../fixtures/servers/shop-http.ts";
import { receiver, until } from "../notifications/support.ts";
import { startServer } from "../server/support.ts";
import { isFull } from "../support/mode.ts";
import { eventsOf, open, tempStore, userTexts } from "../support/runs.ts";

const uri = "wiki://page";

/** A real MCP server with one resource. With `sessions` it speaks only the older era. */
async function wiki({ sessions = false, subscribe = false } = {}) {
  const page = { part: { text: "A" }, reads: 0 };
  const subscribers = [];
  const create = () => {
    const mcp = new McpServer({ name: "wiki", version: "1.0.0" });
    const { server } = mcp;
    server.registerCapabilities({ resources: { subscribe } });
    server.setRequestHandler("resources/list", () => ({ resources: [{ uri, name: "page" }] }));
    server.setRequestHandler("resources/read", () => {
      return { contents: [{ uri, ...page.part, _meta: { read: ++page.reads } }] };
    });
    if (sessions) server.setRequestHandler("resources/subscribe", () => (subscribers.push(server), {}));
    return mcp;
  };
  const served = await serveShop("", { create, sessions });
  onTestFinished(() => served.close());
  return Object.assign(page, {
    served,
    write(part) {
      page.part = typeof part === "string" ? { text: part } : part;
      served.announceUpdate(uri);
      for (const server of subscribers) server.sendResourceUpdated({ uri }).catch(() => {});
    },
    async afterReads(count: number) {
      const wanted = page.reads + count;
      await until(() => page.reads >= wanted, true);
    },
  });
}

async function watching({ served }, { everyMs = 100, trigger, server, notifications, ...options } = {}) {
  const triggers = { page: { resource: { server: "wiki", uri, everyMs }, prompt: "Look it over.", ...trigger } };
  const tools = mcpServer("wiki", { url: served.url, ...server });
  const { runtime, model } = await open(() => "Seen.", { tools, runtime: { triggers, notifications }, ...options });
  const { deliveries } = runtime.internals.host.store;
  const all = async () => (await runtime.triggers.deliveries()).toReversed();
  return {
    ...(await startServer({ runtime })),
    model,
    deliveries,
    all,
    seen: () => until(async () => (await deliveries.bookmark("page")) !== undefined, true),
    contents: async () =>
      Promise.all((await all()).map(async ({ id }) => (await deliveries.content(id))?.payload.content)),
  };
}

test("two processes poll: the first sight fires nothing, there and back fires twice, and idle reads leave nothing", async () => {
  const [page, store, hook] = [await wiki(), tempStore(), await receiver()];
  const options = { store, notifications: { ops: { ...hook.options, gatewayCalls: true } } };
  const [one, two] = [await watching(page, options), await watching(page, options)];
  await one.seen();
  page.write("B");
  await until(one.contents, ["B"]);
  page.write("A");
  await until(two.contents, ["B", "A"]);
  await page.afterReads(8);
  expect(await one.all()).toMatchObject([{ status: "handled", type: "resource.changed" }, { status: "handled" }]);
  expect(one.model.requests.length + two.model.requests.length).toBe(2);
  expect((await one.runtime.get("last")).id).toBe((await one.all())[1].run);
  expect(await one.runtime.triggers.list()).toMatchObject([{ resource: { server: "wiki", uri } }]);
  expect(hook.taken()).toEqual(["run.done", "run.done"]);
  // Of each of the three sights each process may keep its read, and each may have one in flight.
  const reads = async () => one.runtime.list({ search: "read_resource" });
  await until(async () => (await reads()).length <= 6, true);
  expect((await one.runtime.toolStats())[0]).toMatchObject({ tool: "wiki__read_resource" });
});

test.each([
  ["newer", false],
  ["older", true],
])(
  "an update from a server of the %s era fires with no poll, as untrusted data with its labels",
  async (_, sessions) => {
    const page = await wiki({ sessions, subscribe: true });
    const trigger = { when: { "content.state": "open" } };
    const { all, model, runtime } = await watching(page, { everyMs: 600_000, trigger, server: { private: true } });
    await until(() => page.reads, 2);
    page.write('{"state":"open"}');
    await until(async () => (await all())[0]?.status, "handled");
    expect(userTexts(model)[0]).toMatch(/^Look it over\.\n\n.*It is data.*"content":\{"state":"open"\}/s);
    const [{ labels }] = await eventsOf(runtime, "message.received", (await all())[0].run);
    expect(new Set(labels.map(({ kind }) => kind))).toEqual(new Set(["untrusted", "private"]));
  },
);

test("a change while nothing served fires once, and a crash before the bookmark loses no later change", async () => {
  const [page, store] = [await wiki(), tempStore()];
  const first = await watching(page, { store });
  await first.seen();
  const bookmark = await first.deliveries.bookmark("page");
  await first.server.close();
  page.write("B");
  page.write({ blob: "AAAA" });
  const second = await watching(page, { store, everyMs: 600_000 });
  await until(async () => (await second.deliveries.bookmark("page")).count, bookmark.count + 1);
  await second.deliveries.putBookmark("page", bookmark);
  await second.server.close();
  page.write("A");
  const third = await watching(page, { store });
  await until(async () => (await third.deliveries.bookmark("page")).count, bookmark.count + 2);
  expect(await third.contents()).toEqual([{ bytes: 3 }, "A"]);
});

test("a read that policy denies is never made, and is logged and kept once", async () => {
  const page = await wiki({ subscribe: true });
  const { logs, runtime } = await watching(page, { trigger: { policy: { deny: ["wiki__read_resource"] } } });
  await until(async () => (await runtime.internals.host.store.tallies())[0]?.count >= 3, true);
  await until(async () => (await runtime.list()).length, 1);
  expect(logs.filter(({ level }) => level === "warn")).toMatchObject([{ error: expect.stringContaining("denies") }]);
  expect(page.served.requests.filter(({ method }) => /read|subscri/.test(method))).toEqual([]);
});

test("a server that is down stops nothing", async () => {
  const page = await wiki();
  await page.served.close();
  const { logs, request } = await watching(page);
  await until(() => logs.filter(({ message }) => message === "resource not read").length, 1);
  expect((await request("GET /openapi.json")).status).toBe(200);
});

test.runIf(isFull).each([false, true])(
  "a change during an outage fires once, and updates go on (older era: %s)",
  async (sessions) => {
    const page = await wiki({ sessions, subscribe: true });
    const { all, contents } = await watching(page, { everyMs: sessions ? 1500 : 600_000 });
    await until(() => page.reads, 2);
    page.part = { text: "B" };
    page.served.sessions.clear();
    page.served.dropConnections();
    await until(contents, ["B"]);
    await until(() => page.served.requests.filter(({ method }) => /subscri/.test(method)).length, 2);
    await until(() => page.reads >= 4, true);
    page.write("C");
    await until(async () => (await all()).length, 2);
    expect(await contents()).toEqual(["B", "C"]);
  },
);

test("an unknown server is a config error with a suggestion", async () => {
  const project = new Project();
  const triggers = { page: { resource: { server: "wikki", uri } } };
  project.write("fairlead.json", { mcpServers: { wiki: { command: "wiki" } }, triggers });
  await expect(loadConfig({ cwd: project.dir, env: {} })).rejects.toThrow(/no MCP server named `wikki`.*`wiki`/);
});
