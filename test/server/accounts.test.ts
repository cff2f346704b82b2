import { join } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect, onTestFinished, test } from "vitest";
import { agent, mcpServer } from "../../src/index.ts";
import { consent } from "../fixtures/oauth/browser.ts";
import { serveGuarded } from "../fixtures/oauth/guarded.ts";
import { serveIssuer } from "../fixtures/oauth/issuer.ts";
import { tempFolder } from "../support/runs.ts";
import { skip } from "./auth-support.ts";
import { startServer } from "./support.ts";

/** A gateway in front of `shop`, where each links their own account, and of `plain`, which is the same server with no login. */
async function gatewayToShop(options: object = {}) {
  const upstream = await serveGuarded();
  const oauth = { perPrincipal: true, stateDir: join(tempFolder(), ".fairlead") };
  const mcpServers = {
    shop: { url: upstream.url, trusted: true, oauth },
    plain: { url: upstream.url, oauth: false as const },
  };
  const tools = Object.entries(mcpServers).map(([name, server]) => mcpServer(name, server));
  const agents = [agent({ name: "gateway", tools, policy: { default: "allow" } })];
  const served = await startServer({ runtimeOptions: { agents }, mcpServers, ...options });
  const json = async (line: string, token: string, body?: object) =>
    JSON.parse(await (await served.request(line, { token, body })).text());

  /** The address that the user's browser is sent back to. */
  const consented = async (token: string, user: string, body?: object) =>
    consent((await json("POST /v1/accounts/shop/link", token, body)).url, user);
  const isLinked = async (token: string) => (await json("GET /v1/accounts", token)).items[0].linked;
  async function connect(token: string) {
    const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode: "auto" } });
    const requestInit = { headers: { authorization: `Bearer ${token}` } };
    await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", served.url), { requestInit }));
    onTestFinished(() => client.close());
    return client;
  }
  return { ...served, upstream, json, consented, isLinked, connect };
}

test("a key and a JWT reach the upstream as the accounts that they linked, and their own tokens never do", async () => {
  const issuer = await serveIssuer();
  const { key, consented, connect, upstream, logs } = await gatewayToShop({ auth: { oidc: issuer.settings } });
  const callers = { first: await key("dana"), second: await issuer.sign({ sub: "dana" }) };
  const seen: unknown[] = [logs];
  for (const [user, token] of Object.entries(callers)) {
    const back = await consented(token, user);
    expect(await (await fetch(back)).text()).toMatch(/^Your account at shop is linked to (oidc:)?dana\./);
    expect(JSON.stringify(logs)).not.toContain(new URL(back).searchParams.get("code"));
  }
  for (const token of Object.values(callers)) {
    const result = await (await connect(token)).callTool({ name: "shop__whoami" });
    expect(result.content).toEqual([{ type: "text", text: "You sent [redacted]" }]);
    seen.push(result);
  }
  expect(upstream.callers).toEqual(["first", "second"]);
  const { received, authority } = upstream;
  const sent = JSON.stringify([received, authority.requests.map(({ form, headers }) => [...form, ...headers])]);
  expect(sent).toContain(authority.issued[0]);
  for (const token of Object.values(callers)) expect(sent).not.toContain(token);
  for (const token of authority.issued) expect(JSON.stringify(seen)).not.toContain(token);
});

test("a gateway caller who has not linked is told how", async () => {
  const { key, connect } = await gatewayToShop();
  const client = await connect(await key("eli"));
  const told = await client.callTool({ name: "shop__whoami" }).then(JSON.stringify, String);
  expect(told).toContain("POST /v1/accounts/shop/link");
});

test("each principal sees and unlinks only their own account", async () => {
  const { key, json, consented, isLinked, upstream } = await gatewayToShop();
  const [dana, admin] = [await key("dana"), await key("root", "admin")];
  await fetch(await consented(dana, "dana", { scopes: ["write"] }));
  expect(await json("GET /v1/accounts", dana)).toEqual({
    items: [{ server: "shop", linked: true, scopes: ["read", "write"] }],
  });
  expect(await isLinked(admin)).toBe(false);
  expect(await json("POST /v1/accounts/shop/unlink", admin)).toEqual({ wasLinked: false, revoked: false });
  const unfinished = await consented(dana, "dana");
  expect(await json("POST /v1/accounts/shop/unlink", dana)).toEqual({ wasLinked: true, revoked: true });
  expect(upstream.authority.grantOf(upstream.authority.issued[0]!)).toBeUndefined();
  expect((await fetch(unfinished)).status).toBe(400);
  expect(await isLinked(dana)).toBe(false);
});

test("the routes need credentials, the role `run`, and a server that takes accounts", async () => {
  const { key, request } = await gatewayToShop();
  const [approver, token] = [await key("dana", "approve"), await key("eli")];
  const status = async (line: string, init?: object) => (await request(line, init)).status;
  for (const line of ["GET /v1/accounts", "POST /v1/accounts/shop/link", "POST /v1/accounts/shop/unlink"]) {
    expect([await status(line), await status(line, { token: approver })], line).toEqual([401, 403]);
  }
  for (const name of ["plain", "absent", "constructor"]) {
    expect(await status(`POST /v1/accounts/${name}/link`, { token })).toBe(404);
  }
  for (const body of [{ principal: "dana" }, { scopes: ["two words"] }]) {
    expect(await status("POST /v1/accounts/shop/link", { token, body })).toBe(400);
  }
});

test("a state works once, for ten minutes, until the next, and for the principal who asked for it", async () => {
  const { key, consented, isLinked, upstream } = await gatewayToShop();
  const [dana, eli] = [await key("dana"), await key("eli")];
  const [replaced, late] = [await consented(dana, "dana"), await consented(dana, "dana")];
  expect((await fetch(replaced)).status).toBe(400);
  expect((await fetch(late.replace("state=", "state=x"))).status).toBe(400);
  skip(601_000);
  expect((await fetch(late)).status).toBe(400);
  expect(upstream.authority.sent("/token")).toEqual([]);

  const back = await consented(dana, "dana");
  const visit = async () => (await fetch(back, { headers: { authorization: `Bearer ${eli}` } })).status;
  expect(new Set(await Promise.all([visit(), visit()]))).toEqual(new Set([200, 400]));
  expect(upstream.authority.sent("/token")).toHaveLength(1);
  expect([await isLinked(dana), await isLinked(eli)]).toEqual([true, false]);
});

test("a refusal is shown as plain text, and a failed start says why", async () => {
  const { key, json, consented, isLinked, upstream } = await gatewayToShop();
  const token = await key("dana");
  upstream.authority.denial = { error: "access_denied", error_description: "<b>No</b>" };
  const page = await fetch(await consented(token, "dana"));
  expect([page.status, await page.text()]).toEqual([400, expect.stringContaining("access_denied: <b>No</b>")]);
  expect(page.headers.get("content-type")).toMatch(/^text\/plain/);
  expect(await isLinked(token)).toBe(false);

  delete upstream.authority.metadata.registration_endpoint;
  const errors = [];
  for (let count = 0; count < 10; count++) errors.push((await json("POST /v1/accounts/shop/link", token)).error);
  expect(errors[0]).toEqual({ code: "unavailable", message: expect.stringContaining("oauth.clientId") });
  expect(errors[9].code).toBe("rate_limited");
});
