import * as fc from "fast-check";
import { expect, test } from "vitest";
import { ToolError } from "../../src/core/errors.ts";
import { mcpServer } from "../../src/tools/mcp/index.ts";
import { readResult } from "../../src/tools/mcp/results.ts";
import { calls, eventsOf, open, results } from "../support/runs.ts";
import { client, gated, sloppy } from "./support.ts";

const text = (value: string) => ({ type: "text", text: value });

test("F18: the model sees structured content, and sees it once", async () => {
  const structuredContent = { rows: [7, 8] };
  const say = (...content) => ["s__say", { reply: { result: { content, structuredContent } } }];
  const { runtime, model, start } = await open(
    [calls(say(), say(text("2 rows")), say(text('{ "rows": [7, 8] }'))), "done"],
    { tools: mcpServer("s", sloppy().options), policy: { default: "allow" } },
  );
  await start();
  expect(results(model)).toEqual(['{"rows":[7,8]}', '2 rows\n{"rows":[7,8]}', '{ "rows": [7, 8] }']);
  const [name, input] = say(text("2 rows"));
  expect((await runtime.call("desk", name, input)).output).toEqual(structuredContent);
});

test("other kinds of content are described, and their bytes are kept from the model", async () => {
  const image = { type: "image", mimeType: "image/png", data: "AAAA" };
  const content = [
    image,
    { type: "resource", resource: { uri: "file:///a.txt", text: "inside" } },
    { type: "resource_link", name: "Report", uri: "file:///r.pdf" },
    { type: "hologram" },
  ];
  const reply = { result: { content, structuredContent: { image }, isError: null } };
  expect((await client(sloppy().options).call("say", { reply })).text.split("\n")).toEqual([
    "[image: image/png, 3 bytes, not shown]",
    "[resource: file:///a.txt]",
    "inside",
    "[resource link: Report, file:///r.pdf]",
    "[hologram]",
    '{"image":{"type":"image","mimeType":"image/png","data":"[not shown]"}}',
  ]);
});

test("an embedded PDF reaches the model, unless a provider would refuse it", async () => {
  const page = "<< /Type /Page >>\n";
  const whole = `%PDF-1.4\n${page}%%EOF\n`;
  const refused = [whole.slice(0, -6), whole.replace(page, "/Encrypt 1 0 R\n"), whole.replace(page, page.repeat(101))];
  const content = [whole, ...refused].map((pdf) => ({
    type: "resource",
    resource: { uri: "file:///reports/q1.pdf", blob: btoa(pdf) },
  }));
  const script = [calls(["s__say", { reply: { result: { content } } }]), "done"];
  const { model, start } = await gated(sloppy().options, { script });
  await start();
  const [result] = model.requests.at(-1).messages.at(-1).results;
  expect(result.files).toEqual([{ mediaType: "application/pdf", name: "q1.pdf", data: btoa(whole) }]);
  expect(result.text.match(/not shown/g)).toHaveLength(3);
});

test("images reach the model under their true type, up to the limit, and never cost the result", async () => {
  const png = Buffer.from("89504e470d0a1a0a00000000", "hex").toString("base64");
  const image = (data: string) => ({ type: "image", mimeType: "image/jpeg", data });
  const content = [
    image(`data:image/png;base64,${png}\n`),
    image(png + "A".repeat(5_000_000)),
    { type: "resource", resource: { uri: "a:logo", blob: png } },
    { type: "audio", mimeType: "audio/wav", data: "AAAA" },
    ...Array(7).fill(image(png)),
  ];
  const { images, text: shown } = readResult({ outputSchema: undefined }, { content });
  expect(images).toEqual(Array.from({ length: 8 }, () => ({ mediaType: "image/png", data: png })));
  expect(shown.split("\n").filter((line) => line.includes("not shown"))).toEqual([
    "[image: image/jpeg, 3,750,012 bytes, not shown]",
    "[audio: audio/wav, 3 bytes, not shown]",
    "[image: image/jpeg, 12 bytes, not shown]",
  ]);

  const script = [calls(["s__say", { reply: { result: { content: [image(png)] } } }]), "done"];
  const { model, start } = await gated(sloppy().options, { script });
  await start();
  expect(model.requests.at(-1).messages.at(-1).results[0].images).toEqual([images[0]]);
});

test.each([
  ["5 MB", [5_000_000]],
  ["ten results of 40 kB", Array.from({ length: 10 }, (_, index) => 40_000 + index)],
])("F16: %s fit a small window, and the rest can be read", async (_, sizes) => {
  const script = [calls(...sizes.map((size) => ["s__say", { repeat: ["x", size] }])), "done"];
  const { model, start } = await gated(sloppy().options, { script, model: { contextWindow: 32_000 } });
  expect(await start()).toMatchObject({ status: "done" });
  expect(results(model).join("").length).toBeLessThan(32_000);
  expect(results(model)).toEqual(sizes.map(() => expect.stringContaining("Call read_result")));
});

test("F17: no cut leaves half a character, and neither does the server", async () => {
  const say = (lead: string) => ["s__say", { lead, repeat: ["😀", 100_000] }];
  const half = { tools: [{ name: "say" }], replies: { "tools/call": [{ result: { content: [text("a\ud83d")] } }] } };
  for (const [plan, turn] of [
    [{}, calls(say(""), say("x"))],
    [half, calls("s__say")],
  ]) {
    const { runtime, model, start } = await gated(sloppy(plan).options, { script: [turn, "done"] });
    expect(await start()).toMatchObject({ status: "done" });
    const stored = await eventsOf(runtime, "call.finished");
    expect(stored).toHaveLength(turn.calls.length);
    expect(JSON.stringify([results(model), stored])).not.toMatch(/\\ud[89a-f]/);
  }
});

test("an output schema that nothing could pass is dropped, with a warning", async () => {
  const outputSchema = { type: "object", properties: { total: { $ref: "#/$defs/Missing" } } };
  const server = client(sloppy({ tools: [{ name: "say", outputSchema }] }).options);
  expect((await server.list()).s__say.outputSchema).toBeUndefined();
  expect(server.warnings).toEqual([expect.stringContaining("broken output schema")]);
});

test("a large result with wide characters arrives whole", async () => {
  const big = "😀".repeat(1_000_000);
  const { output } = await client(sloppy().options).call("say", { reply: { result: { content: [text(big)] } } });
  expect(output === big).toBe(true);
});

test("a result that breaks its output schema is blocked by the core, and counts as an effect", async () => {
  const outputSchema = { type: "object", properties: { total: { type: "number" } } };
  const tools = mcpServer("s", sloppy({ tools: [{ name: "say", outputSchema }] }).options);
  const { runtime } = await open([], { tools, policy: { default: "allow" } });
  const run = await runtime.call("desk", "s__say", { reply: { result: { structuredContent: { total: "many" } } } });
  expect(run.reason).toContain("does not match the tool's output schema");
  expect(await runtime.planUndo(run.id)).toMatchObject([{ tool: "s__say" }]);
});

test("only a result marked as an error is ever read as a refusal", async () => {
  const block = fc.oneof(fc.jsonValue(), fc.record({ type: fc.string(), text: fc.jsonValue(), data: fc.jsonValue() }));
  const result = fc.record(
    { content: fc.oneof(fc.array(block), fc.jsonValue()), structuredContent: fc.jsonValue(), isError: fc.jsonValue() },
    { requiredKeys: [] },
  );
  const outcomeOf = (reply) => {
    try {
      readResult({ outputSchema: undefined }, reply);
      return "ok";
    } catch (error) {
      return error instanceof ToolError ? (error.uncertain ? "unknown" : "refused") : "crashed";
    }
  };
  const property = fc.property(result, (reply) => {
    expect(reply.isError === true ? ["refused", "unknown"] : ["ok", "unknown"]).toContain(outcomeOf(reply));
  });
  await fc.assert(property, { seed: 2, numRuns: 300 });
});
