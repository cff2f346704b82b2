import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { builtinTools, tool } from "../../src/index.ts";
import { createWorkspace } from "../../src/tools/workspace/workspace.ts";
import { calls, eventsOf, open, tempFolder } from "../support/runs.ts";

/** A folder with these files in it, and a workspace over it. */
export function project(files = {}, { folder = "", ...more } = {}) {
  const top = realpathSync(tempFolder());
  const root = join(top, folder);
  const at = (path) => join(root, path);
  const write = (path, content) => {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), content);
  };
  for (const [path, content] of Object.entries(files)) write(path, content);
  const options = { root, stateDir: at(".fairlead"), readOnly: [at("fairlead.json")], ...more };
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const git = (...args) => execFileSync("git", [...identity, ...args], { cwd: top, encoding: "utf8", stdio: "pipe" });
  const commit = () => (git("init"), git("add", "-A"), git("commit", "-m", "Start"));
  const read = (path) => readFileSync(at(path), "latin1");
  return { top, root, at, write, read, git, commit, options, workspace: createWorkspace(options) };
}

/** A tool that changes the workspace with `work`. */
function changer(workspace, work) {
  return tool({
    description: "Change the workspace",
    inputSchema: { type: "object" },
    effect: "local",
    ...workspace.undoing,
    execute: (input, context) => workspace.change(context, async ({ root }) => work(input, root, context)),
  });
}

/** Runs each shell command as one call. A function stands for the user, at work between two calls. */
export async function runCommands(workspace, ...steps) {
  const sh = changer(workspace, ({ step }, cwd) => void execFileSync("sh", ["-ec", steps[step]], { cwd }));
  const user = tool({
    description: "The user's turn",
    inputSchema: { type: "object" },
    effect: "read",
    execute: ({ step }) => void steps[step](),
  });
  const turns = steps.map((each, step) => calls([typeof each === "string" ? "sh" : "user", { step }]));
  const opened = await open([...turns, "Done"], { tools: { sh, user } });
  const run = await opened.start();
  return { ...opened, run, undo: () => opened.runtime.undo(run.id), facts: (type) => factsOf(opened.runtime, type) };
}

async function factsOf(runtime, type) {
  const events = await eventsOf(runtime, "call.recorded");
  return events.filter(({ fact }) => fact.type === type).map(({ fact, call }) => ({ ...fact, call }));
}

/** A project, and an agent with the built-in tools in it that takes these turns. `told` gives every result so far. */
export async function working(turns, { files = {}, builtins = {}, place = project(files), ...options } = {}) {
  const {
    root: workspace,
    options: { stateDir },
  } = place;
  const tools = builtinTools({ use: ["files", "shell"], workspace, stateDir, ...builtins });
  const opened = await open(Array.isArray(turns) ? [...turns, "Done"] : turns, { tools, ...options });
  const told = () =>
    opened.model.requests
      .at(-1)
      .messages.flatMap(({ role, results }) => (role === "results" ? results.map(({ text }) => text) : []));
  return { ...place, ...opened, told, facts: (type) => factsOf(opened.runtime, type) };
}
