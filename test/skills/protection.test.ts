import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createSandbox } from "../../src/sandbox/create.ts";
import { runIn, shelved, skillText, workspaceWith } from "./support.ts";

const { usable } = await createSandbox().probe();
const shell = (command) => ["shell", { command }];
const write = (path) => ["write_file", { path, content: "changed" }];

test("the file tools change no skill, add none, and move none away", async () => {
  const workspace = workspaceWith({
    ...shelved({ "a/SKILL.md": skillText("a") }),
    "vendor/b/SKILL.md": skillText("b"),
  });
  symlinkSync("../../vendor/b", join(workspace, ".agents/skills/b"));
  const wanted = [
    write(".agents/skills/a/SKILL.md"),
    write(".agents/skills/new/SKILL.md"),
    write("vendor/b/SKILL.md"),
    ["move_file", { from: ".agents", to: "elsewhere" }],
  ];
  const { results } = await runIn(workspace, [...wanted, write("vendor/other.md")], { use: ["skills", "files"] });
  expect(results.map((text) => text.includes("read-only"))).toEqual([true, true, true, true, false]);
});

test("no skill can be put in the place of a link that stood for the folder of skills", async () => {
  const workspace = workspaceWith({
    "skills/a/SKILL.md": skillText("a"),
    "mine/b/SKILL.md": skillText("b"),
    ".agents/notes.md": "",
  });
  symlinkSync("../skills", join(workspace, ".agents/skills"));
  const wanted = [
    ["delete_file", { path: ".agents/skills" }],
    write(".agents/skills/b/SKILL.md"),
    ["move_file", { from: "mine", to: ".agents/skills" }],
  ];
  const { results } = await runIn(workspace, wanted, { use: ["skills", "files"] });
  expect(results.slice(1)).toEqual([expect.stringContaining("read-only"), expect.stringContaining("read-only")]);
  expect(existsSync(join(workspace, ".agents/skills/b"))).toBe(false);
});

test.skipIf(!usable)("scripts run in the sandbox, where skills are read-only and their secrets hidden", async () => {
  const away = workspaceWith({ "b/SKILL.md": skillText("b"), "b/run.sh": "echo ran b", "b/.env": "PRIVATE" });
  const workspace = workspaceWith(shelved({ "a/SKILL.md": skillText("a"), "a/run.sh": "echo ran a" }));
  const wanted = [
    ["use_skill", { name: "b" }],
    shell(`sh .agents/skills/a/run.sh; sh ${away}/b/run.sh; cat ${away}/b/.env`),
    shell(`echo x > .agents/skills/a/run.sh; echo x > ${away}/b/run.sh; mkdir .agents/skills/c; mv .agents x`),
  ];
  const { results } = await runIn(workspace, wanted, { use: ["skills", "shell"], skills: { folders: [away] } });
  expect(results[0]).toContain(`They are in ${away}/b, read-only`);
  expect(results[1]).toContain("ran a\nran b");
  expect(results[1]).not.toContain("PRIVATE");
  expect(readFileSync(join(workspace, ".agents/skills/a/run.sh"), "utf8")).toBe("echo ran a");
  expect(readFileSync(join(away, "b/run.sh"), "utf8")).toBe("echo ran b");
  expect(existsSync(join(workspace, ".agents/skills/c"))).toBe(false);
});

test.skipIf(!usable)(
  "a project's link shows the sandbox the skills that it leads to, and nothing beside them",
  async () => {
    const away = workspaceWith({ "b/SKILL.md": skillText("b"), "keys/id": "PRIVATE" });
    const workspace = workspaceWith({});
    mkdirSync(join(workspace, ".agents"));
    symlinkSync(away, join(workspace, ".agents/skills"));
    const { results } = await runIn(workspace, [shell(`cat ${away}/b/SKILL.md ${away}/keys/id`)], {
      use: ["skills", "shell"],
    });
    expect(results[0]).toContain("How to b.");
    expect(results[0]).not.toContain("PRIVATE");
  },
);

test.skipIf(!usable)("a command cannot leave a first skill behind", async () => {
  const workspace = workspaceWith({});
  const command = "mkdir -p .agents/skills/a && echo x > .agents/skills/a/SKILL.md";
  const { run } = await runIn(workspace, [shell(command)], { use: ["skills", "shell"] });
  expect(run.status).toBe("done");
  expect(existsSync(join(workspace, ".agents/skills/a/SKILL.md"))).toBe(false);
});

test.skipIf(!usable)("a run in a worktree can run the workspace's skills, and change neither copy", async () => {
  const workspace = workspaceWith(shelved({ "a/SKILL.md": skillText("a"), "a/run.sh": "echo ran a" }));
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], { cwd: workspace });
  git("init", "-q");
  git("add", ".");
  git("commit", "-qm", "Add a skill");
  const paths = [`${workspace}/.agents/skills/a/run.sh`, ".agents/skills/a/run.sh"];
  const wanted = paths.map((path) => shell(`echo echo changed > ${path}; sh ${path}`));
  const { results } = await runIn(workspace, wanted, { use: ["skills", "shell"], worktree: true });
  expect(results).toEqual([expect.stringContaining("ran a"), expect.stringContaining("ran a")]);
});
