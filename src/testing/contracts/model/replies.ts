import assert from "node:assert/strict";
import type { JsonObject } from "../../../core/json.ts";
import { type AssistantMessage, EFFORTS, type Message, type ToolDefinition } from "../../../core/model.ts";
import { ask, HELLO, type Requirements } from "./scene.ts";

const NOTE: ToolDefinition = {
  name: "note",
  description: "Takes a note.",
  inputSchema: {
    type: "object",
    properties: { text: { type: "string" } },
    required: ["text"],
    additionalProperties: false,
  },
};
const png = (mark: string) =>
  ({ mediaType: "image/png", data: Buffer.from(`\x89PNG\r\n\x1a\n${mark}`, "latin1").toString("base64") }) as const;
const pdf = (name: string) =>
  ({ mediaType: "application/pdf", name, data: Buffer.from(`%PDF-1.7 ${name}`).toString("base64") }) as const;

/** A reply of another provider's, with two calls. */
const FOREIGN: AssistantMessage = {
  role: "assistant",
  text: "",
  calls: ["call_1", "call_2"].map((id) => ({ id, providerId: `odd:${id}`, name: "note", arguments: '{"text":"x"}' })),
  native: { origin: "elsewhere", data: [{ type: "thinking", signature: "foreign-signature" }] },
};

export const REPLIES: Requirements = {
  async "streams reasoning and text, and ends with the whole reply"(scene) {
    const { chunks, text, finish, calls } = await ask(await scene.serve([{ reasoning: "my plan", text: "é😀 done" }]));
    const streamed = (type: string) =>
      chunks.map((chunk) => (chunk.type === type && "text" in chunk ? chunk.text : "")).join("");
    assert.deepEqual([streamed("reasoning"), streamed("text")], ["my plan", "é😀 done"]);
    assert.deepEqual({ text, finish, calls }, { text: "é😀 done", finish: "stop", calls: [] });
  },

  async "gives parallel calls apart and in order"(scene) {
    const inputs = [{ text: 'a "quoted" }' }, { text: "é😀" }];
    const served = await scene.serve([{ text: "Noting.", calls: inputs.map((input) => ({ tool: "note", input })) }]);
    const { calls, finish } = await ask(served, { ...HELLO, tools: [NOTE] });
    assert.equal(finish, "stop");
    assert.deepEqual(
      calls.map((call) => [call.name, JSON.parse(call.arguments)]),
      inputs.map((input) => ["note", input]),
    );
  },

  async "counts a cached token once"(scene) {
    const usage = { inputTokens: 30, cacheReadTokens: 500, cacheWriteTokens: 0, outputTokens: 7 };
    assert.deepEqual((await ask(await scene.serve([{ text: "ok", usage }]))).usage, usage);
  },

  async "tells a reply that was cut short or refused from one that ended"(scene) {
    for (const finish of ["length", "refusal"] as const) {
      assert.equal((await ask(await scene.serve([{ text: "Well", finish }]))).finish, finish);
    }
  },

  async "sends any effort and any output schema in a form that is accepted"(scene) {
    const served = await scene.serve(() => "{}");
    const schemas: JsonObject[] = [
      NOTE.inputSchema,
      { type: "array", items: { type: "string" } },
      { type: "object", properties: { n: { type: "integer", minimum: 1 } } },
    ];
    for (const effort of EFFORTS) await ask(served, { ...HELLO, effort });
    for (const outputSchema of schemas) {
      for (const tools of [[], [NOTE]]) assert.equal((await ask(served, { ...HELLO, tools, outputSchema })).text, "{}");
    }
  },

  async "sends blank text, broken Unicode and another provider's calls in a form that is accepted"(scene) {
    const messages: Message[] = [
      { role: "user", text: "" },
      { role: "assistant", text: " ", calls: [] },
      { role: "user", text: "half \ud83d" },
      FOREIGN,
      { role: "results", to: FOREIGN, results: [false, true].map((isError) => ({ text: "", isError })) },
    ];
    const served = await scene.serve(() => "ok");
    assert.equal((await ask(served, { instructions: "", tools: [NOTE], messages, effort: "high" })).text, "ok");
    assert.doesNotMatch(served.fake.requests[0]?.text ?? "", /foreign-signature/);
  },

  async "goes on from a reply that another provider paused"(scene) {
    const messages = [...HELLO.messages, { ...FOREIGN, text: "Searching.", calls: [] }];
    assert.equal((await ask(await scene.serve(() => "ok"), { ...HELLO, messages })).text, "ok");
  },

  async "sends the images of the user and of tools, and each PDF or else its name"(scene) {
    const [theirs, ours] = [
      { images: [png("user")], files: [pdf("user.pdf")] },
      { images: [png("tool")], files: [pdf("tool.pdf")] },
    ];
    const results = [
      { text: "first", isError: false, ...ours },
      { text: "second", isError: false },
    ];
    const messages: Message[] = [
      { role: "user", text: "Look", ...theirs },
      FOREIGN,
      { role: "results", to: FOREIGN, results },
      { role: "user", text: "And?" },
    ];
    const served = await scene.serve(() => "ok");
    await ask(served, { ...HELLO, tools: [NOTE], messages });
    const sent = served.fake.requests[0]?.text ?? "";
    for (const { images, files } of [theirs, ours]) {
      assert.ok(images.every(({ data }) => sent.includes(data)));
      assert.ok(files.every(({ data, name }) => sent.includes(data) || sent.includes(name)));
    }
  },
};
