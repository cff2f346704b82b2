import { crc32 } from "node:zlib";
import { createAmazonBedrock } from "@ai-sdk/amazon-bedrock";
import { expect, test } from "vitest";
import type { JsonObject } from "../../../src/index.ts";
import { fakeAnthropic } from "../../../src/testing/fakes/index.ts";
import { ask, failureOf, HELLO, recorder } from "../harness.ts";
import { bridged, claude, say } from "./support.ts";

const CLAUDE = "us.anthropic.claude-sonnet-4-5-20250929-v1:0";
const USAGE = {
  inputTokens: 10,
  cacheReadInputTokens: 200,
  cacheWriteInputTokens: 30,
  outputTokens: 4,
  totalTokens: 244,
};

/** One message of AWS's binary event stream. */
function frame([type, payload]: [string, JsonObject]): Buffer {
  const word = (value: number) => Buffer.from(new Uint32Array([value]).buffer).swap32();
  const checked = (bytes: Buffer) => Buffer.concat([bytes, word(crc32(bytes))]);
  const header = (name: string, value: string) =>
    `${String.fromCharCode(name.length)}${name}\x07\0${String.fromCharCode(value.length)}${value}`;
  const headers = Buffer.from(header(":message-type", "event") + header(":event-type", type));
  const body = Buffer.from(JSON.stringify(payload));
  const prelude = checked(Buffer.concat([word(16 + headers.length + body.length), word(headers.length)]));
  return checked(Buffer.concat([prelude, headers, body]));
}

function block(contentBlockIndex: number, deltas: JsonObject[], start?: JsonObject): [string, JsonObject][] {
  return [
    ["contentBlockStart", { contentBlockIndex, ...(start && { start }) }],
    ...deltas.map((delta): [string, JsonObject] => ["contentBlockDelta", { contentBlockIndex, delta }]),
    ["contentBlockStop", { contentBlockIndex }],
  ];
}

/** The real package, with a `fetch` that answers each request with the next list of events. */
function bedrock(name: string, ...replies: [string, JsonObject][][]) {
  const bodies: { system: JsonObject[]; messages: { content: JsonObject[] }[] }[] = [];
  const fetch: typeof globalThis.fetch = async (_, init) => {
    const events = replies[bodies.push(JSON.parse(init?.body as string)) - 1] ?? [];
    const stopReason = JSON.stringify(events).includes("toolUse") ? "tool_use" : "end_turn";
    events.push(["messageStop", { stopReason }], ["metadata", { usage: USAGE }]);
    return new Response(Buffer.concat(events.map(frame)));
  };
  return { bodies, model: createAmazonBedrock({ region: "us-east-1", apiKey: "not-a-real-key", fetch })(name) };
}

test("Claude on Bedrock gets its signature back, caches by default, and is priced as AWS prices it", async () => {
  const thinking = block(0, [{ reasoningContent: { text: "plan" } }, { reasoningContent: { signature: "c2ln" } }]);
  const call = block(1, [{ toolUse: { input: "{}" } }], { toolUse: { toolUseId: "t1", name: "look" } });
  const { model, bodies } = bedrock(CLAUDE, [...thinking, ...call], block(0, [{ text: "Done" }]));
  const run = await say(model, { instructions: "Be brief.", tools: { look: recorder().tool } });
  expect(run).toMatchObject({
    text: "Done",
    usage: { inputTokens: 20, cacheReadTokens: 400, cacheWriteTokens: 60, outputTokens: 8 },
  });
  expect(run.usage.usd).toBeCloseTo((20 * 3.3 + 400 * 0.33 + 60 * 4.125 + 8 * 16.5) / 1e6, 9);

  const { system, messages } = bodies[1]!;
  const cachePoint = { cachePoint: { type: "default" } };
  expect([system.at(-1), messages[0]?.content.at(-1), messages[2]?.content.at(-1)]).toEqual([
    cachePoint,
    cachePoint,
    cachePoint,
  ]);
  expect(messages[1]?.content[0]).toEqual({ reasoningContent: { reasoningText: { text: "plan", signature: "c2ln" } } });
});

test.each([
  [16_000, { effort: "high" }, 8192],
  [3000, { effort: "high" }, 1500],
  [500, { effort: "high" }, undefined],
  [3000, { budgetTokens: 20_000 }, 1500],
  [500, { budgetTokens: 20_000 }, undefined],
] as const)("Claude's thinking stays inside an output limit of %i, given %o", async (limit, wish, budget) => {
  const own = "budgetTokens" in wish ? { type: "enabled", ...wish } : undefined;
  const config = own && {
    options: { providerOptions: { bedrock: { reasoningConfig: own }, anthropic: { thinking: own } } },
  };
  const request = { ...HELLO, maxOutputTokens: limit, ...("effort" in wish && wish) };
  const { model, bodies } = bedrock(CLAUDE, block(0, [{ text: "ok" }]));
  await ask(await bridged(model, config), request);
  await using fake = await fakeAnthropic(["ok"]);
  await ask(await bridged(claude(fake, "claude-haiku-4-5"), config), request);

  expect([bodies[0], fake.requests[0]?.body]).toMatchObject([
    { inferenceConfig: { maxTokens: limit } },
    { max_tokens: limit },
  ]);
  for (const text of [JSON.stringify(bodies[0]), fake.requests[0]!.text])
    expect(/"budget_tokens":(\d+)/.exec(text)?.[1]).toBe(budget?.toString());
});

test("another model on Bedrock gets no cache point", async () => {
  const { model, bodies } = bedrock("meta.llama3-70b-instruct-v1:0", block(0, [{ text: "ok" }]));
  await ask(await bridged(model));
  expect(JSON.stringify(bodies)).not.toContain("cachePoint");
});

test("a request from which the provider dropped content fails, and says what was dropped", async () => {
  const model = await bridged(bedrock(CLAUDE, block(0, [{ text: "ok" }])).model);
  const to = { role: "assistant" as const, text: "", calls: [{ id: "a", name: "gone", arguments: "{}" }] };
  const messages = [...HELLO.messages, to, { role: "results" as const, to, results: [{ text: "7", isError: false }] }];
  await expect(ask(model, { ...HELLO, messages })).rejects.toThrow("Tool calls and results removed");
});

test("missing credentials are not retried", async () => {
  const credentialProvider = () => Promise.reject(new Error("No profile was found"));
  const fetch = () => Promise.reject(new Error("Nothing may be sent"));
  const model = createAmazonBedrock({ region: "us-east-1", apiKey: "", credentialProvider, fetch })(CLAUDE);
  expect(await failureOf(await bridged(model))).toMatchObject({
    transient: false,
    message: expect.stringContaining("No profile"),
  });
});
