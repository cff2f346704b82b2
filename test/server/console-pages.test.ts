import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { createServer as createHttpServer } from "node:http";
import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { expect, onTestFinished, test } from "vitest";
import { createRuntime } from "../../src/index.ts";
import { BUILD_FOLDER } from "../../src/server/console/files.ts";
import { createServer, gatewayAgent } from "../../src/server/index.ts";
import { inRepository } from "../cli/project.ts";
import { open, spy, tempFolder } from "../support/runs.ts";
import { followLink, SCRIPT, signIn, statusAt, writeBuild } from "./console-support.ts";
import { startServer } from "./support.ts";

const headersOf = (response: Response) => Object.fromEntries(response.headers);

test("the page needs no credential, has a strict policy, and is revalidated", async () => {
  const { url, request, server } = await startServer({ consoleFolder: writeBuild() });
  for (const path of ["/", "/console"])
    expect((await request(`GET ${path}`, { redirect: "manual" })).headers.get("location")).toBe("console/");
  const page = await request("GET /");
  expect([page.url, await page.text()]).toEqual([`${url}/console/`, "<title>Console</title>"]);
  expect(headersOf(page)).toMatchObject({
    "content-type": "text/html; charset=utf-8",
    "cache-control": "no-cache",
    "content-security-policy":
      "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self' data: blob:; " +
      "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cross-origin-opener-policy": "same-origin",
  });
  const again = (etag) => request("GET /console/", { headers: { "if-none-match": etag } });
  expect([(await again(page.headers.get("etag"))).status, (await again('W/"old"')).status]).toEqual([304, 200]);
  expect((await server.fetch(new Request("http://other.example/console/"))).status).toBe(403);
});

test("assets are immutable, and text is compressed for those who take it", async () => {
  const { request } = await startServer({ consoleFolder: writeBuild() });
  const offers = { "br, gzip;q=0.5": "gzip", gzip: "gzip", "gzip;q=0": null, identity: null };
  for (const [offer, encoding] of Object.entries(offers)) {
    const script = await request("GET /console/assets/index-1a2b.js", { headers: { "accept-encoding": offer } });
    expect([script.headers.get("content-encoding"), await script.text()], offer).toEqual([encoding, SCRIPT]);
    expect(headersOf(script)).toMatchObject({
      "content-type": "text/javascript; charset=utf-8",
      "cache-control": "public, max-age=31536000, immutable",
      vary: "accept-encoding",
    });
  }
  const { headers } = await request("GET /console/assets/inter-3c4d.woff2");
  expect([headers.get("content-type"), headers.get("content-encoding")]).toEqual(["font/woff2", null]);
});

test("only the build's own files are served", async () => {
  const consoleFolder = writeBuild();
  symlinkSync(join(consoleFolder, "../outside.txt"), join(consoleFolder, "link.txt"));
  const { request } = await startServer({ consoleFolder });
  for (const path of ["..%2foutside.txt", "link.txt", "assets", "assets/gone.js", "constructor", "%"]) {
    const { status, headers } = await request(`GET /console/${path}`);
    expect([status, headers.get("cache-control")], path).toEqual([404, "no-store"]);
  }
});

test("a console that is not built says so, until it is", async () => {
  expect(BUILD_FOLDER).toBe(inRepository("dist/console"));
  const parent = tempFolder();
  const { request } = await startServer({ consoleFolder: join(parent, "console") });
  const missing = await request("GET /console/");
  expect([missing.status, await missing.text()]).toEqual([503, expect.stringContaining("npm run build")]);
  writeBuild(parent);
  expect((await request("GET /console/")).status).toBe(200);
});

test("`serve.console: false` leaves no page, no sign-in and no session, and approvals point at the API", async () => {
  const { runtime } = await open([], { others: [gatewayAgent({ tools: { refund: spy() } })] });
  const on = await startServer({ runtime });
  const session = await signIn(on.url, { token: await on.key("dana") });
  const serve = { console: false, publicUrl: on.url };
  const { url, server, request, key } = await startServer({ runtime, serve, consoleFolder: writeBuild() });
  const token = await key("ann");
  expect([await statusAt(on.url, session.headers), await statusAt(url, session.headers)]).toEqual([200, 401]);
  expect([(await request("GET /console/")).status, (await signIn(url, { token })).status]).toEqual([401, 401]);
  await expect(server.signInLink({ principal: "dana", roles: ["run"] })).rejects.toThrow("console is off");

  const body = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "refund", arguments: {} } };
  const reply = await request("POST /mcp", { token, body, headers: { accept: "application/json, text/event-stream" } });
  expect(await reply.text()).toContain(`${on.url}/v1/waits/wait_`);
});

test("servers mounted under two paths of one host each have their own page and cookie", async () => {
  const host = createHttpServer();
  await once(host.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => host.close().closeAllConnections());
  const origin = `http://127.0.0.1:${host.address().port}`;
  const mounted = async (path) => {
    const runtime = await createRuntime({ store: ":memory:" });
    const server = createServer({
      runtime,
      serve: { publicUrl: origin + path },
      consoleFolder: writeBuild(),
      log() {},
    });
    onTestFinished(() => server.close());
    return server;
  };
  const servers = { "/hono": await mounted("/hono"), "/node": await mounted("/node") };
  const hono = getRequestListener(new Hono().mount("/hono", servers["/hono"].fetch).fetch);
  host.on("request", (request, response) =>
    (request.url.startsWith("/hono") ? hono : servers["/node"].listener)(request, response),
  );

  for (const path of ["/hono", "/hono/", "/hono/console", "/node/", "/node/console"]) {
    const { url, status } = await fetch(origin + path);
    expect([url, status], path).toEqual([`${origin}${path.slice(0, 5)}/console/`, 200]);
  }
  const jar = new Map();
  const sessions = new Map();
  for (const [path, server] of Object.entries(servers)) {
    const { headers } = await followLink((await server.signInLink({ principal: "dana", roles: ["run"] })).url);
    jar.set(headers.cookie.split("=")[0], headers.cookie);
    sessions.set(path, headers);
  }
  const cookie = [...jar.values()].join("; ");
  for (const [path, headers] of sessions) expect(await statusAt(origin + path, { ...headers, cookie })).toBe(200);
});
