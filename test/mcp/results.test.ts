import * as fc from "fast-check";
import { expect, test } from "vitest";
import { ToolError } from "../../src/core/errors.ts";
import { mcpServer } from "../../src/tools/mcp/index.ts";
import { readResult } from "../../src/tools/mcp/results.ts";
import { calls, open, results } from "../support/runs.ts";
import { client, sloppy } from "./support.ts";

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
