import * as fc from "fast-check";
import width from "fast-string-width";
import { expect, test } from "vitest";
import { row } from "../../src/cli/terminal/layout.ts";
import { WordWrapper } from "../../src/cli/terminal/word-wrap.ts";
import { escapeLine, escapeText, showJson, StreamEscaper } from "../../src/display/escape.ts";
import { shop } from "./project.ts";

const SEEDED = { seed: 20_260_301, numRuns: 500 };
const CONTROLS = ["\0", "\u0007", "\b", "\r", "\u001b", "\u007f", "\u0085", "\u009b", "\u202e", "\u2066", "\u2028"];
const INVISIBLES = ["\u200b", "\u200d", "\u00ad", "\u00a0", "\u3164", "\ufeff", "\u{e0041}"];
const unit = fc.constantFrom(...CONTROLS, ...INVISIBLES, "\n", "\t", "\\", '"', "[2J", "😀", "日", "\ud83d", "\ude00");
const text = fc.string({ unit: fc.oneof(unit, fc.string({ unit: "binary", minLength: 1, maxLength: 1 })) });
const foundIn = (output: string, characters: string[]) => characters.filter((each) => output.includes(each));

test("prose loses its controls, wherever a stream happens to be cut", async () => {
  const property = fc.asyncProperty(text, fc.nat(), async (whole, position) => {
    expect(foundIn(escapeText(whole), CONTROLS)).toEqual([]);
    expect(escapeText(whole).isWellFormed()).toBe(true);
    const cut = position % (whole.length + 1);
    const escaper = new StreamEscaper();
    expect(escaper.push(whole.slice(0, cut)) + escaper.push(whole.slice(cut)) + escaper.end()).toBe(escapeText(whole));
  });
  await fc.assert(property, SEEDED);
});

test("prose keeps its lines, tabs, scripts and emoji", () => {
  const prose = "naïve\n\t日本語 👩‍👩‍👧 ❤️ می‌خواهم";
  expect(escapeText(prose)).toBe(prose);
});

test("JSON hides nothing, and parses to the same value", async () => {
  const property = fc.asyncProperty(text, text, async (key, value) => {
    const json = showJson([{ [key]: value }], 2);
    expect(foundIn(json, [...CONTROLS, ...INVISIBLES])).toEqual([]);
    expect(JSON.parse(json)).toEqual([{ [key]: value }]);
  });
  await fc.assert(property, SEEDED);
});

test("a row is one line that fits the terminal", async () => {
  const wide = fc.string({
    unit: fc.oneof(unit, fc.constantFrom("a", " ", "日本語", "👩‍👩‍👧")),
    maxLength: 60,
    size: "max",
  });
  const property = fc.asyncProperty(wide, wide, fc.integer({ min: 20, max: 100 }), async (title, detail, columns) => {
    const line = row("✓ ", escapeLine(title), escapeLine(detail), "1.2s")(columns);
    expect(foundIn(line, ["\n", "\t", ...INVISIBLES])).toEqual([]);
    expect(width(line)).toBeLessThan(columns);
  });
  await fc.assert(property, SEEDED);
});

test("streamed prose breaks between words, however it is cut, and code does not", () => {
  const reply = "one two three 日本語 four\n```\nnpm run build --silent\n```\nfive six seven";
  for (const size of [1, 3, 100]) {
    const wrapper = new WordWrapper(() => 12);
    const pieces = reply.match(new RegExp(`.{1,${size}}`, "gs"))!;
    expect(pieces.map((piece) => wrapper.push(piece)).join("") + wrapper.end()).toBe(
      "one two\nthree 日本語\nfour\n```\nnpm run build --silent\n```\nfive six\nseven",
    );
  }
});

test("nothing that a model, a tool or a person wrote reaches either stream raw", async () => {
  const hostile = `<${CONTROLS.join("")}[2J>`;
  const order = hostile + INVISIBLES.join("");
  const calls = [
    { tool: "echo", input: { text: hostile } },
    { tool: "complain", input: { text: hostile } },
    { tool: hostile },
    { tool: "refund", input: { order } },
  ];
  const { project } = await shop([{ text: hostile, calls }, hostile]);
  const argument = hostile.replace("\0", "");
  const waiting = await project.run("run", argument);
  const listed = await project.run("waits");
  const outputs = [waiting, listed, await project.run("deny", "last", "--reason", argument)];
  for (const args of [["show", "last"], ["runs"], ["export"], ["show", argument], [argument], ["runs", "--json"]]) {
    outputs.push(await project.run(...args));
  }

  for (const { stdout, stderr } of outputs) {
    expect(foundIn(stdout + stderr, CONTROLS)).toEqual([]);
    expect(stdout + stderr).toContain("\\u001b");
  }
  expect(foundIn(waiting.stderr + listed.stdout, INVISIBLES)).toEqual([]);
  expect(JSON.parse(/"order": (".*")/.exec(listed.stdout)![1]!)).toBe(order);
  expect(outputs.at(-1)!.json).toMatchObject([{ text: hostile }]);
});
