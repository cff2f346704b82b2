import { execFile } from "node:child_process";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { inRepository, Project, referenceServer, serve } from "../cli/project.ts";
import { isFull } from "../support/mode.ts";

const exec = (project, command, ...args) =>
  promisify(execFile)(command, args, { cwd: project.dir }).then(
    ({ stdout }) => ({ code: 0, stdout }),
    ({ code, stdout, stderr }) => ({ code, stdout, stderr }),
  );

const SOURCES = {
  async "a tarball"(project) {
    const { stdout } = await exec(project, "npm", "pack", inRepository(""), "--ignore-scripts", "--silent");
    return project.path(stdout.trim().split("\n").at(-1));
  },
  "a git URL": async () => `git+${pathToFileURL(inRepository(".git")).href}`,
};

// These fetch every dependency from the registry, so they belong to `npm run test:full`. A git URL installs the last commit.
describe.runIf(isFull)("installed outside the checkout", () => {
  test.each(Object.keys(SOURCES))(
    "from %s, it runs the main job",
    async (source) => {
      const project = new Project();
      project.write("package.json", { private: true, type: "module" });
      expect(await exec(project, "npm", "install", await SOURCES[source](project))).toMatchObject({ code: 0 });

      const write = { tool: "files__write_file", input: { path: project.path("note.txt"), content: "Approved." } };
      const fake = await serve([{ calls: [write] }, "Written."]);
      project.write("fairlead.json", {
        model: "fake/m",
        providers: { fake: fake.provider },
        mcpServers: { files: referenceServer("filesystem", project.dir) },
      });
      const fairlead = (...args) => exec(project, project.path("node_modules/.bin/fairlead"), ...args);
      expect(await fairlead("run", "Write a note")).toMatchObject({ code: 3 });
      expect(project.has("note.txt")).toBe(false);
      expect(await fairlead("approve", "last")).toMatchObject({ code: 0, stdout: "Written.\n" });
      expect(project.read("note.txt")).toBe("Approved.");

      const library =
        'await import("fairlead"); console.log((await (await import("fairlead/testing")).simulate(1)).violations)';
      expect(await exec(project, process.execPath, "--input-type=module", "-e", library)).toEqual({
        code: 0,
        stdout: "[]\n",
      });
    },
    600_000,
  );
});
