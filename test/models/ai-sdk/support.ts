import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogle } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import { type Agent, agent, createRuntime } from "../../../src/index.ts";
import type { AiSdkModel } from "../../../src/models/ai-sdk/detect.ts";
import { loadModel, type ModelConfig } from "../../../src/models/providers.ts";
import {
  fakeAnthropic,
  fakeGemini,
  fakeOpenAiChat,
  fakeOpenAiResponses,
  type FakeProvider,
} from "../../../src/testing/fakes/index.ts";

const apiKey = "not-a-real-key";

export const claude = ({ url }: FakeProvider, name = "claude-sonnet-5-5") =>
  createAnthropic({ baseURL: `${url}/v1`, apiKey })(name);
export const gpt = ({ url }: FakeProvider, name = "gpt-6.1-sol") => createOpenAI({ baseURL: url, apiKey })(name);

/** The real provider packages, each with the fake of its API and a second model's name. */
export const PACKAGES = [
  { name: "anthropic", start: fakeAnthropic, on: claude, other: "claude-opus-5-5" },
  { name: "openai responses", start: fakeOpenAiResponses, on: gpt, other: "gpt-6-sol" },
  {
    name: "openai chat",
    start: fakeOpenAiChat,
    on: ({ url }: FakeProvider, name = "gpt-5") => createOpenAI({ baseURL: url, apiKey }).chat(name),
    other: "gpt-5-mini",
  },
  {
    name: "google",
    start: fakeGemini,
    on: ({ url }: FakeProvider, name = "gemini-3.8-flash") => createGoogle({ baseURL: url, apiKey })(name),
    other: "gemini-3.5-flash",
  },
];

export function bridged(model: AiSdkModel, config: ModelConfig = {}) {
  return loadModel(model, { [model.provider.split(".")[0]!]: { models: { [model.modelId]: config } } }, {});
}

/** Starts a run, or goes on with the last one in `store`, in a runtime of its own. */
export async function say(
  model: AiSdkModel,
  { store = ":memory:", ...parts }: Partial<Agent> & { store?: string } = {},
  run?: string,
) {
  const agents = [agent({ name: "a", model, policy: { default: "allow" }, retry: { initialDelayMs: 1 }, ...parts })];
  await using runtime = await createRuntime({ store, env: {}, agents });
  return await (run === undefined ? runtime.run("a", "Go") : runtime.send(run, "More"));
}
