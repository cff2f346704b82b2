import { expect, test } from "vitest";
import { open } from "../support/runs.ts";
import { connect, content, list, reply, serve, single } from "./support.ts";

const SECRET = "s3cret/value+1";
const key = (place: string, name = "key") => ({ type: "apiKey", in: place, name, value: SECRET });

test.each([
  [{ type: "bearer", token: `${SECRET}\n` }, { headers: { authorization: `Bearer ${SECRET}` } }],
  [
    { type: "basic", username: "me", password: SECRET },
    { headers: { authorization: `Basic ${btoa(`me:${SECRET}`)}` } },
  ],
  [key("header"), { headers: { key: SECRET } }],
  [key("query"), { url: `/?key=${encodeURIComponent(SECRET)}` }],
  [key("cookie"), { headers: { cookie: `key=${SECRET}` } }],
])("%j is sent, and an echo of it reaches neither the journal nor the model", async (auth, expected) => {
  const api = await connect(single("GET /"), { auth }, ({ url, headers }, response) =>
    reply(response, 200, { url, headers }),
  );
  const { runtime, model, start } = await open([{ calls: [{ tool: "api__op" }] }, "ok"], { tools: api.toolset });
  await start();
  expect(api.requests).toMatchObject([expected]);
  const kept = JSON.stringify([await runtime.audit.events("last"), model.requests]);
  expect(kept).toContain("[redacted]");
  expect(kept).not.toMatch(new RegExp(`s3cret|${btoa(`me:${SECRET}`).slice(0, 16)}`));
});

test("a key goes where the spec says, unless the spec leaves a choice", async () => {
  const schemes = (securitySchemes) => single("GET /", {}, { components: { securitySchemes } });
  const auth = { type: "apiKey", value: "k" };
  const a = { type: "apiKey", in: "query", name: "a" };
  expect((await (await connect(schemes({ a }), { auth })).sent()).url).toBe("/?a=k");
  await expect(list(schemes({ a, b: { ...a, name: "b" } }), { auth })).rejects.toThrow(
    "`a` in the query and `b` in the query",
  );
  await expect(list(schemes({}), { auth })).rejects.toThrow("declares no API key");
});

test("the model cannot set a credential or a header that steers the request, by name or through an object's keys", async () => {
  const named = (place: string, ...names: string[]) => names.map((name) => ({ name, in: place }));
  const parameters = [
    ...named("header", "Authorization", "x-tenant", "Host", "Cookie", "X-HTTP-Method-Override"),
    ...named("query", "key", "filter", "limit"),
    ...named("cookie", "session", "prefs"),
  ];
  const spec = single("POST /", { parameters, requestBody: content({}, "application/x-www-form-urlencoded") });
  const api = await connect(spec, { auth: [key("query"), key("cookie", "session")], headers: { "X-Tenant": "ours" } });
  expect(Object.keys(api.schema.properties)).toEqual(["filter", "limit", "prefs", "body"]);
  const poses = [
    { filter: { KEY: "x" } },
    { filter: { "key[]": "x" } },
    { filter: { limit: 9 } },
    { filter: { _method: "DELETE" } },
    { prefs: { session: "x" } },
    { body: { key: "x" } },
  ];
  for (const input of poses) expect(await api.call(input)).toMatchObject({ kind: "input" });
  expect(api.requests).toEqual([]);
  expect((await api.sent({ prefs: "a" })).headers).toMatchObject({
    cookie: `session=${SECRET}; prefs=a`,
    "x-tenant": "ours",
  });
});

test.each([
  ["GET", 302, true],
  ["POST", 307, false],
  ["POST", 302, true],
])("a %s answered %i is not taken to another origin", async (method, status, uncertain) => {
  const other = await serve();
  const api = await connect(single(`${method} /`), { auth: [key("header"), key("query")] }, ({ url }, response) =>
    reply(response, status, {}, { location: other.url + url }),
  );
  const error = await api.call();
  expect(error).toMatchObject({
    uncertain,
    message: expect.stringContaining(`${other.url}/?key=[redacted] was not followed`),
  });
  expect(other.requests).toEqual([]);
});

test("a redirect within the origin keeps the credentials and the body, and a loop ends", async () => {
  const spec = single("POST /{to}", { requestBody: content({}) });
  const api = await connect(spec, { auth: key("query") }, ({ url }, response) =>
    url.startsWith("/new")
      ? reply(response, 200)
      : reply(response, 308, {}, { location: url.startsWith("/old") ? "/new" : url }),
  );
  expect(await api.sent({ to: "old", body: 1 })).toMatchObject({
    url: `/new?key=${encodeURIComponent(SECRET)}`,
    text: "1",
  });
  expect((await api.call({ to: "loop" })).message).toContain("not followed");
});

test("a spec gets the credentials only from the API's own origin", async () => {
  const host = await serve((_, response) => reply(response, 200, single("GET /")));
  const auth = { type: "bearer", token: SECRET };
  await list(`${host.url}/spec.json`, { auth });
  await list(`${host.url}/spec.json`, { auth, baseUrl: host.url });
  expect(host.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, `Bearer ${SECRET}`]);
});

const client = (tokenUrl: string) => ({
  type: "oauth2",
  tokenUrl,
  clientId: "id",
  clientSecret: SECRET,
  scopes: ["a", "b"],
});

test("client credentials: calls share one token, a revoked one is replaced, and an echoed one is redacted", async () => {
  const issuer = await serve((_, response) =>
    reply(response, 200, { access_token: `token-no-${issuer.requests.length}`, expires_in: 3600 }),
  );
  let valid = "Bearer token-no-1";
  const api = await connect(single("POST /"), { auth: client(issuer.url) }, ({ headers }, response) =>
    reply(response, headers.authorization === valid ? 200 : 401, { saw: headers.authorization }),
  );
  await Promise.all([api.call(), api.call()]);
  expect(issuer.requests).toMatchObject([
    {
      text: "grant_type=client_credentials&scope=a+b",
      headers: { authorization: `Basic ${btoa(`id:${encodeURIComponent(SECRET)}`)}` },
    },
  ]);
  valid = "Bearer token-no-2";
  expect((await api.call()).output).toEqual({ saw: "Bearer [redacted]" });
  valid = "none";
  expect(await api.call()).toMatchObject({ kind: "permission", uncertain: false });
  expect(issuer.requests).toHaveLength(3);
});

test.each([
  [400, "permission"],
  [503, "transient"],
])("a token endpoint's %i is a definite %s failure", async (status, kind) => {
  const issuer = await serve((_, response) => reply(response, status, { error: "no" }));
  const api = await connect(single("POST /"), { auth: { ...client(issuer.url), sendIn: "body" } });
  expect(await api.call()).toMatchObject({ kind, uncertain: false });
  expect(new URLSearchParams(issuer.requests[0].text).get("client_secret")).toBe(SECRET);
  expect(api.requests).toEqual([]);
});

test.each([200, 400])("a secret that a %i spells with JSON escapes is still redacted", async (status) => {
  const body = JSON.stringify({ saw: SECRET }).replace("/", "\\/").replace("+", "\\u002B");
  const api = await connect(single("GET /"), { auth: key("header") }, (_, response) =>
    response.writeHead(status).end(body),
  );
  const { text, message } = await api.call();
  expect(text ?? message).toContain('{"saw":"[redacted]"}');
});
