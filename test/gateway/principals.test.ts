import { expect, test, vi } from "vitest";
import { agent, mcpServer } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing/scripted-model.ts";
import { browseAs } from "../fixtures/oauth/browser.ts";
import { guardedShop } from "../fixtures/oauth/signed-in.ts";
import { calls, spy } from "../support/runs.ts";
import { openGateway } from "./support.ts";

const allow = { default: "allow" };

test("a hidden tool, or server, looks like one that does not exist", async () => {
  const principals = { "ci-*": { tools: ["git__look"] } };
  const look = spy({ effect: "read" });
  const attempt = async (tools) => {
    const { connect } = await openGateway({ tools, principals, policy: allow });
    const { names, call } = await connect({ as: "ci-1" });
    const tries = [names(), call("git__lock"), call("pay__send"), connect({ as: "ci-1", server: "pay", sdk: "v1" })];
    return (await Promise.allSettled(tries)).map(
      ({ value, reason }) => value ?? [reason.code, reason.message, reason.data],
    );
  };
  const seen = await attempt({ git__look: look, git__lock: spy(), pay__send: spy() });
  expect(seen.map(([first]) => first)).toEqual(["git__look", -32_602, -32_602, 404]);
  expect(seen).toEqual(await attempt({ git__look: look }));
});

test.each([
  ["a principal's", { principals: { ci: { tools: ["git__*", "wiki__get_*"] } } }],
  ["the gateway's", { gateway: { tools: ["git__*", "wiki__get_*"] } }],
])("a server outside %s tools stays hidden while it is down", async (_, settings) => {
  const down = (name: string) => mcpServer(name, { command: process.execPath, args: ["-e", "process.exit(1)"] });
  const tools = [{ git__look: spy({ effect: "read" }) }, down("payroll"), down("wiki")];
  const { connect, runtime } = await openGateway({ tools, ...settings });
  const { client, call } = await connect({ as: "ci", sdk: "v1" });
  await expect(call("payroll__list")).rejects.toThrow("No tool named");
  await expect(connect({ as: "ci", server: "payroll", sdk: "v1" })).rejects.toMatchObject({ code: 404 });
  const { run } = await call("git__look");
  expect(JSON.stringify([await client.listTools(), await runtime.audit.events(run)])).not.toContain("payroll");
  expect(await call("wiki__get_page")).toMatchObject({ kind: "transient", text: expect.stringContaining("`wiki`") });
});

test("a principal with no account linked gets a `permission` error, and is served once it has one", async () => {
  const { options, login, server } = await guardedShop({ perPrincipal: true });
  const { connect } = await openGateway({ tools: mcpServer("shop", options), policy: allow });
  const refusal = { status: "error", kind: "permission", text: expect.stringContaining("/v1/accounts/shop/link") };
  const [all, one] = [await connect(), await connect({ server: "shop" })];
  expect([await all.call("shop__whoami"), await one.call("whoami")]).toMatchObject([refusal, refusal]);

  await login({ principal: "dana", onUrl: browseAs("dana") });
  expect(await all.call("shop__whoami")).toMatchObject({ status: "ok" });
  expect(await (await connect({ as: "eve" })).call("shop__whoami")).toMatchObject(refusal);
  expect(server.callers).toEqual(["dana"]);
});

test("rules, spend caps and workspaces are per principal", async () => {
  const pay = spy({ usd: 1, execute: (_, { principal, workspace }) => `${principal.id} in ${workspace}` });
  const principals = { dana: { perDay: { usd: 1.5 } }, eve: { policy: { deny: ["pay"] } } };
  const { connect } = await openGateway({ tools: { pay }, principals, policy: allow });
  const { call } = await connect();
  expect((await call("pay", { n: 1 })).text).toBe("dana in principal-dana");
  expect(await call("pay", { n: 2 })).toMatchObject({
    isError: true,
    kind: "permission",
    text: expect.stringMatching(/daily|a day/i),
  });
  expect(await (await connect({ as: "eve" })).call("pay")).toMatchObject({ status: "denied" });
  expect((await (await connect({ as: "kim", over: "stdio" })).call("pay")).text).toBe("kim in undefined");
  expect(pay.inputs).toHaveLength(2);
});

test("the principal's rate limit holds on stdio", async () => {
  const principals = { dana: { rateLimit: { calls: 1, perMs: 60_000 } } };
  const { connect } = await openGateway({ tools: { look: spy({ effect: "read" }) }, principals });
  const { call } = await connect({ over: "stdio" });
  expect(await call("look")).toMatchObject({ status: "ok" });
  expect(await call("look")).toMatchObject({ isError: true, kind: "transient", retryAfterMs: expect.any(Number) });
});

test("labels stay with a principal across calls and connections, until it has been idle", async () => {
  const tools = { inbox: spy({ effect: "read", private: true }), post: spy({ untrusted: false }) };
  const { connect } = await openGateway({ tools, policy: allow, gateway: { labelIdleMs: 600_000 } });
  await (await connect()).call("inbox");
  const { call } = await connect({ sdk: "v1" });
  expect(await call("post", { n: 1 })).toMatchObject({ status: "pending", text: expect.stringContaining("inbox") });
  expect(await (await connect({ as: "eve" })).call("post")).toMatchObject({ status: "ok" });

  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 601_000 });
  const later = await call("post", { n: 2 }).finally(() => vi.useRealTimers());
  expect(later.status).toBe("ok");
});

test("compact mode lists only search and code, and a script's calls pass the gate", async () => {
  const tools = {
    shop__orders: spy({ effect: "read", execute: () => [1, 2] }),
    shop__refund: spy({ description: "Refund an order" }),
  };
  const principals = { ci: { tools: ["shop__orders"] } };
  const { connect, runtime } = await openGateway({ tools, principals, gateway: { compact: true, tools: ["shop__*"] } });
  const { names, call } = await connect();
  expect(await names()).toEqual(["run_code", "search_tools"]);
  expect((await call("search_tools", { query: "refund" })).text).toMatch(/from run_code[^]*shop__refund/);
  await expect(call("shop__orders")).rejects.toThrow("No tool named");

  const code = "const [, id] = await tools.shop__orders(); return tools.shop__refund({ id });";
  const pending = await call("run_code", { code });
  expect(pending).toMatchObject({ status: "pending", text: expect.stringContaining("`shop__refund` has not run") });
  await runtime.approve(pending.wait);
  expect(await call("run_code", { code })).toMatchObject({ status: "ok", text: expect.stringContaining("ok") });
  expect([tools.shop__orders.inputs.length, tools.shop__refund.inputs]).toEqual([1, [{ id: 2 }]]);

  expect(await (await connect({ server: "shop" })).names()).toEqual(["orders", "refund"]);
  expect(await (await connect({ as: "ci" })).names()).toEqual(["shop__orders"]);
});

test("a script that fails on a write whose outcome is unknown is reported as unknown", async () => {
  const pay = spy({ execute: () => Promise.reject(new Error("socket hang up")) });
  const { call } = await (await openGateway({ tools: { pay }, policy: allow, gateway: { compact: true } })).connect();
  const script = { code: "return tools.pay({});" };
  expect(await call("run_code", script)).toMatchObject({ isError: true, status: "unknown" });
  expect(await call("run_code", script)).toMatchObject({ status: "pending" });
  expect(await call("run_code", { code: "throw new Error('no');" })).toMatchObject({ status: "error" });
  expect(pay.inputs).toHaveLength(1);
});

test("an agent is a tool, whose own calls ask", async () => {
  const refund = spy();
  const clerk = agent({ name: "clerk", model: scriptedModel([calls("refund"), "Refunded."]), tools: { refund } });
  const gateway = { tools: [], agents: { clerk: "Handles refunds." } };
  const { connect, runtime } = await openGateway({ tools: { refund }, others: [clerk], gateway });
  const { list, call } = await connect();
  expect(await list()).toMatchObject([{ name: "agent__clerk", description: "Handles refunds." }]);
  const input = { prompt: "Refund 1042" };
  await runtime.approve((await call("agent__clerk", input)).wait);
  expect(await call("agent__clerk", input)).toMatchObject({ status: "ok", text: "Refunded." });
  expect(refund.inputs).toHaveLength(1);
});
