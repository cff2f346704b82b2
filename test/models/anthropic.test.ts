import { describe, expect, test } from "vitest";
import type { AssistantMessage, Message, ToolDefinition } from "../../src/core/model.ts";
import { type JsonObject, type ModelRequest, tool } from "../../src/index.ts";
import { objectsOf } from "../../src/models/fields.ts";
import { loadModel, type ModelConfig, renderRequest } from "../../src/models/providers.ts";
import { fakeAnthropic, type FakeProvider } from "../../src/testing/fakes/index.ts";
import { ask, bodyFor, HELLO, messagesOf, recorder, runOn, runtimeOn } from "./harness.ts";

const CLAUDE = "claude-sonnet-5-5";
const claudeOn = ({ provider }: FakeProvider, config: ModelConfig = {}, name = CLAUDE) =>
  loadModel(`fake/${name}`, { fake: { ...provider, models: { [name]: config } } }, {});
const closed = (properties: JsonObject, required = Object.keys(properties)) => ({
  type: "object",
  properties,
  required,
  additionalProperties: false,
});
const toolsOf = (count: number, inputSchema: JsonObject): ToolDefinition[] =>
  Array.from({ length: count }, (_, index) => ({ name: `t${index}`, description: "T", inputSchema }));

describe("effort", () => {
  test.each<[string, ModelRequest["effort"], unknown, unknown]>([
    [CLAUDE, "max", { effort: "max" }, { type: "adaptive" }],
    [CLAUDE, "none", { effort: "low" }, undefined],
    ["us.anthropic.claude-opus-4-6-v1", "medium", { effort: "medium" }, { type: "adaptive" }],
    ["claude-haiku-4-5", "high", undefined, { type: "enabled", budget_tokens: 8192 }],
    ["claude-sonnet-4-20250514", "low", undefined, { type: "enabled", budget_tokens: 1024 }],
    ["claude-3-5-haiku-latest", "high", undefined, undefined],
    ["qwen3", "high", undefined, undefined],
  ])("%s at %s", async (name, effort, output, thinking) => {
    await using fake = await fakeAnthropic(["ok"]);
    await ask(await claudeOn(fake, {}, name), { ...HELLO, effort });
    expect([fake.requests[0]?.body.output_config, fake.requests[0]?.body.thinking]).toEqual([output, thinking]);
  });

  test("a turn that began without thinking ends without a budget, and the next has one again", async () => {
    const reply: AssistantMessage = { role: "assistant", text: "", calls: [{ id: "c", name: "t", arguments: "{}" }] };
    const turn: Message[] = [
      ...HELLO.messages,
      reply,
      { role: "results", to: reply, results: [{ text: "r", isError: false }] },
    ];
    const next: Message[] = [...turn, { role: "assistant", text: "ok", calls: [] }, { role: "user", text: "More" }];
    await using fake = await fakeAnthropic(() => "ok");
    const model = await claudeOn(fake, {}, "claude-haiku-4-5");
    for (const messages of [turn, next]) await ask(model, { ...HELLO, messages, effort: "low" });
    expect(fake.requests.map(({ body }) => body.thinking)).toMatchObject([{ type: "disabled" }, { type: "enabled" }]);
  });
});

describe("strict schemas", () => {
  test.each([
    [closed({ n: { type: "integer", minimum: 1 } }), 20],
    [closed({ a: { type: "string" }, b: { type: "string" } }, []), 6],
    [closed({ a: { type: ["string", "null"] } }), 8],
    [{ type: "object", properties: { a: { type: "string" } } }, 0],
  ])("of 30 tools that take %j, the first %i are strict, beside a format", async (schema, count) => {
    await using fake = await fakeAnthropic(["{}"]);
    await ask(await claudeOn(fake, { strict: true }), { ...HELLO, tools: toolsOf(30, schema), outputSchema: schema });
    const { tools, output_config: output } = fake.requests[0]!.body;
    expect(objectsOf(tools).map(({ strict }) => strict === true)).toEqual(
      Array.from({ length: 30 }, (_, index) => index < count),
    );
    expect(output).toMatchObject({ format: { type: "json_schema", schema: { additionalProperties: false } } });
  });

  test("they are on by default only at Anthropic's own host, for models that have them", async () => {
    const request = { ...HELLO, tools: toolsOf(1, closed({})), outputSchema: closed({ a: { type: "string" } }) };
    const sent = async (name: string, anthropic = {}) =>
      JSON.stringify(await bodyFor(`anthropic/${name}`, { anthropic }, request));
    expect(await sent(CLAUDE)).toMatch(/json_schema.*"strict":true/);
    expect(await sent("claude-sonnet-4-0")).not.toMatch(/json_schema|strict/);
    expect(await sent(CLAUDE, { baseUrl: "https://gateway.invalid" })).not.toMatch(/json_schema|strict/);
    expect(await sent(CLAUDE, { models: { [CLAUDE]: { strict: false } } })).not.toMatch(/json_schema|strict/);
  });
});

test("behind a gateway the instructions and tools are cached, and at OpenRouter everything", async () => {
  const mark = { cache_control: { type: "ephemeral" } };
  const gateway = { baseUrl: "https://gateway.invalid" };
  expect((await bodyFor(`anthropic/${CLAUDE}`, { anthropic: gateway })).system).toEqual([
    { type: "text", text: "Be brief.", ...mark },
  ]);
  const off = { ...gateway, models: { [CLAUDE]: { options: { cache_control: null } } } };
  expect(JSON.stringify(await bodyFor(`anthropic/${CLAUDE}`, { anthropic: off }))).not.toContain("cache_control");
  expect(await bodyFor("openrouter/anthropic/claude-sonnet-5.5")).toMatchObject(mark);
  expect(await bodyFor("openrouter/qwen/qwen3")).not.toHaveProperty("cache_control");
});

test("a signed reply is bound to its history, and an unsigned one is not", async () => {
  await using fake = await fakeAnthropic(({ lastUserText }) => ({
    text: "ok",
    ...(lastUserText === "Think" && { reasoning: "hm" }),
  }));
  const model = await claudeOn(fake);
  expect((await ask(model, { ...HELLO, messages: [{ role: "user", text: "Think" }] })).native?.isBound).toBe(true);
  expect((await ask(model)).native?.isBound).toBeUndefined();
});

test("a model that takes no system message among the others gets the tools of the moment", async () => {
  const native = {
    origin: "anthropic https://api.anthropic.com claude-sonnet-4-6",
    data: [{ type: "thinking", signature: "s" }],
  };
  const [before, after] = [toolsOf(1, closed({})), toolsOf(2, closed({}))];
  const messages: Message[] = [
    ...HELLO.messages,
    { role: "assistant", text: "", calls: [], native },
    ...HELLO.messages,
    { role: "tools", before, after },
  ];
  const body = await bodyFor("anthropic/claude-sonnet-4-6", {}, { ...HELLO, messages, tools: after });
  expect(body.tools).toHaveLength(2);
  expect(body.messages).toMatchObject([{ role: "user" }, { content: [{ signature: "s" }, {}] }, { role: "user" }]);
});

describe("compaction", () => {
  const config = { serverCompaction: true, strict: true, contextWindow: 100_000 };

  test("the signed block is paid for, and goes back whole and first; another model gets its text", async () => {
    await using fake = await fakeAnthropic(() => "ok");
    const model = await claudeOn(fake, config);
    const request = { ...HELLO, effort: "high", outputSchema: closed({ a: { type: "string" } }) } as const;
    const { text, native, usage, chunks } = await ask(model, { ...request, compact: true });
    expect({ text, usage, chunks }).toMatchObject({
      text: expect.stringContaining("summary"),
      usage: { inputTokens: 100, outputTokens: 10 },
      chunks: [],
    });

    const messages: Message[] = [{ role: "user", text: "In words", native }, ...HELLO.messages];
    await ask(model, { ...request, messages });
    const block = { type: "compaction", content: text, encrypted_content: "b3BhcXVl", signature: expect.any(String) };
    expect(messagesOf(fake)[0]).toEqual({ role: "assistant", content: [block] });
    expect(fake.requests[1]?.body.context_management).toMatchObject({
      edits: [{ type: "clear_tool_uses_20250919", trigger: { value: 60_000 } }],
    });
    await ask(await claudeOn(fake, config, "claude-opus-5-5"), { ...HELLO, messages });
    expect(messagesOf(fake)[0]).toEqual({ role: "user", content: "In words" });
  });

  test("a block that records changes of tools gives way to its text", async () => {
    await using fake = await fakeAnthropic(() => "ok");
    const model = await claudeOn(fake, config);
    const tools = toolsOf(1, closed({})).map((each) => ({ ...each, found: true as const }));
    const { native } = await ask(model, {
      ...HELLO,
      tools,
      messages: [...HELLO.messages, { role: "tools", before: [], after: tools }],
      compact: true,
    });
    expect(native).toBeDefined();
    await ask(model, { ...HELLO, tools, messages: [{ role: "user", text: "In words", native }] });
    expect(messagesOf(fake)).toEqual([{ role: "user", content: "In words" }]);
  });

  test("a long run is compacted by the provider, again and again", async () => {
    let steps = 0;
    const script = () => (++steps > 15 ? "done" : { reasoning: "plan", calls: [{ tool: "read", input: { steps } }] });
    await using fake = await fakeAnthropic(script, {
      contextWindow: 8000,
      models: { [CLAUDE]: { contextWindow: 8000, maxOutputTokens: 1000 } },
    });
    const read = tool({ description: "Reads", inputSchema: { type: "object" }, execute: () => "word ".repeat(800) });
    expect(await runOn(fake, { model: `fake/${CLAUDE}`, tools: { read } })).toMatchObject({ status: "done" });
    expect(fake.refusals).toEqual([]);
    expect(fake.requests.filter(({ body }) => body.compaction).length).toBeGreaterThan(1);
    expect(messagesOf(fake)[0]).toMatchObject({ content: [{ type: "compaction" }] });
  });

  test("`serverCompaction: false` switches off both compaction and clearing", async () => {
    const anthropic = { apiKey: "k", models: { [CLAUDE]: { serverCompaction: false } } };
    expect((await loadModel(`anthropic/${CLAUDE}`, { anthropic }, {})).compacts).toBeUndefined();
    expect(await bodyFor(`anthropic/${CLAUDE}`, { anthropic })).not.toHaveProperty("context_management");
    expect(await bodyFor(`anthropic/${CLAUDE}`)).toHaveProperty("context_management");
  });
});

describe("provider tools", () => {
  const definition = { type: "web_search_20250305", name: "web_search" };
  const config = { usdPerMTok: { input: 0, output: 0 }, providerTools: [{ definition, usdPerCall: 0.25, maxUses: 3 }] };
  const search = (query: string) => ({ tool: "web_search", input: { query } });

  test("their calls are priced and sent back intact, and a paused reply goes on", async () => {
    await using fake = await fakeAnthropic(
      [
        { reasoning: "plan", providerCalls: [search("a"), search("b")], finish: "pause" },
        { calls: [{ tool: "write" }] },
        "done",
      ],
      { models: { x: config } },
    );
    expect(await runOn(fake, { tools: { write: recorder().tool } })).toMatchObject({
      status: "done",
      text: "done",
      usage: { usd: 0.5 },
    });
    expect(fake.refusals).toEqual([]);
    expect(objectsOf(fake.requests[0]?.body.tools).at(-1)).toEqual({ ...definition, max_uses: 3 });
    expect(messagesOf(fake, 1).at(-1)).toMatchObject({
      role: "assistant",
      content: [{}, { input: { query: "a" } }, {}, { input: { query: "b" } }],
    });
  });

  test("a reply names them, a budget knows their most, and the request can be rebuilt", async () => {
    await using fake = await fakeAnthropic([{ providerCalls: [search("a")], text: "ok" }]);
    const model = await claudeOn(fake, { ...config, strict: true });
    const request = { ...HELLO, outputSchema: closed({ a: { type: "string" } }) };
    expect((await ask(model, request)).providerCalls).toEqual([{ ...search("a"), usd: 0.25 }]);
    expect(model.maxProviderUsd).toBe(0.75);
    expect(await renderRequest(model.settings, request)).toBe(fake.requests[0]?.text);
  });

  test("a call that was left open is dropped when the user speaks before the reply goes on", async () => {
    const script = [
      { providerCalls: [search("a")], finish: "pause" as const },
      { text: "done", faults: [{ status: 400 }] },
    ];
    await using fake = await fakeAnthropic(script, { models: { x: config } });
    await using runtime = await runtimeOn(fake);
    expect(await runtime.send((await runtime.run("a", "Go")).id, "Never mind")).toMatchObject({ status: "done" });
    expect(fake.refusals).toEqual([]);
  });

  test("Chat Completions has none, and says so", async () => {
    await expect(loadModel("ollama/x", { ollama: { models: { x: config } } }, {})).rejects.toThrow("providerTools");
  });
});

test("the default output limit fits a small window", async () => {
  const providers = {
    local: { api: "anthropic", baseUrl: "http://127.0.0.1:1", models: { x: { contextWindow: 8000 } } },
  } as const;
  expect((await bodyFor("local/x", providers)).max_tokens).toBe(2000);
});
