import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { variablesScript } from "../../src/sandbox/backends/entry.ts";
import type { Backend } from "../../src/sandbox/sandbox.ts";
import { isFull } from "../support/mode.ts";
import { hasBubblewrap, linuxHas } from "./machine.ts";
import { sceneFor } from "./scene.ts";

const CONFINING: Backend[] = isFull && linuxHas({ rg: "ripgrep" }) ? ["bubblewrap", "sandbox-runtime"] : ["bubblewrap"];

const git = (cwd: string, ...args: string[]) => execFileSync("git", args, { cwd, encoding: "utf8" }).trim();

describe.runIf(hasBubblewrap).each(CONFINING)("%s", (backend) => {
  function repository() {
    const scene = sceneFor({ backend });
    scene.write({ file: "one", ".vscode/settings.json": "{}" });
    // The library covers a hidden file with a device, which git refuses to add. The manual says so.
    if (backend !== "sandbox-runtime") scene.write({ ".env.test": "tracked" });
    git(scene.root, "init", "--quiet");
    git(scene.root, "config", "user.name", "Ada");
    git(scene.root, "config", "user.email", "ada@example.com");
    git(scene.root, "add", "--all");
    git(scene.root, "commit", "--quiet", "--message=first");
    return scene;
  }
  const COMMIT = "echo two > file && git add --all && git commit --quiet --message=second";
  const lastCommit = (cwd: string) => git(cwd, "show", "--format=%an %s", "--name-only");

  test("a commit has the user's name, and neither adds nor empties a hidden file", async () => {
    const scene = repository();
    scene.write({ ".env": "untracked" });
    expect(await scene.run(COMMIT)).toEqual({ code: 0, stdout: "", stderr: "" });
    expect(lastCommit(scene.root)).toBe("Ada second\n\nfile");
  });

  test.runIf(backend === "bubblewrap")(
    "a tracked hidden file does not look modified, so stash and rebase work",
    async () => {
      const scene = repository();
      const script =
        "git status --short; grep tracked .env.test; echo two > file; git stash -q && git rebase -q HEAD && git stash pop -q";
      expect(await scene.run(script)).toEqual({ code: 0, stdout: "", stderr: "" });
      expect([git(scene.root, "status", "--short"), scene.read(".env.test")]).toEqual(["M file", "tracked"]);
    },
  );

  test("a worktree in the state folder can commit, and cannot touch the main checkout", async () => {
    const scene = repository();
    const root = scene.path(".fairlead/worktrees/run");
    git(scene.root, "worktree", "add", "--quiet", root);
    const script = `${COMMIT}; for path in file .git/config .git/hooks/pre-commit; do echo changed >> ../../../$path; done`;
    const before = scene.read(".git/config");
    await scene.run(script, { boundary: { ...scene.boundary, root } });
    expect(lastCommit(root)).toBe("Ada second\n\nfile");
    expect(["file", ".git/config", ".git/hooks/pre-commit"].map((name) => scene.read(name))).toEqual([
      "one",
      before,
      undefined,
    ]);
  });

  test.runIf(linuxHas({ python3: "python3" }))("this machine's Node and Python run", async () => {
    const script =
      "node -p 'new WebAssembly.Memory({ initial: 1 }).buffer.byteLength'; python3 -c 'import ssl; print(2)'";
    expect(await sceneFor({ backend }).output(script)).toBe("65536\n2\n");
  });
});

test.runIf(hasBubblewrap).for([...CONFINING, "host"])("%s ends when its owner is killed", async (backend) => {
  const scene = sceneFor({});
  const argv = ["bash", "-c", "setsid bash -c 'for i in {1..600}; do echo >> beats; sleep 0.05; done' & wait"];
  const source = `const { createSandbox } = await import("${new URL("../../src/sandbox/create.ts", import.meta.url).href}");
    await createSandbox({ backend: "${backend}" }).start(${JSON.stringify({ argv, boundary: scene.boundary })});`;
  const env = { ...process.env, TMPDIR: scene.home };
  const owner = spawn(process.execPath, ["--input-type=module", "-e", source], { env, stdio: "ignore" });
  await scene.until("it runs", () => scene.read("beats") !== undefined);
  owner.kill("SIGKILL");
  await once(owner, "exit");
  await sleep(2000);
  const beats = scene.read("beats");
  await sleep(300);
  expect(scene.read("beats")).toBe(beats);
});

test.runIf(process.platform !== "win32")("a variable's value stays text", async () => {
  const { root } = sceneFor({});
  const unit = fc.constantFrom("'", '"', "\\", "$(", ")", "`", "\n", " ", "=", "é", "a");
  await fc.assert(
    fc.property(fc.string({ unit }), (VALUE) => {
      const args = [variablesScript(root, { VALUE }), "printenv", "VALUE"];
      expect(execFileSync("/bin/sh", args, { encoding: "utf8" })).toBe(`${VALUE}\n`);
    }),
    { seed: 1, numRuns: 40 },
  );
});
