import {
  chmodSync,
  existsSync,
  readdirSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { Shadow } from "../../src/tools/workspace/shadow.ts";
import { Project, serve } from "../cli/project.ts";
import { isFull } from "../support/mode.ts";
import { tempFolder } from "../support/runs.ts";
import { project, runCommands } from "./support.ts";

const LINES = "1\n2\n3\n4\n5\n6\n7\n8\n";
const reasons = async (facts) => (await facts("leftover")).map(({ reason }) => reason);

test("undo reverses additions, edits, deletions, modes and links, and removes the folders that it empties", async () => {
  const { workspace, read, at, root } = project({ "a.txt": "a\r\n", "old/b": "b", "run.sh": "x", swap: "file" });
  chmodSync(at("a.txt"), 0o600);
  symlinkSync("a.txt", at("link"));
  const { undo, facts } = await runCommands(
    workspace,
    "echo more >> a.txt; rm -r old; mkdir -p new/deep; echo c > new/deep/c",
    "chmod +x run.sh; ln -sf run.sh link; rm swap; mkdir swap; echo d > swap/d",
  );
  expect(read("swap/d")).toBe("d\n");
  expect((await undo()).status).toBe("done");
  expect(readdirSync(root).toSorted()).toEqual([".fairlead", "a.txt", "link", "old", "run.sh", "swap"]);
  expect(["a.txt", "old/b", "swap"].map(read)).toEqual(["a\r\n", "b", "file"]);
  expect(readlinkSync(at("link"))).toBe("a.txt");
  expect([statSync(at("a.txt")).mode & 0o777, statSync(at("run.sh")).mode & 0o111]).toEqual([0o600, 0]);
  expect(await reasons(facts)).toEqual([]);
});

test("a call that made and removed hundreds of files is undone, with git started a few times", async () => {
  const files = Object.fromEntries(Array.from({ length: 200 }, (_, index) => [`old/${index}`, `${index}\r\n`]));
  const { workspace, read, root } = project(files);
  const { undo } = await runCommands(workspace, "rm -r old; mkdir new; for i in $(seq 200); do echo $i > new/$i; done");
  const git = vi.spyOn(Shadow.prototype, "git");
  await undo();
  expect(git.mock.calls.length).toBeLessThan(10);
  git.mockRestore();
  expect(readdirSync(root).toSorted()).toEqual([".fairlead", "old"]);
  expect(Object.keys(files).map(read)).toEqual(Object.values(files));
});

test("the user's edits survive: merged where that is clean, else kept and listed", async () => {
  const { workspace, read, write } = project({ clean: LINES, clash: LINES, other: "mine" });
  const { undo, facts } = await runCommands(
    workspace,
    "for f in clean clash; do sed s/1/agent/ $f > t; mv t $f; done; echo new > made",
    () => write("other", "between"),
    "echo x > last",
  );
  write("clean", read("clean").replace("8", "user"));
  write("clash", read("clash").replace("agent", "user"));
  write("made", "user");
  await undo();
  expect(["clean", "clash", "made", "other"].map(read)).toEqual([
    LINES.replace("8", "user"),
    LINES.replace("1", "user"),
    "user",
    "between",
  ]);
  expect(await reasons(facts)).toEqual([expect.stringMatching(/^made /), expect.stringMatching(/^clash .*conflicts/)]);
});

test("undo never goes through a link out of the workspace", async () => {
  const { workspace, at } = project({ "dir/gone": "x", "dir/stays": "x" });
  const outside = tempFolder();
  writeFileSync(`${outside}/made`, "y\n");
  const { undo, facts } = await runCommands(workspace, "rm dir/gone; echo y > dir/made");
  rmSync(at("dir"), { recursive: true });
  symlinkSync(outside, at("dir"));
  await undo();
  expect(readdirSync(outside)).toEqual(["made"]);
  expect(await reasons(facts)).toEqual([expect.stringContaining("dir is no longer a folder")]);
});

test("a file that a call only brought into cover is not taken for a new one", async () => {
  const { workspace, read, git } = project({
    ".gitignore": "data/\n",
    "data/rows": "rows",
    big: Buffer.alloc(21 * 2 ** 20),
    "nested/file": "nested",
  });
  git("init", "nested");
  const { undo } = await runCommands(workspace, "rm -rf .gitignore nested/.git; printf small > big");
  await undo();
  expect([".gitignore", "data/rows", "big", "nested/file"].map(read)).toEqual(["data/\n", "rows", "small", "nested"]);
});

test("odd names are restored", async () => {
  const names = ["-rf", "a\nb", ':(top)"*', "ünï cödé"];
  const { workspace, root, read } = project(Object.fromEntries(names.map((name) => [name, "x"])));
  const invalid = Buffer.concat([Buffer.from(`${root}/`), Buffer.from([0xe9])]);
  if (process.platform === "linux") writeFileSync(invalid, "x");
  const { undo } = await runCommands(workspace, "rm ./*");
  expect(readdirSync(root)).toEqual([".fairlead"]);
  await undo();
  expect(names.map(read)).toEqual(["x", "x", "x", "x"]);
  expect(existsSync(invalid)).toBe(process.platform === "linux");
});

test("a call that failed part of the way through is undone, and one that changed nothing is not listed", async () => {
  const { workspace, at } = project({ a: "a" });
  const { undo, runtime, run } = await runCommands(workspace, "cat a", "echo x > half; false");
  expect(existsSync(at("half"))).toBe(true);
  expect(await runtime.planUndo(run.id)).toMatchObject([{ input: { step: 1 } }]);
  await undo();
  expect(existsSync(at("half"))).toBe(false);
});

test("in a subfolder of a repository, the ignore rules from above it apply", async () => {
  const files = { "../.gitignore": "*.log\r\n/app/out/\n/kept\n", "a.log": "", "out/b": "", kept: "" };
  const { workspace, git, options } = project(files, { folder: "app" });
  git("init");
  const { covered } = await workspace.survey({ root: options.root, hidden: [options.stateDir], readOnly: [] });
  expect(covered).toEqual(["kept"]);
});

test.runIf(isFull)(
  "after a crash in the middle of a command, its changes are undone and the user's later ones are kept",
  async () => {
    const folder = new Project();
    folder.env.HOME = tempFolder();
    const { provider } = await serve([
      { calls: [{ tool: "shell", input: { command: "echo x > agent; echo x > both; sleep 300" } }] },
    ]);
    const settings = { builtins: ["shell"], sandbox: { backend: "host" }, policy: { default: "allow" } };
    folder.write("fairlead.json", { model: "fake/m", providers: { fake: provider }, ...settings });
    const { child, result } = folder.start("run", "Work");
    child.stdin.end();
    await vi.waitUntil(() => folder.has("both"), 30_000);
    child.kill("SIGKILL");
    await result;
    await sleep(500);
    folder.write("both", "mine");
    folder.write("user", "mine");
    const { unsettled } = await folder.json(4, "cancel", "last");
    await folder.run("settle", unsettled[0].id, "--happened");
    const { undo } = (await folder.run("undo", "last", "--json")).json;
    expect(undo.notReversed[0].reason).toContain("both was left as it is: it changed after the call was cut short");
    expect([folder.has("agent"), folder.read("both"), folder.read("user")]).toEqual([false, "mine", "mine"]);
  },
);
