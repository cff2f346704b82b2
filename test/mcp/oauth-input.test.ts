import { execFileSync } from "node:child_process";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { loadConfig } from "../../src/config/load.ts";
import { mcpServer } from "../../src/index.ts";
import { ServerAccess } from "../../src/tools/mcp/oauth/access.ts";
import { Account } from "../../src/tools/mcp/oauth/account.ts";
import { readChallenge, scopesIn } from "../../src/tools/mcp/oauth/discovery.ts";
import { mcpLogin } from "../../src/tools/mcp/oauth/index.ts";
import { readAnswer } from "../../src/tools/mcp/oauth/redirect.ts";
import { Project } from "../cli/project.ts";

// Nothing in this file connects to anything.
const url = "https://mcp.example/mcp";
const SEEDED = { seed: 5, numRuns: 200 };

async function load(entry: object | string) {
  const project = new Project();
  if (typeof entry === "string") project.write("fairlead.yaml", `mcpServers:\n  s:\n    url: ${url}\n    ${entry}\n`);
  else project.write("fairlead.json", { mcpServers: { s: { url, ...entry } } });
  const config = await loadConfig({ cwd: project.dir, env: { SECRET: "from-the-environment" } });
  return { ...config, oauth: config.servers.s.options.oauth };
}

describe("the config", () => {
  test.each([
    [
      { oauth: { clientId: "a", callbackPort: 8080 } },
      { clientId: "a", redirectUri: "http://localhost:8080/callback" },
    ],
    [{ oauth: { enabled: true, scope: "read  write" } }, { scopes: ["read", "write"] }],
    [{ auth: { CLIENT_ID: "a", CLIENT_SECRET: "b", scopes: ["read"] } }, { clientId: "a", clientSecret: "b" }],
    ["oauth: { clientId: 1601185624273.8899143856786 }", { clientId: "1601185624273.8899143856786" }],
  ])("reads %j as other hosts write it", async (entry, expected) => {
    expect(await load(entry)).toMatchObject({ oauth: expected, warnings: [] });
  });

  test("switches it off, keeps its secret, and warns of another host's key", async () => {
    expect((await load({ oauth: false })).oauth).toBe(false);
    const config = await load({ oauth: { clientId: "a", clientSecret: "written-in-place", audiences: [] } });
    expect(config.runtimeOptions.secrets).toContain("written-in-place");
    expect(config.warnings).toEqual([expect.stringContaining("oauth.audiences`: There is no such key")]);
  });

  test.each([
    [{ client_id: "a" }, "Closest: `clientId`"],
    [{ clientSecret: "${SECRET}" }, "needs the `oauth.clientId`"],
    [{ grant: "client_credentials", clientId: "a" }, "with `oauth.clientSecret` or `oauth.privateKey`"],
    [{ clientId: "a", privateKey: "key.pem" }, "PKCS #8"],
    [{ redirectUri: "https://mcp.example/callback" }, "on this machine"],
    [{ clientMetadataUrl: "https://mcp.example/" }, "with a path"],
    [{ issuer: "mcp.example" }, "an https:// URL"],
  ])("refuses %j, saying where", async (oauth, problem) => {
    await expect(load({ oauth })).rejects.toThrow(problem);
    await expect(load({ oauth })).rejects.toThrow(/fairlead\.json:1:\d+: `mcpServers\.s\.oauth/);
  });
});

test("the library refuses what cannot work", async () => {
  const onUrl = () => {};
  const headers = { Authorization: "Bearer x" };
  expect(() => mcpServer("s", { url, oauth: { scope: "a" } })).toThrow("Closest: `scopes`");
  expect(() => mcpServer("s", { url, headers, oauth: { clientId: "a" } })).toThrow("Remove one");
  await expect(mcpLogin("s", { command: "node" }, { onUrl })).rejects.toThrow("is a local program");
  await expect(mcpLogin("s", { url, headers }, { onUrl })).rejects.toThrow("Remove that to sign in");
  await expect(mcpLogin("s", { url, oauth: false }, { onUrl })).rejects.toThrow("switched off");
  await expect(mcpLogin("s", { url }, { onUrl, scopes: ['a"b'] })).rejects.toThrow("A scope is one word");
});

test("credentials go only over HTTPS, and a remote server cannot point them at this machine", () => {
  const check = (address: string, oauth = {}) =>
    new Account(new ServerAccess("s", { url }), { url, oauth }).checkAddress(address);
  expect(() => check("https://login.example/token")).not.toThrow();
  expect(() => check("http://login.example/token")).toThrow("needs HTTPS");
  for (const host of ["localhost", "a.localhost", "127.1", "[::1]", "[::ffff:127.0.0.1]"]) {
    expect(() => check(`https://${host}/token`)).toThrow("on this machine");
  }
  expect(() => check("http://localhost:8080/token", { issuer: "http://localhost:8080/realm" })).not.toThrow();
});

describe("for any input", () => {
  test("a pasted address gives back its code only with our state", async () => {
    const text = fc.string({ unit: "grapheme", minLength: 1 });
    await fc.assert(
      fc.property(text, text, fc.constantFrom("", " ", '"', "'"), (code, state, wrap) => {
        const address = `${wrap}http://127.0.0.1:1/callback?${new URLSearchParams({ code, state }).toString()}#_${wrap}`;
        expect((readAnswer(address, state) as URLSearchParams).get("code")).toBe(code);
        expect(readAnswer(address, `${state}x`)).toBeTypeOf("string");
        expect(readAnswer(code, "ours")).toBeTypeOf("string");
      }),
      SEEDED,
    );
  });

  test("a challenge gives back its scopes, whatever scheme comes first", async () => {
    const scopes = fc.array(fc.stringMatching(/^[\w:./*-]{1,20}$/), { minLength: 1 });
    await fc.assert(
      fc.property(
        scopes,
        fc.constantFrom("", 'Basic realm="x", ', "Negotiate,"),
        fc.string(),
        (wanted, first, junk) => {
          const read = (header: string) =>
            readChallenge(new Response(null, { headers: { "www-authenticate": header } }));
          expect(scopesIn(read(`${first}bearer scope="${wanted.join(" ")}"`).scope)).toEqual(wanted);
          expect(() => read(`Bearer ${junk}`)).not.toThrow();
        },
      ),
      SEEDED,
    );
  });

  test.skipIf(process.platform === "win32")("the advised command reaches a shell word for word", async () => {
    const scopes = (await fc.sample(fc.string({ minLength: 1 }), SEEDED)).flatMap(scopesIn);
    const access = new ServerAccess("my shop", { url, oauth: { configFile: "/a b/other.json" } });
    const script = `fairlead() { printf '%s\\n' "$@"; }; ${access.command("login", scopes)}`;
    const words = execFileSync("sh", ["-c", script], { encoding: "utf8", cwd: new Project().dir });
    const flags = scopes.flatMap((scope) => ["--scope", scope]);
    expect(words.split("\n")).toEqual(["--config", "/a b/other.json", "mcp", "login", "my shop", ...flags, ""]);
  });
});
