import { OpenAI } from "openai";
import { toResponseInputItems } from "openai/lib/responses/ResponseInputItems";
import { expect, test } from "vitest";
import { fakeOpenAiResponses } from "../../../src/testing/fakes/index.ts";

const user = { role: "user", content: "Hi" } as const;
const result = { type: "function_call_output", call_id: "c", output: "1" } as const;
const script = [{ reasoning: "Plan", text: "Noting.", calls: [{ id: "c", tool: "note", input: { n: 1 } }] }, "ok"];
const parameters = { type: "object", properties: { n: { type: "number" } } };

/** The official SDK reads the first reply, and sends the second request as `change` leaves it. */
async function secondRequest(change: (items: object[]) => object) {
  await using fake = await fakeOpenAiResponses(script);
  const { responses } = new OpenAI({ baseURL: fake.url, apiKey: "none", maxRetries: 0 });
  const { output } = await responses.stream({ model: "x", store: false, input: [user] }).finalResponse();
  const input = [user, ...toResponseInputItems(output), result];
  return (await responses.stream({ model: "x", store: false, input, ...change(input) }).finalResponse()).output_text;
}

test("the official SDK can hold a conversation with the fake", async () => {
  expect(await secondRequest(() => ({}))).toBe("ok");
});

const edit = (at: number, fields: object) => (items: object[]) => ({
  input: items.with(at, { ...items[at], ...fields }),
});

test.each<[string, (items: object[]) => object]>([
  ["missing or altered", (items) => ({ input: items.toSpliced(1, 1) })],
  ["required following item", (items) => ({ input: [...items.slice(0, 2), user] })],
  ["could not be verified", edit(1, { encrypted_content: "gAAAA" })],
  ["could not be verified", () => ({ model: "y" })],
  ["not stored", edit(1, { encrypted_content: null })],
  ["only output_text", edit(2, { content: [{ type: "input_text", text: "Noting." }] })],
  ["must begin with", edit(3, { id: "call_1" })],
  ["not the text of a JSON object", edit(3, { arguments: '{"n":' })],
  ["No result follows", (items) => ({ input: items.with(4, user) })],
  ["answers no call", edit(4, { call_id: "d" })],
  ["is strict", () => ({ tools: [{ type: "function", name: "note", parameters }] })],
  ["Unknown parameter", () => ({ max_tokens: 100 })],
  ["at least 16", () => ({ max_output_tokens: 15 })],
  ["`store` must be false", () => ({ store: undefined })],
])("it refuses: %s", async (reason, change) => {
  await expect(secondRequest(change)).rejects.toThrow(reason);
});
