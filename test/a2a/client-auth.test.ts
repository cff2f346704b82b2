import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { journalOf, openCaller, outcomeOf, startAgent } from "./client-support.ts";

const SECRET = "s3cret-of-the-caller";
const BEARER = { type: "bearer", token: SECRET };
const CLIENT = { type: "oauth2", clientId: "desk", clientSecret: SECRET };

const asksFor = (scheme, list = []) => ({
  securitySchemes: { s: scheme },
  securityRequirements: [{ schemes: { s: { list } } }],
});
const http = (scheme) => ({ httpAuthSecurityScheme: { scheme } });
const key = (location) => ({ apiKeySecurityScheme: { location, name: "x-key" } });
const oauth = (tokenUrl) => ({ oauth2SecurityScheme: { flows: { clientCredentials: { tokenUrl, scopes: {} } } } });

/** It answers with the whole of the request that it got. */
async function startEcho(options = {}) {
  const last = () => agent.requests.at(-1);
  const agent = await startAgent(({ say }) => say(JSON.stringify([last().path, last().headers])), options);
  return agent;
}

async function outageOf(agent, options) {
  return (await (await openCaller(agent, options)).runtime.tools("desk")).outages.join();
}

test.each([
  ["bearer", asksFor(http("Bearer")), BEARER, { headers: { authorization: `Bearer ${SECRET}` } }],
  [
    "basic",
    asksFor(http("basic")),
    { type: "basic", username: "desk", password: SECRET },
    { headers: { authorization: `Basic ${btoa(`desk:${SECRET}`)}` } },
  ],
  ["a key in a header", asksFor(key("header")), { type: "apiKey", value: SECRET }, { headers: { "x-key": SECRET } }],
  ["a key in the query", asksFor(key("query")), { type: "apiKey", value: SECRET }, { path: `/rpc?x-key=${SECRET}` }],
  [
    "a key in a cookie",
    asksFor(key("cookie")),
    { type: "apiKey", value: SECRET },
    { headers: { cookie: `x-key=${SECRET}` } },
  ],
  ["no scheme", {}, BEARER, { headers: { authorization: `Bearer ${SECRET}` } }],
])("%s: the credential goes where the card says, and not into the journal", async (_, card, auth, expected) => {
  const agent = await startEcho({ card: () => card });
  const { start, runtime } = await openCaller(agent, { auth });
  await start();
  expect(agent.requests[1]).toMatchObject(expected);
  expect(JSON.stringify([agent.requests[0].path, agent.requests[0].headers])).not.toContain(SECRET);
  expect((await outcomeOf(runtime)).output.text).toContain("[redacted]");
  expect(await journalOf(runtime)).not.toContain(SECRET);
});

test("a 0.3 card's scheme is read, and a credential that it does not ask for is not sent", async () => {
  const card = () => ({
    securitySchemes: { s: { type: "apiKey", in: "header", name: "x-key" } },
    security: [{ s: [] }],
  });
  const agent = await startEcho({ version: "0.3", card });
  await (await openCaller(agent, { auth: [BEARER, { type: "apiKey", value: "another-secret" }] })).start();
  expect(agent.requests[1].headers["x-key"]).toBe("another-secret");
  expect(agent.requests[1].headers.authorization).toBeUndefined();
});

test("client credentials get a token with the card's scopes, which is renewed after a 401 and kept secret", async () => {
  const forms = [];
  const intercept = async ({ path, headers, request, response }) => {
    if (headers.authorization === "Bearer access-token-1") return Boolean(response.writeHead(401).end());
    if (path !== "/token") return false;
    forms.push([headers.authorization, await text(request)]);
    return Boolean(response.end(JSON.stringify({ access_token: `access-token-${forms.length}` })));
  };
  const agent = await startEcho({ card: (url) => asksFor(oauth(`${url}/token`), ["refunds"]), intercept });
  const { start, runtime } = await openCaller(agent, { auth: CLIENT });
  expect(await start()).toMatchObject({ status: "done", unsettled: [] });
  expect(forms[1]).toEqual([`Basic ${btoa(`desk:${SECRET}`)}`, "grant_type=client_credentials&scope=refunds"]);
  expect(agent.requests.at(-1).headers.authorization).toBe("Bearer access-token-2");
  expect(await journalOf(runtime)).not.toContain("access-token");
});

test("nothing goes to an origin that only the card named, until it is allowed", async () => {
  const elsewhere = await startEcho();
  const supportedInterfaces = [{ url: `${elsewhere.url}/rpc`, protocolBinding: "JSONRPC", protocolVersion: "1.0" }];
  const pointer = await startEcho({ card: () => ({ supportedInterfaces }) });
  expect(await outageOf(pointer, { auth: BEARER })).toContain(
    `To call ${elsewhere.url}, add that to \`allowedOrigins\``,
  );
  const issuer = await startEcho({ card: () => asksFor(oauth(`${elsewhere.url}/token`)) });
  expect(await outageOf(issuer, { auth: CLIENT })).toMatch(/secret to be sent to .* give `tokenUrl`/);
  const redirect = ({ body, response }) =>
    body && Boolean(response.writeHead(307, { location: `${elsewhere.url}/rpc` }).end());
  const { start, runtime } = await openCaller(await startEcho({ intercept: redirect }), { auth: BEARER });
  await start();
  expect((await outcomeOf(runtime)).message).toContain("was not followed");
  expect(elsewhere.requests).toEqual([]);

  await (await openCaller(pointer, { auth: BEARER, allowedOrigins: [elsewhere.url] })).start();
  expect(elsewhere.requests[0].headers.authorization).toBe(`Bearer ${SECRET}`);
});

test.each([
  [{ mtlsSecurityScheme: {} }, BEARER, "a client certificate, which is not supported"],
  [http("digest"), BEARER, "HTTP digest authentication, which is not supported"],
  [{ openIdConnectSecurityScheme: {} }, undefined, "OpenID Connect, which is not supported"],
  [key("header"), BEARER, 'the API key `x-key` (set `auth` with "type": "apiKey")'],
])("a scheme that cannot be met says so: %j", async (scheme, auth, message) => {
  expect(await outageOf(await startEcho({ card: () => asksFor(scheme) }), { auth })).toContain(message);
});

test("a card behind a credential is read with it, and a refused send changed nothing", async () => {
  const intercept = ({ body, headers, response }) =>
    (body || !headers.authorization) && Boolean(response.writeHead(401).end());
  const { start, runtime } = await openCaller(await startEcho({ intercept }), { auth: BEARER });
  expect((await start()).unsettled).toEqual([]);
  expect(await outcomeOf(runtime)).toMatchObject({ status: "error", kind: "permission" });
});
