import { join } from "node:path";
import { agent, builtinTools, composite, createRuntime } from "../../src/index.ts";
import { withWorktree, WORKTREE_HELPERS } from "../../src/teams/worktree.ts";
import { scriptedModel } from "../../src/testing/scripted-model.ts";

export const write = (path, content) => ["write_file", { path, content }];
export const shell = (command) => ["shell", { command }];
/** A step that gives each list of steps to a child of its own, all at once. */
export const team = (...jobs) => ["team", { jobs }];

/**
 * A runtime whose agents take their steps from their message, one for each turn, and answer with the results. So another
 * process, given the same options, goes on where this one stopped.
 */
export async function crew(root, { builtins = {}, isLeadBare = false, more = {}, lead = {} } = {}) {
  const stateDir = join(root, ".fairlead");
  const own = builtinTools({ use: ["files", "shell"], workspace: root, stateDir, ...builtins });
  const model = scriptedModel(({ step, lastUserText }) => {
    const [tool, input] = JSON.parse(lastUserText)[step] ?? [];
    return tool ? { calls: [{ tool, input }] } : "Done";
  });
  const merges = [];
  const teamTool = composite({
    description: "Run children side by side",
    inputSchema: { type: "object" },
    helpers: WORKTREE_HELPERS,
    async execute({ jobs, isAccepted = true }, context) {
      const results = await Promise.all(
        jobs.map((steps) =>
          withWorktree(context, async (options) => {
            const run = await context.run("worker", JSON.stringify(steps), options);
            return { run, isAccepted: isAccepted && run.status === "done" };
          }),
        ),
      );
      merges.push(...results.map(({ merge }) => merge));
      return "Over";
    },
  });
  const tools = { team: teamTool, ...more };
  const runtime = await createRuntime({
    store: join(stateDir, "fairlead.db"),
    agents: [
      agent({ name: "lead", model, tools: isLeadBare ? tools : [own, tools], ...lead }),
      agent({ name: "worker", model, tools: [own, tools], policy: { default: "allow" } }),
    ],
  });
  return { runtime, merges, start: (steps, options = {}) => runtime.run("lead", JSON.stringify(steps), options) };
}

if (import.meta.main) {
  const [root, steps] = process.argv.slice(2);
  await (await crew(root)).start(JSON.parse(steps));
}
