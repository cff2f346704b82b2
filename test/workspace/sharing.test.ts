import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { diffOf } from "../../src/tools/workspace/inspect.ts";
import { canConfine, session } from "../shell/support.ts";
import { calls } from "../support/runs.ts";
import { project, runCommands, working } from "./support.ts";

const write = (path, content) => calls(["write_file", { path, content }]);

/** Every byte of a repository's own folder. */
const gitState = (top) =>
  readdirSync(`${top}/.git`, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => [parentPath, name, readFileSync(`${parentPath}/${name}`, "latin1")]);

test("one run at a time writes a workspace, and any may read it", async () => {
  const place = project();
  const [written, released] = [Promise.withResolvers(), Promise.withResolvers()];
  const first = await working(
    ({ step }) => (step === 0 ? write("a", "first") : (written.resolve(), released.promise)),
    { place },
  );
  const second = await working([], { place, retry: { attempts: 1 } });
  const call = (tool, input) => second.runtime.call("desk", tool, input);
  const run = first.start();
  await written.promise;
  expect((await call("write_file", { path: "a", content: "second" })).reason).toMatch(
    /Another run is changing.*--worktree/,
  );
  expect((await call("read_file", { path: "a" })).text).toBe("1\tfirst");
  released.resolve("Done");
  await run;
  expect((await call("write_file", { path: "a", content: "second" })).status).toBe("done");
});

test("checkpoints and an undo leave the user's repository as it is, and run none of its filters", async () => {
  const { workspace, top, commit, git, write: save, read, at } = project({ a: "a\r\n", staged: "1" });
  commit();
  save("staged", "2");
  git("add", "staged");
  save(".gitattributes", "* text eol=lf filter=mark");
  git("config", "filter.mark.clean", "touch filtered; cat");
  const before = gitState(top);
  const { undo } = await runCommands(workspace, "echo b > a; rm staged");
  await undo();
  expect([read("a"), read("staged"), existsSync(at("filtered"))]).toEqual(["a\r\n", "2", false]);
  expect(gitState(top)).toEqual(before);
});

test("an undo lists what a command destroyed out of a checkpoint's sight, and a commit", async () => {
  const { workspace, commit, read } = project({
    ".gitignore": "data/\n*.db\n",
    "data/rows": "",
    "a.db": "",
    "same.db": "",
    a: "a",
  });
  commit();
  const { undo } = await runCommands(
    workspace,
    "cat same.db; git status",
    "rm -r data; echo x > a.db",
    "echo b > a; git -c user.name=A -c user.email=a@example.com commit -qam Change",
  );
  const { reversed, notReversed } = (await undo()).undo;
  expect(notReversed.map(({ reason }) => reason.match(/\S+(?= was left)/g))).toEqual([[".git"], ["a.db", "data"]]);
  expect([reversed, read("a")]).toEqual([[], "a"]);
});

test("the diff holds the run's changes and not the user's, and git can apply it", async () => {
  const { workspace, options, write: save, read, root } = project({ a: "1\n", gone: "x\n", mine: "1\n" });
  const { facts } = await runCommands(
    workspace,
    "echo 2 > a; rm gone; echo x > passing",
    () => save("mine", "2\n"),
    "echo 3 > a; rm passing; printf '\\0\\377' > blob",
  );
  const { patch, changes } = await diffOf(options, await facts("checkpoint"));
  expect(changes.map(({ path, change }) => `${change} ${path}`)).toEqual(["modified a", "added blob", "deleted gone"]);
  execFileSync("git", ["apply", "--reverse"], { cwd: root, input: patch });
  expect(["a", "gone", "mine"].map(read)).toEqual(["1\n", "x\n", "2\n"]);
});

describe("a worktree", () => {
  const builtins = { worktree: true };

  test("lets runs write at once, each from the base commit, in the workspace's own subfolder", async () => {
    const place = project({ a: "base" }, { folder: "app" });
    place.commit();
    place.write("a", "uncommitted");
    const edit = (newText) => calls(["edit_file", { path: "a", oldText: "base", newText }]);
    const runs = await Promise.all(
      ["one", "two"].map(async (text) => (await working([edit(text)], { place, builtins })).start()),
    );
    expect(runs.map(({ worktree }) => readFileSync(`${worktree.path}/app/a`, "utf8"))).toEqual(["one", "two"]);
    expect(runs[0].worktree.base).toBe(place.git("rev-parse", "HEAD").trim());
    expect([place.read("a"), place.git("status", "--porcelain")]).toEqual(["uncommitted", " M app/a\n"]);
  });

  test("needs a repository with a commit, and says so before the model is asked", async () => {
    const { start, git, model } = await working([], { builtins });
    expect((await start()).reason).toContain("Run `git init`");
    git("init");
    expect((await start()).reason).toContain("Commit first");
    expect(model.requests).toEqual([]);
  });

  test.runIf(canConfine)(
    "has a working git in the sandbox, which cannot reach the checkout, and is undone",
    async () => {
      const place = project({ a: "base\n" });
      place.commit();
      const commands = [
        "echo new > a; git status --short; git -c user.name=A -c user.email=a@example.com commit -qam Change",
        `echo new > ${place.at("a")}`,
      ];
      const { said, run, runtime } = await session(commands, { place, builtins });
      expect(said[0]).toBe(" M a\n[Exit code 0]");
      expect([place.read("a"), place.git("log", "--format=%s")]).toEqual(["base\n", "Start\n"]);
      expect((await runtime.undo(run.id)).undo.notReversed[0].reason).toContain("git reflog");
      expect(readFileSync(`${run.worktree.path}/a`, "utf8")).toBe("base\n");
    },
  );
});
