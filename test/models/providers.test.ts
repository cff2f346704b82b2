import { expect, test } from "vitest";
import { checkProviders, loadModel, providerSecrets } from "../../src/models/providers.ts";
import { fakeOpenAiChat } from "../../src/testing/fakes/index.ts";
import { ask } from "./harness.ts";

const baseUrl = "http://models.invalid/v1";
const usageError = (text: string) => ({ code: "usage", message: expect.stringContaining(text) });
const withModel = (m: unknown) => ({ own: { baseUrl, models: { m } } });

test.each<[unknown, string]>([
  [[], "`providers` must be an object"],
  [{ own: { baseURL: baseUrl } }, "Closest: `baseUrl`"],
  [{ antropic: { apiKey: "k" } }, "its name is `anthropic`"],
  [{ "a/b": { baseUrl } }, "no slash"],
  [{ own: { baseUrl: "localhost:8080" } }, "`providers.own.baseUrl` must be a URL"],
  [{ own: { baseUrl, api: "openai" } }, "Closest: `openai-chat`"],
  [{ own: { baseUrl, apiKey: "two\nlines" } }, "`providers.own.apiKey` holds a line break"],
  [{ own: { baseUrl, headers: { "x y": "1" } } }, "not legal in HTTP"],
  [{ own: { baseUrl, headers: { x: 1 } } }, "`providers.own.headers.x` must be text"],
  [withModel({ contextWindow: "32k" }), "`providers.own.models.m.contextWindow` must be a whole number"],
  [withModel({ usdPerMTok: { input: 1 } }), "usdPerMTok.output` must be a number"],
  [withModel({ usdPerMTok: { input: 1, output: 1, cacheRead: -1 } }), "usdPerMTok.cacheRead` must be a number"],
  [withModel({ options: { max_tokens: 1e6 } }), "Set `maxOutputTokens`"],
  [withModel({ options: { max_completion_tokens: 1e6 } }), "Set `maxOutputTokens`"],
  [withModel({ providerTools: [{ definition: {} }] }), "providerTools.0.usdPerCall` must be a number"],
  [withModel({ providerTools: [{ definition: {}, usdPerCall: 0, maxUses: 0 }] }), "maxUses` must be a whole number"],
  [withModel({ strict: "no" }), "strict` must be true or false"],
  [withModel({ options: { seed: Number.NaN } }), "must be a JSON value"],
])("%j is refused with the fix", (providers, text) => {
  expect(() => checkProviders(providers)).toThrow(expect.objectContaining(usageError(text)));
});

test.each([
  ["claude-sonnet-5-5", {}, "`provider/model`"],
  ["anthropic/", {}, "`provider/model`"],
  ["opnai/x", {}, "Closest: `openai`"],
  ["constructor/x", {}, "No provider is named"],
  ["google/x", { GEMINI_API_KEY: " " }, "Set GEMINI_API_KEY or GOOGLE_API_KEY"],
  ["openai/x", { OPENAI_API_KEY: "k", OPENAI_BASE_URL: "nowhere" }, "`OPENAI_BASE_URL` must be a URL"],
])("%s with %j is refused with the fix", async (id, env, text) => {
  await expect(loadModel(id, {}, env)).rejects.toMatchObject(usageError(text));
});

test("an entry merges over a built-in provider, and a model's name may hold slashes", async () => {
  await using fake = await fakeOpenAiChat(["ok"], { apiKey: "from-env" });
  const providers = { openrouter: { baseUrl: `${fake.url}/chat/completions` } };
  const model = await loadModel("openrouter/a/b:c", providers, { OPENROUTER_API_KEY: "from-env\n" });
  await ask(model);
  expect([model.id, fake.requests[0]?.body.model]).toEqual(["openrouter/a/b:c", "a/b:c"]);
});

test.each([
  ["0.0.0.0", "http://127.0.0.1:11434/v1"],
  [":9", "http://127.0.0.1:9/v1"],
  ["box:80", "http://box/v1"],
  ["https://box/", "https://box/v1"],
  ["http://box:9/v1", "http://box:9/v1"],
])("OLLAMA_HOST=%s is %s", async (host, url) => {
  expect((await loadModel("ollama/x", {}, { OLLAMA_HOST: host })).settings?.baseUrl).toBe(url);
});

test("every credential is listed for redaction, and nothing else", () => {
  const own = {
    baseUrl: "https://me:p%40ss@models.invalid/v1?api-key=in-query&api-version=2026",
    apiKey: "configured",
    headers: { Authorization: "Bearer in-header", "X-Title": "My application" },
  };
  expect(
    providerSecrets({ own }, { GOOGLE_API_KEY: "in-env", OPENAI_API_KEY: "", HOME: "/home/me" }).toSorted(),
  ).toEqual(
    ["in-env", "configured", "p%40ss", "p@ss", btoa("me:p@ss"), "in-query", "Bearer in-header", "in-header"].toSorted(),
  );
});

test.each([
  [{}, "openai-responses"],
  [{ OPENAI_BASE_URL: "https://mine.openai.azure.com/openai/v1" }, "openai-responses"],
  [{ OPENAI_BASE_URL: "http://127.0.0.1:8080/v1" }, "openai-chat"],
])("with %j, `openai` speaks %s", async (env, api) => {
  expect((await loadModel("openai/x", {}, { OPENAI_API_KEY: "k", ...env })).settings?.api).toBe(api);
});

test("an entry that only describes models serves no name", async () => {
  await expect(loadModel("amazon-bedrock/x", { "amazon-bedrock": { models: {} } }, {})).rejects.toThrow(
    "needs a `baseUrl`",
  );
});
