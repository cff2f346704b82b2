import { existsSync, readdirSync, readFileSync } from "node:fs";
import { Validator } from "@cfworker/json-schema";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { type JsonObject, tool } from "../../src/index.ts";
import { textOf } from "../../src/models/fields.ts";
import { adaptSchema } from "../../src/models/schema/adapt.ts";
import { checkSchema } from "../../src/testing/fakes/rules.ts";
import { ADAPTERS, recorder, runOn, runtimeOn, storeFile, toolsOf } from "./harness.ts";

const STRING = { type: "string" };
const EITHER = {
  type: "object",
  properties: { id: STRING, x: { type: "number" }, y: { type: "number" } },
  oneOf: [{ required: ["id"] }, { required: ["x", "y"] }],
};
const TREE = {
  type: "object",
  properties: { root: { $ref: "#/$defs/Node" } },
  $defs: {
    Node: {
      type: "object",
      properties: { label: STRING, children: { type: "array", items: { $ref: "#/$defs/Node" } } },
    },
  },
};
const REAL_TOOLS = new URL("../../../shared/data/mcp-tools/", import.meta.url);

describe.each(ADAPTERS)("$api", ({ start }) => {
  test("F13: odd names become legal, distinct and stable, and each call reaches its own tool", async () => {
    const names = ["docs.search", "docs/search", `${"n".repeat(69)}a`, `${"n".repeat(69)}b`];
    const tools = Object.fromEntries(
      names.map((name) => [name, tool({ description: name, inputSchema: { type: "object" }, execute: () => name })]),
    );
    const offered = (request: number) => toolsOf(fake, request);
    let results: string[] = [];
    await using fake = await start((view) => {
      results = view.results;
      return view.step === 1 ? { calls: offered(0).map(({ name }) => ({ tool: textOf(name) })) } : "ok";
    });
    const parts = { tools, store: storeFile() };
    const { id } = await runOn(fake, parts);
    await using restarted = await runtimeOn(fake, parts);
    expect((await restarted.send(id, "Call them")).status).toBe("done");
    expect(offered(0)).toHaveLength(4);
    expect(offered(2)).toEqual(offered(0));
    expect(results).toEqual(offered(0).map(({ description }) => description));
  });

  test("F14: refused shapes are adapted, arguments are checked against the original, and a hopeless tool is left out alone", async () => {
    const either = recorder(EITHER);
    const tools = {
      either: either.tool,
      bare: recorder({ type: "object" }).tool,
      list: recorder({ type: "object", properties: { all: { type: "array" } } }).tool,
      hopeless: recorder({ type: "object", properties: { a: { $ref: "https://schemas.invalid/a.json" } } }).tool,
    };
    await using fake = await start([
      { calls: [{ x: 1 }, { x: 1, y: 2 }].map((input) => ({ tool: "either", input })) },
      "ok",
    ]);
    await using runtime = await runtimeOn(fake, { tools });
    expect((await runtime.run("a", "Go")).status).toBe("done");
    expect(either.inputs).toEqual([{ x: 1, y: 2 }]);
    expect(toolsOf(fake)).toHaveLength(3);
    expect(fake.requests[0]?.text).toContain("exactly one of these forms: (id) or (x, y)");
    expect((await runtime.tools("a")).warnings).toEqual([expect.stringContaining("`hopeless` is left out")]);
  });

  test.each([true, false])(
    "F15: a three-level tree is described and arrives (provider takes $ref: %s)",
    async (acceptsRefs) => {
      const plant = recorder(TREE);
      const input = { root: { label: "a", children: [{ label: "b", children: [{ label: "c", children: [] }] }] } };
      await using fake = await start([{ calls: [{ tool: "plant", input }] }, "ok"], { acceptsRefs });
      expect((await runOn(fake, { tools: { plant: plant.tool } })).status).toBe("done");
      expect(plant.inputs).toEqual([input]);
      expect(fake.requests[0]?.text.match(/"label"/g)).toHaveLength(3);
    },
  );

  test("every tool of the public MCP servers is offered and accepted", async ({ skip }) => {
    skip(!existsSync(REAL_TOOLS), "../shared/data/mcp-tools is not beside this checkout");
    const listed = readdirSync(REAL_TOOLS).flatMap((file) =>
      (JSON.parse(readFileSync(new URL(file, REAL_TOOLS), "utf8")) as { name: string; inputSchema: JsonObject }[]).map(
        ({ name, inputSchema }) => [`${file}__${name}`, { ...recorder(inputSchema).tool, exposure: "direct" }] as const,
      ),
    );
    const tools = Object.fromEntries(listed);
    await using fake = await start(["ok"], { acceptsRefs: false });
    await using runtime = await runtimeOn(fake, { tools });
    expect((await runtime.tools("a")).warnings).toEqual([]);
    await runtime.run("a", "Go");
    expect(fake.refusals).toEqual([]);
    expect(toolsOf(fake)).toHaveLength(Object.keys(tools).length);
  });
});

test("a union at the root keeps each property's alternatives, and what all of them require", () => {
  const shape = (kind: string, size: string) => ({
    properties: { kind: { const: kind }, [size]: STRING },
    required: ["kind", size],
  });
  const schema: JsonObject = {
    $schema: "x",
    description: "A shape.",
    anyOf: [{ $ref: "#/$defs/c" }, shape("square", "side"), { type: "null" }],
    $defs: { c: shape("circle", "radius") },
  };
  expect(adaptSchema(schema)).toEqual({
    type: "object",
    description:
      'A shape.\nThe arguments must fit at least one of these forms: (kind = "circle", radius) or (kind = "square", side).',
    properties: { kind: { anyOf: [{ const: "circle" }, { const: "square" }] }, radius: STRING, side: STRING },
    required: ["kind"],
  });
});

test("properties and values that look like keywords are left alone", () => {
  const schema = {
    type: "object",
    properties: { definitions: STRING, a: { default: { $ref: "#/x", type: "array" }, properties: { $ref: STRING } } },
  };
  expect(adaptSchema(schema)).toEqual(schema);
});

test("an argument whose name a provider would refuse is described in words", () => {
  expect(adaptSchema({ properties: { $top: STRING }, required: ["$top"], additionalProperties: false })).toEqual({
    type: "object",
    properties: {},
    description: '"$top" is a required argument too, with the schema {"type":"string"}.',
  });
});

test.each<JsonObject>([STRING, { oneOf: [STRING] }, { $ref: "#/missing" }, { description: "x".repeat(2e6) }])(
  "a schema with no usable form throws (%#)",
  (schema) => {
    expect(() => adaptSchema(schema)).toThrow(/^its schema/);
  },
);

test.each([
  ["doubling", 60, (n: number) => [n + 1, n + 1]],
  ["fully connected", 40, () => Array.from({ length: 40 }, (_, n) => n)],
  ["chained", 5000, (n: number) => [n + 1]],
])("%s references expand to a bounded size", (_, count, targets) => {
  const define = (n: number) => ({
    type: "object",
    properties: Object.fromEntries(targets(n).map((to, key) => [`p${key}`, { $ref: `#/$defs/${to}` }])),
  });
  const $defs = [...Array.from({ length: count }, (__, n) => define(n)), STRING];
  const schema = { $ref: "#/$defs/0", $defs: Object.fromEntries($defs.entries()) };
  const adapted = adaptSchema(schema);
  expect(adapted).toHaveProperty("properties.p0.type", "object");
  expect(JSON.stringify(adapted).length).toBeLessThan(JSON.stringify(schema).length + 50_000);
});

test("any schema adapts to a form that is accepted, and that allows whatever the original allows", async () => {
  const name = fc.constantFrom("a", "b", "c d");
  const ref = fc.constantFrom({ $ref: "#/$defs/d" }, { $ref: "#" });
  const { object } = fc.letrec<{ any: JsonObject; object: JsonObject }>((tie) => ({
    any: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom<JsonObject>(STRING, { type: "number" }, { type: "array" }, { type: ["array", "null"] }, {}),
      ref,
      fc.record({ type: fc.constant("array"), items: tie("any") }),
      tie("object"),
    ),
    object: fc.record(
      {
        type: fc.constant("object"),
        properties: fc.dictionary(name, tie("any")),
        required: fc.uniqueArray(name, { maxLength: 1 }),
        additionalProperties: fc.boolean(),
      },
      { requiredKeys: [] },
    ) as fc.Arbitrary<JsonObject>,
  }));
  const combination = fc.dictionary(
    fc.constantFrom("allOf", "anyOf", "oneOf"),
    fc.array(object, { minLength: 1, maxLength: 3 }),
  );
  const value = fc.dictionary(
    name,
    fc.oneof(fc.constantFrom("x", 1, null, [], ["x"]), fc.dictionary(name, fc.constantFrom("x", 1, {}))),
  );
  const allows = (schema: JsonObject, input: unknown) =>
    new Validator(structuredClone(schema), "2020-12").validate(input).valid;
  await fc.assert(
    fc.property(object, combination, object, fc.array(value, { minLength: 10 }), (root, combined, d, inputs) => {
      const schema = JSON.parse(JSON.stringify({ ...root, ...combined, $defs: { d } }));
      const adapted = adaptSchema(schema);
      checkSchema("t", adapted, { acceptsRefs: false });
      expect(inputs.filter((input) => allows(schema, input) && !allows(adapted, input))).toEqual([]);
    }),
    { seed: 14, numRuns: 150 },
  );
});
