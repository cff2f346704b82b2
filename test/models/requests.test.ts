import { describe, expect, test } from "vitest";
import { canonical } from "../../src/core/json.ts";
import type { AssistantMessage } from "../../src/core/model.ts";
import type { JsonObject, ModelRequest } from "../../src/index.ts";
import { renderRequest } from "../../src/models/providers.ts";
import { fakeAnthropic, fakeOpenAiChat } from "../../src/testing/fakes/index.ts";
import { ADAPTERS, ask, bodyFor, HELLO, messagesOf, modelOn, recorder, runOn } from "./harness.ts";

describe.each(ADAPTERS)("$api", ({ api, start }) => {
  test("text and reasoning are streamed as they come", async () => {
    await using fake = await start([{ reasoning: "abcd", text: "wxyz" }]);
    expect((await ask(await modelOn(fake))).chunks).toEqual([
      { type: "reasoning", text: "ab" },
      { type: "reasoning", text: "cd" },
      { type: "text", text: "wx" },
      { type: "text", text: "yz" },
    ]);
    expect(fake.requests[0]?.body).not.toHaveProperty("tools");
  });

  test("renderRequest rebuilds the very bytes from stored settings and messages", async () => {
    await using fake = await start([{ reasoning: "é😀", calls: [{ tool: "t", input: { b: 1, a: 2 } }] }, "ok"]);
    const options: JsonObject =
      api === "google" ? { generationConfig: { topP: 1, seed: 2 } } : { top_p: 1, metadata: { z: 1, a: 2 } };
    const model = await modelOn(fake, { models: { x: { options } } });
    const tools = [{ name: "t", description: "T", inputSchema: { type: "object", properties: {} } }];
    const { text, calls, native } = await ask(model, { ...HELLO, tools });
    const reply: AssistantMessage = {
      role: "assistant",
      text,
      native,
      calls: calls.map((call) => ({ ...call, id: "call_1" })),
    };
    const results = { role: "results" as const, to: reply, results: [{ text: "no", isError: true }] };
    const request = { ...HELLO, tools, messages: [...HELLO.messages, reply, results], maxOutputTokens: 300 };
    await ask(model, request);
    const stored = [JSON.parse(canonical(model.settings)), JSON.parse(JSON.stringify(request))] as const;
    expect(await renderRequest(...stored)).toBe(fake.requests[1]?.text);
    expect(fake.requests[1]?.body).toMatchObject(options);
    expect(fake.requests[1]?.text).toMatch(/"max\w+":300/);
  });

  test("each request starts with the bytes of the one before", async () => {
    await using fake = await start(({ step }) => (step < 3 ? { reasoning: "r", calls: [{ tool: "t" }] } : "ok"));
    await runOn(fake, { instructions: "Be brief.", tools: { t: recorder().tool } });
    const texts = fake.requests.map(({ text }) => text);
    expect(texts.slice(1).map((text, index) => text.startsWith(texts[index]!.slice(0, -2)))).toEqual([
      true,
      true,
      true,
    ]);
  });

  test("blank replies, results and messages, and broken Unicode, are all accepted", async () => {
    const calls = ["call_1", "call_2"].map((id) => ({ id, name: "no such tool", arguments: "{}" }));
    const reply: AssistantMessage = { role: "assistant", text: " \n", calls };
    const messages: ModelRequest["messages"] = [
      { role: "user", text: "" },
      { role: "assistant", text: "", calls: [] },
      { role: "user", text: "half \ud83d" },
      reply,
      { role: "results", to: reply, results: [false, true].map((isError) => ({ text: "", isError })) },
      { role: "user", text: "one" },
      { role: "user", text: "two" },
    ];
    await using fake = await start(() => "ok");
    expect((await ask(await modelOn(fake), { instructions: "", tools: [], messages })).text).toBe("ok");
  });
});

test("Chat Completions joins the user's messages in a row", async () => {
  await using fake = await fakeOpenAiChat(["ok"]);
  const messages = ["one", "two", "three"].map((text) => ({ role: "user" as const, text }));
  await ask(await modelOn(fake), { ...HELLO, messages });
  expect(messagesOf(fake)).toEqual([
    { role: "system", content: "Be brief." },
    { role: "user", content: "one\n\ntwo\n\nthree" },
  ]);
});

test("the output limit goes by the name that the provider knows", async () => {
  const capped = { ...HELLO, maxOutputTokens: 300 };
  const chat = { openai: { api: "openai-chat" } } as const;
  expect(await bodyFor("openai/x", chat, capped)).toMatchObject({ max_completion_tokens: 300 });
  expect(await bodyFor("openai/x", chat, capped)).not.toHaveProperty("max_tokens");
  expect(await bodyFor("ollama/x", {}, capped)).toMatchObject({ max_tokens: 300 });
  expect(await bodyFor("ollama/x")).not.toHaveProperty("max_tokens");
  expect(await bodyFor("ollama/x", { ollama: { models: { x: { maxOutputTokens: 9 } } } })).toMatchObject({
    max_tokens: 9,
  });
  expect(await bodyFor("anthropic/x")).toMatchObject({ max_tokens: 16_384 });
});

test("caching is switched on only at Anthropic's own host, and null leaves a field out", async () => {
  expect(await bodyFor("anthropic/x")).toMatchObject({ cache_control: { type: "ephemeral" } });
  for (const anthropic of [
    { baseUrl: "https://gateway.invalid" },
    { models: { x: { options: { cache_control: null } } } },
  ]) {
    expect(await bodyFor("anthropic/x", { anthropic })).not.toHaveProperty("cache_control");
  }
});

test.each([
  [9000, { type: "enabled", budget_tokens: 8000 }],
  [4000, { type: "enabled", budget_tokens: 2000 }],
  [1024, { type: "disabled" }],
])("a thinking budget gives way to an output limit of %i", async (maxOutputTokens, thinking) => {
  await using fake = await fakeAnthropic(["ok"], {
    models: { x: { options: { thinking: { type: "enabled", budget_tokens: 8000 } } } },
  });
  await ask(await modelOn(fake), { ...HELLO, maxOutputTokens });
  expect(fake.requests[0]?.body.thinking).toEqual(thinking);
});

test.each([
  undefined,
  {},
  { api: "anthropic" },
  { api: "toString", baseUrl: "", model: "", limitField: "", options: {} },
])("renderRequest does not guess at the settings %j", async (settings) => {
  expect(await renderRequest(settings as never, HELLO)).toBeUndefined();
});
