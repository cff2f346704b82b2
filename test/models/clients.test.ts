import { Anthropic } from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import { AzureOpenAI, OpenAI } from "openai";
import { expect, test } from "vitest";
import { checkProviders, loadModel, providerSecrets } from "../../src/models/providers.ts";
import { fakeAnthropic, fakeOpenAiChat } from "../../src/testing/fakes/index.ts";
import { ask, failureOf, recorder, runOn } from "./harness.ts";

const options = (baseURL: string) => ({
  baseURL,
  apiKey: "the-clients-key",
  maxRetries: 5,
  defaultHeaders: { "x-team": "ours" },
});

test.each([
  { name: "anthropic", start: fakeAnthropic, create: (url: string) => new Anthropic(options(url)) },
  { name: "own", start: fakeOpenAiChat, create: (url: string) => new OpenAI(options(url)) },
])("the provider `$name` uses the user's client, with no key and no retries", async ({ name, start, create }) => {
  await using fake = await start([{ reasoning: "plan", calls: [{ tool: "t" }], faults: [{ status: 500 }] }, "ok"], {
    apiKey: "the-clients-key",
  });
  const model = await loadModel(`${name}/x`, { [name]: { client: create(fake.url) } }, {});
  expect(await failureOf(model)).toMatchObject({ transient: true, unbilled: true });
  expect(fake.requests).toMatchObject([{ headers: { "x-team": "ours" } }]);
  expect(await runOn(fake, { model, tools: { t: recorder().tool } })).toMatchObject({ status: "done", text: "ok" });
  expect(fake.refusals).toEqual([]);
  expect(JSON.stringify(model.settings)).not.toContain("the-clients-key");
});

test("the key in a client is a secret", () => {
  const providers = {
    anthropic: { client: new Anthropic({ apiKey: null, authToken: "anthropics-token" }) },
    openai: { client: new OpenAI({ apiKey: "openais-key" }) },
    google: { client: new GoogleGenAI({ apiKey: "googles-key" }) },
  };
  expect(providerSecrets(providers, {})).toEqual(["anthropics-token", "openais-key", "googles-key"]);
});

test("Azure's client finds the deployment in the body", async () => {
  await using fake = await fakeOpenAiChat(["ok"]);
  const paths: string[] = [];
  const client = new AzureOpenAI({
    endpoint: new URL(fake.url).origin,
    apiKey: "k",
    apiVersion: "2025-04-01-preview",
    fetch(url, init) {
      paths.push(new URL(url instanceof Request ? url.url : url).pathname);
      return fetch(`${fake.url}/chat/completions`, init);
    },
  });
  expect((await ask(await loadModel("azure/mine", { azure: { client } }, {}))).text).toBe("ok");
  expect(paths).toEqual(["/openai/deployments/mine/chat/completions"]);
});

test("a client that is none, is of another SDK or has a rival setting is refused", async () => {
  const client = new OpenAI(options("http://127.0.0.1:9/v1"));
  expect(() => checkProviders({ own: { client: {} } })).toThrow("must be a client of the provider's SDK");
  expect(() => checkProviders({ own: { client, apiKey: "k" } })).toThrow("`providers.own.apiKey` cannot be set beside");
  await expect(loadModel("anthropic/x", { anthropic: { client } }, {})).rejects.toThrow('for the API "anthropic"');
});
