import { type AgentRef, nameOf, type Variation } from "../../core/child.ts";
import { FairleadError, rejectUnknownOptions } from "../../core/errors.ts";
import { isRecord } from "../../core/json.ts";
import { checkLimits, LIMIT_KEYS, type Limits } from "../../core/limits.ts";
import { suggest } from "../../core/text.ts";
import { checkModelChoice } from "../../models/ensembles/load.ts";
import { checkAgentRef, checkCounts } from "../option-checks.ts";
import { DEFAULT_MAX_DEPTH } from "../task.ts";

const APPROVALS = ["when-needed", "always", "never"] as const;
const ON_FAILURE = ["replan", "rollback", "report"] as const;

export interface PlanOptions {
  /** What the calling model is told of the tool. */
  description?: string;
  /** The model that plans. By default, the calling agent's. */
  planner?: Variation["model"];
  /** For the planner, after what it is told about plans. */
  instructions?: string;
  /** The tools that steps may call, by name or pattern. By default, all of the calling agent's. */
  tools?: readonly string[];
  /**
   * The agents that steps may give tasks to. In a record, text describes the agent of that name.
   * By default there is one, `worker`: the calling agent, with the plan's tools.
   */
  agents?: readonly AgentRef[] | Readonly<Record<string, string | { agent: AgentRef; description?: string }>>;
  /** The model for agent steps, in place of each agent's own. */
  workerModel?: Variation["model"];
  /** For each agent step. Its `usd` is what the estimate shows. */
  workerLimits?: Limits;
  /** `when-needed`, the default, puts a plan to a person if that saves a step from asking. With `never`, each step asks by itself. */
  approval?: (typeof APPROVALS)[number];
  /** `replan`, the default, reports once `replans` are used up. `rollback` then reverses what was done. */
  onFailure?: (typeof ON_FAILURE)[number];
  /** How many new plans may follow a failure: 2 with `replan`, and otherwise none. */
  replans?: number;
  /** In one plan. 20 by default. */
  maxSteps?: number;
  /** How many steps may be under way, those that wait for a person included. By default, all. */
  maxParallel?: number;
  /** 3 by default. */
  maxDepth?: number;
}

/** Someone that a step can give a task to. Without `agent`, it is the calling agent. */
export interface Worker {
  name: string;
  description: string;
  agent?: AgentRef;
  /** The most that a task can cost, if a limit says. */
  usd: number | null;
}

type Defaulted = "tools" | "approval" | "onFailure" | "replans" | "maxSteps" | "maxParallel" | "maxDepth";
export type Settings = Omit<PlanOptions, "agents"> & Required<Pick<PlanOptions, Defaulted>> & { workers: Worker[] };

const KEYS = [
  "description",
  "planner",
  "instructions",
  "tools",
  "agents",
  "workerModel",
  "workerLimits",
  "approval",
  "onFailure",
  "replans",
  "maxSteps",
  "maxParallel",
  "maxDepth",
] satisfies (keyof PlanOptions)[];

const usage = (message: string) => new FairleadError("usage", message);

/** Throws if an option is wrong. */
export function settingsOf(options: PlanOptions): Settings {
  rejectUnknownOptions("plan()", options, KEYS);
  const { tools = ["*"], approval = "when-needed", onFailure = "replan", maxDepth = DEFAULT_MAX_DEPTH } = options;
  const { replans = onFailure === "replan" ? 2 : 0, maxSteps = 20, maxParallel = maxSteps } = options;
  for (const key of ["description", "instructions"] as const)
    if (!["string", "undefined"].includes(typeof options[key])) throw usage(`\`${key}\` in plan() must be text.`);
  for (const model of [options.planner, options.workerModel]) if (model !== undefined) checkModelChoice(model);
  if (!Array.isArray(tools) || tools.some((pattern) => typeof pattern !== "string"))
    throw usage('`tools` in plan() must be a list of names or patterns, such as ["github__*"].');
  checkChoice("approval", approval, APPROVALS);
  checkChoice("onFailure", onFailure, ON_FAILURE);
  checkCounts("plan()", { replans }, 0);
  checkCounts("plan()", { maxSteps, maxParallel, maxDepth }, 1);
  if (onFailure === "report" && replans > 0)
    throw usage('With `onFailure: "report"` nothing is planned again. Drop `replans`, or use "replan".');
  if (options.workerLimits !== undefined) checkLimits("`workerLimits`", options.workerLimits, LIMIT_KEYS);
  const workers = workersOf(options);
  return { ...options, tools, approval, onFailure, replans, maxSteps, maxParallel, maxDepth, workers };
}

function checkChoice(key: string, value: unknown, choices: readonly string[]): void {
  if (!choices.some((choice) => choice === value))
    throw usage(`\`${key}\` in plan() cannot be \`${String(value)}\`.${suggest(String(value), choices)}`);
}

function workersOf({ agents, workerLimits }: PlanOptions): Worker[] {
  const limitOf = (agent?: unknown) => {
    const own = isRecord(agent) && isRecord(agent.limits) ? agent.limits.usd : undefined;
    const usd = Math.min(typeof own === "number" ? own : Infinity, workerLimits?.usd ?? Infinity);
    return usd === Infinity ? null : usd;
  };
  if (agents === undefined)
    return [{ name: "worker", description: "Reads, judges and writes, and has the same tools.", usd: limitOf() }];
  if (typeof agents !== "object" || agents === null)
    throw usage("`agents` in plan() must be a list of agents, or a record of their descriptions.");
  if (isList(agents)) {
    for (const agent of agents) checkAgentRef("Each of `agents` in plan()", agent);
    const twice = agents.map(nameOf).find((name, index, names) => names.indexOf(name) < index);
    if (twice !== undefined) throw usage(`\`agents\` in plan() lists \`${twice}\` twice.`);
    return agents.map((agent) => ({ name: nameOf(agent), description: "", agent, usd: limitOf(agent) }));
  }
  return Object.entries(agents).map(([name, given]) => {
    const entry = typeof given === "string" ? { agent: name, description: given } : given;
    rejectUnknownOptions(`\`agents.${name}\` in plan()`, entry, ["agent", "description"]);
    checkAgentRef(`\`agents.${name}.agent\` in plan()`, entry.agent);
    return { name, description: entry.description ?? "", agent: entry.agent, usd: limitOf(entry.agent) };
  });
}

function isList(agents: object): agents is readonly AgentRef[] {
  return Array.isArray(agents);
}
