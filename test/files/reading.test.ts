import { expect, test } from "vitest";
import { bytes, utf16be, utf16le, withFiles } from "./support.ts";

test("the pages of a long file add up to all of it", async () => {
  const lines = Array.from({ length: 9000 }, (_, index) => `é😀 line ${index} ${"x".repeat(index % 40)}`);
  const { call, say } = await withFiles({ long: lines.join("\r\n") });
  const seen = [];
  for (let offset = 1; offset;) {
    const { output } = await call("read_file", { path: "long", offset });
    seen.push(...output.lines);
    offset = output.nextOffset;
  }
  expect(seen).toEqual(lines);
  expect(await say("read_file", { path: "long", offset: 2, limit: 1 })).toBe(
    "2\té😀 line 1 x\n[The file goes on. Read from offset 3 for more.]",
  );
  expect(await say("read_file", { path: "long", offset: 9001 })).toContain("has only 9,000 lines");
});

test("a file reads and searches the same however it was saved", async () => {
  const text = `# ${"-".repeat(70)}\r\nolé\r\n`;
  const files = {
    crlf: text,
    bom: `\uFEFF${text}`,
    le: utf16le(`\uFEFF${text}`),
    be: utf16be(`\uFEFF${text}`),
    bare: utf16le(text),
  };
  const { call } = await withFiles(files);
  for (const path of Object.keys(files)) {
    expect((await call("read_file", { path })).output.lines, path).toEqual(text.trim().split("\r\n"));
  }
  expect((await call("grep", { pattern: "^olé$" })).output.matches).toHaveLength(5);
});

test("what is not plain text is shown, cut or refused, with the reason", async () => {
  const png = bytes("\x89PNG\r\n\x1a\n\0");
  const files = {
    empty: "",
    wide: `${"x".repeat(300_000)}\nnext`,
    blob: "\0\0\0\x01",
    picture: png,
    "huge.png": Buffer.concat([png], 4e6),
  };
  const { say, call } = await withFiles({ ...files, "dir/a": "" });
  const read = (path) => say("read_file", { path });
  expect(await read("empty")).toBe("[empty is empty.]");
  expect(await read("wide")).toBe(`1\t${"x".repeat(2000)} [rest of line left out]\n2\tnext`);
  expect(await read("blob")).toContain("is a binary file of 4 bytes");
  expect((await call("read_file", { path: "picture" })).output).toMatchObject({ mediaType: "image/png" });
  expect(await read("huge.png")).toContain("Make a smaller copy");
  expect(await read("dir")).toBe("a");
  expect(await read("missing")).toContain("does not exist");
});

test("glob and grep skip what git ignores, unless it is named, and look in nested repositories", async () => {
  const names = ["a.ts", "src/b.ts", "src/deep/c.js", "out/d.ts", "lib/e.ts", "ünï [x].ts"];
  const { say, git } = await withFiles({
    ".gitignore": "out/",
    ...Object.fromEntries(names.map((name) => [name, "one\nTwo\n"])),
  });
  git("init");
  git("init", "lib");
  expect(await say("glob", { pattern: "*.ts" })).toBe("a.ts\nlib/e.ts\nsrc/b.ts\nünï [x].ts");
  expect(await say("glob", { pattern: "src/**/*.{ts,js}" })).toBe("src/b.ts\nsrc/deep/c.js");
  expect(await say("glob", { pattern: "./src/*.ts" })).toBe("src/b.ts");
  expect(await say("glob", { pattern: "deep/*", path: "src" })).toBe("src/deep/c.js");
  expect(await say("glob", { pattern: "*", path: "out" })).toBe("out/d.ts");
  expect(await say("grep", { pattern: "^two", ignoreCase: true, glob: "*.js" })).toBe("src/deep/c.js:2:Two");
  expect(await say("grep", { pattern: "(?i)^two", glob: "*.js" })).toBe("src/deep/c.js:2:Two");
  expect(await say("grep", { pattern: "one", path: "out/d.ts" })).toBe("out/d.ts:1:one");
});

test("a search says when it is incomplete, and refuses a pattern that is broken or would never end", async () => {
  const { say, call } = await withFiles({
    many: "hit\n".repeat(300),
    slow: `${"a".repeat(60)}!`,
    large: `${"-\n".repeat(2 ** 20)}needle`,
    big: "x".repeat(21 * 2 ** 20),
  });
  const { output } = await call("grep", { pattern: "hit", path: "many" });
  expect([output.matches.length, output.complete]).toEqual([200, false]);
  expect(await say("grep", { pattern: "needle" })).toBe(
    "large:1048577:needle\n[Not searched: 1 file over 20 MB or unreadable.]",
  );
  expect(await say("grep", { pattern: "(" })).toContain("Put \\ before");
  expect(await say("grep", { pattern: "(a+)+$", path: "slow" })).toContain("takes too long");
});

test("grep keeps the order of files across batches, small and large", async () => {
  const names = Array.from({ length: 150 }, (_, index) => `f${1000 + index}`);
  const padding = (index) => (index % 50 === 7 ? "-\n".repeat(100_000) : "");
  const { call } = await withFiles(Object.fromEntries(names.map((name, index) => [name, `hit\n${padding(index)}`])));
  expect((await call("grep", { pattern: "hit" })).output.matches.map(({ path }) => path)).toEqual(names);
});
