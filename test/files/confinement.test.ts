import { execFileSync } from "node:child_process";
import { existsSync, linkSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { project } from "../workspace/support.ts";
import { withFiles } from "./support.ts";

const changes = (path) => [
  ["write_file", { path, content: "x" }],
  ["edit_file", { path, afterLine: 0, newText: "x" }],
  ["delete_file", { path, recursive: true }],
  ["move_file", { from: path, to: "moved" }],
  ["move_file", { from: "mine", to: path, overwrite: true }],
];
const reads = (path) => [
  ["read_file", { path }],
  ["list_files", { path }],
  ["glob", { path, pattern: "*" }],
  ["grep", { path, pattern: "." }],
];

async function expectEach(say, wanted, text) {
  for (const [tool, input] of wanted)
    expect(await say(tool, input), `${tool} ${JSON.stringify(input)}`).toContain(text);
}

test("no path and no link leads out of the workspace", async () => {
  const place = project(
    { mine: "mine", "../outside/secret": "secret", "../work-2/secret": "secret" },
    { folder: "work" },
  );
  const { say, at, top } = await withFiles({}, { place });
  symlinkSync("../outside", at("folder"));
  symlinkSync(`${top}/outside/secret`, at("file"));
  symlinkSync("../outside/new", at("dangling"));
  for (const path of ["../work-2/secret", `${top}/outside/secret`, "folder/secret", "folder/new/deep"]) {
    await expectEach(say, [...changes(path), ...reads(path)], "leads outside the workspace");
  }
  for (const path of ["file", "dangling"]) {
    await expectEach(say, [...changes(path).slice(0, 2), ...reads(path)], "leads outside the workspace");
  }
  expect(await say("grep", { pattern: "secret" })).toBe("[No line matches.]");
  expect(await say("glob", { pattern: "../**/secret" })).toBe("[No file matches.]");
  expect(await say("delete_file", { path: "folder", recursive: true })).toBe("Deleted folder.");
  linkSync(`${top}/outside/secret`, at("hard"));
  await say("write_file", { path: "hard", content: "x" });
  expect([readdirSync(`${top}/outside`), readFileSync(`${top}/outside/secret`, "utf8")]).toEqual([
    ["secret"],
    "secret",
  ]);
});

test("a link within the workspace is followed, and a loop, a pipe or a NUL is refused", async () => {
  const { say, at, read } = await withFiles({ real: "a" });
  symlinkSync("real", at("link"));
  symlinkSync("loop", at("loop"));
  execFileSync("mkfifo", [at("pipe")]);
  await say("edit_file", { path: "link", oldText: "a", newText: "b" });
  expect(read("real")).toBe("b");
  expect(await say("read_file", { path: "loop" })).toContain("ELOOP");
  expect(await say("read_file", { path: "pipe" })).toContain("is a pipe");
  expect(await say("read_file", { path: "a\0" })).toContain("NUL");
  expect(await say("write_file", { path: "real/below", content: "" })).toContain("ENOTDIR");
  expect(await say("grep", { pattern: "b" })).toBe("real:1:b");
});

test(".env, the store and hidden paths are out of sight, also behind a link", async () => {
  const place = project({
    mine: "mine",
    ".env": "KEY",
    "app/.env.local": "KEY",
    "keys/a": "KEY",
    ".env.example": "KEY",
  });
  const { say, at } = await withFiles({}, { place, store: place.at("runs.db"), builtins: { hidden: ["keys"] } });
  symlinkSync(".env", at("alias"));
  for (const path of [".env", "app/.env.local", "keys/a", "runs.db", "runs.db-wal", ".fairlead/checkpoints"]) {
    await expectEach(say, [...changes(path), ...reads(path)], "is hidden from the agent");
  }
  await expectEach(say, [["read_file", { path: "alias" }], ...changes("app").slice(2, 4)], "is hidden from the agent");
  expect(await say("list_files", {})).toBe(".env.example\nalias\napp/\nmine");
  expect(await say("grep", { pattern: "KEY" })).toBe(".env.example:1:KEY");
  expect(await say("glob", { pattern: "**" })).toBe(".env.example\nalias\nmine");
});

test("the config, git's hooks and protected paths can be read, and not changed", async () => {
  const files = { mine: "mine", "fairlead.json": "{}", "tests/a": "a", "hooks/pre-commit": "x" };
  const { say, git, at } = await withFiles(files, { builtins: { protected: ["tests/a", "later/b"] } });
  git("init");
  for (const path of ["fairlead.json", "FAIRLEAD.yaml", ".git/config", ".git/hooks/pre-commit", ".git", "tests/a"]) {
    await expectEach(say, changes(path), "is read-only");
  }
  await expectEach(say, changes("tests").slice(2, 4), "is read-only");
  await expectEach(
    say,
    [
      ["move_file", { from: "hooks", to: ".husky" }],
      ["move_file", { from: "mine", to: "later" }],
    ],
    "is read-only",
  );
  expect(await say("delete_file", { path: ".", recursive: true })).toContain("must stay");
  expect(await say("read_file", { path: "fairlead.json" })).toBe("1\t{}");
  expect(existsSync(at("mine"))).toBe(true);
});
