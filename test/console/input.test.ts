import { expect, test } from "vitest";
import { defaultsOf } from "../../console/src/inbox/answer-form.ts";
import { haveNoPrice } from "../../console/src/spend/totals.ts";
import { fitsFields, roundingIn } from "../../console/src/ui/faithful.ts";
import { percent } from "../../console/src/ui/numbers.ts";
import { fieldsOf } from "../../src/display/fields.ts";

const SCHEMA = {
  type: "object",
  properties: { text: { type: "string" }, size: { type: "number" }, tags: { type: "array", items: { enum: ["a"] } } },
  required: ["tags"],
};

test("fields are offered only for a value that they show whole", () => {
  const fits = (value) => fitsFields(value, fieldsOf(SCHEMA));
  const plain = [{}, { text: "a\n\tb", size: 1, tags: ["a"] }, { text: "a\r\nb\r\n" }];
  const odd = [
    { text: "a\r\nb\n" },
    { text: "a\rb" },
    { text: "a\u202eb" },
    { more: 1 },
    { size: "1" },
    { tags: ["b"] },
  ];
  expect(plain.filter(fits)).toEqual(plain);
  expect(odd.filter(fits)).toEqual([]);
});

test("a number that parsing would round is refused", () => {
  expect(roundingIn('{"id":1234567890123456789}')).toMatch(/^1234567890123456789 /);
  expect(roundingIn("[1e999]")).toMatch(/^1e999 /);
  expect(roundingIn('["\\"1234567890123456789", 1234567890123456800, 1e21, 0.10, -0]')).toBe("");
});

test("an answer starts as a value of its type, and no box ticked is an empty list", () => {
  expect(defaultsOf(SCHEMA)).toEqual({ tags: [] });
  expect(defaultsOf({ type: "array" })).toEqual([]);
});

test("a figure is never rounded to all, to none or to free", () => {
  expect([0, 0.001, 0.5, 0.999, 1].map(percent)).toEqual(["0%", "<1%", "50%", "99%", "100%"]);
  expect([0, 1].map((unpriced) => haveNoPrice([{ usd: 0, unpriced }]))).toEqual([false, true]);
});
