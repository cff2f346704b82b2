import { chmodSync, existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { mcpLogin, mcpLogout } from "../../src/tools/mcp/oauth/index.ts";
import { probeServer } from "../../src/tools/mcp/probe.ts";
import { KNOWN_CLIENT, serveAuthority } from "../fixtures/oauth/authority.ts";
import { browse, consent } from "../fixtures/oauth/browser.ts";
import { serve } from "../fixtures/oauth/serve.ts";
import { guardedShop } from "../fixtures/oauth/signed-in.ts";
import { client, httpShop, sseShop } from "./support.ts";

const modeOf = (path: string) => statSync(path).mode & 0o777;

describe("logging in", () => {
  test("until then a server is unavailable, with the command, and nothing is asked for or written", async () => {
    const { runtime, authority, stateDir, login, call } = await guardedShop();
    const { tools, outages } = await runtime.tools("desk");
    expect(tools.filter(({ name }) => name.startsWith("shop__"))).toEqual([]);
    expect(outages).toEqual([expect.stringContaining("A login is needed (HTTP 401). Run `fairlead mcp login shop`")]);
    expect(authority.requests).toEqual([]);
    expect(existsSync(stateDir)).toBe(false);

    expect(await login()).toEqual({ issuer: authority.origin, scopes: ["read"] });
    await vi.waitFor(async () => expect((await runtime.tools("desk")).outages).toEqual([]), { timeout: 20_000 });
    expect(await call("whoami")).toMatchObject({ status: "done" });
  });

  test.skipIf(process.platform === "win32")("only the owner can read the tokens, and git cannot", async () => {
    const { login, tokenFile, stateDir } = await guardedShop();
    await login();
    chmodSync(dirname(tokenFile()), 0o755);
    chmodSync(tokenFile(), 0o644);
    await login();
    expect([tokenFile(), dirname(tokenFile()), stateDir].map(modeOf)).toEqual([0o600, 0o700, 0o700]);
    expect(readFileSync(join(stateDir, ".gitignore"), "utf8")).toBe("*\n");
  });

  test("an answer with another state is turned away, and the login goes on; then the port is closed", async () => {
    const { login, authority } = await guardedShop();
    let back = "";
    await login({
      async onUrl(url, paste) {
        back = await consent(url);
        const stale = back.replace(/state=[^&]+/, "state=earlier").replace(/code=[^&]+/, "code=earlier");
        expect((await fetch(stale)).status).toBe(400);
        expect((await fetch(new URL("/favicon.ico", back))).status).toBe(404);
        expect(paste(stale)).toMatch(/another login/);
        expect(paste(url.href)).toMatch(/no `code`/);
        expect(paste(` "${back}" `)).toBeUndefined();
      },
    });
    expect(back).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/callback\?/);
    expect(authority.sent("/token")).toHaveLength(1);
    await expect(fetch(back)).rejects.toThrow("fetch failed");
  });

  test("a login that is denied or cancelled leaves the earlier one", async () => {
    const { login, authority, stored } = await guardedShop();
    await login();
    const before = stored();
    authority.denial = { error: "access_denied", error_description: "Not today" };
    await expect(login()).rejects.toThrow("said no (access_denied: Not today)");
    const cancel = new AbortController();
    await expect(login({ signal: cancel.signal, onUrl: () => cancel.abort(new Error("enough")) })).rejects.toThrow(
      "enough",
    );
    expect(stored()).toBe(before);
  });

  test("a registered client is used as it is, and its secret is not stored", async () => {
    const { login, authority, stored, call } = await guardedShop({ ...KNOWN_CLIENT, scopes: ["write"] });
    expect(await login()).toMatchObject({ scopes: ["write"] });
    authority.expireAccessTokens();
    expect(await call("refund")).toMatchObject({ status: "done" });
    expect(authority.sent("/register")).toEqual([]);
    expect(stored()).not.toContain(KNOWN_CLIENT.clientSecret);
  });

  test("a fixed redirect whose port is taken says so", async () => {
    const taken = await serve(() => new Response());
    const { login } = await guardedShop({ redirectUri: `${taken}/back` });
    await expect(login()).rejects.toThrow(/EADDRINUSE.*Free that port, or change `oauth.redirectUri`/);
  });

  test("a server that guards only its calls, with metadata at a path of its own", async () => {
    const { server, login, call } = await guardedShop();
    Object.assign(server, { listsForAll: true, metadataPath: "/elsewhere" });
    expect(await call("whoami")).toMatchObject({
      reason: expect.stringContaining("fairlead mcp login shop"),
      unsettled: [],
    });
    await login();
    expect(await call("whoami")).toMatchObject({ status: "done" });
  });

  test.each(["sse", undefined])("a server on the older SSE transport (transport: %s)", async (transport) => {
    const { server, authority, options: usual } = await guardedShop();
    server.upstream = (await sseShop()).url;
    const options = { ...usual, transport };
    expect(await probeServer("s", options)).toMatchObject({ error: expect.stringContaining("`fairlead mcp login s`") });
    await mcpLogin("s", options, { onUrl: browse });
    const { list, call } = client(options);
    await list();
    authority.expireAccessTokens();
    expect(await call("locate", { region: "eu" })).toMatchObject({ output: "eu" });
    authority.endGrants();
    expect(await call("locate", { region: "eu" })).toMatchObject({ kind: "permission", uncertain: false });
  });

  test("a server that needs no login says so", async () => {
    const { options } = await httpShop();
    await expect(mcpLogin("shop", options, { onUrl: browse })).rejects.toThrow("It asks for no login");
  });

  test.each([
    ["registration_endpoint", undefined, "Register one there and set `oauth.clientId`"],
    ["code_challenge_methods_supported", undefined, "does not say that it supports PKCE"],
    ["code_challenge_methods_supported", ["plain"], "S256"],
    ["authorization_endpoint", "file:///tmp/page.html", "OAuth needs HTTPS"],
    ["service_documentation", "x".repeat(2 ** 20), "more than 1 MiB"],
  ])(
    "an authorization server with an unusable %s is refused before a person is sent there",
    async (key, value, problem) => {
      const { login, authority } = await guardedShop();
      authority.metadata[key] = value;
      const onUrl = vi.fn<() => void>();
      await expect(login({ onUrl })).rejects.toThrow(problem);
      expect(onUrl).not.toHaveBeenCalled();
    },
  );

  test("the config's headers do not go to the authorization server", async () => {
    const { options, authority } = await guardedShop();
    await mcpLogin("shop", { ...options, headers: { "x-api-key": "only-for-the-shop" } }, { onUrl: browse });
    expect(authority.requests.filter(({ headers }) => headers.has("x-api-key"))).toEqual([]);
  });
});

describe("a login is bound", () => {
  test("to the server's name and URL", async () => {
    const { login, options, server } = await guardedShop();
    await login();
    server.tokensSeen.length = 0;
    expect(await probeServer("other", options)).toMatchObject({ ok: false });
    expect(await probeServer("shop", { ...options, url: `${options.url}/v2` })).toMatchObject({ ok: false });
    expect(await probeServer("shop", { ...options, oauth: false })).toMatchObject({ ok: false });
    expect(new Set(server.tokensSeen)).toEqual(new Set([""]));
  });

  test("to its issuer: another one is sent no refresh token and no secret", async () => {
    const { login, server, call, options } = await guardedShop(KNOWN_CLIENT);
    await login();
    await call("whoami");
    const moved = (server.authority = await serveAuthority());
    expect(await call("whoami")).toMatchObject({ reason: expect.stringContaining("fairlead mcp login shop") });
    await expect(login()).rejects.toThrow("If the move is expected, run `fairlead mcp logout shop` first");
    expect(moved.requests.filter(({ path }) => !path.startsWith("/.well-known/"))).toEqual([]);
    await mcpLogout("shop", options);
    expect(await login()).toMatchObject({ issuer: moved.origin });
  });

  test("to the config's issuer, which picks among several", async () => {
    const { options, server, authority } = await guardedShop();
    const [first, unlisted] = [await serveAuthority(), await serveAuthority()];
    server.otherIssuers.push(first.origin);
    const loginAt = (issuer: string) =>
      mcpLogin("shop", { ...options, oauth: { ...options.oauth, issuer } }, { onUrl: browse });
    expect(await loginAt(authority.origin)).toMatchObject({ issuer: authority.origin });
    await expect(loginAt(unlisted.origin)).rejects.toThrow("change `oauth.issuer`");
    expect([...first.sent("/register"), ...unlisted.sent("/register")]).toEqual([]);
  });
});

describe("logging out", () => {
  test("revokes and deletes the tokens, and a live connection stops sending them", async () => {
    const { login, options, call, authority, tokenFile, server } = await guardedShop();
    await login();
    await call("whoami");
    expect(await mcpLogout("shop", options)).toEqual({ wasSignedIn: true, revoked: true });
    expect(existsSync(tokenFile())).toBe(false);
    expect(authority.grantOf(authority.issued[0]!)).toBeUndefined();
    expect(await call("whoami")).toMatchObject({ reason: expect.stringContaining("A login is needed") });
    expect(server.tokensSeen.at(-1)).toBe("");
    expect(await mcpLogout("shop", options)).toEqual({ wasSignedIn: false, revoked: false });
  });

  test("deletes them even where they cannot be revoked", async () => {
    const { login, options, authority, tokenFile } = await guardedShop();
    authority.metadata.revocation_endpoint = `${await serve(() => new Response(null, { status: 503 }))}/revoke`;
    await login();
    expect(await mcpLogout("shop", options)).toEqual({ wasSignedIn: true, revoked: false });
    expect(existsSync(tokenFile())).toBe(false);
  });

  test("a damaged token file is no login, and the next one replaces it", async () => {
    const { login, options, tokenFile, stored } = await guardedShop();
    await login();
    writeFileSync(tokenFile(), stored().slice(0, -9));
    expect(await probeServer("shop", options)).toMatchObject({ error: expect.stringContaining("A login is needed") });
    await login();
    expect(await probeServer("shop", options)).toMatchObject({ ok: true });
  });
});
