import { join } from "node:path";
import { builtinTools } from "../../src/index.ts";
import { project } from "../config/support.ts";
import { calls, open, results } from "../support/runs.ts";

const OWN = ".fairlead/memory/desk/_local";

export const save = (name, text, replaces?) => ["save_memory", { name, text, ...(replaces && { replaces }) }];
export const read = (name) => ["read_memory", { name }];
export const forget = (name) => ["forget_memory", { name }];
export const search = (query?) => ["search_memory", query === undefined ? {} : { query }];
export const versionIn = (text) => /version (\w+)/.exec(text)[1];

/** A project with these notes of the agent `desk`. Each `run` is a new runtime, which makes its calls a turn each. */
export function memoryWith(notes = {}, options = {}) {
  const workspace = project(Object.fromEntries(Object.entries(notes).map(([file, text]) => [`${OWN}/${file}`, text])));
  const tools = builtinTools({ use: ["memory"], workspace, stateDir: join(workspace, ".fairlead"), ...options });
  return {
    workspace,
    path: (file = "") => join(workspace, OWN, file),
    async run(wanted, { principal, name = "desk", ...agent } = {}) {
      const { runtime, model } = await open([...wanted.map((call) => calls(call)), "ok"], { tools, name, ...agent });
      const run = await runtime.run(name, "go", { principal });
      return { runtime, run, model, results: model.requests.slice(1).flatMap((_, index) => results(model, index + 1)) };
    },
  };
}
