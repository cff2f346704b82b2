import { existsSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { hasProgram } from "../support/programs.ts";
import { utf16le, withFiles } from "./support.ts";

test("writes, moves and deletions ask nothing, and are undone", async () => {
  const { call, runtime, read, root } = await withFiles({ "dir/a": "a", b: "b" });
  const runs = [
    await call("write_file", { path: "new/deep/c", content: "c" }),
    await call("move_file", { from: "dir", to: "other/dir" }),
    await call("move_file", { from: "new/deep/c", to: "b", overwrite: true }),
    await call("delete_file", { path: "other", recursive: true }),
  ];
  expect([runs.map(({ status }) => status), read("b")]).toEqual([["done", "done", "done", "done"], "c"]);
  for (const { id } of runs.toReversed()) expect((await runtime.undo(id)).undo.notReversed).toEqual([]);
  expect([readdirSync(root).toSorted(), read("dir/a"), read("b")]).toEqual([[".fairlead", "b", "dir"], "a", "b"]);
});

test("a move or a deletion that would take more than was said is refused", async () => {
  const { say } = await withFiles({ "dir/a": "a", b: "b" });
  expect(await say("move_file", { from: "b", to: "dir/a" })).toContain("Set `overwrite`");
  expect(await say("move_file", { from: "b", to: "dir" })).toContain("is a folder");
  expect(await say("move_file", { from: "dir", to: "dir/in" })).toContain("into itself");
  expect(await say("delete_file", { path: "dir" })).toContain("Set `recursive`");
});

test.each([
  ["write_file", { path: "data/rows", content: "" }],
  ["edit_file", { path: "data/rows", oldText: "rows", newText: "" }],
  ["delete_file", { path: "data", recursive: true }],
  ["move_file", { from: "mine", to: "data/rows", overwrite: true }],
])("%s asks before it destroys a file that no checkpoint covers, and undo lists that", async (tool, input) => {
  const { call, runtime, read } = await withFiles({ ".gitignore": "data/", "data/rows": "rows", mine: "mine" });
  const { id, waits } = await call(tool, input);
  expect(waits[0].reason).toContain("data is ignored by git, so no checkpoint covers it");
  expect(read("data/rows")).toBe("rows");
  expect((await runtime.approve(waits[0].id)).status).toBe("done");
  expect((await runtime.undo(id)).undo.notReversed).toMatchObject([{ reason: expect.stringMatching(/^data/) }]);
  expect(read("mine")).toBe("mine");
});

test("a large file, a nested repository and git's own files ask too, and a new ignored file does not", async () => {
  const { say, git } = await withFiles({ ".gitignore": "*.log", big: Buffer.alloc(21 * 2 ** 20), "lib/a": "a" });
  git("init");
  git("init", "lib");
  expect(await say("delete_file", { path: "big" })).toMatch(/^waiting: .*larger than 20 MB/);
  expect(await say("delete_file", { path: "lib/a" })).toMatch(/^waiting: .*nested git repository/);
  expect(await say("delete_file", { path: ".git/HEAD" })).toMatch(/^waiting: /);
  expect(await say("write_file", { path: "new.log", content: "" })).toMatch(/^Created/);
});

test("an approval shows the diff", async () => {
  const { call } = await withFiles({ a: "1\n2\n", wide: utf16le("\uFEFF1\n") }, { policy: { default: "ask" } });
  const preview = async (tool, input) => (await call(tool, input)).waits[0].preview;
  expect(await preview("edit_file", { path: "a", oldText: "2", newText: "3" })).toBe(
    "--- a/a\n+++ b/a\n@@ -1,2 +1,2 @@\n 1\n-2\n+3\n",
  );
  expect(await preview("edit_file", { path: "wide", oldText: "1", newText: "2" })).toContain("\n-1\n+2\n");
  expect(await preview("write_file", { path: "b", content: "new\n" })).toMatch(/^--- \/dev\/null\n[^]*\+new\n$/);
  expect(await preview("delete_file", { path: "a" })).toContain("\n-1\n-2\n");
  expect(await preview("move_file", { from: "a", to: "b" })).toBe("rename from a\nrename to b\n");
});

test("broken syntax blocks a write, and sound syntax of any dialect does not", async () => {
  const { say, at } = await withFiles();
  const broken = {
    "a.json": '{\n"a": 1,\n}',
    "a.yaml": "a: 1\nb: [\n",
    "a.js": "let a;\nif (",
    "a.mjs": "1;\nreturn }",
    "a.ts": "1;\nlet a: = 1",
  };
  for (const [name, content] of Object.entries(broken)) {
    expect(await say("write_file", { path: `new/${name}`, content })).toMatch(
      /not written.*syntax error at line [23], column \d/,
    );
  }
  expect(existsSync(at("new"))).toBe(false);
  const sound = {
    "tsconfig.json": '// Note\n{ "a": 1, }',
    "marked.json": "\uFEFF{}\r\n",
    "stack.yml": "a: !Ref b\n---\nc: ${{ d }}",
    "chart.yaml": "{{- if .a }}\nb: [",
    "a.cjs": "#!/usr/bin/env node\nreturn",
    "view.js": "export const a = <b>c</b>;",
    "module.js": 'import a from "a" with { type: "json" };\nawait a;',
    "a.ts":
      "enum A { B }\nnamespace N { export let a = 1 }\n@d class C { constructor(private a: A) {} }\nlet b = <A>c;",
    "a.d.ts": "export const a: number;\nexport function f(): void;",
  };
  for (const [path, content] of Object.entries(sound)) {
    expect(await say("write_file", { path, content })).toMatch(/^Created \S+ \(\d+ bytes\)\.$/);
  }
});

test("a file that was already broken can be mended in steps", async () => {
  const { say } = await withFiles({ "a.json": "{a, b}" });
  expect(await say("edit_file", { path: "a.json", oldText: "a", newText: '"a": 1' })).toContain(
    "[Warning: there is still a syntax error",
  );
});

test("a new secret or dangerous call warns, by line, and is written", async () => {
  const { say, read } = await withFiles({ "a.py": "eval(old)\n" });
  const newText = 'password = "made-up-123"\ntoken = os.environ["TOKEN"]\nrun(line, shell=True)\n';
  expect((await say("edit_file", { path: "a.py", afterLine: 1, newText })).split("\n").slice(1)).toEqual([
    expect.stringContaining("line 2 seems to hold a hard-coded secret"),
    expect.stringContaining("line 4 passes text to a shell"),
  ]);
  expect(read("a.py")).toContain(newText);
});

test.runIf(hasProgram("bwrap", "apt-get install bubblewrap"))(
  "a configured check that fails puts the file back",
  async () => {
    const fileChecks = { "*.txt": '! grep -Hn TODO "$1"' };
    const { say, read } = await withFiles({ "docs/a.txt": "a\r\n" }, { builtins: { fileChecks } });
    expect(await say("edit_file", { path: "docs/a.txt", oldText: "a", newText: "TODO" })).toMatch(
      /put back[^]*a\.txt:1:TODO/,
    );
    expect(read("docs/a.txt")).toBe("a\r\n");
    expect(await say("write_file", { path: "a.md", content: "TODO" })).toMatch(/^Created/);
  },
);
