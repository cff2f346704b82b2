import { join } from "node:path";
import { expect, test } from "vitest";
import { probeServer } from "../../src/tools/mcp/probe.ts";
import { tempFolder } from "../support/runs.ts";
import { client, httpShop, isAlive, sloppy, stdioShop } from "./support.ts";

const alive = (server) => server.entries("start").filter(({ pid }) => isAlive(pid));

test.each([
  ["a newer server", () => stdioShop()],
  ["an older server", () => sloppy()],
])("%s is started once, however many list it at the same time", async (_, make) => {
  const fixture = make();
  const server = client(fixture.options);
  await Promise.all([server.list(), server.list(), server.list()]);
  expect(fixture.entries("start")).toHaveLength(1);
});

test.each(["exit", "hang"])("an older server that would %s when asked its era still connects", async (onProbe) => {
  const fixture = sloppy({ onProbe });
  expect((await client(fixture.options).call("say")).output).toBe("say");
  expect(alive(fixture)).toHaveLength(1);
});

test("a server that cannot start is named, with the cause and a clean tail of its log, and is not retried at once", async () => {
  const fixture = sloppy({ stderr: "bad token", exit: 7 });
  const server = client({ ...fixture.options, env: { API_TOKEN: "very-secret-token" } });
  const { message } = await server.list().catch((error) => error);
  expect(message).toMatch(/^The MCP server `s` is not available: .* exited with code 7\. Check its/);
  expect(message).toContain(`\`cwd\`: it ran in ${process.cwd()}.`);
  expect(message).toMatch(/bad token \[redacted\]$/);
  expect(message.length).toBeLessThan(2000);

  const starts = fixture.entries("start").length;
  await expect(server.list()).rejects.toThrow("exited with code 7");
  expect(fixture.entries("start")).toHaveLength(starts);
  const retried = async () => (await server.list().catch(() => {}), fixture.entries("start").length);
  await expect.poll(retried, { timeout: 15_000, interval: 200 }).toBeGreaterThan(starts);
});

test.each([
  [() => ({ command: join(tempFolder(), "nothing") }), "was not found. Install it"],
  [() => ({ command: `${join(tempFolder(), "nothing")} -y server` }), "put its arguments in `args`"],
  [() => ({ command: process.execPath, cwd: join(tempFolder(), "nowhere") }), "does not exist. Check its `cwd`"],
])("a probe says how to fix a bad command (%#)", async (options, fix) => {
  expect(await probeServer("s", options())).toEqual({ ok: false, error: expect.stringContaining(fix) });
});

test("a probe of a closed port names the address, and not its credentials", async () => {
  const shop = await httpShop();
  await shop.close();
  const probe = await probeServer("s", { url: `${shop.url}?key=short` });
  expect(probe).toEqual({ ok: false, error: expect.stringMatching(/\/mcp: .*ECONNREFUSED.*server is running\.$/) });
});

test("a silent server costs its connect timeout, and leaves no process", async () => {
  const fixture = sloppy({ silent: true });
  const startedAt = Date.now();
  await expect(client({ ...fixture.options, connectTimeoutMs: 1500 }).list()).rejects.toThrow("within 1.5 s");
  expect(Date.now() - startedAt).toBeLessThan(10_000);
  expect(alive(fixture)).toEqual([]);
});

test("closing during a start ends it", async () => {
  const fixture = sloppy({ silent: true });
  const server = client(fixture.options);
  const listing = server.list().catch((error) => error);
  await expect.poll(() => alive(fixture), { timeout: 10_000 }).not.toEqual([]);
  await server.close();
  expect(alive(fixture)).toEqual([]);
  expect((await listing).message).toContain("has been closed");
});

test("F23: noise on stdout and a flood on stderr do no harm", async () => {
  const server = client(sloppy({ noisy: true }).options);
  expect([(await server.call("say")).output, (await server.call("say")).output]).toEqual(["say", "say"]);
});

test("F25: a server that ignores the end of its input and SIGTERM is ended, with its child", async () => {
  const fixture = sloppy({ stubborn: true });
  const server = client(fixture.options);
  await server.list();
  expect(alive(fixture)).toHaveLength(2);
  await server.close();
  await expect.poll(() => alive(fixture)).toEqual([]);
});

test("a tool kept after closing starts nothing, but listing again does", async () => {
  const fixture = sloppy();
  const server = client(fixture.options);
  const { s__say } = await server.list();
  await server.close();
  await expect(s__say.execute({}, { signal: new AbortController().signal })).rejects.toMatchObject({
    uncertain: false,
  });
  expect(fixture.entries("start")).toHaveLength(1);
  expect((await server.call("say")).output).toBe("say");
});

test("F26: a crash fails at once and is not sent again; the tools stay listed, and the next call restarts", async () => {
  const shop = stdioShop();
  const server = client(shop.options);
  const tools = await server.list();
  const before = (await server.call("pid")).output;
  expect(await server.call("refund", { orderId: "1", fault: "crash-after" })).toMatchObject({
    kind: "transient",
    uncertain: true,
    message: "The MCP server `s` exited with code 3 before it replied.",
  });
  expect(await server.list()).toBe(tools);
  expect(alive(shop)).toEqual([]);
  const after = await Promise.all([server.call("pid"), server.call("pid")]);
  expect(after[0].output).not.toBe(before);
  expect(after[1].output).toBe(after[0].output);
  expect(await server.list()).toBe(tools);
  expect(shop.entries("attempt")).toHaveLength(1);
});

test("a call is not sent to a restarted server that no longer has its tool", async () => {
  const server = client(stdioShop().options);
  await server.call("grow");
  await expect.poll(async () => Object.keys(await server.list()), { timeout: 10_000 }).toContain("s__grown");
  await server.call("refund", { orderId: "1", fault: "crash-before" });
  expect(await server.call("grown")).toMatchObject({ uncertain: false, message: expect.stringMatching(/^Not sent/) });
});

test("F26: after a 404 for its session the client initialises afresh, and each call acts once", async () => {
  const shop = await httpShop({ sessions: true });
  const server = client(shop.options);
  await server.list();
  shop.sessions.clear();
  const replies = await Promise.all(["1", "2"].map((orderId) => server.call("refund", { orderId })));
  expect(replies.map(({ output }) => JSON.parse(output).ok)).toEqual([true, true]);
  expect(shop.entries("attempt")).toHaveLength(2);
  expect(shop.sessions.size).toBe(1);
  await server.close();
  expect(shop.sessions.size).toBe(0);
});
