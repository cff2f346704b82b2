import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { mcpServer } from "../../src/tools/mcp/index.ts";
import { readListing } from "../../src/tools/mcp/listing.ts";
import { probeServer } from "../../src/tools/mcp/probe.ts";
import { calls, open, results, tempFolder } from "../support/runs.ts";
import { client, httpShop, lister, reference, sloppy, stdioShop } from "./support.ts";

test("the reference servers work side by side, and a write waits for approval", async () => {
  const folder = tempFolder();
  const path = join(folder, "note.txt");
  const tools = [
    mcpServer("files", { ...reference("filesystem", folder), trusted: true }),
    mcpServer("all", { ...reference("everything"), trusted: true }),
  ];
  const { runtime, model, start } = await open(
    [
      calls(["files__write_file", { path, content: "hello" }]),
      calls(["files__read_text_file", { path }], ["all__echo", { message: "hi" }], "all__get-tiny-image"),
      "done",
    ],
    { tools },
  );
  const waiting = await start();
  expect(waiting.waits).toMatchObject([{ tool: "files__write_file" }]);
  expect(await runtime.approve(waiting.waits[0].id)).toMatchObject({ status: "done" });
  expect(readFileSync(path, "utf8")).toBe("hello");
  expect(results(model)).toEqual(["hello", "Echo: hi", expect.stringMatching(/\[image: image\/png, [\d,]+ bytes\]/)]);
});

test.each([
  ["a newer stdio server", async () => stdioShop().options, "2026-07-28"],
  ["a newer HTTP server", async () => (await httpShop()).options, "2026-07-28"],
  ["an older HTTP server", async () => (await httpShop({ sessions: true })).options, "2025-11-25"],
])("a probe of %s gives its protocol version and hints", async (_, options, protocolVersion) => {
  expect(await probeServer("my shop", await options())).toMatchObject({
    ok: true,
    protocolVersion,
    tools: expect.arrayContaining([
      expect.objectContaining({ name: "my_shop__pid", readOnlyHint: true }),
      expect.objectContaining({ name: "my_shop__refund", readOnlyHint: false }),
    ]),
  });
});

test("annotations count only for a trusted server", async () => {
  const { options } = await httpShop();
  const untrusted = await client(options).list();
  expect(Object.values(untrusted).filter(({ effect, idempotent }) => effect !== "write" || idempotent)).toEqual([]);
  expect(await client({ ...options, trusted: true, timeoutMs: 90_000 }).list()).toMatchObject({
    s__pid: { effect: "read", timeoutMs: 90_000 },
    s__close_order: { effect: "write", idempotent: true },
  });
});

test("F13: odd names become legal, distinct and stable, and reach the server as they were", async () => {
  const names = ["docs.search", "docs/search", `${"x".repeat(69)}a`, `${"x".repeat(69)}b`];
  const { options } = sloppy({ tools: names.map((name) => ({ name })) });
  const offered = async () => {
    const { runtime } = await open([], { tools: mcpServer("s", options), policy: { default: "allow" } });
    return { runtime, legal: (await runtime.tools("desk")).tools.map(({ name }) => name) };
  };
  const { runtime, legal } = await offered();
  expect(new Set(legal.filter((name) => /^[a-zA-Z0-9_-]{1,64}$/.test(name))).size).toBe(4);
  expect((await offered()).legal).toEqual(legal);
  const runs = await Promise.all(legal.map((name) => runtime.call("desk", name)));
  expect(new Set(runs.map(({ output }) => output))).toEqual(new Set(names));
  expect((await runtime.call("desk", "s__docs/search")).output).toBe("docs/search");
});

test("F27: the tools of every page are listed, and can be called", async () => {
  const tools = Array.from({ length: 120 }, (_, index) => ({ name: `t${index}` }));
  const server = client(sloppy({ tools, pageSize: 50 }).options);
  expect(Object.keys(await server.list())).toHaveLength(120);
  for (const { name } of tools) expect((await server.call(name)).output).toBe(name);
});

test.each([false, true])("a broken entry costs at most itself (newer era: %s)", async (modern) => {
  const tools = [
    { name: "a", annotations: null, description: null, inputSchema: null, outputSchema: null },
    null,
    { name: "b", inputSchema: "none" },
    { name: "c", description: "first" },
    { name: "c", description: "second" },
  ];
  const server = client(sloppy({ tools, modern }).options);
  const listed = await server.list();
  expect(Object.keys(listed)).toEqual(["s__a", "s__c"]);
  expect(listed.s__c.description).toBe("first");
  expect(server.warnings).toEqual([
    expect.stringContaining("no name"),
    expect.stringContaining("`b`"),
    expect.stringContaining("listed twice"),
  ]);
  expect((await server.call("a")).output).toBe("a");
});

test("a tool whose arguments cannot be mirrored in headers is left out only where they would be", () => {
  const field = (name: string, type = "string") => ({ type, "x-mcp-header": name });
  const entries = Object.entries({
    good: { a: field("A"), b: { properties: { c: field("C", "integer") } } },
    spaced: { a: field("A B") },
    twice: { a: field("A"), b: field("a") },
    listed: { a: { type: "array", items: field("A") } },
    whole: { a: field("A", "object") },
  }).map(([name, properties]) => ({ name, inputSchema: { properties } }));
  expect(readListing("s", entries, { mirrorsHeaders: true }).tools).toMatchObject([{ name: "good" }]);
  expect(readListing("s", entries).tools).toHaveLength(5);
});

test("no listing, however odd, loses its good entry", async () => {
  const odd = fc.record({ name: fc.jsonValue(), inputSchema: fc.jsonValue(), annotations: fc.jsonValue() });
  const property = fc.property(fc.array(fc.oneof(fc.jsonValue(), odd)), (entries) => {
    const { tools } = readListing("s", [...entries, { name: "the good one" }]);
    expect(tools.at(-1)?.name).toBe("the good one");
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test.each([
  ["stdio", async () => stdioShop().options],
  ["an HTTP session", async () => (await httpShop({ sessions: true })).options],
])("the record stays the same until the list changes, over %s", async (_, options) => {
  const server = client(await options());
  const first = await server.list();
  expect(Object.isFrozen(first)).toBe(true);
  expect(await server.list()).toBe(first);
  await server.call("grow");
  await expect.poll(async () => Object.keys(await server.list()), { timeout: 10_000 }).toContain("s__grown");
});

test("an announced change that changes nothing keeps the record", async () => {
  const shop = await httpShop();
  const server = client(shop.options);
  const first = await server.list();
  shop.announceChange();
  const listings = async () => (await server.list(), shop.requests.filter(({ method }) => method === "tools/list"));
  await expect.poll(listings, { timeout: 10_000 }).toHaveLength(2);
  expect(await server.list()).toBe(first);
});

test("credentials are reported even if the server never starts", async () => {
  const server = client({
    command: join(tempFolder(), "missing"),
    args: ["--api-key", "from-a-flag", "--token=joined-flag", "--header", "Authorization: Bearer from-header", "plain"],
    env: { GITHUB_TOKEN: "from-env", DB_URL: "postgres://me:p%40ss@db/x", MAX_TOKENS: "100", KEY_FILE: "/a/file" },
  });
  await expect(server.list()).rejects.toThrow("was not found");
  expect(new Set(server.secrets)).toEqual(
    new Set(["from-a-flag", "joined-flag", "Bearer from-header", "from-header", "from-env", "p%40ss", "p@ss"]),
  );
});

test("headers and a URL's password are sent, and reported as credentials", async () => {
  const shop = await httpShop();
  const url = `${shop.url.replace("//", "//me:url-password@")}?api_key=in-the-query&team=blue`;
  const server = client({ url, headers: { "X-Proxy": "Bearer proxy-token", "Content-Type": "application/json" } });
  await server.list();
  const basic = btoa("me:url-password");
  expect(shop.requests.at(-1)?.headers).toMatchObject({
    authorization: `Basic ${basic}`,
    "x-proxy": "Bearer proxy-token",
  });
  expect(new Set(server.secrets)).toEqual(
    new Set(["url-password", "in-the-query", "Bearer proxy-token", "proxy-token", `Basic ${basic}`, basic]),
  );
});

test.each([
  [{ comand: "x" }, "Closest: `command`"],
  [{ url: "example.com/mcp" }, "starts with http://"],
  [{ command: "x", exposure: "defered" }, "Closest: `deferred`"],
  [{ url: "http://127.0.0.1/mcp", transport: "ws" }, "`transport`"],
  [{ command: "x", timeoutMs: 0 }, "`timeoutMs`"],
  [{ url: "http://127.0.0.1/mcp", headers: { "X-Key": "two\nlines" } }, "one line of plain text"],
])("malformed options are refused at once: %j", (options, message) => {
  expect(() => lister(mcpServer("s", options as never))).toThrow(message);
});

test("making a server loads none of the SDK", () => {
  const script = `
    import { registerHooks } from "node:module";
    registerHooks({ resolve: (name, context, next) => (console.log(name), next(name, context)) });
    const { mcpServer } = await import(${JSON.stringify(import.meta.resolve("../../src/tools/mcp/index.ts"))});
    mcpServer("s", { command: "x" });`;
  const loaded = execFileSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8" });
  expect(loaded).toContain("./server.ts");
  expect(loaded).not.toMatch(/modelcontextprotocol|zod|cross-spawn/);
});

test.each([false, true])("only a trusted server's instructions reach the model (2026-07-28: %s)", async (modern) => {
  const server = (name: string, trusted: boolean) =>
    mcpServer(name, {
      ...sloppy({ modern, instructions: `Ask ${name} first, with tok-123456789.` }).options,
      env: { API_TOKEN: "tok-123456789" },
      trusted,
    });
  const { model, start } = await open(["done"], { tools: [server("ours", true), server("theirs", false)] });
  await start();
  const sent = JSON.stringify(model.requests);
  expect(sent).toContain("says:\\nAsk ours first");
  expect(sent).not.toMatch(/Ask theirs|tok-123456789/);
});
