import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createAuth } from "../../src/server/auth/index.ts";
import { serveIssuer } from "../fixtures/oauth/issuer.ts";
import { tempStore } from "../support/runs.ts";
import { skip } from "./auth-support.ts";
import { codeIn, followLink, signIn, statusAt } from "./console-support.ts";
import { startServer } from "./support.ts";

const [HOUR, WEEK] = [3_600_000, 7 * 86_400_000];
const DANA = { principal: "dana", roles: ["approve"] };
const refused = (message: RegExp) => ({
  status: 401,
  setCookie: "",
  body: { error: { code: "unauthenticated", message: expect.stringMatching(message) } },
});

async function signedIn(options = {}) {
  const made = await startServer(options);
  const code = codeIn((await made.server.signInLink(DANA)).url);
  return { ...made, code, ...(await signIn(made.url, { code })) };
}

test("a link signs its principal in, once, and no secret reaches the log or the store", async () => {
  const store = tempStore();
  const { url, code, body, setCookie, headers, request, logs, server } = await signedIn({ runtimeOptions: { store } });
  expect(body).toMatchObject({ token: expect.stringMatching(/^fls_/), principal: { id: "dana" }, roles: ["approve"] });
  expect(Date.parse(body.expiresAt) - Date.now()).toBeCloseTo(WEEK, -5);
  expect(setCookie).toMatch(
    new RegExp(`^fairlead_${new URL(url).port}=\\w{64}; Max-Age=604800; Path=/; HttpOnly; SameSite=Strict$`),
  );
  const me = await request("GET /v1/me", { headers });
  expect(await me.json()).toEqual({ principal: { id: "dana" }, roles: ["approve"] });
  expect(await signIn(url, { code })).toMatchObject(refused(/used already/));

  await server.close();
  const kept = JSON.stringify(logs) + readFileSync(store, "latin1");
  expect(kept).toContain("browser");
  for (const secret of [code, body.token, headers.cookie.split("=")[1]]) expect(kept).not.toContain(secret);
});

test("of many that race for one link, at two servers, one is signed in", async () => {
  const options = { runtimeOptions: { store: tempStore() } };
  const servers = [await startServer(options), await startServer(options)];
  const code = codeIn((await servers[0].server.signInLink(DANA)).url);
  const replies = await Promise.all(Array.from({ length: 20 }, (_, at) => signIn(servers[at % 2].url, { code })));
  expect(replies.map(({ status }) => status).filter((status) => status !== 401)).toEqual([200]);
});

test("a session and an unused link outlive a restart", async () => {
  const runtimeOptions = { store: tempStore() };
  const { url, server, headers } = await signedIn({ runtimeOptions });
  const unused = await server.signInLink(DANA);
  await server.close();
  await startServer({ runtimeOptions, serve: { port: Number(new URL(url).port) } });
  // The first request may go down a connection to the server that has gone.
  await expect.poll(() => statusAt(url, headers)).toBe(200);
  expect((await followLink(unused.url)).status).toBe(200);
});

test("neither half is enough, nor halves of two sessions, and a link is no session", async () => {
  const { url, server, headers } = await signedIn();
  const { authorization, cookie } = headers;
  const other = await followLink((await server.signInLink(DANA)).url);
  const code = codeIn((await server.signInLink(DANA)).url);
  const wrong = [
    { authorization },
    { cookie },
    { authorization, cookie: other.headers.cookie },
    { authorization: `Bearer ${cookie.split("=")[1]}`, cookie },
    { authorization: `Bearer ${code}`, cookie },
  ];
  for (const each of wrong) expect(await statusAt(url, each)).toBe(401);
  expect(await statusAt(url, { authorization, cookie: `theme=dark; ${cookie}` })).toBe(200);
});

test("a session is good only under /v1, and cannot make another", async () => {
  const { url, key, request } = await startServer();
  const { headers, body } = await signIn(url, { token: ` ${await key("root", "admin")}\n` });
  expect(await statusAt(url, headers)).toBe(200);
  for (const line of ["POST /mcp", "POST /mcp/v1", "GET /metrics"])
    expect((await request(line, { headers })).status).toBe(401);
  expect(await signIn(url, { token: body.token }, headers)).toMatchObject(refused(/not recognised/));
});

test("a page of another origin can neither sign in, nor use or end a session", async () => {
  const { url, server, headers, request } = await signedIn();
  const code = codeIn((await server.signInLink(DANA)).url);
  const origin = "http://127.0.0.1:5173";
  expect((await signIn(url, { code }, { origin })).status).toBe(403);
  for (const line of ["GET /v1/me", "DELETE /console/session"])
    expect((await request(line, { headers: { ...headers, origin } })).status).toBe(403);
  expect(await statusAt(url, { ...headers, origin: url })).toBe(200);
  expect((await signIn(url, { code }, { origin: url })).status).toBe(200);
});

test("a link lasts an hour unless told otherwise, and a session a week", async () => {
  const { url, server, headers } = await signedIn();
  const [usual, longer] = [await server.signInLink(DANA), await server.signInLink({ ...DANA, expiresInMs: 2 * HOUR })];
  skip(HOUR);
  expect(await followLink(usual.url)).toMatchObject(refused(/expired/));
  expect((await followLink(longer.url)).status).toBe(200);
  skip(WEEK - 2 * HOUR);
  expect(await statusAt(url, headers)).toBe(200);
  skip(HOUR);
  expect(await statusAt(url, headers)).toBe(401);
  await expect(server.signInLink({ ...DANA, roles: [] })).rejects.toThrow("A link needs one or more of the roles");
});

test("a session from a key lapses with it, in an open stream too", async () => {
  const { url, runtime } = await startServer();
  const { key, token } = await runtime.keys.create({ ...DANA, expiresInMs: HOUR });
  const { headers, body } = await signIn(url, { token });
  expect(Date.parse(body.expiresAt)).toBe(key.expiresAt);
  const { hasLapsed } = createAuth(runtime, { publicUrl: () => new URL(url), hasSessions: true, log() {} });
  const stream = new Request(`${url}/v1/runs/run_1/stream`, { headers });
  expect([await statusAt(url, headers), await hasLapsed(stream)]).toEqual([200, false]);
  await runtime.keys.revoke(key.id);
  expect([await statusAt(url, headers), await hasLapsed(stream)]).toEqual([401, true]);
  expect(await signIn(url, { token })).toMatchObject(refused(/no longer works/));
});

test("a session from a JWT ends with it", async () => {
  const issuer = await serveIssuer();
  const { url, logs } = await startServer({ auth: { oidc: issuer.settings } });
  const exp = Math.floor(Date.now() / 1000) + 600;
  const { body, headers } = await signIn(url, { token: await issuer.sign({ exp }) });
  expect(body).toMatchObject({ principal: { id: "oidc:dana" }, expiresAt: new Date(exp * 1000).toISOString() });
  expect(await signIn(url, { token: await issuer.sign({ scope: "" }) })).toMatchObject(refused(/no access/));
  expect(await signIn(url, { token: await issuer.sign({ aud: "x" }) })).toMatchObject(refused(/not recognised/));
  expect(JSON.stringify(logs)).toContain("its audience");
  expect(await statusAt(url, headers)).toBe(200);
  skip(600_000);
  expect(await statusAt(url, headers)).toBe(401);
});

test("signing in again ends the old session, and signing out ends the new one", async () => {
  const { url, key, request, headers: old } = await signedIn();
  const { headers } = await signIn(url, { token: await key("eli") }, old);
  expect(await statusAt(url, old)).toBe(401);
  const signOut = async (shown) => {
    const reply = await request("DELETE /console/session", { headers: shown });
    return [reply.status, reply.headers.get("set-cookie"), await statusAt(url, headers)];
  };
  expect(await signOut({ ...old, cookie: headers.cookie })).toEqual([204, null, 200]);
  expect(await signOut(headers)).toEqual([204, expect.stringMatching(/^fairlead_\d+=; Max-Age=0;/), 401]);
});

test("the cookie is Secure behind TLS", async () => {
  expect((await signedIn({ serve: { publicUrl: "https://agents.example" } })).setCookie).toMatch(
    /^fairlead_443=.*; Secure/,
  );
  const { url, key } = await startServer();
  const origin = url.replace("http", "https");
  expect((await signIn(url, { token: await key("dana") }, { origin })).setCookie).toContain("; Secure");
});

test("a sign-in's body is checked and bounded, and both bad and good ones are limited", async () => {
  const { url, key } = await startServer();
  for (const proof of [{}, { code: 1 }, { code: "a", token: "b" }, []])
    expect((await signIn(url, proof)).status).toBe(400);
  expect((await signIn(url, { token: "x".repeat(20_000) })).status).toBe(413);
  for (let count = 0; count < 60; count++)
    expect((await signIn(url, count % 2 ? { code: "wrong" } : { token: "wrong" })).status).toBe(401);
  expect(await statusAt(url, { authorization: "Bearer flk_wrong" })).toBe(429);
  const token = await key("dana");
  for (let count = 0; count < 60; count++) expect((await signIn(url, { token })).status).toBe(200);
  expect((await signIn(url, { token })).status).toBe(429);
});
