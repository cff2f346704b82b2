import * as fc from "fast-check";
import { expect, test } from "vitest";
import { ToolResult } from "../../src/core/tool-result.ts";
import { readNative, withNative } from "../../src/tools/mcp/native.ts";
import { describeProgress, readProgress } from "../../src/tools/mcp/relayed.ts";
import { createExhibit, PNG, WAV } from "../fixtures/servers/exhibit.ts";
import { gatewayTo, handling, upstream } from "./passthrough-support.ts";

const SECRET = "s3cret-value-123";
const returning = (result, outputSchema?) =>
  handling({
    "tools/list": () => ({
      tools: [{ name: "get", inputSchema: { type: "object" }, outputSchema, annotations: { readOnlyHint: true } }],
    }),
    "tools/call": () => result,
  });
const blob = (bytes: Buffer) => ({ type: "resource", resource: { uri: "x://b", blob: bytes.toString("base64") } });

test("a result arrives as its server wrote it, and a large image is stored once", async () => {
  const picture = Buffer.concat([Buffer.from(PNG, "base64"), Buffer.alloc(9000, 7)]).toString("base64");
  const content = [
    { type: "audio", data: WAV, mimeType: "audio/wav", annotations: { audience: ["user"], priority: 0.5 } },
    { type: "text", text: "between" },
    { type: "image", data: picture, mimeType: "image/png" },
    { type: "resource_link", uri: "x://a", name: "a", title: "The A" },
    blob(Buffer.from([0, 255, 1])),
  ];
  const result = { content, structuredContent: { rows: [null, 1] }, _meta: { "x/trace": null } };
  const { connect, runtime } = await gatewayTo({ s: await returning(result) });

  const given = await (await connect("ann")).callTool({ name: "s__get" });

  expect(given.content).toEqual(content);
  expect(given).toMatchObject({ structuredContent: result.structuredContent, _meta: { "x/trace": null } });
  expect(JSON.stringify(await runtime.audit.events("last")).split(picture)).toHaveLength(2);
  await runtime.call("gateway", "s__get");
  expect(JSON.stringify(await runtime.audit.events("last"))).not.toContain(WAV);
});

test("a secret leaves in no part of a native result, even inside base64", async () => {
  const binary = Buffer.concat([Buffer.from([255]), Buffer.from(SECRET)]);
  const content = [
    { type: "resource_link", uri: "x://a", name: "a", title: SECRET },
    blob(Buffer.from(`k=${SECRET}`)),
    blob(binary),
    { type: "audio", data: binary.toString("base64"), mimeType: "audio/wav" },
  ];
  const servers = { s: await returning({ content, _meta: { note: SECRET } }) };
  const { connect } = await gatewayTo(servers, { secrets: [SECRET] });

  const withheld = expect.stringContaining("withheld");
  expect(await (await connect("ann")).callTool({ name: "s__get" })).toMatchObject({
    content: [
      { title: "[redacted]" },
      blob(Buffer.from("k=[redacted]")),
      { resource: { text: withheld } },
      { text: withheld },
    ],
    _meta: { note: "[redacted]" },
  });
});

test("a tool with checks gives only what they saw", async () => {
  const content = [{ type: "text", text: "fine" }, blob(Buffer.from("forbidden"))];
  const checks = (action: string, word: string) => ({
    checks: [{ action, when: { $: { matches: word } }, message: "Mind" }],
  });
  const overrides = {
    a__get: checks("block", "forbidden"),
    b__get: checks("block", "fine"),
    c__get: checks("warn", "fine"),
  };
  const server = await returning({ content });
  const client = await (await gatewayTo({ a: server, b: server, c: server }, { overrides })).connect("ann");

  const unseen = await client.callTool({ name: "a__get" });
  expect(unseen.content).toEqual([{ type: "text", text: "fine\n[resource: x://b, 9 bytes, not shown]" }]);
  const blocked = await client.callTool({ name: "b__get" });
  expect(blocked).toMatchObject({ isError: true, content: [{ text: expect.not.stringContaining("fine") }] });
  expect(JSON.stringify(await client.callTool({ name: "c__get" }))).toContain("[Warning: Mind]");
});

test("progress keeps its numbers", async () => {
  const client = await (await gatewayTo({ s: await upstream(createExhibit) })).connect("ann");
  const seen = [];
  await client.callTool({ name: "s__test_tool_with_progress" }, { onprogress: (each) => seen.push(each) });
  expect(seen).toEqual([0, 50, 100].map((progress) => ({ progress, total: 100 })));
});

test("progress can be read back from its text", async () => {
  const number = fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0);
  const message = fc.string({ minLength: 1, unit: fc.constantFrom(..."a (1/2)\n".split("")) });
  const progress = fc.record({ progress: number, total: number, message }, { requiredKeys: ["progress"] });
  await fc.assert(
    fc.property(progress, (given) => {
      expect(readProgress(describeProgress(given))).toEqual(given);
    }),
    { seed: 8 },
  );
  expect(["Collecting rows", "", "v (1.2.3)"].map(readProgress)).toEqual([undefined, undefined, undefined]);
});

test("a native form survives the journal, whatever it shares with its result", async () => {
  const [text, data] = ["t".repeat(300), "d".repeat(300)];
  const items = fc.array(fc.oneof(fc.jsonValue({ maxDepth: 3 }), fc.constantFrom(text, data, null)));
  await fc.assert(
    fc.property(items, (content) => {
      const result = withNative(new ToolResult(null, text, [{ mediaType: "image/png", data }]), { content });
      expect(JSON.stringify(result.native)).not.toMatch(/t{300}|d{300}/);
      expect(JSON.stringify(readNative(JSON.parse(JSON.stringify(result))))).toBe(JSON.stringify({ content }));
    }),
    { seed: 8 },
  );
});
