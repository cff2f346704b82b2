import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readTasks } from "../../src/evals/index.ts";
import { isFull } from "../support/mode.ts";
import { tempFolder } from "../support/runs.ts";

function read(name, content, folder = tempFolder()) {
  writeFileSync(join(folder, name), content);
  return readTasks(join(folder, name));
}

const TASKS = [
  { id: "007", prompt: "Café, or tea; say\nwhich", expect: "1.10" },
  { id: "b", prompt: 'Say "hi"', check: "test -f a", notCalls: ["refund", "shell(git push *)"] },
];
const CSV =
  'id,prompt,expect,check,notCalls\n007,"Café, or tea; say\nwhich",1.10,,\nb,"Say ""hi""",,test -f a,"refund, shell(git push *)"\n';
const SHEET =
  'Tasks, March;;;;;\r\n;;;;;\r\nID;Prompt;Expected Answer;Check command;Must not call;Notes\r\n007;"Café, or tea; say\nwhich";1.10;;;hard\r\n;;;;;\r\n\r\n b ;"Say ""hi""";;test -f a;"refund\nshell(git push *)";\r\n;;;;;\r\n';

test.each([
  ["tasks.csv", "clean", CSV],
  ["tasks.csv", "from a spreadsheet", `\uFEFF${SHEET}`],
  ["tasks.CSV", "in Windows-1252", Buffer.from(`sep=;\r\n${SHEET}`, "latin1")],
  ["tasks.txt", "as Unicode text", Buffer.from(`\uFEFF${SHEET.replace(/;(?! say)/g, "\t")}`, "utf16le")],
  ["tasks.csv", "typed with spaces", CSV.replaceAll(',"', ', "').replace("id,prompt", "id, prompt")],
  ["tasks.csv", "with row numbers", CSV.replace("id,", ",id,").replace("007", "0,007").replace("\nb,", "\n1,b,")],
  [
    "tasks.jsonl",
    "clean",
    TASKS.map((task) => JSON.stringify(task))
      .join("\r\n\r\n")
      .replace('"1.10"', "1.10"),
  ],
  ["tasks.json", "as a list", JSON.stringify(TASKS, undefined, 1)],
  [
    "tasks.yaml",
    "clean",
    `- id: 007\n  Prompt: |-\n    Café, or tea; say\n    which\n  expected: 1.10\n- ${JSON.stringify(TASKS[1])}`,
  ],
])("%s, %s", async (name, _, content) => {
  expect(await read(name, content)).toEqual(TASKS);
});

test("a column that is like no key is passed over with one warning, if there is anyone to warn", async () => {
  const [folder, warnings] = [tempFolder(), []];
  await expect(read("t.csv", "prompt,expect,Owner\na,b,Dana\nc,d,Eli", folder)).rejects.toThrow("no such column");
  expect(await readTasks(join(folder, "t.csv"), { onWarning: (message) => warnings.push(message) })).toHaveLength(2);
  expect(warnings).toEqual([expect.stringContaining("`Owner`")]);
});

test("defaults, ids, folders and functions", async () => {
  const folder = tempFolder();
  mkdirSync(join(folder, "shop"));
  writeFileSync(join(folder, "checks.mjs"), "export const paid = () => true;");
  const yaml =
    "defaults: { fixture: shop, expect: a }\ntasks:\n- prompt: x\n- { prompt: y, expect: b, function: ./checks.mjs#paid }";
  expect(await read("tasks.yml", yaml, folder)).toEqual([
    { id: "task-1", prompt: "x", expect: "a", fixture: join(folder, "shop") },
    { id: "task-2", prompt: "y", expect: "b", fixture: join(folder, "shop"), function: expect.any(Function) },
  ]);
  await expect(read("t.csv", "prompt,function\nx,checks.mjs#payd", folder)).rejects.toThrow(
    /t.csv:2: .*Closest: `paid`/,
  );
});

test.each([
  ["t.csv", "Title\n\nid;promt;expect\na;b;c", /t.csv:3: `promt`: .*Closest: `prompt`/],
  ["t.csv", "id,prompt,expcet\na,b,c", /t.csv:1: `expcet`: .*Closest: `expect`/],
  ["t.csv", 'prompt,expect\n"a\nb",c\nd,e,f', /t.csv:4: Cell 3 .*quotes/],
  ["t.csv", 'prompt,expect\na,b\n"c,d\ne,f', /t.csv:3: A quoted cell/],
  ["t.csv", "id,prompt,expect\na,b,c\na,d,e", /t.csv:3: The id `a` is also at .*t.csv:2/],
  ["t.csv", "id,prompt,expect\na,,c", /t.csv:2: `prompt`: It is missing/],
  ["t.csv", "id,prompt,expect\na,b,", /t.csv:2: Nothing checks this task/],
  ["t.csv", "prompt,answer,expected\na,b,c", /both stand for `expect`/],
  ["t.csv", "prompt,expect,files\na,b,{x", /t.csv:2: `files`: The cell must hold JSON/],
  ["t.csv", "id,prompt,expect\n", /has no tasks/],
  ["t.csv", "1,2\n3,4", /No row names the columns/],
  ["t.yaml", "```yaml\n- prompt: a\n```", /code fence/],
  ["t.xlsx", "PK", /Save its sheet as CSV/],
  ["t.jsonl", '{"prompt":"a","expect":"b"}\n\n{"prompt":"a","chek":"b"}', /t.jsonl:3:15: `chek`: .*Closest: `check`/],
  ["t.jsonl", '{"prompt":"a","expect":"b"}\n{"prompt":', /t.jsonl:2:/],
  [
    "t.yaml",
    "- prompt: a\n  calls:\n    - tool: b\n      tmes: 1",
    /t.yaml:4:7: `calls\[0\].tmes`: .*Closest: `times`/,
  ],
  ["t.yaml", "- prompt: a\n  calls: []", /Nothing checks this task/],
  ["t.yaml", "- prompt: a\n  matches: '('", /t.yaml:2:3: `matches`/],
  ["t.yaml", "- prompt: a\n  notCalls: shell(rm", /t.yaml:2:3: .*closing bracket/],
  ["t.yaml", "- prompt: a\n  expect: b\n  fixture: gone", /t.yaml:3:3: `fixture`: There is no folder/],
  ["t.yaml", "- prompt: a\n  expect: b\n  files: { ../up: x }", /t.yaml:3:3: .*inside the workspace/],
  ["t.yaml", "task:\n- prompt: a", /t.yaml:1:1: .*Closest: `tasks`/],
])("a mistake in %s says where: %j", async (name, content, message) => {
  await expect(read(name, content)).rejects.toMatchObject({ code: "usage", message: expect.stringMatching(message) });
});

test("any cells come back from CSV, whatever the delimiter, and any text gives tasks or a usage error", async () => {
  const folder = tempFolder();
  const text = fc.string({ unit: fc.constantFrom(...'ab ,;\t|"\n:-{}[]é'.split("")), maxLength: 12 });
  const cell = text.map((inner) => `x${inner}x`);
  const rows = fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 3 });
  const roundTrip = fc.asyncProperty(rows, fc.constantFrom(",", ";", "\t"), async (pairs, delimiter) => {
    const quote = (value) =>
      /["\n]/.test(value) || value.includes(delimiter) ? `"${value.replaceAll('"', '""')}"` : value;
    const csv = [["My tasks"], [], ["prompt", "expect"], ...pairs]
      .map((row) => row.map(quote).join(delimiter))
      .join("\r\n");
    expect((await read("t.csv", csv, folder)).map((task) => [task.prompt, task.expect])).toEqual(pairs);
  });
  await fc.assert(roundTrip, { seed: 14, numRuns: isFull ? 1000 : 30 });

  const starts = { "t.csv": "prompt,expect\n", "t.yaml": "- prompt: ", "t.jsonl": '{"prompt":' };
  const noCrash = fc.asyncProperty(fc.constantFrom(...Object.entries(starts)), text, async ([name, start], rest) => {
    expect(
      await read(name, start + rest, folder).then(
        () => "usage",
        ({ code }) => code,
      ),
    ).toBe("usage");
  });
  await fc.assert(noCrash, { seed: 14, numRuns: isFull ? 1000 : 30 });
});

test("a guess at Windows-1252 is shown, and another alphabet's code page is refused", async () => {
  const sheet = (prompt) => Buffer.from(`id;prompt;expect\r\na;${prompt};x\r\n`, "latin1");
  await expect(read("tasks.csv", sheet("\xEF\xF0\xE8\xE2\xE5\xF2"))).rejects.toThrow(/:2: .*Save the file as UTF-8/);
  const [file, warnings] = [join(tempFolder(), "tasks.csv"), []];
  // "café" in Mac Roman.
  writeFileSync(file, sheet("a caf\x8E"));
  await readTasks(file, { onWarning: (message) => warnings.push(message) });
  expect(warnings).toEqual([expect.stringMatching(/:2: .*Windows-1252.*`cafŽ`/)]);
});
