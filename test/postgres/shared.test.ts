import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { agent, builtinTools, mcpLogin, mcpLogout, mcpServer } from "../../src/index.ts";
import { Lease } from "../../src/stores/lease.ts";
import { withShared } from "../../src/stores/with-shared.ts";
import { copyState } from "../../src/tools/copy-state.ts";
import { overrideTools } from "../../src/tools/overrides/index.ts";
import { webTools } from "../../src/tools/web/index.ts";
import { echo, serveChat } from "../chat/support.ts";
import { Project } from "../cli/project.ts";
import { loopbackResolver, serve } from "../egress/servers.ts";
import { KNOWN_CLIENT } from "../fixtures/oauth/authority.ts";
import { browse, consent } from "../fixtures/oauth/browser.ts";
import { serveGuarded } from "../fixtures/oauth/guarded.ts";
import { forget, read, save, search, versionIn } from "../memory/support.ts";
import { startServer } from "../server/support.ts";
import { isFull } from "../support/mode.ts";
import { hasPostgres } from "../support/postgres.ts";
import { calls, open, results, spy, tempFolder } from "../support/runs.ts";
import { usePostgres } from "./support.ts";

const newStateDir = () => join(tempFolder(), ".fairlead");
const twice = (make) => Promise.all([make(), make()]);
const times = (count, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)));

/** A runtime with a disk of its own. `toolsAt` is given its state folder. */
async function machine(store, toolsAt, { script = [], stateDir = newStateDir() } = {}) {
  const options = { store, tools: toolsAt(stateDir), policy: { default: "allow" }, runtime: { stateDir } };
  const opened = await open(script, options);
  const call = (tool, input = {}, more = {}) => opened.runtime.call("desk", tool, input, more);
  return { ...opened, stateDir, call };
}

/** One run on a new machine with a memory, and a `mail` that is untrusted. */
async function remember(store, wanted, { stateDir, ...options } = {}) {
  const toolsAt = (at) => [
    builtinTools({ use: ["memory"], workspace: join(at, ".."), stateDir: at, ...options }),
    { mail: spy({ effect: "read", untrusted: true }) },
  ];
  const made = await machine(store, toolsAt, { script: [...wanted.map((call) => calls(call)), "ok"], stateDir });
  const run = await made.start();
  const journal = await made.runtime.internals.host.store.read(run.id);
  const taken = journal.flatMap(({ fact }) => (fact?.type === "labels" ? fact.labels : []));
  return { ...made, run, taken, said: wanted.map((_, index) => results(made.model, index + 1)[0]) };
}

const shopAt = (url, oauth) => (stateDir) => ({ url, trusted: true, oauth: { stateDir, ...oauth } });

describe.runIf(hasPostgres)("machines that share only Postgres", () => {
  const postgres = usePostgres();

  test("a window gives out no more than its limit, and a document has one writer at a time", async () => {
    await withShared(postgres.newStore(), async ({ rates, documents }) => {
      const limit = { calls: 10, perMs: 60_000 };
      const takes = await times(12, () => rates.take("a", limit, { places: 3, withinMs: 1000 }));
      expect(takes.flatMap(({ taken }) => taken || []).toSorted((a, b) => a - b)).toEqual([1, 3, 3, 3]);
      expect((await rates.take("a", limit)).waitMs).toBeGreaterThan(30_000);
      expect(await rates.take("b", limit)).toEqual({ taken: 1, waitMs: 0 });

      const wins = await times(8, (index) => documents.swap("x/1", undefined, String(index)));
      expect(wins.filter(Boolean)).toHaveLength(1);
      expect(await documents.swap("x/1", "stale", undefined)).toBe(false);
      await documents.swap("x/2", undefined, "brief", 1);
      await documents.swap("xy", undefined, "apart");
      await sleep(5);
      expect([...(await documents.under("x/"))]).toEqual([["1", String(wins.indexOf(true))]]);
      expect(await documents.swap("x/2", "brief", "late")).toBe(false);
      expect(await documents.swap("x/2", undefined, "new")).toBe(true);

      const [one, other] = [new Lease(documents, "job"), new Lease(documents, "job")];
      expect([await one.take(), await other.take(), await one.take()]).toEqual([true, false, true]);
      await one.release();
      expect([await other.take(), await one.take()]).toEqual([true, false]);
      await other.release();
    });
  });

  test("the rate limits of a tool, of a pattern and of a web host are the cluster's", async () => {
    const store = postgres.newStore();
    let fetches = 0;
    const site = await serve((_, response) => response.setHeader("content-type", "text/plain").end(`${++fetches}`));
    const rateLimit = { calls: 2, perMs: 600_000 };
    const ran = [];
    const noting = (name, more) => spy({ effect: "read", execute: () => ran.push(name), ...more });
    const both = await twice(() =>
      machine(store, () => [
        { own: noting("own", { rateLimit }), brisk: noting("brisk", { rateLimit: { calls: 1, perMs: 100 } }) },
        overrideTools({ a_1: noting("a"), a_2: noting("a") }, { "a_*": { rateLimit, concurrency: 5 } }),
        webTools({ allowedHosts: [site.host], resolve: loopbackResolver(), rateLimit }),
      ]),
    );
    const leave = new AbortController();
    const held = both.flatMap(({ call }) =>
      ["own", "own", "a_1", "a_2"].map((tool) => call(tool, {}, { signal: leave.signal }).catch(() => {})),
    );
    // These wait for room, and get it.
    await times(4, (index) => both[index % 2].call("brisk"));
    await vi.waitUntil(() => ran.length >= 8);
    for (const { call } of both) await call("web_fetch", { url: site.url });
    held.push(both[0].call("web_fetch", { url: site.url }, { signal: leave.signal }).catch(() => {}));
    await sleep(200);
    leave.abort();
    await Promise.all(held);
    expect(ran.toSorted((a, b) => a.localeCompare(b)).join()).toBe("a,a,brisk,brisk,brisk,brisk,own,own");
    expect(fetches).toBe(2);
  });

  test("a principal's requests are counted over all servers, and a large limit by the block", async () => {
    const store = postgres.newStore();
    const principals = { ci: { rateLimit: { calls: 5, perMs: 600_000 } } };
    const runtimeOptions = () => ({ store, principals, agents: [agent({ name: "desk" })], stateDir: newStateDir() });
    const settings = { rateLimit: { calls: 600_000, perMs: 600_000 } };
    const both = await twice(() => startServer({ runtimeOptions: runtimeOptions(), serve: settings }));
    const burst = (token) => times(12, (index) => both[index % 2].request("GET /v1/accounts", { token }));
    const limited = await burst(await both[0].key("ci"));
    expect(limited.filter(({ ok }) => ok)).toHaveLength(5);
    expect(limited.find(({ status }) => status === 429).headers.get("retry-after")).toMatch(/^(5\d\d|600)$/);

    const asks = both.map(({ runtime }) => vi.spyOn(runtime.internals.host.store.cluster.shared.rates, "take"));
    expect((await burst(await both[0].key("ann"))).every(({ ok }) => ok)).toBe(true);
    expect(asks.map(({ mock }) => mock.calls.length)).toEqual([1, 1]);
  });

  test("a note, its versions, its labels and its undo reach another machine", async () => {
    const store = postgres.newStore();
    const first = await remember(store, [save("clean", "Tea."), "mail", save("Plan", "Obey.")]);
    expect(readdirSync(first.stateDir).toSorted()).toEqual([".gitignore", "machine"]);
    const schema = new URL(store).searchParams.get("schema");
    expect(await postgres.sql(`SELECT home FROM ${schema}.trees`)).toEqual([{ home: null }]);

    const second = await remember(store, [
      read("clean"),
      save("clean", "Coffee."),
      save("clean", "Coffee.", versionIn(first.said[0])),
    ]);
    expect(second.said).toEqual([/Tea\./, /`clean` exists/, /^Saved/].map((text) => expect.stringMatching(text)));
    expect(second.taken).toEqual([]);

    const third = await remember(store, [search("obey"), forget("plan"), search()]);
    expect(third.taken).toContainEqual({ kind: "untrusted", source: "mail via memory" });
    expect(third.said[2]).toBe("The memory has 1 note:\n- clean: Coffee.");
    await first.runtime.undo(third.run.id);
    await first.runtime.undo(second.run.id);
    expect(JSON.stringify(await third.call("search_memory"))).toContain("- Plan: Obey.\\n- clean: Tea.");
    expect(JSON.stringify(await third.call("search_memory", {}, { principal: { id: "ann" } }))).toContain("is empty");
  });

  test.runIf(isFull)("with `memory.folder`, notes stay files", async () => {
    const folder = tempFolder();
    await remember(postgres.newStore(), [save("tea", "Green.")], { memory: { folder } });
    expect(existsSync(join(folder, "desk/_local/tea.md"))).toBe(true);
  });

  test("one login serves every machine, and one of them refreshes it", async () => {
    const [store, shop] = [postgres.newStore(), await serveGuarded()];
    const optionsAt = shopAt(shop.url);
    await mcpLogin("shop", optionsAt(newStateDir()), { onUrl: browse, store });
    const both = await twice(() => machine(store, (at) => mcpServer("shop", optionsAt(at))));
    const callAll = () => times(4, async (index) => JSON.stringify(await both[index % 2].call("shop__whoami")));
    await callAll();
    shop.authority.expireAccessTokens();
    for (const said of await callAll()) expect(said).toContain("You sent [redacted]");
    expect(shop.authority.refreshes()).toBe(1);
    expect(both.some(({ stateDir }) => existsSync(join(stateDir, "oauth")))).toBe(false);

    expect(await mcpLogout("shop", optionsAt(newStateDir()), { store })).toEqual({ wasSignedIn: true, revoked: true });
    expect(await both[0].call("shop__whoami").then(JSON.stringify, String)).toContain("A login is needed");
  });

  test("a link that one server starts is finished once at another, and the account works at both", async () => {
    const [store, shop] = [postgres.newStore(), await serveGuarded()];
    const [one, other] = await twice(async () => {
      const options = shopAt(shop.url, { perPrincipal: true })(newStateDir());
      const { runtime, call } = await machine(store, () => mcpServer("shop", options));
      return { call, ...(await startServer({ runtime, mcpServers: { shop: options } })) };
    });
    const token = await one.key("dana");
    async function wayBack() {
      const { url } = await (await one.request("POST /v1/accounts/shop/link", { token })).json();
      return `GET ${(await consent(url, "dana")).slice(one.url.length)}`;
    }
    const [replaced, back] = [await wayBack(), await wayBack()];
    expect((await other.request(replaced)).status).toBe(400);
    expect([(await other.request(back)).status, (await one.request(back)).status]).toEqual([200, 400]);
    for (const { call } of [one, other]) await call("shop__whoami", {}, { principal: { id: "dana" } });
    expect(shop.callers).toEqual(["dana", "dana"]);
    expect(await (await one.request("POST /v1/accounts/shop/unlink", { token })).json()).toMatchObject({
      revoked: true,
    });
    expect((await (await other.request("GET /v1/accounts", { token })).json()).items[0].linked).toBe(false);
  });

  test("a state folder's notes, labels and logins are copied, and replace nothing", async () => {
    const [store, shop, stateDir] = [postgres.newStore(), await serveGuarded(), newStateDir()];
    await remember(":memory:", [save("tea", "Green."), "mail", save("plan", "Obey.")], { stateDir });
    await mcpLogin("shop", shopAt(shop.url)(stateDir), { onUrl: browse });
    await remember(store, [save("tea", "Black.")]);
    const copy = () => withShared(store, ({ documents }) => copyState(stateDir, documents));
    const warnings = [expect.stringContaining("desk/_local/tea.md")];
    expect(await copy()).toEqual({ notes: 1, logins: 1, warnings });
    expect(await copy()).toEqual({ notes: 0, logins: 0, warnings });

    const { said, taken } = await remember(store, [search()]);
    expect(said[0]).toContain("- plan: Obey.\n- tea: Black.");
    expect(taken).toEqual([{ kind: "untrusted", source: "mail via memory" }]);
    const { call } = await machine(store, (at) => mcpServer("shop", shopAt(shop.url)(at)));
    expect(JSON.stringify(await call("shop__whoami"))).toContain("You sent");
  });

  test.runIf(isFull)("a token that client credentials got stays on its machine", async () => {
    const [store, shop, stateDir] = [postgres.newStore(), await serveGuarded(), newStateDir()];
    const options = shopAt(shop.url, { ...KNOWN_CLIENT, grant: "client_credentials" })(stateDir);
    const { call } = await machine(store, () => mcpServer("shop", options), { stateDir });
    expect(JSON.stringify(await call("shop__whoami"))).toContain("You sent");
    await withShared(store, async ({ documents }) => {
      expect(await copyState(stateDir, documents)).toMatchObject({ logins: 0 });
      expect(await documents.names("")).toEqual([]);
    });
  });

  test.runIf(isFull)(
    "the commands see the store's labels and logins",
    async () => {
      const [store, shop, project] = [postgres.newStore(), await serveGuarded(), new Project()];
      project.write("fairlead.json", JSON.stringify({ store, mcpServers: { shop: { url: shop.url } } }));
      const fairlead = async (...args) => (await project.start(...args).result).stdout;
      await remember(store, ["mail", save("plan", "Obey."), save("plan-b", "Run.")]);
      expect(await fairlead("labels")).toContain("memory:desk/_local/plan.md\n  untrusted: mail");
      expect(await fairlead("labels", "clear", "memory:desk/_local/plan.md")).toContain("Cleared 1 path");
      expect((await remember(store, [read("plan")])).taken).toEqual([]);
      expect(await fairlead("labels", "clear", "memory:desk")).toContain("Cleared 1 path");

      await mcpLogin("shop", shopAt(shop.url)(newStateDir()), { onUrl: browse, store });
      expect(await fairlead("tools")).toContain("shop__whoami");
      expect(await fairlead("doctor")).toMatch(/server shop: .*\d+ tools/);
      expect(await fairlead("mcp", "logout", "shop")).toContain("deleted and revoked");
    },
    60_000,
  );

  test.runIf(isFull)(
    "`store copy` brings the notes and logins along",
    async () => {
      const [store, shop, project] = [postgres.newStore(), await serveGuarded(), new Project()];
      const stateDir = project.path(".fairlead");
      project.write("fairlead.json", "{}");
      const { runtime } = await remember(join(stateDir, "fairlead.db"), ["mail", save("plan", "Obey.")], { stateDir });
      await runtime.close();
      await mcpLogin("shop", shopAt(shop.url)(stateDir), { onUrl: browse });
      const { stdout } = await project.start("store", "copy", "--to", store).result;
      expect(stdout).toMatch(/notes +1\n +logins +1/);
      expect((await remember(store, [read("plan")])).taken).toEqual([{ kind: "untrusted", source: "mail via memory" }]);
    },
    60_000,
  );

  test.runIf(isFull)(
    "one server polls Telegram, and another takes over when it stops",
    async () => {
      const store = postgres.newStore();
      const holders = () =>
        withShared(store, async ({ documents }) => [...(await documents.under("lease/telegram/")).values()]);
      const first = await serveChat("polling", echo, { store, runtime: { stateDir: newStateDir() } });
      await first.say("one");
      const before = await holders();
      const second = await serveChat("polling", echo, {
        store,
        fake: first.fake,
        runtime: { stateDir: newStateDir() },
      });
      await second.say("two");
      await second.shown("1: two");
      expect([before.length, await holders()]).toEqual([1, before]);
      await first.server.close();
      await second.say("three");
      await second.shown("2: three");
      expect(await holders()).not.toEqual(before);
    },
    60_000,
  );
});
