import { expect, test } from "vitest";
import { loadConfig } from "../../src/config/load.ts";
import { probeServer } from "../../src/tools/mcp/probe.ts";
import { Project } from "../cli/project.ts";
import { client, httpShop, sseShop } from "./support.ts";

test.each([
  ["sse", "GET /sse"],
  [undefined, "POST /sse"],
])("an SSE server works, with headers and changes to its list (transport: %s)", async (transport, first) => {
  const shop = await sseShop();
  const server = client({ url: shop.url, transport, headers: { "X-Team": "blue" } });
  await server.call("grow");
  await expect.poll(async () => Object.keys(await server.list()), { timeout: 10_000 }).toContain("s__grown");
  expect(shop.requests[0].line).toBe(first);
  expect(new Set(shop.requests.map(({ headers }) => headers["x-team"]))).toEqual(new Set(["blue"]));
});

test("a config's `type`, `exposure` and `maxTimeoutMs` become the server's options", async () => {
  const project = new Project();
  const settings = { url: (await sseShop()).url, exposure: "code", maxTimeoutMs: 90_000 };
  project.write("fairlead.json", { mcpServers: { s: { type: "sse", ...settings } } });
  const { servers, warnings } = await loadConfig({ cwd: project.dir, env: {} });
  expect(servers.s).toMatchObject({ options: { transport: "sse", ...settings } });
  expect(warnings).toEqual([]);
});

test("a server that is wrongly said to speak SSE still works", async () => {
  const server = client({ ...(await httpShop()).options, transport: "sse" });
  expect((await server.call("locate", { region: "eu" })).output).toBe("eu");
});

test("a URL that speaks neither transport is reported once", async () => {
  const probe = await probeServer("s", { url: `${(await sseShop()).url}/wrong` });
  expect(probe).toEqual({ ok: false, error: expect.stringMatching(/HTTP 404.*ends in \/mcp or \/sse/) });
});

test("F26: a broken stream fails its call at once, as unknown, and the next call opens a new session", async () => {
  const shop = await sseShop();
  const server = client({ url: shop.url });
  const call = server.call("refund", { orderId: "1", fault: "hang-after" });
  await expect.poll(() => shop.entries("refund"), { timeout: 10_000 }).toHaveLength(1);
  for (const { stream } of shop.sessions.values()) stream.destroy();
  expect(await call).toMatchObject({ kind: "transient", uncertain: true });
  expect((await server.call("locate", { region: "eu" })).output).toBe("eu");

  shop.sessions.clear();
  expect((await server.call("refund", { orderId: "2" })).output).toContain('"ok":true');
  expect(shop.entries("attempt")).toHaveLength(2);
});
