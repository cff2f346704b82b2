import * as fc from "fast-check";
import { expect, test } from "vitest";
import { commandsCover, narrowCommands } from "../../src/policies/standing-commands.ts";

test.each([
  ["git commit -m 'a b'", ["git commit *"]],
  ["git add . && git commit -m x 2>&1", ["git add *", "git commit *"]],
  ["gh pr view 12", ["gh pr view *"]],
  ["git -c core.pager=less log", ["git -c core.pager=less log"]],
  ["npm run build", ["npm run build"]],
  ["rm build", ["rm build"]],
  ["sudo git commit", ["sudo git commit"]],
  ["CI=1 npm test", ["CI=1 npm test"]],
  ["echo '*' > out.txt", ["echo '*' > out.txt"]],
  ["bash -c 'ls; pwd'", ["bash -c 'ls; pwd'"]],
  ["rm *.log", undefined],
  ["$PROGRAM go", undefined],
  ["git log > $OUT", undefined],
  ["echo 'open", undefined],
  ["", undefined],
  [["ls"], undefined],
])("%j is narrowed to %j", async (command, patterns) => {
  expect(await narrowCommands({ command })).toEqual(patterns);
});

const quote = (word) => `'${word.replaceAll("'", "'\\''")}'`;

test("any literal command gets a pattern that covers it, and no more words", async () => {
  const word = fc.string({ unit: fc.constantFrom(..."ab *'\"\\$()<>|;&\n#=é".split("")) });
  const property = fc.asyncProperty(fc.array(word, { maxLength: 5 }), async (words) => {
    const command = ["tool", ...words.map(quote)].join(" ");
    const patterns = await narrowCommands({ command });
    expect(await commandsCover(patterns, { command })).toBe(true);
    for (const more of [`${command} x`, `${command}x`, `${command}; x`, `${command} > x`])
      expect(await commandsCover(patterns, { command: more })).toBe(false);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("no line makes it throw", async () => {
  const pieces = fc.constantFrom(
    "git ",
    "add ",
    "x",
    " ",
    "'",
    '"',
    "$(",
    ")",
    ">",
    "<",
    "&",
    "|",
    "2",
    "{a}",
    "*",
    "=",
    "\\",
    "\n",
  );
  const property = fc.asyncProperty(fc.string({ unit: pieces }), async (command) => {
    const patterns = await narrowCommands({ command });
    expect(patterns === undefined || (await commandsCover(patterns, { command }))).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});
