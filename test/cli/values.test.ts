import { stripVTControlCharacters } from "node:util";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { answerFrom } from "../../src/cli/options.ts";
import { summaryRow } from "../../src/cli/terminal/calls.ts";
import { parseAmount, parseDuration } from "../../src/cli/values.ts";
import type { Wait } from "../../src/index.ts";

const SEEDED = { seed: 20_260_301, numRuns: 300 };
const SECONDS = { s: 1, m: 60, h: 60 * 60, d: 24 * 60 * 60, w: 7 * 24 * 60 * 60 };
const parts = fc.array(fc.tuple(fc.nat(9999), fc.constantFrom(...Object.entries(SECONDS))), { minLength: 1 });
const spell = (duration: [number, [string, number]][]) => duration.map(([count, [unit]]) => count + unit).join("");

test("a duration is the sum of its parts", async () => {
  const property = fc.asyncProperty(parts, async (duration) => {
    const seconds = duration.reduce((sum, [count, [, each]]) => sum + count * each, 0);
    expect(parseDuration(spell(duration))).toBe(seconds * 1000);
  });
  await fc.assert(property, SEEDED);
});

test("a duration with anything else in it is refused, not read in part", async () => {
  const property = fc.asyncProperty(
    parts,
    fc.nat(),
    fc.constantFrom("-", " ", "x", "M", "\n"),
    async (duration, at, junk) => {
      const text = spell(duration);
      const cut = at % (text.length + 1);
      expect(() => parseDuration(text.slice(0, cut) + junk + text.slice(cut))).toThrow("with a unit");
    },
  );
  await fc.assert(property, SEEDED);
  for (const text of ["", "30", "1ms", `${"9".repeat(400)}d`]) expect(() => parseDuration(text)).toThrow("with a unit");
});

test.each(["", "-1", "1e3", "0x10", "Infinity", "1,5"])("%j is not an amount", (text) => {
  expect(() => parseAmount(text)).toThrow("must be a number");
});

test("an answer is JSON unless it is plain text or the question asks for text", () => {
  const asksForText = { kind: "question", schema: { type: "string" } } as unknown as Wait;
  const answers = ["42", "true", "007", "yes please", '"42"', "[1]"];
  expect(answers.map((text) => answerFrom(text, undefined))).toEqual([42, true, "007", "yes please", "42", [1]]);
  expect(answers.map((text) => answerFrom(text, asksForText))).toEqual([
    "42",
    "true",
    "007",
    "yes please",
    "42",
    "[1]",
  ]);
  expect(() => answerFrom("{broken", undefined)).toThrow("malformed");
});

test("a list of calls names what an action in a browser was aimed at", () => {
  const on = { origin: "https://example.com", role: "button", name: "Void\u001B[2J", document: "6bc5fe93942e" };
  const line = summaryRow({ tool: "browser_click", input: { ref: "e38", on } }, "x");
  expect(stripVTControlCharacters(line(120))).toMatch(
    /browser_click button "Void\\u001b\[2J" at https:\/\/example.com {"ref":"e38"}$/i,
  );
});
