import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { inRepository, Project, serve } from "../cli/project.ts";
import { example, newProject } from "../support/examples.ts";
import { isFull } from "../support/mode.ts";
import { hasProgram } from "../support/programs.ts";

const canConfine = ["bwrap", "python3", "git"].every((name) =>
  hasProgram(name, "apt-get install bubblewrap python3 git"),
);
const shell = (command) => ({ calls: [{ tool: "shell", input: { command } }] });
const echoing =
  (...turns) =>
  ({ step, results }) =>
    turns[step] ?? results.join("\n");

function git(project, ...args) {
  return execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
    cwd: project.dir,
    encoding: "utf8",
  });
}

function commitAll(project) {
  for (const args of [
    ["init", "-q"],
    ["add", "-A"],
    ["commit", "-qm", "Start"],
  ])
    git(project, ...args);
}

async function configured(script, settings) {
  const project = newProject();
  project.write("fairlead.json", { model: "fake/m", providers: { fake: (await serve(script)).provider }, ...settings });
  return project;
}

describe.runIf(canConfine)("the examples", () => {
  test("a CSV becomes a chart, by writing, running and mending a script, with nothing to approve", async () => {
    const project = example("chart");
    const run = await project.json(0, "run", "Plot the top ten products in sales.csv");
    expect(run).toMatchObject({
      text: "Winch leads with 8,400. The chart is in top-ten.svg.",
      artifacts: [{ path: "top-ten.svg" }],
    });
    expect(project.read("top-ten.svg").match(/<rect/g)).toHaveLength(10);
  });

  test("a failing test is repaired, its evidence goes stale after an edit, and the repair is undone", async () => {
    const project = example("repair");
    commitAll(project);
    const gitState = () => [
      git(project, "for-each-ref"),
      git(project, "count-objects"),
      git(project, "diff", "--cached"),
    ];
    const before = gitState();
    expect(await project.json(0, "run", "Make the failing test pass")).toMatchObject({
      text: "Both tests pass now.",
      evidence: [{ passed: true }],
    });

    const { stdout, stderr } = await project.run("diff", "last");
    execFileSync("git", ["apply", "--reverse", "--check"], { cwd: project.dir, input: stdout });
    expect(stdout).toContain("+  return items.reduce((sum, { price, quantity = 1 }) => sum + price * quantity, 0);");
    expect(stderr).not.toMatch(/stale/);
    project.write("notes.txt", "Mine.");
    expect((await project.json(0, "diff", "last")).evidence).toMatchObject([{ command: "node --test", stale: true }]);

    expect((await project.json(0, "undo", "last")).undo).toMatchObject({ reversed: [{}, {}], notReversed: [] });
    expect(git(project, "status", "--porcelain")).toBe("?? notes.txt\n");
    expect(gitState()).toEqual(before);
  });
});

describe.runIf(canConfine)("the command", () => {
  test("keeps the store, .env and the environment from the agent, and the config from being changed", async () => {
    const probe =
      "cat .env state/runs.db; ls -A .fairlead; echo key=$OUTER_KEY; echo {} > fairlead.json; rm -rf state fairlead.json; echo ended";
    const reads = { calls: [".env", "state/runs.db"].map((path) => ({ tool: "read_file", input: { path } })) };
    const project = await configured(echoing({ calls: [...shell(probe).calls, ...reads.calls] }), {
      builtins: ["files", "shell"],
      store: "state/runs.db",
    });
    project.write(".env", "PLAIN=in-dotenv\n");
    project.env.OUTER_KEY = "in-environment";
    const config = project.read("fairlead.json");
    const { text } = await project.json(0, "run", "Look around");
    expect(text).toContain("ended");
    expect(text).not.toMatch(/in-dotenv|in-environment|SQLite format/);
    expect(project.read("fairlead.json")).toBe(config);
    expect((await project.run("audit", "verify", "last")).code).toBe(0);
  });

  test("needs no config, and a new process undoes the run with the same built-ins", async () => {
    const project = newProject();
    Object.assign(project.env, {
      OPENAI_BASE_URL: (await serve(echoing(shell("echo hi > made.txt")))).url,
      OPENAI_API_KEY: "not-a-real-key",
    });
    await project.json(0, "run", "--model", "openai/m", "--builtins", "files,shell", "Make a file");
    expect(project.read("made.txt")).toBe("hi\n");
    await project.json(0, "undo", "last");
    expect(project.has("made.txt")).toBe(false);
  });

  test("--worktree leaves the checkout alone, also when a new process approves", async () => {
    const script = echoing(
      { calls: [{ tool: "write_file", input: { path: "a.txt", content: "new\n" } }] },
      shell("cat a.txt"),
    );
    const project = await configured(script, { builtins: ["files", "shell"], policy: { ask: ["write_file"] } });
    project.write("a.txt", "old\n");
    commitAll(project);
    const asking = await project.run("run", "--worktree", "Change it");
    expect([asking.code, asking.stderr]).toEqual([3, expect.stringMatching(/-old\n\s*\+new/)]);
    expect(await project.json(0, "approve", "last")).toMatchObject({
      text: expect.stringContaining("new"),
      worktree: { base: git(project, "rev-parse", "HEAD").trim() },
    });
    expect(project.read("a.txt")).toBe("old\n");
    expect((await project.run("diff", "last")).stdout).toContain("+new");
  });

  test("F32: a denied part keeps the whole command from running", async () => {
    const commands = [" && ", "; ", "\n"].flatMap((joint) => shell(`git switch -c topic${joint}git merge main`).calls);
    const project = await configured(echoing({ calls: commands }), {
      builtins: ["shell"],
      policy: { allow: ["shell(git *)"], deny: ["shell(git merge *)"] },
    });
    commitAll(project);
    expect((await project.json(0, "run", "Merge")).text.match(/shell\(git merge \*\)/g)).toHaveLength(3);
    expect(git(project, "branch")).not.toContain("topic");
  });

  test("a configured command blocks a write", async () => {
    const write = (path, content) => ({ tool: "write_file", input: { path, content } });
    const script = echoing({ calls: [write("$(touch x).sh", "if then\n"), write("good.sh", "true\n")] });
    const project = await configured(script, { builtins: ["files"], fileChecks: { "*.sh": 'bash -n "$1"' } });
    expect((await project.json(0, "run", "Write")).text).toMatch(/syntax error/);
    expect(readdirSync(project.dir).toSorted()).toEqual([".fairlead", "fairlead.json", "good.sh"]);
  });

  test("cancel --all ends every process of a run that another process is working on", async () => {
    const project = await configured(
      echoing(shell("setsid nohup sh -c 'while :; do echo >> beats; sleep 0.05; done' & sleep 300")),
      { builtins: ["shell"] },
    );
    const { child, result } = project.start("run", "Beat");
    child.stdin.end();
    await vi.waitFor(() => expect(project.has("beats")).toBe(true), { timeout: 30_000 });
    expect(await project.json(0, "cancel", "--all")).toMatchObject([{ cause: "cancelled" }]);
    const beats = project.read("beats");
    expect((await result).code).toBe(4);
    await new Promise((resolve) => setTimeout(resolve, 300));
    expect(project.read("beats")).toBe(beats);
    await project.json(0, "undo", "last");
    expect(project.has("beats")).toBe(false);
  });

  test("an MCP server that opts in is confined, and its connections are journaled", async () => {
    const hits = [];
    const site = createServer((request, response) => response.end(String(hits.push(request.url))));
    await once(site.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void site.close());
    const outside = new Project();
    outside.write("private.txt", "private");
    const server = { command: process.execPath, args: [inRepository("test/fixtures/servers/prober.ts")] };
    const readOnly = [inRepository("node_modules"), inRepository("test/fixtures"), inRepository("package.json")];
    const project = await configured([], {
      mcpServers: {
        free: server,
        caged: { ...server, args: [...server.args, "http://updates.invalid/"], sandbox: { readOnly } },
      },
      policy: { default: "allow" },
    });
    const input = JSON.stringify({
      path: outside.path("private.txt"),
      url: `http://127.0.0.1:${site.address().port}/`,
    });

    expect((await project.json(0, "tools", "call", "caged__probe", input)).text).toBe("no file, no page");
    expect((await project.run("show", "last")).stdout).toMatch(/updates\.invalid[^]*127\.0\.0\.1[^]*allowedHosts/);
    expect(hits).toEqual([]);
    expect((await project.json(0, "tools", "call", "free__probe", input)).text).toBe("private, 1");
  });

  test("doctor says what the sandbox enforces, and a missing one fails the run, with its remedy", async () => {
    const project = await configured(echoing(shell("touch ran")), { builtins: ["shell"] });
    expect((await project.run("doctor")).stdout).toMatch(
      /sandbox: bubblewrap, reaching no host[^]*the network: enforced/,
    );
    const bin = new Project();
    symlinkSync(execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim(), bin.path("git"));
    project.env.PATH = bin.dir;
    expect(await project.run("doctor")).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/install.*bubblewrap/is),
    });
    expect((await project.json(1, "run", "Touch")).reason).toMatch(/bubblewrap/);
    expect(project.has("ran")).toBe(false);
  });
});

test.runIf(isFull)("on the host, a command is a write, and asks", async () => {
  const project = await configured(echoing(shell("touch ran")), { builtins: ["shell"], sandbox: { backend: "host" } });
  await project.json(3, "run", "Touch");
  expect(project.has("ran")).toBe(false);
  await project.json(0, "approve", "last");
  expect(project.has("ran")).toBe(true);
});
