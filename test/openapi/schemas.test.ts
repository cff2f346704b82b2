import * as fc from "fast-check";
import { expect, test } from "vitest";
import { validator } from "../../src/core/schema/schema.ts";
import { adaptSchema } from "../../src/models/schema/adapt.ts";
import { checkSchema } from "../../src/testing/fakes/rules.ts";
import { content, list, ref, single, STRING } from "./support.ts";

async function toolWith(properties: object, schemas = {}) {
  const { tools, warnings } = await list(
    single("POST /", { requestBody: content({ properties }) }, { components: { schemas } }),
  );
  const schema = tools.api__op?.inputSchema;
  return { schema, warnings, accepts: (input) => validator(schema)(input).problem === undefined };
}

test("the 3.0 dialect becomes JSON Schema", async () => {
  const { schema } = await toolWith(
    {
      a: { type: "string", enum: ["x"], nullable: true, xml: { name: "A" }, "x-note": 1 },
      b: { type: "number", minimum: 0, exclusiveMinimum: true, maximum: 9, exclusiveMaximum: false },
      c: { nullable: true, description: "C", allOf: [ref("C")] },
      d: { type: "number", exclusiveMinimum: 1, required: true, maximum: "9", multipleOf: "n/a" },
      nullable: { type: "string", example: "2030-01" },
    },
    { C: STRING },
  );
  expect(schema.properties).toEqual({
    a: { type: ["string", "null"], enum: ["x", null] },
    b: { type: "number", exclusiveMinimum: 0, maximum: 9 },
    c: { description: "C", anyOf: [{ allOf: [STRING] }, { type: "null" }] },
    d: { type: "number", exclusiveMinimum: 1, maximum: 9 },
    nullable: { type: "string", examples: ["2030-01"] },
  });
});

test("what only the server sets is neither offered nor required, wherever it is declared", async () => {
  const schemas = {
    Id: { ...STRING, readOnly: true },
    Base: { properties: { id: ref("Id"), name: STRING }, required: ["id"] },
    Pet: { allOf: [ref("Base"), { required: ["id", "name"] }] },
  };
  const { schema, accepts } = await toolWith({ created: { readOnly: true }, pet: ref("Pet") }, schemas);
  expect(JSON.stringify(schema)).not.toMatch(/"id"|created/);
  expect([accepts({ pet: { name: "a" } }), accepts({ pet: {} })]).toEqual([true, false]);
});

test("shared and recursive schemas go in $defs, one used once is in place, and an unused one is absent", async () => {
  const Node = { type: "object", properties: { next: ref("Node"), size: ref("Size") } };
  const schemas = { Node, Size: { type: "integer" }, Name: STRING, Unused: STRING };
  const { schema, accepts } = await toolWith({ root: ref("Node"), a: ref("Name"), b: ref("Name") }, schemas);
  expect(schema.$defs).toEqual({
    Node: { type: "object", properties: { next: { $ref: "#/$defs/Node" }, size: { type: "integer" } } },
    Name: STRING,
  });
  expect(accepts({ root: { next: { next: { size: "big" } } } })).toBe(false);
});

test("forty levels of doubled references stay small", async () => {
  const level = (index: number) => [`L${index}`, { properties: { a: ref(`L${index + 1}`), b: ref(`L${index + 1}`) } }];
  const schemas = { ...Object.fromEntries(Array.from({ length: 40 }, (_, index) => level(index))), L40: STRING };
  expect(JSON.stringify((await toolWith({ top: ref("L0") }, schemas)).schema).length).toBeLessThan(4000);
});

test("a chain of inclusions past the limit is refused", async () => {
  const links = Array.from({ length: 2000 }, (_, index) => [`L${index}`, { allOf: [ref(`L${index + 1}`)] }]);
  const { warnings } = await toolWith({ top: ref("L0") }, { ...Object.fromEntries(links), L2000: STRING });
  expect(warnings).toEqual([expect.stringContaining("more than 100 levels deep")]);
});

test("children that include the parent which lists them can be checked", async () => {
  const child = (field: string) => ({ allOf: [ref("Pet"), { properties: { [field]: STRING }, required: [field] }] });
  const Pet = {
    properties: { kind: STRING },
    required: ["kind"],
    oneOf: [ref("Cat"), ref("Dog")],
    discriminator: { propertyName: "kind" },
  };
  const { accepts } = await toolWith({ pet: ref("Pet") }, { Pet, Cat: child("purr"), Dog: child("bark") });
  expect([{ kind: "Cat", purr: "" }, { kind: "Cat" }, { purr: "" }].map((pet) => accepts({ pet }))).toEqual([
    true,
    false,
    false,
  ]);
});

test("any graph of schemas gives a tool that can be offered and checked, or one warning", async () => {
  const names = ["A", "B", "C"];
  const { schema } = fc.letrec((tie) => ({
    schema: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(STRING, ...names.map(ref)),
      fc.record(
        {
          type: fc.constantFrom("object", "array", "string"),
          nullable: fc.boolean(),
          readOnly: fc.boolean(),
          properties: fc.dictionary(fc.constantFrom("x", "y"), tie("schema")),
          items: tie("schema"),
          ...Object.fromEntries(
            ["allOf", "oneOf", "anyOf"].map((key) => [key, fc.array(tie("schema"), { minLength: 1, maxLength: 2 })]),
          ),
          not: tie("schema"),
        },
        { requiredKeys: [] },
      ),
    ),
  }));
  const graph = fc.record(Object.fromEntries(names.map((name) => [name, schema])));
  const property = fc.asyncProperty(graph, async (schemas) => {
    const made = await toolWith({ a: ref("A"), b: STRING }, schemas);
    expect(made.warnings.join()).toMatch(made.schema ? /^$/ : /includes itself|only to other/);
    if (!made.schema) return;
    checkSchema("op", adaptSchema(made.schema), { acceptsRefs: false });
    made.accepts({ a: { x: [{ y: "z" }] } });
    expect(made.accepts({ b: "text" })).toBe(true);
  });
  await fc.assert(property, { seed: 5, numRuns: 200 });
});
