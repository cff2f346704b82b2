import { Validator } from "@cfworker/json-schema";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import type { JsonObject } from "../../src/index.ts";
import { adaptSchema } from "../../src/models/schema/adapt.ts";
import { ANTHROPIC_STRICT, OPENAI_STRICT, strictOutput, strictSchema } from "../../src/models/schema/strict.ts";
import { checkStrictSchema } from "../../src/testing/fakes/rules.ts";

const name = fc.constantFrom("a", "b");
const leaf = fc.constantFrom<JsonObject>(
  { type: "string" },
  { type: "integer", minimum: 1 },
  { type: ["string", "null"], maxLength: 1 },
  { type: "string", enum: ["x"] },
  {},
);
const { object: schemas } = fc.letrec<{ object: JsonObject; any: JsonObject }>((tie) => ({
  object: fc
    .tuple(
      fc.dictionary(name, tie("any"), { noNullPrototype: true }),
      fc.boolean(),
      fc.constantFrom<JsonObject>({ additionalProperties: false }, { additionalProperties: false }, {}),
    )
    .map(([properties, isRequired, rest]) => ({
      type: "object",
      properties,
      required: isRequired ? Object.keys(properties) : [],
      ...rest,
    })),
  any: fc.oneof(
    { maxDepth: 2 },
    leaf,
    leaf,
    tie("object"),
    tie("any").map((items) => ({ type: "array", items })),
    fc.tuple(fc.constantFrom("anyOf", "oneOf"), leaf, leaf).map(([keyword, ...options]) => ({ [keyword]: options })),
  ),
}));
const scalar = fc.constantFrom("x", "yy", 0, 1, null, []);
const values = fc.dictionary(fc.constantFrom("a", "b", "c"), fc.oneof(scalar, fc.dictionary(name, scalar)));

test.each([
  ["OpenAI", OPENAI_STRICT],
  ["Anthropic", ANTHROPIC_STRICT],
])("a strict form for %s is accepted, and rules out no arguments that the tool takes", async (_, rules) => {
  let checked = 0;
  const property = fc.property(schemas, fc.array(values, { minLength: 20 }), (schema, samples) => {
    const strict = strictSchema(adaptSchema(schema), rules);
    if (!strict) return;
    expect(checkStrictSchema("It", strict.schema, ["maxLength"], rules.allowsOptional)).toEqual({
      optionals: strict.optionals,
      unions: strict.unions,
    });
    const [original, decoded] = [schema, strict.schema].map((each) => new Validator(structuredClone(each)));
    for (const sample of samples.filter((each) => original!.validate(each).valid)) {
      checked++;
      expect(decoded!.validate(sample).valid).toBe(true);
    }
  });
  await fc.assert(property, { seed: 6, numRuns: 800 });
  expect(checked).toBeGreaterThan(100);
});

test.each<JsonObject>([
  { type: "array", items: { type: "string" } },
  { type: "object" },
  { type: "object", properties: { a: { type: "string" } }, required: ["a"], additionalProperties: { type: "string" } },
  { type: "object", properties: { a: { $ref: "#" } } },
  { type: "object", properties: { a: { $ref: "https://schemas.invalid/a" } } },
  {
    type: "object",
    properties: { a: { type: "string" }, "first name": { type: "string" } },
    required: ["a", "first name"],
    additionalProperties: false,
  },
  { type: "object", anyOf: [{ properties: { a: { type: "string" } } }, { additionalProperties: { type: "number" } }] },
])("the answer %j gets no format, which would rule out good answers", (output) => {
  expect(strictOutput(output, ANTHROPIC_STRICT)).toBeUndefined();
});
