import { cpSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { inRepository, Project } from "../cli/project.ts";
import { tempFolder } from "./runs.ts";

/** The sandbox refuses a workspace that holds the home folder. */
export function newProject() {
  const project = new Project();
  project.env.HOME = tempFolder();
  return project;
}

export function example(name) {
  const project = newProject();
  cpSync(inRepository(`examples/${name}`), project.dir, {
    recursive: true,
    filter: (path) => !path.includes(".fairlead"),
  });
  project.write("package.json", { type: "module" });
  project.write(".gitignore", "node_modules/\n");
  // The package, standing for the sources that the command runs from, so that no build is needed.
  const exports = { ".": "./index.js", "./testing": "./testing.js" };
  project.write("node_modules/fairlead/package.json", { type: "module", exports });
  for (const [entry, source] of Object.entries({ index: "src/index.ts", testing: "src/testing/index.ts" })) {
    const url = JSON.stringify(pathToFileURL(inRepository(source)));
    project.write(`node_modules/fairlead/${entry}.js`, `export * from ${url};`);
  }
  return project;
}
