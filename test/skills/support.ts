import { realpathSync } from "node:fs";
import { join } from "node:path";
import { builtinTools } from "../../src/index.ts";
import { project } from "../config/support.ts";
import { calls, eventsOf, open, results } from "../support/runs.ts";

export const skillText = (name, description = `About ${name}.`, body = `How to ${name}.`) =>
  `---\nname: ${name}\ndescription: ${description}\n---\n\n${body}\n`;

/** A project's files, given by their paths under .agents/skills. */
export const shelved = (files) =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [`.agents/skills/${path}`, content]));

export const workspaceWith = (files) => realpathSync(project(files));

/** Runs an agent that makes these calls in one turn. */
export async function runIn(workspace, wanted = [], { policy, ...options } = {}) {
  const tools = builtinTools({ use: ["skills"], workspace, stateDir: join(workspace, ".fairlead"), ...options });
  const { runtime, model, start } = await open(wanted.length > 0 ? [calls(...wanted), "ok"] : ["ok"], {
    tools,
    policy,
  });
  const run = await start();
  const [first] = model.requests;
  return {
    run,
    instructions: first.instructions,
    offered: first.tools.map(({ name }) => name),
    results: model.requests.length > 1 ? results(model) : [],
    warnings: (await eventsOf(runtime, "warning.raised")).map(({ message }) => message),
  };
}
