import { type AgentRef, type ChildOptions, type ChildRun, nameOf } from "../core/child.ts";
import { rejectUnknownOptions, ToolError } from "../core/errors.ts";
import { delimit } from "../core/labels.ts";
import { checkLimits, LIMIT_KEYS } from "../core/limits.ts";
import type { Infer, Schema } from "../core/schema/schema.ts";
import { shorten } from "../core/text.ts";
import type { CompositeContext } from "../core/tool-context.ts";
import { ToolResult } from "../core/tool-result.ts";
import { composite, type CompositeTool } from "../core/tool.ts";
import { checkAgentRef, checkCounts, checkLists } from "./option-checks.ts";
import { answerOf, briefOf, checkDepth, DEFAULT_MAX_DEPTH, TASK_SCHEMA } from "./task.ts";
import { withWorktree, WORKTREE_HELPERS } from "./worktree.ts";

export interface DelegateOptions<S extends Schema = typeof TASK_SCHEMA> extends Pick<
  ChildOptions,
  "model" | "output" | "limits"
> {
  agent: AgentRef;
  description?: string;
  /** In place of a `task` in words. */
  inputSchema?: S;
  /** What the child is told. By default the task, or else the input as JSON. It must give the same text each time. */
  brief?(this: void, input: Infer<S>): string;
  /** The part of its agent's tools that the child keeps, by name or pattern. It narrows those of `reroute` too. */
  tools?: readonly string[];
  /** `true` accepts the child's answer, and a sentence is the critique that it gets. It must give the same verdict each time. */
  check?(this: void, run: ChildRun): true | string;
  /** How many more tries each agent gets after a failure. 1 by default. */
  retries?: number;
  /** Those who get the task next, in turn, when the agent has had its tries. */
  reroute?: readonly AgentRef[];
  /** False has a child work in its parent's workspace. By default one that writes files gets a worktree of its own. */
  worktree?: boolean;
  /** 3 by default. */
  maxDepth?: number;
}

type Setup = Omit<DelegateOptions, "inputSchema" | "brief">;

interface Verdict {
  run: ChildRun;
  isAccepted: boolean;
}

const KEYS = [
  "agent",
  "description",
  "inputSchema",
  "brief",
  "model",
  "tools",
  "output",
  "limits",
  "check",
  "retries",
  "reroute",
  "worktree",
  "maxDepth",
];
const MAX_QUOTED = 2000;

/** An agent as a tool. Calls of one turn run side by side, and one that fails leaves the others to go on. */
export function delegate<const S extends Schema = typeof TASK_SCHEMA>(
  options: DelegateOptions<S>,
): CompositeTool<Infer<S>>;
export function delegate(options: DelegateOptions<Schema>): CompositeTool {
  rejectUnknownOptions("delegate()", options, KEYS);
  const {
    agent,
    reroute = [],
    inputSchema,
    brief,
    retries,
    limits,
    worktree = true,
    maxDepth = DEFAULT_MAX_DEPTH,
  } = options;
  checkAgentRef("The `agent` of delegate()", agent);
  checkLists("delegate()", { reroute, tools: options.tools });
  for (const each of reroute) checkAgentRef("Each of `reroute`", each);
  checkCounts("delegate()", { retries }, 0);
  checkCounts("delegate()", { maxDepth }, 1);
  if (limits) checkLimits("`limits`", limits, LIMIT_KEYS);

  return composite({
    description: options.description ?? `Give a task to the agent \`${nameOf(agent)}\`, and get its answer.`,
    inputSchema: inputSchema ?? TASK_SCHEMA,
    concurrent: true,
    agents: [agent, ...reroute],
    helpers: worktree ? WORKTREE_HELPERS : {},
    async execute(input, context) {
      checkDepth(context, maxDepth);
      // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- with no schema of its own, it has passed that of a task
      const task = brief?.(input) ?? (inputSchema ? JSON.stringify(input) : briefOf(input as { task: string }));
      const failures: string[] = [];
      const work = (where: ChildOptions) => seeThrough(options, task, { context, where, failures });
      const { run, isAccepted, merge } = worktree
        ? await withWorktree(context, work)
        : { ...(await work({})), merge: undefined };
      const kept = merge?.keptAt ? `\nIts files are kept in ${merge.keptAt}.` : "";
      if (!isAccepted) throw new ToolError(`The task was not done.\n${failures.join("\n")}${kept}`);
      if (!merge) return answerOf(run);
      if (merge.conflicts.length > 0) {
        const lines = merge.conflicts.map(({ path, reason }) => `\n- ${path}: ${reason}`).join("");
        throw new ToolError(
          `\`${run.agent}\` finished, but its changes conflict with the workspace, and were not merged:${lines}${kept}\nIt said: ${shorten(run.text, MAX_QUOTED)}`,
        );
      }
      const files = merge.merged.map(({ path, change }) => `${path} (${change})`).join(", ");
      const notes = [
        files && `[Merged: ${shorten(files, MAX_QUOTED)}]`,
        merge.ignored && `[Not merged, since git ignores them: ${shorten(merge.ignored.join(", "), MAX_QUOTED)}]`,
      ];
      return new ToolResult(run.output ?? run.text, [run.text, ...notes].filter(Boolean).join("\n"));
    },
  });
}

/** Has the task tried until an answer is accepted, or nobody is left to try. Each failure joins `failures`. */
async function seeThrough(
  { agent, reroute = [], retries = 1, check, model, tools, output, limits }: Setup,
  task: string,
  { context, where, failures }: { context: CompositeContext; where: ChildOptions; failures: string[] },
): Promise<Verdict> {
  const tries = [agent, ...reroute].flatMap((each) => Array.from({ length: retries + 1 }, () => each));
  let last: { run: ChildRun; critique: string } | undefined;
  const writes: string[] = [];
  for (const each of tries) {
    const continues = last?.run.status === "done" && last.run.agent === nameOf(each) ? last.run.id : undefined;
    // Whoever starts afresh could make the same writes again.
    if (last && continues === undefined && writes.length > 0) {
      failures.push(`It was not tried again, since these writes had begun: ${shorten(writes.join(", "), MAX_QUOTED)}`);
      break;
    }
    const message = !last
      ? task
      : continues
        ? `Your answer was not accepted. ${last.critique}`
        : `${task}\n\nAn earlier try failed. Do better than this:\n${delimit(last.critique)}`;
    const variation = { model: each === agent ? model : undefined, tools: tools && { only: tools }, output };
    const run = await context.run(each, message, { ...where, ...variation, limits, continues });
    const critique = run.status === "done" ? verdictOn(run, check) : (run.reason ?? "It did not finish.");
    if (critique === true) return { run, isAccepted: true };
    last = { run, critique: shorten(critique, MAX_QUOTED) };
    failures.push(`- \`${run.agent}\`: ${last.critique}`);
    writes.push(...run.writes.map(({ tool, input }) => `${tool} ${JSON.stringify(input)}`));
  }
  if (!last) throw new Error("Nobody tried.");
  return { run: last.run, isAccepted: false };
}

/** Only `true` accepts. */
function verdictOn(run: ChildRun, check: Setup["check"]): true | string {
  const verdict: unknown = check ? check(run) : true;
  if (verdict instanceof Promise) {
    verdict.catch(() => {});
    throw new TypeError("The `check` of delegate() cannot be async, since it is run again on replay.");
  }
  return verdict === true || (typeof verdict === "string" && verdict !== "") ? verdict : "It failed the check.";
}
