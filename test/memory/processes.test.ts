import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Project, serve } from "../cli/project.ts";
import { memoryWith } from "./support.ts";

test("processes that change one note at once lose no change", { timeout: 60_000 }, async () => {
  const memory = memoryWith({ "count.md": "0" });
  const script = join(import.meta.dirname, "counter.ts");
  const children = [1, 2, 3].map(() => spawn(process.execPath, [script, memory.path(), "50"]));
  onTestFinished(() => children.forEach((child) => child.kill()));
  await Promise.all(children.map(({ stdout }) => once(stdout, "data")));
  await Promise.all(children.map((child) => (child.stdin.end(), once(child, "close"))));
  expect(readFileSync(memory.path("count.md"), "utf8")).toBe("150");
});

test("the command saves a note and undoes it, with no git and no sandbox", { timeout: 60_000 }, async () => {
  const project = new Project();
  const fake = await serve([{ calls: [{ tool: "save_memory", input: { name: "tea", text: "Green." } }] }, "ok"]);
  project.env.PATH = "";
  project.write("fairlead.json", {
    model: "fake/m",
    providers: { fake: fake.provider },
    builtins: ["memory", "skills", "code"],
    memory: { folder: "notes" },
  });
  await project.json(0, "run", "go", "--principal", "ann");
  expect(project.read("notes/default/ann/tea.md")).toBe("Green.\n");
  await project.json(0, "undo", "last");
  expect(project.has("notes/default/ann/tea.md")).toBe(false);
});
