import { AzureOpenAI, OpenAI } from "openai";
import { expect, test } from "vitest";
import type { Effort, ToolDefinition } from "../../../src/core/model.ts";
import { agent, createRuntime, type JsonObject, type ModelRequest, tool } from "../../../src/index.ts";
import { objectsOf } from "../../../src/models/fields.ts";
import { loadModel, renderRequest } from "../../../src/models/providers.ts";
import { fakeOpenAiResponses } from "../../../src/testing/fakes/index.ts";
import { ask, HELLO, modelOn, runOn } from "../harness.ts";
import { bodyOf, extensions, GPT, inputOf, kindsOf, openAiOn } from "./support.ts";

const open = { type: "object", properties: { id: { type: "string" } } };
const closed = { ...open, required: ["id"], additionalProperties: false };
const define = (name: string, inputSchema: JsonObject = open): ToolDefinition => ({
  name,
  description: name,
  inputSchema,
});
const namesIn = ({ tools }: JsonObject) => objectsOf(tools).map(({ name, type }) => name ?? type);

test("the built-in provider speaks this API, with all that OpenAI has", async () => {
  const model = await loadModel(`openai/${GPT}`, {}, { OPENAI_API_KEY: "not-a-real-key" });
  expect(model).toMatchObject({ settings: { api: "openai-responses", files: true }, addsTools: true, compacts: true });
});

test.each<[string, Effort, string | undefined]>([
  [GPT, "none", "low"],
  [GPT, "max", "max"],
  ["gpt-6-luna", "none", "none"],
  ["gpt-5.5", "max", "xhigh"],
  ["gpt-5-mini", "none", "minimal"],
  ["gpt-5-pro", "low", "high"],
  ["o3", "max", "high"],
  ["gpt-4.1", "high", undefined],
  ["qwen3", "max", "high"],
])("%s is given the effort %s as %s", async (model, effort, level) => {
  await using fake = await fakeOpenAiResponses(["ok"]);
  await ask(await openAiOn(fake, {}, model), { ...HELLO, effort });
  expect(bodyOf(fake).reasoning).toEqual(level && { effort: level });
  expect("include" in bodyOf(fake)).toBe(level !== undefined);
});

test("options add to the defaults or remove them, and the journaled settings give the same bytes", async () => {
  await using fake = await fakeOpenAiResponses(["ok"]);
  const model = await openAiOn(fake, { options: { reasoning: { summary: "auto" }, prompt_cache_key: null } });
  const request: ModelRequest = { ...HELLO, effort: "high", tools: [define("a")] };
  await ask(model, request);
  expect(bodyOf(fake).reasoning).toEqual({ effort: "high", summary: "auto" });
  expect(bodyOf(fake)).not.toHaveProperty("prompt_cache_key");
  expect(await renderRequest(JSON.parse(JSON.stringify(model.settings)), request)).toBe(fake.requests[0]?.text);
});

test("the cache key is the same for the runs of one agent, and differs between agents", async () => {
  await using fake = await fakeOpenAiResponses(["ok"]);
  for (const instructions of ["Refund", "Refund", "Review"]) await runOn(fake, { instructions });
  const [a, b, c] = fake.requests.map(({ body }) => body.prompt_cache_key);
  expect([typeof a, a === b, a === c]).toEqual(["string", true, false]);
});

test("a tool is strict only where that changes nothing that it accepts", async () => {
  await using fake = await fakeOpenAiResponses(["ok"]);
  const tools = [define("a", closed), define("b", open), define("c", { ...closed, required: [] })];
  await ask(await openAiOn(fake), { ...HELLO, tools });
  await ask(await openAiOn(fake, { strict: false }), { ...HELLO, tools });
  expect(fake.requests.map(({ body }) => objectsOf(body.tools).map(({ strict }) => strict))).toEqual([
    [true, false, false],
    [false, false, false],
  ]);
});

test("an output schema is enforced, unless a local server would then be unable to call a tool", async () => {
  await using fake = await fakeOpenAiResponses(["ok"]);
  const request = { ...HELLO, outputSchema: { ...open, required: ["id"] }, tools: [define("a")] };
  await ask(await openAiOn(fake), request);
  await ask(await modelOn(fake), { ...request, tools: [] });
  await ask(await modelOn(fake), request);
  await ask(await openAiOn(fake), { ...request, outputSchema: { type: "array" } });
  const text = { format: { type: "json_schema", name: "output", strict: true, schema: closed } };
  expect(fake.requests.map(({ body }) => body.text)).toEqual([text, text, undefined, undefined]);
});

test("a found tool joins the history where it was found, and the cache holds", async () => {
  await using fake = await fakeOpenAiResponses([
    { reasoning: "Plan", calls: [{ tool: "search_tools", input: { query: "refund" } }] },
    { reasoning: "Now", calls: [{ tool: "refund" }] },
    "ok",
  ]);
  const refund = tool({
    description: "Refund an order",
    inputSchema: open,
    exposure: "deferred",
    execute: () => "Refunded",
  });
  await using runtime = await createRuntime({
    store: ":memory:",
    env: {},
    providers: { openai: fake.provider },
    agents: [agent({ name: "a", model: `openai/${GPT}`, tools: { refund }, policy: { default: "allow" } })],
  });
  expect((await runtime.run("a", "Go")).text).toBe("ok");
  expect(extensions(fake)).toEqual([true, true]);
  expect(kindsOf(fake, 1).slice(-2)).toEqual(["function_call_output", "additional_tools"]);
  expect([namesIn(bodyOf(fake)), namesIn(inputOf(fake, 1).at(-1)!)]).toEqual([["search_tools"], ["refund"]]);
  expect(inputOf(fake).at(-1)?.output).toContain("Refunded");
});

test("each tool on offer is declared once, however the list has changed", async () => {
  await using fake = await fakeOpenAiResponses(["ok"]);
  const [a, b, c, newB] = [define("a"), define("b"), define("c"), define("b", closed)];
  const lists = [[a], [a, b, c], [a], [a, c], [a, newB, c]];
  const changes = lists.slice(1).map((after, index) => ({ role: "tools" as const, before: lists[index]!, after }));
  const request = { ...HELLO, tools: lists.at(-1)!, messages: [...HELLO.messages, ...changes] };
  await ask(await openAiOn(fake), request);
  expect([bodyOf(fake), ...inputOf(fake).slice(1)].map(namesIn)).toEqual([["a"], ["c"], ["b"]]);
  for (const model of [await openAiOn(fake, {}, "gpt-5.2"), await modelOn(fake)]) {
    await ask(model, request);
    expect([model.addsTools, namesIn(bodyOf(fake)), kindsOf(fake)]).toEqual([false, ["a", "b", "c"], ["user"]]);
  }
});

test("the provider's own tools are priced, and cannot cost more than was reserved", async () => {
  const search = { tool: "web_search", input: { type: "search", query: "tides" } };
  const providerTools = [
    { definition: { type: "web_search" }, usdPerCall: 0.01, maxUses: 2 },
    { definition: { type: "file_search", vector_store_ids: ["vs"] }, usdPerCall: 0.0025 },
  ];
  const providerCalls = [{ tool: "file_search", input: { queries: ["tides"] } }, search, search, search];
  await using fake = await fakeOpenAiResponses([{ reasoning: "Plan", providerCalls, text: "High at six" }, "ok"]);
  const model = await openAiOn(fake, { providerTools, options: { max_tool_calls: 99 } });
  const reply = await ask(model);
  expect([namesIn(bodyOf(fake)), bodyOf(fake).max_tool_calls]).toEqual([["web_search", "file_search"], 3]);
  expect(3 * 0.01).toBeLessThanOrEqual(model.maxProviderUsd!);
  expect(reply.providerCalls).toEqual([
    { ...providerCalls[0], usd: 0.0025 },
    { ...search, usd: 0.01 },
    { ...search, usd: 0.01 },
  ]);
  const message = { role: "assistant" as const, text: reply.text, calls: [], native: reply.native };
  await ask(model, { ...HELLO, messages: [...HELLO.messages, message, ...HELLO.messages] });
  expect(kindsOf(fake).slice(1, 4)).toEqual(["reasoning", "file_search_call", "web_search_call"]);
});

test.each<[JsonObject, string]>([
  [{}, "needs a `type`"],
  [{ type: "mcp" }, "mcpServers"],
  [{ type: "computer" }, "runs by itself"],
  [{ type: "shell" }, "runs by itself"],
  [{ type: "tool_search", execution: "client" }, "runs by itself"],
])("%j is refused as a provider's tool", async (definition, problem) => {
  await using fake = await fakeOpenAiResponses([]);
  await expect(openAiOn(fake, { providerTools: [{ definition, usdPerCall: 0 }] })).rejects.toThrow(problem);
});

test.each([
  ["OpenAI", (baseURL: string) => new OpenAI({ baseURL, apiKey: "own" }), "/v1/responses", "authorization"],
  [
    "AzureOpenAI",
    (url: string) => new AzureOpenAI({ baseURL: url.replace(/v1$/, "openai"), apiKey: "own", apiVersion: "preview" }),
    "/openai/responses?api-version=preview",
    "api-key",
  ],
])("the user's own %s client carries replies and compactions, and does not retry", async (_, create, path, header) => {
  await using fake = await fakeOpenAiResponses([{ text: "ok", faults: [{ status: 500 }] }]);
  const model = await loadModel("own/x", { own: { api: "openai-responses", client: create(fake.url) } }, {});
  await expect(ask(model)).rejects.toMatchObject({ transient: true });
  expect((await ask(model)).text).toBe("ok");
  expect(fake.requests.map((request) => request.path)).toEqual([path, path]);
  expect(fake.requests[1]?.headers[header]).toContain("own");
  expect((await ask(model, { ...HELLO, compact: true })).native).toBeDefined();
});
