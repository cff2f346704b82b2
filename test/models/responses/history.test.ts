import { expect, test } from "vitest";
import { agent, createRuntime, type JsonObject, type ModelRequest } from "../../../src/index.ts";
import { fakeAnthropic, fakeOpenAiResponses } from "../../../src/testing/fakes/index.ts";
import { seal } from "../../../src/testing/fakes/responses/seal.ts";
import { ask, HELLO, modelOn, recorder, runOn, runtimeOn, storeFile } from "../harness.ts";
import { bodyOf, call, completed, done, extensions, inputOf, kindsOf, openAiOn, said } from "./support.ts";

const thinking = { reasoning: "Plan", text: "Noting.", calls: [{ tool: "note" }, { tool: "note", input: { n: 2 } }] };
const tools = () => ({ note: recorder().tool });

test("F4, F21: reasoning goes back in order after a restart, and only to the model that issued it", async () => {
  await using fake = await fakeOpenAiResponses([thinking, { reasoning: "More", text: "One" }, "Two", "Three", "Four"]);
  const store = storeFile();
  const { id } = await runOn(fake, { store, tools: tools() });
  async function goOn(model: string) {
    await using runtime = await runtimeOn(fake, { store, model, tools: tools() });
    return (await runtime.send(id, "Go on")).text;
  }

  expect(await goOn("fake/x")).toBe("Two");
  expect(extensions(fake)).toEqual([true, true]);
  const calls = ["function_call", "function_call", "function_call_output", "function_call_output"];
  expect(kindsOf(fake)).toEqual(["user", "reasoning", "assistant", ...calls, "reasoning", "assistant", "user"]);
  expect(bodyOf(fake)).toMatchObject({ store: false, include: ["reasoning.encrypted_content"] });

  expect(await goOn("fake/y")).toBe("Three");
  expect(fake.requests.at(-1)?.text).not.toMatch(/gAAAA|"(rs|fc|msg|fake)_/);
  expect(await goOn("fake/x")).toBe("Four");
  expect(kindsOf(fake).filter((kind) => kind === "reasoning")).toHaveLength(2);
  expect(fake.refusals).toEqual([]);
});

test("a run that began on Anthropic carries on", async () => {
  const script = [thinking, "One", "Two"];
  await using claude = await fakeAnthropic(script);
  await using fake = await fakeOpenAiResponses(script);
  const store = storeFile();
  const { id } = await runOn(claude, { store, tools: tools() });
  await using runtime = await runtimeOn(fake, { store, tools: tools() });
  expect((await runtime.send(id, "Go on")).text).toBe("Two");
  expect(fake.requests[0]?.text).not.toMatch(/Plan|signature/);
});

test.each([
  ["F3: a call that was cut off", { reasoning: "Plan", calls: [{ tool: "note", arguments: '{"a":"hel' }] }],
  ["reasoning and nothing else", { reasoning: "Plan" }],
  ["nothing", {}],
])("the history is accepted after %s", async (_, turn) => {
  await using fake = await fakeOpenAiResponses([{ ...turn, finish: "length" }, "ok", "ok"]);
  const note = recorder();
  await using runtime = await runtimeOn(fake, { tools: { note: note.tool } });
  const { id } = await runtime.run("a", "Go");
  expect((await runtime.send(id, "Go on")).text).toBe("ok");
  expect([fake.refusals, note.inputs]).toEqual([[], []]);
});

const sealed = { type: "reasoning", id: "rs_1", summary: [], encrypted_content: seal("x", "rs_1") };
const linked = call({ id: "fc_1", call_id: "c", arguments: "{}" });
const replayed = async (events: JsonObject[]) => {
  await using fake = await fakeOpenAiResponses([{ events }, "ok"]);
  await runOn(fake, { tools: tools(), retry: { attempts: 1 } });
  return { items: inputOf(fake).slice(1, -1), refusals: fake.refusals };
};

test("encrypted content is taken from the event that ends its item, and output-only fields are dropped", async () => {
  const output = [
    { ...sealed, encrypted_content: null },
    { ...linked, created_by: "x", caller: null },
  ];
  const events = [done({ ...sealed, status: null }), completed({ output })];
  expect(await replayed(events)).toEqual({ items: [sealed, linked], refusals: [] });
});

test.each([
  ["has no content", done({ type: "reasoning", id: "rs_1", summary: [] })],
  ["never ended", { type: "response.output_item.added", item: sealed }],
])("reasoning that %s is left out, with the ids that would ask for it", async (_, event) => {
  const { items, refusals } = await replayed([event, done(said("Hm", { id: "msg_1" })), done(linked), completed()]);
  expect(refusals).toEqual([]);
  expect(items).toEqual([said("", { content: "Hm" }), call({ call_id: "c", arguments: "{}" })]);
});

test("a local server gets its plain reasoning back", async () => {
  const plain = { ...sealed, encrypted_content: "", content: [{ type: "reasoning_text", text: "Plan" }] };
  expect((await replayed([completed({ output: [plain, linked] })])).items).toEqual([plain, linked]);
});

const image = { mediaType: "image/png", data: Buffer.from("\x89PNG\r\n", "latin1").toString("base64") } as const;
const file = { mediaType: "application/pdf", name: "bill", data: Buffer.from("%PDF-1.4").toString("base64") } as const;
const attached = { images: [image], files: [file] };
const to = { role: "assistant" as const, text: "", calls: [{ id: "c", name: "note", arguments: "{}" }] };
const WITH_FILES: ModelRequest = {
  ...HELLO,
  messages: [
    { role: "user", text: "Read", ...attached },
    to,
    { role: "results", to, results: [{ text: "Scan", isError: false, ...attached }] },
    { role: "user", text: "Go on" },
  ],
};
const imagePart = { type: "input_image", image_url: `data:image/png;base64,${image.data}`, detail: "auto" };

test("OpenAI gets images and PDFs from the user, and inside a call's output", async () => {
  await using fake = await fakeOpenAiResponses(() => "ok");
  await ask(await openAiOn(fake), WITH_FILES);
  const parts = [
    imagePart,
    { type: "input_file", filename: "bill.pdf", file_data: `data:application/pdf;base64,${file.data}` },
  ];
  expect(inputOf(fake)).toMatchObject([
    { content: [{ text: "Read" }, ...parts] },
    { call_id: "c" },
    { output: [{ text: "Scan" }, ...parts] },
    { content: "Go on" },
  ]);
});

test("another server gets a result's images after it, no PDFs, and roles that alternate", async () => {
  await using fake = await fakeOpenAiResponses(() => "ok");
  await ask(await modelOn(fake), WITH_FILES);
  expect(inputOf(fake)).toMatchObject([
    { content: [{ text: expect.stringContaining("takes no PDFs") }, imagePart] },
    { call_id: "c" },
    { output: expect.stringContaining("takes no PDFs") },
    { content: [{ text: expect.stringContaining("not from the user") }, imagePart, { text: "Go on" }] },
  ]);
});

test.each([
  ["OpenAI", "openai", {}, true],
  ["OpenAI, if told not to", "openai", { serverCompaction: false }, false],
  ["another server", "local", {}, false],
  ["another server, if told to", "local", { serverCompaction: true }, true],
])("who compacts a long history on %s", async (_, name, config, isByServer) => {
  let steps = 0;
  await using fake = await fakeOpenAiResponses(
    ({ lastUserText }) => {
      if (lastUserText.includes("Write the summary")) return "A summary";
      return ++steps > 12
        ? "ok"
        : { reasoning: "Plan", calls: [{ tool: "note", input: { steps, pad: "x".repeat(2000) } }] };
    },
    { contextWindow: 4000, models: { x: { contextWindow: 4000, options: { temperature: 1 }, ...config } } },
  );
  await using runtime = await createRuntime({
    store: ":memory:",
    env: {},
    providers: { [name]: fake.provider },
    agents: [agent({ name: "a", model: `${name}/x`, tools: tools(), policy: { default: "allow" } })],
  });
  expect((await runtime.run("a", "The task")).text).toBe("ok");
  expect(fake.refusals).toEqual([]);
  expect(fake.requests.some(({ path }) => path === "/v1/responses/compact")).toBe(isByServer);
  expect(fake.requests.some(({ text }) => text.includes("A summary"))).toBe(!isByServer);
  expect(kindsOf(fake).filter((kind) => kind === "compaction")).toHaveLength(isByServer ? 1 : 0);
  expect(fake.requests.at(-1)?.text.match(/"The task/g)).toHaveLength(1);
});

test("a compaction is paid for, and goes only to the model that made it", async () => {
  await using fake = await fakeOpenAiResponses(["ok"]);
  const { native, usage } = await ask(await openAiOn(fake), { ...HELLO, compact: true, maxOutputTokens: 300 });
  expect(usage?.inputTokens).toBe(100);
  const request: ModelRequest = { ...HELLO, messages: [{ role: "user", text: "Abridged", native }] };
  await ask(await openAiOn(fake), request);
  expect(kindsOf(fake)).toEqual(["compaction"]);
  await ask(await openAiOn(fake, {}, "gpt-6-luna"), request);
  expect(inputOf(fake)).toMatchObject([{ content: "Abridged" }]);
});
