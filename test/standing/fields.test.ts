import * as fc from "fast-check";
import { expect, test } from "vitest";
import { describeField, fieldsOf } from "../../src/display/fields.ts";

const text = { type: "string" };

test.each([
  { type: "integer" },
  { type: "object", properties: {} },
  { type: "object", properties: { a: text, b: { type: "object" } } },
  { type: "object", properties: { a: { type: "array", items: text } } },
  { type: "object", properties: { a: text }, required: ["b"] },
  { type: "object", properties: { a: text }, oneOf: [{ required: ["a"] }] },
])("%j is not a form", (schema) => {
  expect(fieldsOf(schema)).toBeUndefined();
});

test("whatever a field's schema holds, it is described or the form is turned down", async () => {
  const keys = fc.constantFrom("type", "enum", "enumNames", "oneOf", "anyOf", "items", "default", "title", "format");
  const values = fc.oneof(fc.constantFrom("string", "array", "boolean", "number"), fc.jsonValue({ maxDepth: 2 }));
  const property = fc.property(fc.dictionary(keys, values), (a) => {
    const described = fieldsOf({ type: "object", properties: { a } })?.map(describeField) ?? ["a ("];
    expect(described).toEqual([expect.stringMatching(/^a \(/)]);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
