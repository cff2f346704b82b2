import { chmodSync, existsSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { createSandbox } from "../../src/index.ts";
import { runDiff } from "../../src/tools/workspace/run-diff.ts";
import { canConfine } from "../shell/support.ts";
import { calls } from "../support/runs.ts";
import { project, working } from "./support.ts";

/** A project whose `bin` leads the PATH, as a virtual environment's does. Each program there notes that it ran, and fails. */
function projectOnPath(...programs) {
  const place = project({ "a.txt": "a\n" }, { folder: "app" });
  for (const name of programs) {
    place.write(`bin/${name}`, `#!/bin/sh\n: > "${join(place.top, name)}"; exit 1\n`);
    chmodSync(place.at(`bin/${name}`), 0o755);
  }
  vi.stubEnv("PATH", [place.at("bin"), process.env.PATH].join(delimiter));
  onTestFinished(() => void vi.unstubAllEnvs());
  return { place, ran: () => programs.filter((name) => existsSync(join(place.top, name))) };
}

test.for([
  ["the workspace", undefined],
  ["a copy of it", true],
])("checkpoints, a diff and an undo in %s use no git of the workspace's", async ([, workspace]) => {
  const { place, ran } = projectOnPath("git");
  const { start, runtime } = await working([calls(["write_file", { path: "a.txt", content: "b\n" }])], { place });
  const run = await start({ workspace });
  expect(ran()).toEqual([]);
  expect((await runDiff(await runtime.audit.events(run.id), async () => place.options)).patch).toContain("+b");
  await runtime.undo(run.id);
  expect(ran()).toEqual([]);
});

test.runIf(canConfine)("a sandbox in a copy is started with no program of the workspace's", async () => {
  const { place, ran } = projectOnPath("git", "bwrap");
  const { start, told } = await working([calls(["shell", { command: "cat a.txt" }])], { place });
  await start({ workspace: true });
  expect(ran()).toEqual([]);
  expect(told()).toEqual(["a\n[Exit code 0]"]);
});

test.runIf(canConfine)("nor is the probe of a sandbox", async () => {
  const { place, ran } = projectOnPath("bwrap");
  expect(await createSandbox().probe({ workspace: place.at("") })).toMatchObject({ usable: true });
  expect(ran()).toEqual([]);
});

test.runIf(canConfine)("a copy is shown the workspace's programs, but not where its links lead", async () => {
  const { place } = projectOnPath("own");
  place.write("../apart/note", "apart");
  symlinkSync(join(place.top, "apart"), place.at("lib"));
  const command = `command -v own; cat ${place.at("lib/note")}`;
  const { start, told } = await working([calls(["shell", { command }])], { place });
  await start({ workspace: true });
  expect(told()).toEqual([expect.stringMatching(/bin\/own\n.*No such file/)]);
});
