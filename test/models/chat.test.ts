import { expect, test } from "vitest";
import type { ModelRequest } from "../../src/index.ts";
import { loadModel, type Providers } from "../../src/models/providers.ts";
import { fakeOpenAiChat } from "../../src/testing/fakes/index.ts";
import { ask, bodyFor, HELLO } from "./harness.ts";

const CHAT: Providers = { openai: { api: "openai-chat" } };
const SCHEMA = {
  type: "object",
  properties: { a: { type: "string", minLength: 2 } },
  required: ["a"],
  additionalProperties: false,
};
const TOOLS = [SCHEMA, { ...SCHEMA, required: [] }].map((inputSchema, index) => ({
  name: `t${index}`,
  description: "T",
  inputSchema,
}));

test.each<[string, Partial<ModelRequest>, object]>([
  ["openai/gpt-5", { effort: "none", tools: TOOLS }, { reasoning_effort: "minimal" }],
  ["openai/o3", { effort: "max" }, { reasoning_effort: "high" }],
  ["openai/gpt-5.5", { effort: "high", tools: TOOLS }, {}],
  ["openai/gpt-4.1", { effort: "high" }, {}],
  ["openrouter/any/model", { effort: "max" }, { reasoning: { effort: "xhigh" } }],
  ["ollama/qwen3", { effort: "high" }, {}],
])("%s gets only an effort that it accepts", async (id, request, fields) => {
  const { reasoning, reasoning_effort } = await bodyFor(id, CHAT, { ...HELLO, ...request });
  expect({ reasoning, reasoning_effort }).toEqual(fields);
});

test("OpenAI gets strict tools, a format and PDFs in a form that is accepted, and other servers none of them", async () => {
  const files = [{ mediaType: "application/pdf", name: "a.pdf", data: btoa("%PDF-1.7") }] as const;
  const request: ModelRequest = {
    ...HELLO,
    messages: [{ role: "user", text: "Read", files }],
    tools: TOOLS,
    outputSchema: SCHEMA,
  };
  const body = await bodyFor("openai/gpt-5", CHAT, request);
  expect(body).toMatchObject({
    response_format: { json_schema: { strict: true } },
    tools: [
      { function: { strict: true, parameters: { properties: { a: { description: "(minLength: 2)" } } } } },
      { function: expect.not.objectContaining({ strict: true }) },
    ],
    messages: [{}, { content: [{ type: "file", file: { filename: "a.pdf" } }, { text: "Read" }] }],
  });
  await using fake = await fakeOpenAiChat(["ok"]);
  await (await fetch(`${fake.url}/chat/completions`, { method: "POST", body: JSON.stringify(body) })).text();
  expect([fake.requests.length, fake.refusals]).toEqual([1, []]);

  const local = JSON.stringify(await bodyFor("ollama/qwen3", {}, request));
  expect(local).not.toMatch(/strict|response_format|file_data/);
  expect(local).toContain("this model takes no PDFs");
});

test.each([
  ["anthropic/claude-sonnet-5.5", true],
  ["google/gemini-3.8-flash", undefined],
])("whether the reasoning of %s is bound to its history: %s", async (name, isBound) => {
  await using fake = await fakeOpenAiChat([
    { text: "ok", fields: { reasoning_details: [{ type: "reasoning.text", signature: "c2ln" }] } },
  ]);
  expect((await ask(await loadModel(`fake/${name}`, { fake: fake.provider }, {}))).native?.isBound).toBe(isBound);
});
