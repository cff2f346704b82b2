import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { createSandbox } from "../../src/sandbox/create.ts";
import type { SandboxOptions } from "../../src/sandbox/sandbox.ts";
import { hasBubblewrap } from "./machine.ts";
import { sceneFor } from "./scene.ts";

test.for<[object, string]>([
  [{ memoryMB: 1 }, "memoryMb"],
  [{ backend: "bubblewarp" }, "must be one of"],
  [{ backend: "oci" }, "needs sandbox.image"],
  [{ backend: "oci", image: "--privileged" }, "needs sandbox.image"],
  [{ runtime: "runsc" }, "only to containers"],
  [{ processes: 0 }, "above 0"],
  [{ env: { "A=B": "" } }, 'cannot set "A=B"'],
])("refuses %j", ([options, message]) => {
  expect(() => createSandbox(options)).toThrow(message);
});

describe.runIf(process.platform === "linux")("a sandbox that cannot be used runs nothing, and gives the remedy", () => {
  const failing = (message: string) => `#!/bin/sh\necho '${message}' >&2; exit 1`;

  test.for<[string, SandboxOptions, Record<string, string>, string]>([
    ["no bwrap", {}, {}, "apt-get install bubblewrap"],
    ["no engine", { backend: "oci", image: "any" }, {}, "apt-get install podman"],
    ["no programs for the library", { backend: "sandbox-runtime" }, {}, "socat ripgrep"],
    [
      "restricted namespaces",
      {},
      { "../bin/bwrap": failing("bwrap: setting up uid map: Permission denied") },
      "apparmor_restrict_unprivileged_userns",
    ],
    [
      "no image",
      { backend: "oci", image: "mine" },
      { "../bin/podman": failing("image not known") },
      "podman pull mine",
    ],
  ])("%s", async ([, options, programs, remedy]) => {
    const scene = sceneFor(options);
    scene.write(programs, 0o755);
    scene.setVariable("PATH", scene.path("../bin"));
    await expect(scene.run("echo > ran")).rejects.toThrow(remedy);
    expect(scene.read("ran")).toBeUndefined();
    expect(await scene.create({}).probe()).toMatchObject({ usable: false, remedy: expect.stringContaining(remedy) });
  });

  test("no sandbox-runtime package", () => {
    const scene = sceneFor({});
    for (const folder of ["sandbox", "core/errors.ts", "core/json.ts", "core/text.ts"]) {
      cpSync(new URL(`../../src/${folder}`, import.meta.url), scene.path(folder), { recursive: true });
    }
    const needed = "node_modules/fastest-levenshtein";
    cpSync(new URL(`../../${needed}`, import.meta.url), scene.path(needed), { recursive: true });
    scene.write({
      "package.json": '{ "type": "module" }',
      "main.js": `import { createSandbox } from "./sandbox/create.ts";
        console.log((await createSandbox({ backend: "sandbox-runtime" }).probe()).remedy);`,
    });
    const remedy = execFileSync(process.execPath, [scene.path("main.js")], { encoding: "utf8" });
    expect(remedy).toContain("npm install @anthropic-ai/sandbox-runtime@");
  });
});

test.runIf(hasBubblewrap)("refuses a workspace that holds the home folder, and paths that do not exist", async () => {
  const scene = sceneFor({});
  await expect(scene.run("true", { cwd: scene.path("gone") })).rejects.toThrow("not a folder");
  await expect(scene.run("true", { options: { readOnly: ["../gone"] } })).rejects.toThrow("does not exist");
  scene.setVariable("HOME", scene.root);
  await expect(scene.run("true")).rejects.toThrow("holds the whole home folder");
});
