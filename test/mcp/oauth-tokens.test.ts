import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { mcpLogin } from "../../src/tools/mcp/oauth/index.ts";
import { KNOWN_CLIENT } from "../fixtures/oauth/authority.ts";
import { browse } from "../fixtures/oauth/browser.ts";
import { serve } from "../fixtures/oauth/serve.ts";
import { guardedShop } from "../fixtures/oauth/signed-in.ts";
import { calls, results } from "../support/runs.ts";
import { client } from "./support.ts";

const MACHINE = { ...KNOWN_CLIENT, grant: "client_credentials" } as const;

function passMinutes(minutes: number) {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + minutes * 60_000, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
}

/** Signed in and connected, with no runtime, so that errors are seen as the gate sees them. */
async function connected(oauth = {}) {
  const shop = await guardedShop(oauth);
  await mcpLogin("s", shop.options, { onUrl: browse });
  const { call, list } = client(shop.options);
  await list();
  return { ...shop, call };
}

describe("refreshing", () => {
  test("calls that find the token expired share one refresh, and each write happens once", async () => {
    const { authority, server, call } = await connected({ scopes: ["write"] });
    for (const round of [1, 2]) {
      authority.expireAccessTokens();
      const outcomes = await Promise.all(Array.from({ length: 8 }, () => call("refund")));
      expect(outcomes.filter((outcome) => outcome instanceof Error)).toEqual([]);
      expect([authority.refreshes(), server.refunds]).toEqual([round, round * 8]);
    }
  });

  test("so do separate connections", async () => {
    const { authority, options } = await connected();
    authority.expireAccessTokens();
    await Promise.all(Array.from({ length: 4 }, () => client(options).list()));
    expect(authority.refreshes()).toBe(1);
  });

  test("a token is renewed shortly before it expires, and not earlier", async () => {
    const { authority, server, call } = await connected();
    passMinutes(50);
    await call("whoami");
    expect(authority.refreshes()).toBe(0);
    passMinutes(9.5);
    server.tokensSeen.length = 0;
    await call("whoami");
    expect(server.tokensSeen).toEqual([authority.issued[2]]);
  });

  test("an authorization server that is down costs no login, and a token that still works is used", async () => {
    const { authority, call } = await connected();
    authority.onToken = () => new Response("Back soon", { status: 503 });
    passMinutes(59.5);
    expect(await call("whoami")).not.toBeInstanceOf(Error);
    passMinutes(1);
    expect(await call("refund")).toMatchObject({
      kind: "transient",
      uncertain: false,
      message: expect.stringContaining("Back soon"),
    });
    authority.onToken = undefined;
    expect(await call("whoami")).not.toBeInstanceOf(Error);
  });

  test("a grant that was withdrawn is a definite refusal, and its refresh token is not tried again", async () => {
    const { authority, call, stored } = await connected();
    authority.endGrants();
    for (const _ of [1, 2]) {
      const message = "The login has expired or was withdrawn (HTTP 401). Run `fairlead mcp login s`.";
      expect(await call("refund")).toMatchObject({ kind: "permission", uncertain: false, message });
    }
    expect(authority.refreshes()).toBe(1);
    expect(stored()).not.toContain("refresh-");
  });

  test("a call that is cancelled meanwhile is not sent, and the rotated token is kept", async () => {
    const { authority, server, call, stored } = await connected({ scopes: ["write"] });
    const cancel = new AbortController();
    authority.expireAccessTokens();
    authority.onToken = () => cancel.abort();
    expect(await call("refund", {}, cancel.signal)).toBeInstanceOf(Error);
    await vi.waitFor(() => expect(stored()).toContain(authority.issued[3] ?? "not yet"), { timeout: 10_000 });
    expect(await call("whoami")).not.toBeInstanceOf(Error);
    expect(server.refunds).toBe(0);
  });
});

describe("scopes", () => {
  test("a call that needs another is refused for certain, and the login that it advises keeps the earlier ones", async () => {
    const { login, call, server, authority } = await guardedShop();
    await login({ scopes: ["profile"] });
    const reason = expect.stringContaining("run `fairlead mcp login shop --scope write`");
    expect(await call("refund")).toMatchObject({ status: "failed", reason, unsettled: [] });
    expect([server.refunds, authority.sent("/authorize").length]).toEqual([0, 1]);
    expect(await login({ scopes: ["write"] })).toMatchObject({ scopes: ["read", "profile", "write"] });
    expect(await call("refund")).toMatchObject({ status: "done" });
  });

  test.skipIf(process.platform === "win32")("one that a shell would expand is quoted in the advice", async () => {
    const { server, call } = await connected();
    server.refundScope = "orders:*";
    const refusal = await call("refund");
    expect(refusal).toMatchObject({ kind: "permission", uncertain: false });
    expect(refusal.message).toContain("--scope 'orders:*'`");
  });
});

describe("client credentials", () => {
  test("need no login, are used again, and are renewed", async () => {
    const { call, authority } = await guardedShop(MACHINE);
    for (const _ of [1, 2]) expect(await call("whoami")).toMatchObject({ status: "done" });
    expect(authority.sent("/token")).toHaveLength(1);
    authority.expireAccessTokens();
    expect(await call("whoami")).toMatchObject({ status: "done" });
    expect(authority.sent("/token").map((form) => form.get("scope"))).toEqual(["read", "read"]);
  });

  test("get another scope only from the config", async () => {
    const { options } = await guardedShop(MACHINE);
    expect((await client(options).call("refund")).message).toContain("Add it to the server's `oauth.scopes`");
    const widened = client({ ...options, oauth: { ...options.oauth, scopes: ["read", "write"] } });
    expect(await widened.call("refund")).toMatchObject({ text: "Refund 1" });
  });

  test("are sent to no guessed endpoint", async () => {
    const paths: string[] = [];
    const origin = await serve(({ url }) => {
      paths.push(new URL(url).pathname);
      return new Response(null, { status: url.endsWith("/mcp") ? 401 : 404 });
    });
    const { options } = await guardedShop(MACHINE);
    await expect(client({ ...options, url: `${origin}/mcp` }).list()).rejects.toThrow("no metadata");
    expect(paths).not.toContain("/token");
  });

  test("a wrong secret is a refusal, with the fix", async () => {
    const { options } = await guardedShop({ ...MACHINE, clientSecret: "not-the-secret" });
    const message = expect.stringMatching(/invalid_client.*check the server's `oauth` settings/);
    await expect(client(options).list()).rejects.toMatchObject({ kind: "permission", message });
  });
});

describe("secrets", () => {
  test("no token reaches the journal or the model, not even one that came in the middle of a run", async () => {
    const shop = await guardedShop({}, ({ step }) => {
      shop.authority.expireAccessTokens();
      return step < 2 ? calls("shop__whoami") : "Done.";
    });
    await shop.login();
    expect(await shop.runtime.run("desk", "Who am I?")).toMatchObject({ status: "done" });
    expect(results(shop.model)).toEqual([expect.stringContaining("You sent [redacted]")]);
    expect(shop.authority.refreshes()).toBe(2);
    const folder = dirname(shop.store);
    const files = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile());
    const journal = files.map(({ name }) => readFileSync(join(folder, name), "latin1")).join();
    expect(journal).toContain("You sent [redacted]");
    const everything = journal + JSON.stringify(shop.model.requests);
    expect(shop.authority.issued.filter((token) => everything.includes(token))).toEqual([]);
  });

  test("an authorization server that quotes what it was sent does not get it into an error", async () => {
    const { authority, call, login } = await connected();
    authority.expireAccessTokens();
    authority.onToken = (form) =>
      Response.json({ error: "invalid_request", error_description: String(form) }, { status: 400 });
    expect((await call("whoami")).message).toContain("refresh_token=[redacted]&");
    await expect(login()).rejects.toThrow("code=[redacted]&code_verifier=[redacted]&");
  });
});
