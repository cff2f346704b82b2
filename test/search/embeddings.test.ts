import { existsSync, mkdtempSync, readdirSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { createToolIndex, type EmbeddingOptions, type SearchableTool } from "../../src/tools/search/index.ts";
import { checkSearch } from "../../src/tools/search/tool.ts";
import { embeddingsEndpoint } from "./endpoint.ts";

const KEY = "sk-very-secret-key";
const TOOLS = [
  { name: "forecast", description: "Tomorrow's weather" },
  { name: "giveBack", description: "Issue a refund" },
  { name: "post", description: "Send mail by courier" },
  { name: "wire", description: "Send mail by telegraph" },
];

function indexOf(embeddings: Partial<EmbeddingOptions>, cacheDir?: string, tools: SearchableTool[] = TOOLS) {
  const warnings: string[] = [];
  const onWarning = (message: string) => warnings.push(message);
  const index = createToolIndex(tools, { embeddings: { model: "m", ...embeddings }, cacheDir, onWarning });
  return { index, warnings, first: async (query: string) => (await index.search(query, 1))[0]?.name };
}

function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "fairlead-vectors-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

test("meaning finds what words miss, words part what meaning cannot, and a name beats both", async () => {
  const { baseUrl, requests } = await embeddingsEndpoint();
  const { first, warnings } = indexOf({
    baseUrl: `${baseUrl}/embeddings?v=2`,
    apiKey: KEY,
    headers: { "X-Team": "a" },
  });
  expect(requests).toEqual([]);
  expect(await first("do I need an umbrella")).toBe("forecast");
  expect(await first("mail, telegraph")).toBe("wire");
  expect(await first("wire")).toBe("wire");
  expect(warnings).toEqual([]);
  const headers = { authorization: `Bearer ${KEY}`, "x-team": "a" };
  expect(requests[0]).toMatchObject({ url: "/v1/embeddings?v=2", model: "m", headers });
});

test("tools are sent in bounded batches, and once, however many searches start together", async () => {
  const endpoint = await embeddingsEndpoint();
  const tools = Array.from({ length: 70 }, (_, index) => ({ name: `t${index}`, description: "long ".repeat(1000) }));
  const { first } = indexOf({ baseUrl: endpoint.baseUrl }, undefined, tools);
  await Promise.all(["a", "b", "c ".repeat(5000)].map(first));
  expect(endpoint.requests.map(({ input }) => input.length).toSorted((a, b) => a - b)).toEqual([1, 1, 1, 6, 32, 32]);
  expect(Math.max(...endpoint.texts.map(({ length }) => length))).toBe(1000);
});

test("the cache spares all but new texts, other models and damaged files", async () => {
  const endpoint = await embeddingsEndpoint();
  const folder = temporaryFolder();
  async function toolsSent(model = "m", tools = TOOLS) {
    endpoint.requests.length = 0;
    expect(await indexOf({ baseUrl: endpoint.baseUrl, model }, folder, tools).first("money")).toBe("giveBack");
    return endpoint.texts.length - 1;
  }
  expect([await toolsSent(), await toolsSent()]).toEqual([4, 0]);
  const own = join(folder, readdirSync(folder)[0]!);
  truncateSync(join(own, readdirSync(own)[0]!), 41);
  expect(await toolsSent()).toBe(1);
  expect(await toolsSent("m", [...TOOLS, { name: "new", description: "" }])).toBe(1);
  expect(await toolsSent("other")).toBe(4);
  endpoint.padding = [0.1, 0.1];
  expect([await toolsSent(), await toolsSent()]).toEqual([4, 0]);
});

test("a cache that cannot be written costs one warning", async () => {
  const { baseUrl } = await embeddingsEndpoint();
  const file = join(temporaryFolder(), "file");
  writeFileSync(file, "");
  const { first, warnings } = indexOf({ baseUrl }, file);
  expect(await first("money")).toBe("giveBack");
  expect(warnings).toEqual([expect.stringContaining("not kept on disk")]);
});

test.each<[string, (response: ServerResponse) => unknown, string]>([
  ["a refusal", (response) => response.writeHead(401).end(`Bad key ${KEY}`), "answered 401: Bad key [redacted]."],
  ["a redirect", (response) => response.writeHead(307, { location: "/v2" }).end(), "answered 307"],
  ["a page", (response) => response.end("<html>"), "one embedding for each text"],
  ["too few vectors", (response) => response.end('{"data":[{"embedding":[1]}]}'), "one embedding for each text"],
  ["text for numbers", (response) => response.end('{"data":[{"embedding":["1"]}]}'), "one embedding for each text"],
  ["a dropped connection", (response) => response.destroy(), "gave no answer"],
  ["a flood", (response) => response.end(Buffer.alloc(33 * 2 ** 20)), "more than 32 MB"],
])("after %s, search goes by words and warns once", async (_, intercept, warning) => {
  const endpoint = Object.assign(await embeddingsEndpoint(), { intercept });
  const { index, first, warnings } = indexOf({ baseUrl: endpoint.baseUrl, apiKey: KEY });
  expect(await index.search("send mail")).toEqual(createToolIndex(TOOLS).search("send mail"));
  expect(await first("refund")).toBe("giveBack");
  expect(warnings).toEqual([expect.stringContaining(warning)]);
});

test("a silent server is given up on, and tried again a minute later", async () => {
  const endpoint = Object.assign(await embeddingsEndpoint(), { intercept: (): boolean => true });
  const { first, warnings } = indexOf({ baseUrl: endpoint.baseUrl, timeoutMs: 1500 });
  expect(await first("money")).toBeUndefined();
  expect(warnings).toEqual([expect.stringContaining("over 1500 ms")]);
  endpoint.intercept = () => false;
  expect(await first("money")).toBeUndefined();
  vi.setSystemTime(Date.now() + 61_000);
  onTestFinished(() => void vi.useRealTimers());
  expect(await first("money")).toBe("giveBack");
});

test("a cancelled search rejects, and is not held against the server", async () => {
  const cancel = new AbortController();
  const endpoint = await embeddingsEndpoint();
  endpoint.intercept = () => !cancel.signal.aborted && (cancel.abort(new Error("cancelled")), true);
  const { index, first, warnings } = indexOf({ baseUrl: endpoint.baseUrl });
  await expect(index.search("money", 1, { signal: cancel.signal })).rejects.toThrow("cancelled");
  expect([await first("money"), warnings]).toEqual(["giveBack", []]);
});

test("a local model without its package says what to install", async ({ skip }) => {
  const folders = createRequire(import.meta.url).resolve.paths("@huggingface/transformers") ?? [];
  skip(
    folders.some((folder) => existsSync(join(folder, "@huggingface/transformers"))),
    "it is installed",
  );
  const { first, warnings } = indexOf({ local: true });
  expect(await first("refund")).toBe("giveBack");
  expect(warnings).toEqual([expect.stringContaining("with `npm install @huggingface/transformers`")]);
});

test.each<[object, string]>([
  [{}, "either the `baseUrl`"],
  [{ local: true, baseUrl: "http://127.0.0.1" }, "not both"],
  [{ local: true, model: " " }, "name of a `model`"],
  [{ local: true, apiKey: KEY }, "no `apiKey`"],
  [{ local: true, timeoutMs: 0 }, "`timeoutMs` from 1"],
  [{ baseURL: "http://127.0.0.1" }, "Closest: `baseUrl`"],
  [{ baseUrl: "localhost:80" }, "starts with http://"],
  [{ baseUrl: "http://127.0.0.1", apiKey: "a\nb" }, "line break"],
])("the options %j are refused", (options, message) => {
  expect(() => indexOf(options)).toThrow(message);
});

test("an agent's embedding options are named by their key", () => {
  const embeddings = { model: "m", baseUrl: "http://127.0.0.1", apiKey: "a\nb" };
  expect(() => checkSearch({ embeddings: { model: "" } })).toThrow(/^`search.embeddings` needs/);
  expect(() => checkSearch({ embeddings })).toThrow("`search.embeddings.apiKey`");
});
