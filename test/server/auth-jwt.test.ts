import * as fc from "fast-check";
import { SignJWT, UnsecuredJWT } from "jose";
import { expect, test } from "vitest";
import { auth as authSchema, type OidcSettings } from "../../src/config/schema-auth.ts";
import { identityIn } from "../../src/server/auth/claims.ts";
import { AUDIENCE, serveIssuer, signingKey } from "../fixtures/oauth/issuer.ts";
import { guardedApp, skip } from "./auth-support.ts";

const inSeconds = (seconds: number) => Math.floor(Date.now() / 1000) + seconds;

async function trusting(settings: Partial<OidcSettings> = {}) {
  const issuer = await serveIssuer();
  return { issuer, ...(await guardedApp({ auth: { oidc: { ...issuer.settings, ...settings } } })) };
}

test("a token's principal is apart from a key's of the same name, and its scopes give its roles", async () => {
  const { issuer, ask, key } = await trusting();
  const rolesOf = async (claims: Record<string, unknown>) => (await ask(await issuer.sign(claims))).body.roles;
  expect((await ask(await issuer.sign())).body).toEqual({ principal: { id: "oidc:dana" }, roles: ["run"] });
  expect((await ask(await key("dana"))).body.principal).toEqual({ id: "dana" });
  expect(await rolesOf({ scope: "openid fairlead:approve" })).toEqual(["approve"]);
  expect(await rolesOf({ scope: undefined, scp: ["fairlead:admin"] })).toEqual(["admin"]);
  expect(await rolesOf({ scope: "admin * fairlead:admins", roles: ["fairlead:admin"] })).toEqual([]);
  expect(issuer.requests).toEqual(["/.well-known/openid-configuration", "/keys"]);
});

test("other claims can name the principal and the roles", async () => {
  const roles = { run: ["*"], approve: ["release managers"] };
  const { issuer, ask } = await trusting({ principalClaim: "email", rolesClaim: "realm.groups", roles });
  const claims = { email: "dana@example.com", scope: "fairlead:admin" };
  const { body } = await ask(await issuer.sign({ ...claims, realm: { groups: ["release managers"] } }));
  expect(body).toEqual({ principal: { id: "oidc:dana@example.com" }, roles: ["run", "approve"] });
  expect((await ask(await issuer.sign(claims))).body.roles).toEqual(["run"]);
  expect((await ask(await issuer.sign({ ...claims, email_verified: false }))).message).toContain("not verified");
});

test("a token that is wrong in any way is a 401 that says how", async () => {
  const { issuer, ask, logs } = await trusting();
  const good = { iss: issuer.origin, aud: AUDIENCE, sub: "dana", exp: inSeconds(60) };
  const { jwk } = issuer.keys[0]!;
  const stranger = await signingKey();
  const hmac = new SignJWT(good).setProtectedHeader({ alg: "HS256", kid: jwk.kid });
  const cases: [string, string][] = [
    [await issuer.sign({ aud: "https://other.example" }), "its audience"],
    [await issuer.sign({ aud: undefined }), "its audience"],
    [await issuer.sign({ iss: `${issuer.origin}/` }), "its issuer is not"],
    [await issuer.sign({ exp: undefined }), "`exp`"],
    [await issuer.sign({ exp: inSeconds(-10) }), "expired"],
    [await issuer.sign({ nbf: inSeconds(600) }), "not valid yet"],
    [await issuer.sign({ sub: undefined }), "`sub`"],
    [await issuer.sign({ sub: "dana\nadmin" }), "`sub`"],
    [await issuer.sign({}, { key: stranger, header: { jwk: stranger.jwk } }), "does not publish"],
    [await issuer.sign({}, { key: stranger, header: { kid: jwk.kid } }), "signature is wrong"],
    [await hmac.sign(Buffer.from(JSON.stringify(jwk))), "not signed with"],
    [new UnsecuredJWT(good).encode(), "not signed with"],
    ["a.b.c", "not a well-formed JWT"],
  ];
  for (const [token, reason] of cases) {
    const { status, message, headers } = await ask(token);
    expect([status, message]).toEqual([401, expect.stringContaining(reason)]);
    expect(headers.get("www-authenticate")).toMatch(/^Bearer error="invalid_token", resource_metadata="http/);
    expect(JSON.stringify(logs)).not.toContain(token);
  }
});

test("with no issuer configured, no JWT is taken", async () => {
  const { ask } = await guardedApp();
  const issuer = await serveIssuer();
  expect((await ask(await issuer.sign())).message).toContain("auth.oidc");
  expect(issuer.requests).toEqual([]);
});

test("the cache does not outlast a token", async () => {
  const { issuer, ask } = await trusting();
  const token = await issuer.sign({ exp: inSeconds(20) });
  expect((await ask(token)).status).toBe(200);
  skip(30_000);
  expect((await ask(token)).message).toContain("expired");
});

test("a new key is fetched, and the one that it replaced stops working", async () => {
  const { issuer, ask } = await trusting();
  const old = await issuer.sign();
  expect((await ask(old)).status).toBe(200);
  issuer.keys = [await signingKey("EdDSA")];
  skip(6000);
  expect((await ask(await issuer.sign())).status).toBe(200);
  expect((await ask(old)).status, "it is still cached").toBe(200);
  skip(60_000);
  for (let count = 0; count < 5; count++) expect((await ask(old)).status).toBe(401);
  expect(issuer.requests.filter((path) => path === "/keys")).toHaveLength(3);
});

test("a token with no `kid` is tried against each key", async () => {
  const { issuer, ask } = await trusting();
  issuer.keys.push(await signingKey());
  const header = { kid: undefined };
  expect((await ask(await issuer.sign({}, { header }))).status).toBe(200);
  expect((await ask(await issuer.sign({ aud: "other" }, { header }))).message).toContain("audience");
  expect((await ask(await issuer.sign({}, { header, key: await signingKey() }))).status).toBe(401);
});

test("an issuer that is down is a 503, is not hammered, and does not stop keys", async () => {
  const { issuer, ask, key, logs } = await trusting();
  const token = await issuer.sign();
  issuer.isDown = true;
  skip(0);
  for (let count = 0; count < 3; count++) {
    const { status, headers } = await ask(token);
    expect([status, headers.get("retry-after")]).toEqual([503, "5"]);
  }
  expect(issuer.requests).toHaveLength(2);
  expect(logs).toMatchObject([{ level: "error", cause: expect.stringContaining("502") }]);
  expect((await ask(await key("ci"))).status).toBe(200);

  issuer.isDown = false;
  skip(6000);
  expect((await ask(token)).status).toBe(200);
  issuer.isDown = true;
  skip(300_000);
  expect((await ask(token)).status, "its keys are still fresh").toBe(200);
  skip(400_000);
  expect((await ask(token)).status).toBe(503);
});

test("the keys are found by RFC 8414 too, or at `jwksUrl`", async () => {
  const { issuer, ask } = await trusting();
  issuer.metadataPath = "/.well-known/oauth-authorization-server";
  expect((await ask(await issuer.sign())).status).toBe(200);
  issuer.requests.length = 0;
  const direct = await guardedApp({ auth: { oidc: { ...issuer.settings, jwksUrl: `${issuer.origin}/keys` } } });
  expect((await direct.ask(await issuer.sign())).status).toBe(200);
  expect(issuer.requests).toEqual(["/keys"]);
});

test.each([
  [{ issuer: "https://other.example" }, "names the issuer"],
  [{ jwks_uri: "data:application/json,{}" }, "no https://"],
])("metadata with %j is not followed", async (change, cause) => {
  const { issuer, ask, logs } = await trusting();
  Object.assign(issuer.metadata, change);
  expect((await ask(await issuer.sign())).status).toBe(503);
  expect(logs).toMatchObject([{ cause: expect.stringContaining(cause) }]);
});

test("the settings need an audience, and HTTPS away from this machine", () => {
  const good = { issuer: "https://login.example.com", audience: "fairlead" };
  const isTaken = (change: object) => authSchema.safeParse({ oidc: { ...good, ...change } }).success;
  expect([{}, { issuer: "http://localhost:8080/realms/a" }].map(isTaken)).toEqual([true, true]);
  const wrong = [
    { audience: undefined },
    { audience: [] },
    { issuer: "http://login.example.com" },
    { jwksUrl: "http://localhost.example.com/keys" },
    { roles: { owner: ["a"] } },
  ];
  expect(wrong.filter(isTaken)).toEqual([]);
});

test("claims of any shape give a prefixed principal with no role, or a reason", async () => {
  const names = fc.constantFrom("sub", "a", "a.b", "constructor", "__proto__.x");
  const claims = fc.dictionary(fc.constantFrom("sub", "a", "a.b", "scope", "scp"), fc.jsonValue());
  await fc.assert(
    fc.property(claims, names, fc.option(names, { nil: undefined }), (given, principalClaim, rolesClaim) => {
      const found = identityIn(given, { issuer: "", audience: "", principalClaim, rolesClaim });
      const identity = { principal: { id: expect.stringMatching(/^oidc:.+$/) }, roles: [] };
      expect(found).toBeOneOf([expect.stringContaining(principalClaim), identity]);
    }),
    { seed: 1, numRuns: 500 },
  );
});
