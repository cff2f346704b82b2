import { describe, expect, test } from "vitest";
import { ToolResult } from "../../src/core/tool-result.ts";
import { type ModelRequest, tool } from "../../src/index.ts";
import { checkProviders } from "../../src/models/providers.ts";
import { fakeAnthropic, fakeOpenAiChat } from "../../src/testing/fakes/index.ts";
import { ADAPTERS, ask, HELLO, messagesOf, modelOn, recorder, runOn } from "./harness.ts";

const PNG = Buffer.from("\x89PNG\r\n\x1a\n", "latin1").toString("base64");
const SCRIPT = [{ calls: ["plot", "note"].map((name) => ({ id: `id_${name}`, tool: name })) }, "ok"];

function tools(image = {}, text = "A chart") {
  const execute = () => new ToolResult(null, text, [{ mediaType: "image/png", data: PNG, ...image }]);
  return {
    plot: tool({ description: "Plots", untrusted: false, inputSchema: { type: "object" }, execute }),
    note: recorder().tool,
  };
}

test("Anthropic gets an image inside its result", async () => {
  await using fake = await fakeAnthropic(SCRIPT);
  expect((await runOn(fake, { tools: tools() })).status).toBe("done");
  const image = { type: "image", source: { type: "base64", media_type: "image/png", data: PNG } };
  expect(messagesOf(fake).at(-1)?.content).toMatchObject([
    { tool_use_id: "id_plot", content: [{ type: "text", text: "A chart" }, image] },
    { tool_use_id: "id_note", content: "result 1" },
  ]);
});

test("Chat Completions gets it after all the turn's results, and its fake refuses it inside one", async () => {
  await using fake = await fakeOpenAiChat(SCRIPT);
  expect((await runOn(fake, { tools: tools() })).status).toBe("done");
  const content = [
    { type: "text", text: expect.stringContaining("plot (call id_plot)") },
    { type: "image_url", image_url: { url: `data:image/png;base64,${PNG}` } },
  ];
  expect(messagesOf(fake).slice(-3)).toMatchObject([
    { content: "A chart" },
    { role: "tool" },
    { role: "user", content },
  ]);
  const body = fake.requests[1]!.text.replace('"A chart"', JSON.stringify([content[1]]));
  await (await fetch(`${fake.url}/chat/completions`, { method: "POST", body })).text();
  expect(fake.refusals).toEqual([expect.stringContaining("only a user message")]);
});

test("Chat Completions joins the images and what the user says next", async () => {
  await using fake = await fakeOpenAiChat(({ lastUserText }) => lastUserText);
  const to = { role: "assistant" as const, text: "", calls: [{ id: "c", name: "plot", arguments: "{}" }] };
  const messages: ModelRequest["messages"] = [
    ...HELLO.messages,
    to,
    { role: "results", to, results: [{ text: "", isError: false, images: [{ mediaType: "image/png", data: PNG }] }] },
    { role: "user", text: "And?" },
  ];
  expect((await ask(await modelOn(fake), { ...HELLO, messages })).text).toBe("And?");
  expect(messagesOf(fake).map(({ role }) => role)).toEqual(["system", "user", "assistant", "tool", "user"]);
});

describe.each(ADAPTERS)("$api", ({ start }) => {
  test("a model that takes no images gets a line of text", async () => {
    await using fake = await start(SCRIPT, { models: { x: { images: false } } });
    await runOn(fake, { tools: tools() });
    expect(fake.requests[1]?.text).toContain(String.raw`A chart\n[1 image is left out`);
    expect(fake.requests[1]?.text).not.toContain(PNG);
  });

  test("an image needs no text", async () => {
    await using fake = await start(SCRIPT);
    expect((await runOn(fake, { tools: tools({}, "") })).status).toBe("done");
  });

  test.each([
    [{ data: "not base64!" }, "not valid base64"],
    [{ mediaType: "image/svg+xml" }, "must be one of"],
    [{ mediaType: "image/jpeg" }, "does not match"],
  ])("the fake refuses %j", async (image, reason) => {
    await using fake = await start(SCRIPT);
    await runOn(fake, { tools: tools(image) });
    expect(fake.refusals).toEqual([expect.stringContaining(reason)]);
  });
});

test.each(["images", "nativeTools"])("`%s` must be true or false", (name) => {
  expect(() => checkProviders({ anthropic: { models: { x: { [name]: "no" } } } })).toThrow(`${name}\` must be true`);
});
