import { chmodSync, statSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { applyEdit } from "../../src/tools/files/edit.ts";
import { bytes, utf16be, utf16le, withFiles } from "./support.ts";

const swap = (oldText, newText, more = {}) => ({ oldText, newText, ...more });

test.each([
  [
    "F36: CRLF and dollar signs",
    "one\r\ntwo\r\nthree\r\n",
    swap("one\ntwo", "one\n$& $$2"),
    "one\r\n$& $$2\r\nthree\r\n",
  ],
  ["F37: bytes that are not UTF-8", "n=1\n# ol\xE9\n", swap("n=1", "n=2"), "n=2\n# ol\xE9\n"],
  ["mixed endings", "a\r\nb\nc\r\nd", swap("a\nb\nc\nd", "a\nB\nc\nD"), "a\r\nB\nc\r\nD"],
  ["endings that are spelled out", "a\r\nb\r\n", swap("a\r\n", "a\n"), "a\nb\r\n"],
  ["a byte order mark", "\xEF\xBB\xBFa\r\n", { afterLine: 0, newText: "é" }, "\xEF\xBB\xBF\xC3\xA9\r\na\r\n"],
  ["no last newline", "a\r\nb", { afterLine: 2, newText: "c" }, "a\r\nb\r\nc"],
  ["every occurrence", "a.a\r\nab", swap("a", "$1\n", { replaceAll: true }), "$1\r\n.$1\r\n\r\n$1\r\nb"],
  ["UTF-16", utf16le("\uFEFFé\r\nb😀"), swap("é\nb", "è\nx\nb"), utf16le("\uFEFFè\r\nx\r\nb😀")],
  ["big-endian UTF-16 with no mark", utf16be("name=1\n"), swap("1", "2"), utf16be("name=2\n")],
])("an edit keeps %s", async (_, before, edit, after) => {
  const { say, read, at } = await withFiles({ file: bytes(before) });
  chmodSync(at("file"), 0o751);
  expect(await say("edit_file", { path: "file", ...edit })).toMatch(/^Changed file/);
  expect([read("file"), statSync(at("file")).mode & 0o777]).toEqual([bytes(after).toString("latin1"), 0o751]);
});

test.each([
  ["x\nx\n", swap("x", "y"), "occurs 2 times in file, first at lines 1, 2"],
  ["aaa", swap("aa", "b"), "occurs 2 times"],
  ["a\n\tb  c\n", swap("  b c", "y"), "differs only in white space from the text near line 2"],
  ["ol\xE9", swap("ol\uFFFD", "y"), "bytes that are not UTF-8"],
  ["a\n", { afterLine: 2, newText: "b" }, "only 1 line"],
  ["a\n", swap("", "b"), "Give either"],
  ["a\0\0b", swap("a", "b"), "binary"],
  [utf16le("\uFEFFa\uD800"), swap("a", "b"), "damaged UTF-16"],
])("an edit of %j that cannot be made says why, and changes nothing", async (before, edit, why) => {
  const { say, read } = await withFiles({ file: bytes(before) });
  expect(await say("edit_file", { path: "file", ...edit })).toContain(why);
  expect(read("file")).toBe(bytes(before).toString("latin1"));
});

test("whatever a file holds, an edit changes only the bytes that it names", async () => {
  const noise = fc.string({
    unit: fc.constantFrom("a", "\n", "\r", "\r\n", "\xE9", "\xFF", "\xC3\xA9", "\xEF\xBB\xBF"),
  });
  const words = fc.string({ unit: fc.constantFrom("b", " ", "$&", "$1", "\\", "é", "😀") });
  const lines = fc.array(fc.tuple(words, fc.constantFrom("\n", "\r\n")), { maxLength: 5 });
  await fc.assert(
    fc.property(noise, lines, words, words, noise, (head, context, from, to, tail) => {
      const asSaved = context.flat().join("");
      const asShown = asSaved.replaceAll("\r", "");
      const file = (word) => Buffer.concat([bytes(head), Buffer.from(`<${asSaved}${word}${asSaved}>`), bytes(tail)]);
      const shown = (word) => `<${asShown}${word}${asShown}>`;
      // The brackets make the changed line unlike its neighbours.
      const [old, next] = [`[${from}]`, `{${to}}`];
      expect(applyEdit(file(old), { path: "file", ...swap(shown(old), shown(next)) })).toEqual(file(next));
    }),
    { seed: 36, numRuns: 2000 },
  );
});
