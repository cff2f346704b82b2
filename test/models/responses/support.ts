import type { JsonObject } from "../../../src/index.ts";
import { objectsOf } from "../../../src/models/fields.ts";
import { loadModel, type ModelConfig } from "../../../src/models/providers.ts";
import type { FakeProvider } from "../../../src/testing/fakes/index.ts";

export const GPT = "gpt-6.1-sol";

/** The fake under the name of the built-in provider, so that it is taken for OpenAI. */
export function openAiOn({ provider }: FakeProvider, config: ModelConfig = {}, model = GPT) {
  return loadModel(`openai/${model}`, { openai: { ...provider, models: { [model]: config } } }, {});
}

export const bodyOf = (fake: FakeProvider, request = -1) => fake.requests.at(request)!.body;
export const inputOf = (fake: FakeProvider, request = -1) => objectsOf(bodyOf(fake, request).input);
export const kindsOf = (fake: FakeProvider, request = -1) =>
  inputOf(fake, request).map(({ type, role }) => (type === "message" ? role : type));

/** For each request after the first, whether it begins with all of the one before. */
export function extensions({ requests }: FakeProvider): boolean[] {
  return requests.slice(1).map(({ text }, index) => text.startsWith(requests[index]!.text.slice(0, -"]}".length)));
}

export const call = (fields: JsonObject): JsonObject => ({ type: "function_call", name: "note", ...fields });
export const said = (text: string, fields: JsonObject = {}): JsonObject => ({
  type: "message",
  role: "assistant",
  content: [{ type: "output_text", text }],
  ...fields,
});
export const done = (item: JsonObject, fields: JsonObject = {}) => ({
  type: "response.output_item.done",
  item,
  ...fields,
});
export const completed = (response: JsonObject = {}) => ({ type: "response.completed", response });
