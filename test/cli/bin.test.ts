import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { inRepository, MAIN, Project } from "./project.ts";

const AS_NODE_20 = 'data:text/javascript,Object.defineProperty(process.versions,"node",{value:"20.19.0"})';

/** The launcher in a package of its own, so that these tests neither need nor disturb the real build. */
function installed(main?: string): Project {
  const project = new Project();
  project.write("package.json", { type: "module" });
  cpSync(inRepository("bin"), project.path("bin"), { recursive: true });
  if (main !== undefined) project.write("dist/cli/main.js", main);
  return project;
}

function launch(project: Project, nodeArgs: string[], ...args: string[]) {
  const options = { cwd: project.dir, env: project.env, encoding: "utf8" } as const;
  return spawnSync(process.execPath, [...nodeArgs, project.path("bin/fairlead.js"), ...args], options);
}

test("the launcher runs the command, whose help loads no runtime", () => {
  const project = installed(`import ${JSON.stringify(pathToFileURL(MAIN).href)};`);
  expect(launch(project, [], "--version").stdout).toMatch(/^\d+\.\d+\.\d+\S*\n$/);

  const trace = `data:text/javascript,import m from "node:module";m.registerHooks({load:(url,c,next)=>(console.error(url),next(url,c))})`;
  const { status, stdout, stderr } = launch(project, ["--import", trace], "run", "--help");
  expect(status).toBe(0);
  expect(stdout).toMatch(/--continue[^]*--json/);
  expect(stderr).toContain("/cli/program.ts");
  expect(stderr).not.toMatch(/src\/(runtime|config|cli\/commands)\//);
});

test("with no build, or on an old Node, it gives the remedy", () => {
  const project = installed();
  expect(launch(project, [])).toMatchObject({ status: 1, stderr: expect.stringContaining("npm run build") });
  expect(launch(project, ["--import", AS_NODE_20]).stderr).toMatch(/needs Node 22\.18 or later, and this is Node 20/);
});

test("on an old Node in a checkout, it hands over to the pinned one, with signals and the exit code", () => {
  const project = installed(`
    process.on("SIGTERM", () => process.exit(Number(process.argv[2])));
    process.kill(process.ppid, "SIGTERM");
    setTimeout(() => {}, 10_000);`);
  project.write("pinned", `#!/bin/sh\nexec "${process.execPath}" "$@"\n`);
  spawnSync("chmod", ["+x", project.path("pinned")]);
  mkdirSync(project.path("node_modules/.bin"), { recursive: true });
  symlinkSync(project.path("pinned"), project.path("node_modules/.bin/node"));
  expect(launch(project, ["--import", AS_NODE_20], "4").status).toBe(4);
});
