import { once } from "node:events";
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { webTools } from "../../src/tools/web/index.ts";
import { HostLimiter } from "../../src/tools/web/rate-limit.ts";
import { canTestTls, certificateFor, loopbackResolver, serve } from "../egress/servers.ts";
import { calls, open, results } from "../support/runs.ts";

function fetcher(options) {
  const facts = [];
  const { web_fetch } = webTools({
    resolve: loopbackResolver(),
    rateLimit: { calls: 99, perMs: 1 },
    ...options,
  }).list({});
  const record = async (fact) => void facts.push(fact);
  const get = (url, signal = new AbortController().signal) => web_fetch.execute({ url }, { signal, record });
  return Object.assign(get, { facts });
}

const typed = (type, more) => ({ "content-type": type, ...more });
const HTML = typed("text/html");
const redirect = (location) => (_, response) => response.writeHead(302, { location }).end();

async function fetchOf(body, headers = HTML, status = 200) {
  const { url, host } = await serve((_, response) => response.writeHead(status, headers).end(body));
  return (await fetcher({ allowedHosts: [host] })(`${url}/a/b`)).replaceAll(url, "SITE");
}

test("a page becomes Markdown", async () => {
  const page = await fetchOf(`<!doctype html><html><head><title>Tides &amp; times</title><base href="/docs/">
    <style>p { color: red }</style><script>track()</script></head><body><h1>Tides</h1>
    <p><a href="today">Today</a>, <a href="javascript:go()">go</a> <img alt="Map" src="/m.png"><img src="data:,x"></p>
    <pre>a_b\n  c</pre><table><thead><tr><th></th><th>High</th></tr></thead><tr><td>A|B</td><td><p>6</p></td></tr></table>`);
  expect(page.split("\n\n")).toEqual([
    "Title: Tides & times\nURL: SITE/a/b",
    "# Tides",
    "[Today](SITE/docs/today), go ![Map](SITE/m.png)",
    "```\na_b\n  c\n```",
    "|  | High |\n| --- | --- |\n| A\\|B | 6 |",
  ]);
});

test.each([
  ["JSON", '{"a_b": "<p>"}', typed("application/ld+json"), '{"a_b": "<p>"}'],
  ["untyped text", "plain", {}, "plain"],
  ["a charset", Buffer.from([0x80, 0xe9]), typed("text/plain; charset=windows-1252"), "€é"],
  ["an unknown charset", "é", typed("text/plain; charset=nonsense"), "é"],
  ["a byte order mark", Buffer.from("\uFEFFé", "utf16le"), typed("text/plain"), "é"],
  ["a meta charset", Buffer.from('<meta charset="latin1">é', "latin1"), HTML, "URL: SITE/a/b\n\né"],
  ["deep nesting", `${"<span>".repeat(20_000)}x`, HTML, "URL: SITE/a/b\n\nx"],
  ["gzip", gzipSync("text"), { "content-encoding": "gzip" }, "text"],
  ["brotli", brotliCompressSync("text"), { "content-encoding": "br" }, "text"],
  ["deflate", deflateSync("text"), { "content-encoding": "deflate" }, "text"],
  ["raw deflate", deflateRawSync("text"), { "content-encoding": "deflate" }, "text"],
])("%s is read", async (_, body, headers, expected) => {
  expect(await fetchOf(body, headers)).toBe(expected);
});

test("an article about challenges is not one", async () => {
  expect(await fetchOf("<p>Sites ask you to verify you are human.</p>".repeat(30))).toContain("Sites ask");
});

const LARGE = "x".repeat(6 * 1024 * 1024);
test.each([
  ["empty page", "logic", " \n", HTML, 200],
  ["empty page", "logic", "<title>Hi</title><div> </div>", HTML, 200],
  ["JavaScript", "logic", '<div id="root">Loading...</div><script src="a.js"></script>', HTML, 200],
  ["JavaScript", "logic", "<noscript>Turn it on</noscript><script>go()</script>", HTML, 200],
  ["bot challenge", "permission", "<title>Just a moment...</title><p>Wait</p>", HTML, 200],
  ["bot challenge", "permission", "<script>window._cf_chl_opt = {}</script>", HTML, 503],
  ["binary file (application/pdf)", "logic", "%PDF", typed("application/pdf"), 200],
  ["binary file", "logic", "a\0b", typed("text/plain"), 200],
  ["404 Not Found: no such tide", "logic", "no such tide", typed("text/plain"), 404],
  ["403", "permission", "", HTML, 403],
  ["503", "transient", "", HTML, 503],
  ["larger than 5 MB", "logic", LARGE, {}, 200],
  ["larger than 5 MB", "logic", gzipSync(LARGE), { "content-encoding": "gzip" }, 200],
  ["not valid gzip", "logic", "text", { "content-encoding": "gzip" }, 200],
  ["more than 10 times", "logic", "", { location: "/again" }, 302],
  ["not an http", "logic", "", { location: "about:blank" }, 302],
])("an error says %s, as %s", async (words, kind, body, headers, status) => {
  await expect(fetchOf(body, headers, status)).rejects.toMatchObject({ kind, message: expect.stringContaining(words) });
});

test("Retry-After is passed on, and a bad URL is the caller's mistake", async () => {
  await expect(fetchOf("", { "retry-after": "7" }, 429)).rejects.toMatchObject({ retryAfterMs: 7000 });
  await expect(fetcher()("not a URL")).rejects.toMatchObject({ kind: "input" });
});

test("each hop is decided, and gets only its own credentials", async () => {
  const last = await serve();
  const middle = await serve(redirect(last.url));
  const first = await serve(redirect(middle.url));
  const get = fetcher({ allowedHosts: [first.host, middle.host], credentials: { [first.host]: { key: "real" } } });
  const message = expect.stringContaining(`"allowedHosts": ["${last.host}"]`);
  await expect(get(first.url)).rejects.toMatchObject({ kind: "permission", message });
  expect([first, middle, last].map(({ seen }) => seen.map(({ headers }) => headers.key))).toEqual([
    ["real"],
    [undefined],
    [],
  ]);
  expect(get.facts.map(({ port, allowed }) => [port, allowed])).toEqual([
    [first.port, true],
    [middle.port, true],
    [last.port, false],
  ]);
});

test.runIf(canTestTls())("HTTPS is verified against the name", async () => {
  const { port, host } = await serve(undefined, certificateFor("api.test", { trusted: true }));
  const get = fetcher({ allowedHosts: [`*.test:${port}`, host] });
  expect(await get(`https://api.test:${port}`)).toBe("hello");
  await expect(get(`https://other.test:${port}`)).rejects.toThrow("does not match");
});

test("an abort ends the connection", async () => {
  const { url, host, server } = await serve((_, response) => response.write("part"));
  const abort = new AbortController();
  const fetched = fetcher({ allowedHosts: [host] })(url, abort.signal);
  const [, response] = await once(server, "request");
  abort.abort(new Error("cancelled"));
  await Promise.all([expect(fetched).rejects.toThrow("cancelled"), once(response, "close")]);
});

test("the rate limit is for each host", async () => {
  const { url, port, host, seen } = await serve();
  const get = fetcher({ allowedHosts: [host, `api.test:${port}`], rateLimit: { calls: 1, perMs: 3_600_000 } });
  await get(url);
  await expect(get(url)).rejects.toMatchObject({ kind: "transient", message: expect.stringContaining("rate limit") });
  await get(`http://api.test:${port}`);
  expect(seen).toHaveLength(2);
});

test("a short wait for the rate limit is waited out, unless aborted", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const limiter = new HostLimiter({ calls: 2, perMs: 1000 });
  const started = [];
  for (const n of [1, 2, 3]) void limiter.take("a", new AbortController().signal).then(() => started.push(n));
  const abort = new AbortController();
  const abandoned = limiter.take("a", abort.signal);
  abort.abort(new Error("cancelled"));
  await expect(abandoned).rejects.toThrow("cancelled");
  await vi.advanceTimersByTimeAsync(999);
  expect(started).toEqual([1, 2]);
  await vi.advanceTimersByTimeAsync(1);
  expect(started).toEqual([1, 2, 3]);
});

test("in a run, decisions are journaled and an echoed credential is redacted", async () => {
  const other = await serve();
  const { url, host } = await serve(({ headers }, response) => response.end(`got ${headers.authorization.slice(7)}`));
  const tools = webTools({ allowedHosts: [host], credentials: { [host]: { Authorization: "Bearer token-12345" } } });
  const script = [calls(["web_fetch", { url }], ["web_fetch", { url: other.url }]), "done"];
  const { start, model, runtime } = await open(script, { tools });
  expect((await start()).status).toBe("done");
  expect(results(model)).toEqual([expect.stringMatching(/^got /), expect.stringContaining("allowedHosts")]);
  const journal = JSON.stringify(await runtime.audit.events("last"));
  expect(journal.match(/"type":"egress"/g)).toHaveLength(2);
  expect(journal).not.toContain("token-12345");
});
