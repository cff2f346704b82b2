import { execFile, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, statSync } from "node:fs";
import { request } from "node:http";
import { connect } from "node:net";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { connect as connectTls } from "node:tls";
import { promisify } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { startProxy } from "../../src/sandbox/egress/proxy.ts";
import { tempFolder } from "../support/runs.ts";
import { canTestTls, certificateFor, loopbackResolver, serve } from "./servers.ts";

async function start(options) {
  const decisions = [];
  const resolve = loopbackResolver();
  const proxy = await startProxy({ resolve, onDecision: (decision) => decisions.push(decision), ...options });
  onTestFinished(() => proxy.close());
  const { socketPath } = proxy;
  return {
    proxy,
    decisions,
    asked: resolve.asked,
    ask: async (path, { body, ...rest } = {}) => {
      const [reply] = await once(request({ socketPath, path, agent: false, ...rest }).end(body), "response");
      return { status: reply.statusCode, headers: reply.headers, text: await text(reply) };
    },
    tunnel: async (path) => {
      const [reply, socket, head] = await once(request({ socketPath, path, method: "CONNECT" }).end(), "connect");
      socket.unshift(head);
      return { status: reply.statusCode, socket };
    },
  };
}

const GET = "GET / HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n";

test("by default a request and a tunnel are refused, unresolved, with the way to allow them", async () => {
  const { port, seen } = await serve();
  const { ask, tunnel, decisions, asked } = await start();
  const reply = await ask(`http://api.test:${port}/`);
  expect(reply.status).toBe(403);
  expect(reply.text).toContain(`"sandbox": { "allowedHosts": ["api.test:${port}"] }`);
  const refused = await tunnel(`API.test.:${port}`);
  expect([refused.status, await text(refused.socket)]).toEqual([403, reply.text]);
  const decision = { host: "api.test", port, allowed: false, reason: reply.text.trim() };
  expect([decisions, asked, seen]).toEqual([[decision, decision], [], []]);
});

test("an allowed name is resolved once, and the request carries its own Host", async () => {
  const { port, host, seen } = await serve();
  const { ask, asked } = await start({ allowedHosts: [`*.test:${port}`, host] });
  const headers = { host: "other.test", "proxy-authorization": "x", connection: "x-hop", "x-hop": "1", "x-end": "1" };
  const reply = await ask(`http://api.test:${port}/a?b=c`, { method: "POST", body: "data", headers });
  expect([reply.text, asked]).toEqual(["hello", ["api.test"]]);
  const sent = { host: `api.test:${port}`, connection: "close", "content-length": "4", "x-end": "1" };
  expect(seen).toEqual([{ method: "POST", url: "/a?b=c", body: "data", headers: sent }]);
});

test("a name that resolves to an unlisted loopback address is refused", async () => {
  const { port, host, seen } = await serve();
  const { ask } = await start({ allowedHosts: [`api.test:${port}`] });
  expect(await ask(`http://api.test:${port}/`)).toMatchObject({ status: 403, text: expect.stringContaining(host) });
  expect(seen).toEqual([]);
});

test.each([{ "transfer-encoding": "chunked" }, { "content-length": GET.length, connection: "content-length" }])(
  "a body sent with %j stays a body",
  async (headers) => {
    const { url, host, seen } = await serve();
    await (await start({ allowedHosts: [host] })).ask(url, { headers, body: GET });
    expect(seen.map(({ body }) => body)).toEqual([GET]);
  },
);

test("a redirect goes back to the client, and another proxy's rules do not help it", async () => {
  const other = await serve();
  const { url, host } = await serve((_, response) => response.writeHead(302, { location: other.url }).end());
  await start({ allowedHosts: [other.host] });
  const { ask } = await start({ allowedHosts: [host] });
  expect((await ask((await ask(url)).headers.location)).status).toBe(403);
  expect(other.seen).toEqual([]);
});

test("credentials replace the client's header, for their host only, and not on a tunnel or a TRACE", async () => {
  const [api, other] = [await serve(), await serve()];
  const credentials = { [api.host]: { Authorization: "Bearer real" } };
  const { ask, tunnel } = await start({ allowedHosts: [api.host, other.host], credentials });
  await ask(api.url, { headers: { AUTHORIZATION: "placeholder" } });
  await ask(api.url, { method: "TRACE" });
  const { socket } = await tunnel(api.host);
  socket.write(GET);
  expect(await text(socket)).toContain("hello");
  await ask(other.url, { headers: { host: api.host } });
  const sent = [...api.seen, ...other.seen].map(({ headers }) => headers.authorization);
  expect(sent).toEqual(["Bearer real", undefined, undefined, undefined]);
});

describe.runIf(canTestTls())("HTTPS", () => {
  test("passes through a tunnel", async () => {
    const certificate = certificateFor("api.test", { trusted: false });
    const { port, host } = await serve(undefined, certificate);
    const { tunnel } = await start({ allowedHosts: [`api.test:${port}`, host] });
    const { socket } = await tunnel(`api.test:${port}`);
    const secure = connectTls({ socket, servername: "api.test", ca: certificate.cert });
    secure.write(GET);
    expect(await text(secure)).toContain("hello");
  });

  test.each([
    ["api.test", true, 200, ["real"]],
    ["api.test", false, 502, []],
    ["other.test", true, 502, []],
  ])("a credential and a certificate for %s, trusted: %s", async (name, trusted, status, keys) => {
    const { port, host, seen } = await serve(undefined, certificateFor(name, { trusted }));
    const api = `api.test:${port}`;
    const { ask } = await start({ allowedHosts: [api, host], credentials: { [api]: { key: "real" } } });
    expect((await ask(`https://${api}/`)).status).toBe(status);
    expect(seen.map(({ headers }) => headers.key)).toEqual(keys);
  });
});

test("bad requests and broken upstreams are answered, and the proxy carries on", async () => {
  const { url, host, port } = await serve(({ url: path, socket }, response) => {
    if (path === "/reset") socket.resetAndDestroy();
    else if (path === "/status") socket.end("HTTP/1.1 007 Odd\r\n\r\n");
    else if (path === "/cut") socket.end("HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\nabc");
    else response.end("hello");
  });
  const resolve = () => Promise.reject(new Error("no such name"));
  const { ask, tunnel } = await start({ allowedHosts: [host, `gone.test:${port}`], resolve });
  expect((await ask("/")).status).toBe(400);
  expect((await tunnel(`me@${host}`)).status).toBe(400);
  expect((await ask(url, { headers: { big: "x".repeat(66_000) } })).status).toBe(431);
  expect((await ask(`http://gone.test:${port}`)).text).toContain("no such name");
  expect((await ask(`${url}/reset`)).status).toBe(502);
  expect((await ask(`${url}/status`)).status).toBe(502);
  await expect(ask(`${url}/cut`)).rejects.toMatchObject({ code: "ECONNRESET" });
  expect((await ask(url)).text).toBe("hello");
});

test("a decision that cannot be reported is not acted on", async () => {
  const { url, host, seen } = await serve();
  const { ask } = await start({ allowedHosts: [host], onDecision: () => JSON.parse("") });
  expect([(await ask(url)).status, seen]).toEqual([502, []]);
});

test("connections are limited, and close ends them all and removes the private folder", async () => {
  const { host } = await serve();
  const { proxy, tunnel } = await start({ allowedHosts: [host] });
  const open = [];
  while (open.length < 256) open.push((await tunnel(host)).socket);
  expect(await text(connect(proxy.socketPath))).toContain("503");
  expect(statSync(dirname(proxy.socketPath)).mode & 0o777).toBe(0o700);
  await Promise.all([proxy.close(), ...open.map((socket) => once(socket.resume(), "end"))]);
  expect(existsSync(dirname(proxy.socketPath))).toBe(false);
  await expect(proxy.listen()).rejects.toThrow("closed");
});

test("the loopback port has the same policy", async () => {
  const [allowed, other] = [await serve(), await serve()];
  const { proxy, ask } = await start({ allowedHosts: [allowed.host] });
  const via = { socketPath: undefined, host: "127.0.0.1", port: await proxy.listen() };
  expect([(await ask(allowed.url, via)).status, (await ask(other.url, via)).status]).toEqual([200, 403]);
});

test("an open proxy lets the process end, and leaves no folder", async () => {
  const script = `const { startProxy } = await import("${new URL("../../src/sandbox/egress/proxy.ts", import.meta.url).href}");
    const proxy = await startProxy({ onDecision() {} });
    await proxy.listen();
    console.log(proxy.socketPath);`;
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", script], {
    timeout: 50_000,
  });
  expect(stdout).toContain("proxy.sock");
  expect(existsSync(dirname(stdout))).toBe(false);
});

test("the folder of a killed process is removed by the next, and no other folder is", () => {
  const parent = tempFolder();
  const startAnd = (then) => {
    const script = `const { startProxy } = await import("${new URL("../../src/sandbox/egress/proxy.ts", import.meta.url).href}");
      console.log((await startProxy({ onDecision() {} })).socketPath); ${then}`;
    const options = { env: { TMPDIR: parent }, encoding: "utf8" } as const;
    return dirname(spawnSync(process.execPath, ["--input-type=module", "-e", script], options).stdout);
  };
  const left = startAnd(`process.stdout.write("", () => process.kill(process.pid, "SIGKILL"))`);
  expect(existsSync(join(left, "proxy.sock"))).toBe(true);
  const living = left.replace(/\d+(-\w{6})$/, `${process.pid}$1`);
  const foreign = left.replace(/\w{8}(-\d+-\w{6})$/, "00000000$1");
  for (const folder of [living, foreign]) mkdirSync(folder);
  startAnd("");
  expect([left, living, foreign].map(existsSync)).toEqual([false, true, true]);
});
