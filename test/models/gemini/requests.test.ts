import { existsSync, readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import type { JsonObject } from "../../../src/index.ts";
import { geminiSchema } from "../../../src/models/google/schema.ts";
import { loadModel } from "../../../src/models/providers.ts";
import { fakeGemini } from "../../../src/testing/fakes/index.ts";
import { openApiTools } from "../../../src/tools/openapi/index.ts";
import { ask, HELLO, modelOn, recorder, runOn, runtimeOn } from "../harness.ts";
import { gemini } from "./support.ts";

const DATA = fileURLToPath(new URL("../../../../shared/data/", import.meta.url));
const LOOK = { name: "look", description: "Looks", inputSchema: { type: "object", properties: {} } };

test.each([
  ["", "/v1beta"],
  ["/v1/", "/v1"],
  ["/v1beta/models", "/v1beta"],
  ["/v1alpha/models/y:streamGenerateContent?alt=sse", "/v1alpha"],
  ["/v1/projects/p/locations/global/publishers/google", "/v1/projects/p/locations/global/publishers/google"],
])("the baseUrl %j is asked under %s", async (path, base) => {
  await using fake = await fakeGemini(["ok"], { apiKey: "secret-key" });
  await ask(await modelOn(fake, { baseUrl: new URL(fake.url).origin + path }));
  expect(fake.requests[0]?.path).toBe(`${base}/models/x:streamGenerateContent?alt=sse`);
  expect(fake.requests[0]?.headers["x-goog-api-key"]).toBe("secret-key");
});

test("a key that was pasted in the URL moves to the header, and a model's name stays in its place", async () => {
  await using fake = await fakeGemini(["ok"], { apiKey: "secret-key" });
  const own = { api: "google", baseUrl: `${fake.url}?key=secret-key` } as const;
  await ask(await loadModel("own/models/a?b#c", { own }, {}));
  expect(fake.requests[0]?.path).toBe("/v1beta/models/a%3Fb%23c:streamGenerateContent?alt=sse");
});

test("the built-in provider speaks this API", async () => {
  const { settings } = await loadModel("google/gemini-3.8-flash", {}, { GEMINI_API_KEY: "k" });
  expect(settings).toMatchObject({ api: "google", baseUrl: "https://generativelanguage.googleapis.com/v1beta" });
});

test.each([
  ["gemini-3.8-flash", "none", { includeThoughts: true, thinkingLevel: "LOW" }],
  ["gemini-3.5-flash", "none", { includeThoughts: true, thinkingLevel: "MINIMAL" }],
  ["gemini-3.8-flash", "max", { includeThoughts: true, thinkingLevel: "HIGH" }],
  ["gemini-4-neon", "max", { includeThoughts: true, thinkingLevel: "XHIGH" }],
  ["gemini-2.5-flash", "none", { includeThoughts: false, thinkingBudget: 0 }],
  ["gemini-2.5-pro", "none", { includeThoughts: true, thinkingBudget: 128 }],
  ["gemini-2.0-flash", "high", undefined],
] as const)("%s is given the effort %s in its own terms", async (name, effort, thinkingConfig) => {
  await using fake = await fakeGemini(["ok"]);
  await ask(await gemini(fake, name), { ...HELLO, effort, maxOutputTokens: 500 });
  expect(fake.requests[0]?.body.generationConfig).toEqual({ maxOutputTokens: 500, thinkingConfig });
});

test("options are merged in, and none can lift the output limit", async () => {
  await using fake = await fakeGemini(["ok"]);
  const generationConfig = { temperature: 0, thinkingConfig: { thinkingBudget: 99, includeThoughts: null } };
  await ask(await gemini(fake, "x", { options: { generationConfig } }), { ...HELLO, effort: "high" });
  expect(fake.requests[0]?.body.generationConfig).toEqual({ temperature: 0, thinkingConfig: { thinkingBudget: 99 } });
  const lifted = gemini(fake, "x", { options: { generationConfig: { maxOutputTokens: 9 } } });
  await expect(lifted).rejects.toThrow("Set `maxOutputTokens` beside `options`");
});

test.each([
  ["gemini-3.8-flash", [LOOK], true],
  ["gemini-2.5-flash", [], true],
  ["gemini-2.5-flash", [LOOK], false],
])("%s with the tools %j enforces an output schema: %s", async (name, tools, isEnforced) => {
  await using fake = await fakeGemini(["{}"]);
  const outputSchema = { type: "object", properties: { kind: { type: "string", const: "a" } } };
  await ask(await gemini(fake, name), { ...HELLO, tools, outputSchema });
  expect(fake.requests[0]?.text.includes('"kind":{"enum":["a"],"type":"string"}')).toBe(isEnforced);
});

test("what Gemini's schemas cannot say is said in words", () => {
  const properties = {
    pattern: { type: "string", pattern: "^a", description: "A code", "x-go-name": "P" },
    maybe: { enum: ["a", null] },
    both: { allOf: [{ properties: { a: { const: 1 } }, additionalProperties: false }, { required: ["a", "b"] }] },
  };
  expect(geminiSchema({ type: "object", properties }).properties).toEqual({
    pattern: { type: "string", description: 'A code (pattern: "^a")' },
    maybe: { description: '(enum: ["a",null])' },
    both: { properties: { a: { enum: [1] }, b: {} }, required: ["a", "b"] },
  });
});

test("F13: a tool whose name starts with a digit is offered and called", async () => {
  const look = recorder();
  await using fake = await fakeGemini(({ step }) =>
    step === 0 ? { calls: [{ tool: /"name":"(\w+)"/.exec(fake.requests[0]!.text)![1]! }] } : "ok",
  );
  expect((await runOn(fake, { tools: { "1password": look.tool } })).status).toBe("done");
  expect(look.inputs).toEqual([{}]);
});

test("every tool of the public MCP servers and OpenAPI specs is accepted", async ({ skip }) => {
  skip(!existsSync(DATA), "../shared/data is not beside this checkout");
  const listed = readdirSync(`${DATA}mcp-tools`).flatMap((file) =>
    (JSON.parse(readFileSync(`${DATA}mcp-tools/${file}`, "utf8")) as { name: string; inputSchema: JsonObject }[]).map(
      ({ name, inputSchema }) => [`${file}__${name}`, { ...recorder(inputSchema).tool, exposure: "direct" }] as const,
    ),
  );
  const specs = readdirSync(`${DATA}openapi`).map((file, index) =>
    openApiTools(`spec${index}`, { spec: `${DATA}openapi/${file}`, exposure: "direct" }),
  );
  await using fake = await fakeGemini(["ok"], { acceptsRefs: false });
  await using runtime = await runtimeOn(fake, { tools: [Object.fromEntries(listed), ...specs] });
  await runtime.run("a", "Go");
  expect(fake.refusals).toEqual([]);
  const [{ functionDeclarations }] = fake.requests[0]!.body.tools as [
    { functionDeclarations: { description?: string; name: string }[] },
  ];
  const offered = functionDeclarations.filter(
    ({ name, description }) => description === "Records" || name.startsWith("spec"),
  );
  expect(offered).toHaveLength(872 + 458);
});

test("Google Search is opt-in, journaled, and priced by the query", async () => {
  const providerCalls = ["a", "b"].map((query) => ({ tool: "googleSearch", input: { query } }));
  const providerTools = [{ definition: { googleSearch: {} }, usdPerCall: 0.014 }];
  const models = { x: { providerTools, usdPerMTok: { input: 0, output: 0 } } };
  await using fake = await fakeGemini([{ text: "Found", providerCalls }], { models });
  await using runtime = await runtimeOn(fake, { tools: { look: recorder().tool } });
  const run = await runtime.run("a", "Go");
  expect(run.usage.usd).toBeCloseTo(0.028);
  expect(fake.requests[0]?.body.tools).toContainEqual({ googleSearch: {} });
  expect(await runtime.audit.events(run.id)).toContainEqual(
    expect.objectContaining({ providerCalls: providerCalls.map((call) => ({ ...call, usd: 0.014 })) }),
  );

  expect((await ask(await gemini(fake, "gemini-2.5-flash", { providerTools }))).providerCalls).toHaveLength(1);
  await ask(await gemini(fake));
  expect(fake.requests.at(-1)?.body.tools).toBeUndefined();
});
