import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import type { Listing } from "../../src/core/toolset.ts";
import { mcpLogin, mcpLogout, mcpServer } from "../../src/index.ts";
import { Seats } from "../../src/tools/mcp/seats.ts";
import { SupervisedServer } from "../../src/tools/mcp/server.ts";
import { browseAs } from "../fixtures/oauth/browser.ts";
import { guardedShop } from "../fixtures/oauth/signed-in.ts";

async function personalShop() {
  const shop = await guardedShop({ perPrincipal: true });
  return {
    ...shop,
    link: (principal: string, user = principal) => shop.login({ principal, onUrl: browseAs(user) }),
    callAs: (id: string, tool = "whoami") => shop.runtime.call("desk", `shop__${tool}`, {}, { principal: { id } }),
    toolsOf: (id?: string) => shop.runtime.tools("desk", id === undefined ? {} : { principal: { id } }),
  };
}

test("two principals reach a server as two accounts, and their tokens stay private", async () => {
  const { link, callAs, server, authority, stateDir, runtime } = await personalShop();
  await link("dana");
  await link("../eli", "eli");
  const runs = [await callAs("dana"), await callAs("../eli"), await callAs("dana")];
  expect(server.callers).toEqual(["dana", "eli", "dana"]);
  const journals = JSON.stringify(await Promise.all(runs.map(({ id }) => runtime.audit.events(id))));
  expect(journals).toContain("You sent [redacted]");
  for (const token of authority.issued) expect(journals).not.toContain(token);
  const files = readdirSync(join(stateDir, "oauth")).filter((name) => name.endsWith(".json"));
  expect(files.map((name) => statSync(join(stateDir, "oauth", name)).mode & 0o777)).toEqual([0o600, 0o600]);
});

test("one who has not linked is told how, and gets neither another's account, the shared one nor none", async () => {
  const { link, toolsOf, server, options, stateDir } = await personalShop();
  await link("dana");
  await mcpLogin("shop", { url: options.url, oauth: { stateDir } }, { onUrl: browseAs("shared") });
  server.listsForAll = true;
  expect((await toolsOf("dana")).tools).toHaveLength(2);
  const before = server.received.length;
  const { tools, warnings } = await toolsOf("eli");
  expect(tools).toEqual([]);
  expect(warnings.join()).toMatch(/POST \/v1\/accounts\/shop\/link.*fairlead mcp login shop --principal eli/);
  expect(await toolsOf()).toMatchObject({ tools: [], warnings: [expect.stringContaining("--principal")] });
  expect(server.received).toHaveLength(before);
});

test("equal lists are the same objects, and a tool of one list is not sent for a principal who lacks it", async () => {
  const { link, options, server } = await personalShop();
  await Promise.all([link("dana"), link("eli"), link("boss")]);
  const toolset = mcpServer("shop", { ...options, private: true });
  onTestFinished(() => toolset.close());
  const quiet = { agent: "desk", context: undefined, warn() {}, unavailable() {}, instruct() {}, keepSecret() {} };
  const list = async (id: string) => toolset.list({ ...quiet, principal: { id } } satisfies Listing);
  const [dana, boss, eli] = [await list("dana"), await list("boss"), await list("eli")];
  expect(eli).toBe(dana);
  expect(dana.shop__whoami).toMatchObject({ private: true });
  expect([Object.keys(dana).length, Object.keys(boss).length]).toEqual([2, 3]);

  const audit = boss.shop__audit as { execute(input: object, context: object): Promise<unknown> };
  const principal = { id: "dana" };
  await expect(audit.execute({}, { principal })).rejects.toMatchObject({ kind: "transient", uncertain: false });
  const resumed = { state: {}, harmless: false };
  await expect(audit.execute({}, { principal, resumed })).rejects.toMatchObject({ uncertain: true });
  expect(server.callers).toEqual([]);
});

test("each account is refreshed by itself, once for all its calls", async () => {
  const { link, callAs, server, authority } = await personalShop();
  await Promise.all([link("dana"), link("eli")]);
  await Promise.all([callAs("dana"), callAs("eli")]);
  authority.expireAccessTokens();
  server.callers.length = 0;
  await Promise.all(["dana", "eli", "dana", "eli", "dana"].map((id) => callAs(id)));
  expect(server.callers.map(String).toSorted()).toEqual(["dana", "dana", "dana", "eli", "eli"]);
  expect(authority.refreshes()).toBe(2);
});

test("a new link, a logout and a withdrawn grant each hold at once", async () => {
  const { link, callAs, toolsOf, options, authority } = await personalShop();
  await Promise.all([link("dana"), link("eli")]);
  expect((await toolsOf("dana")).tools).toHaveLength(2);
  await link("dana", "boss");
  expect((await toolsOf("dana")).tools).toHaveLength(3);
  expect(await mcpLogout("shop", options, { principal: "dana" })).toEqual({ wasSignedIn: true, revoked: true });
  expect((await toolsOf("dana")).tools).toEqual([]);
  expect((await callAs("eli")).status).toBe("done");
  authority.endGrants();
  expect(await callAs("eli", "refund")).toMatchObject({
    reason: expect.stringContaining("--principal eli"),
    unsettled: [],
  });
});

test("settings that would share an account are refused", async () => {
  const url = "http://127.0.0.1/mcp";
  const oauth = { perPrincipal: true };
  expect(() => mcpServer("a", { url, oauth, headers: { Authorization: "Bearer x" } })).toThrow("all would share");
  const machine = { ...oauth, grant: "client_credentials", clientId: "a", clientSecret: "b" } as const;
  expect(() => mcpServer("a", { url, oauth: machine })).toThrow("one account for all");
  expect(() => mcpServer("a", { url, oauth: { ...oauth, principal: "dana" } as object })).toThrow("principal");
  await expect(mcpLogin("a", { url, oauth }, { onUrl() {} })).rejects.toThrow("Say whose");
  await expect(mcpLogin("a", { url }, { onUrl() {}, principal: "dana" })).rejects.toThrow("oauth.perPrincipal");
});

describe("connections", () => {
  /** Its servers are never listed, so they connect to nothing. */
  function pool() {
    const closed: string[] = [];
    const seats = new Seats("shop", (principal) => {
      const server = new SupervisedServer("shop", { command: "unused" });
      vi.spyOn(server, "close").mockImplementation(async () => void closed.push(principal));
      return server;
    });
    const touch = (principal: string) => seats.use(principal, 1, async () => {});
    function occupy(principal: string) {
      const { promise, resolve } = Promise.withResolvers<void>();
      const used = seats.use(principal, 1, () => promise);
      return () => (resolve(), used);
    }
    return { seats, closed, touch, occupy };
  }

  test("one is closed after ten idle minutes, and never during a call", async () => {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const { closed, touch, occupy } = pool();
    await touch("dana");
    const finish = occupy("eli");
    vi.advanceTimersByTime(599_000);
    expect(closed).toEqual([]);
    vi.advanceTimersByTime(600_000);
    expect(closed).toEqual(["dana"]);
    await finish();
    vi.advanceTimersByTime(600_000);
    expect(closed).toEqual(["dana", "eli"]);
  });

  test("past a hundred, the longest idle gives way, and if none is idle the newcomer does", async () => {
    const { seats, closed, touch, occupy } = pool();
    for (let count = 0; count < 98; count++) occupy(`busy-${count}`);
    for (const principal of ["dana", "eli", "dana"]) await touch(principal);
    occupy("new");
    expect(closed).toEqual(["eli"]);
    const finish = occupy("dana");
    await expect(touch("late")).rejects.toMatchObject({ kind: "transient", message: expect.stringContaining("100") });
    seats.giveUp("dana");
    expect(closed).toEqual(["eli"]);
    await finish();
    expect(closed).toEqual(["eli", "dana"]);
    await seats.close();
    expect(new Set(closed).size).toBe(101);
  });
});
