import type { StandardSchemaV1 } from "@standard-schema/spec";
import { FairleadError, rejectUnknownOptions } from "../../core/errors.ts";
import type { BatchPolicy } from "../../core/host.ts";
import type { AsJson } from "../../core/json.ts";
import { type AgentLimits, BUDGET_UNITS, checkLimits, LIMIT_KEYS } from "../../core/limits.ts";
import { type Effort, EFFORTS } from "../../core/model.ts";
import { checkRetry, type RetryOptions } from "../../core/retry.ts";
import { checkOwnSchema, type Infer, type Schema } from "../../core/schema/schema.ts";
import { suggest } from "../../core/text.ts";
import type { Tool } from "../../core/tool.ts";
import type { Toolset } from "../../core/toolset.ts";
import { checkModelChoice, type ModelChoice } from "../../models/ensembles/load.ts";
import { type RuleOptions, type Rules, rulesPolicy } from "../../policies/rules.ts";
import { combine, type Tools } from "../../tools/combine.ts";
import { checkSearch, type SearchSettings } from "../../tools/search/tool.ts";
import { POOL_NAME, POOL_NAME_RULE } from "../cluster/work.ts";

type InputOf<T> =
  T extends Tool<infer Input>
    ? Input
    : T extends { inputSchema: infer S extends StandardSchemaV1 }
      ? Infer<S>
      : unknown;

/** For each tool that is named in a record, a rule whose predicate gets that tool's input. */
type NamedRule<T, Context> = T extends readonly (infer Member)[]
  ? Tools extends Member
    ? never
    : NamedRule<Member, Context>
  : T extends Toolset
    ? never
    : { [Name in keyof T & string]: RuleOptions<Name, InputOf<T[Name]>, Context> }[keyof T & string];

/** A toolset's names are not known ahead, so its tools are named by a pattern or by `server__tool`. */
type Rule<T, Context> =
  | string
  | NamedRule<T, Context>
  | RuleOptions<`${string}*${string}` | `${string}__${string}`, unknown, Context>;

export interface AgentOptions<T = Tools, Context = unknown, R = Rule<T, Context>, OutputSchema = Schema> {
  name: string;
  /** An agent without one can only be given calls to make, with `runtime.call`. */
  model?: ModelChoice;
  /** One of its tools, such as a router or a plan, that gets each message as `task` and whose result is the answer. `model` is then only the default for that tool's children. */
  handOver?: string;
  instructions?: string;
  /** How hard the model should think. Unset, its provider decides. */
  effort?: Effort;
  /** The final answer must be JSON that fits this, and is the run's `output`. */
  output?: OutputSchema;
  /** The tool that each step must call, counting from each message of the user's. */
  requiredTools?:
    | readonly (string | null)[]
    | { method(step: { step: number; context: Context }): string | undefined }["method"];
  /** The history is compacted when it nears the model's window, or at `atTokens`. */
  compaction?: { atTokens?: number } | false;
  tools?: T & NoInfer<Tools<Context>>;
  /** When tools are deferred, and how they are then ranked. */
  search?: SearchSettings;
  policy?: Rules<R>;
  limits?: AgentLimits;
  /** The schema of a run's `context`, which types it and checks it. */
  context?: StandardSchemaV1<Context, unknown> | Exclude<Schema, StandardSchemaV1>;
  /** For the model, and for tools that have no `retry` of their own. */
  retry?: RetryOptions;
  /** What to do when some calls of a turn fail. `continue` by default. */
  batch?: BatchPolicy;
  /** Undo the run's effects if it fails. */
  rollback?: boolean;
  /** On Postgres, only workers of this pool execute its runs. */
  pool?: string;
}

/** Plain data. A runtime resolves the names in it when a run needs them. */
export type Agent<Context = unknown, Output = unknown> = Readonly<
  AgentOptions<Tools, Context, string | RuleOptions>
> & {
  /** Carries a type, and is never set. */
  readonly "~output"?: { type: Output };
};

const KEYS = [
  "name",
  "model",
  "handOver",
  "instructions",
  "effort",
  "output",
  "requiredTools",
  "compaction",
  "tools",
  "search",
  "policy",
  "limits",
  "context",
  "retry",
  "batch",
  "rollback",
  "pool",
];
const BATCH_POLICIES = ["continue", "retry", "abort"];

/** Defines an agent, and throws at once if anything in it is malformed. */
export function agent<const T extends Tools = Tools, Context = unknown, const S extends Schema = never>(
  options: AgentOptions<T, Context, Rule<T, Context>, S>,
): Agent<Context, [S] extends [never] ? unknown : AsJson<Infer<S>>>;
export function agent(options: Agent): Agent {
  checkAgent(options);
  return options;
}

export function checkAgent(options: Agent): void {
  rejectUnknownOptions("agent()", options, KEYS);
  const {
    name,
    model,
    instructions = "",
    tools = {},
    policy = {},
    limits = {},
    retry = {},
    batch = "continue",
  } = options;
  if (typeof name !== "string" || name.trim() === "") throw new FairleadError("usage", "agent() needs a `name`.");
  if (typeof instructions !== "string") throw new FairleadError("usage", "`instructions` must be text.");
  if (model !== undefined) checkModelChoice(model);
  if (!["string", "undefined"].includes(typeof options.handOver))
    throw new FairleadError("usage", "`handOver` must be the name of one of the agent's tools.");
  if (options.pool !== undefined && !(typeof options.pool === "string" && POOL_NAME.test(options.pool)))
    throw new FairleadError("usage", POOL_NAME_RULE);
  checkDemands(options);
  if (!BATCH_POLICIES.includes(batch)) {
    throw new FairleadError("usage", `\`batch\` cannot be \`${batch}\`.${suggest(batch, BATCH_POLICIES)}`);
  }
  checkLimits("`limits`", limits, [...LIMIT_KEYS, "perDay"]);
  if (limits.perDay) checkLimits("`limits.perDay`", limits.perDay, BUDGET_UNITS);
  checkRetry(retry);
  checkSearch(options.search ?? {});
  rulesPolicy(policy);
  combine(tools);
}

function checkDemands({ effort, output, requiredTools = [], compaction = false }: Agent): void {
  if (effort !== undefined && !EFFORTS.includes(effort))
    throw new FairleadError("usage", `\`effort\` cannot be \`${effort}\`.${suggest(effort, EFFORTS)}`);
  if (output !== undefined) checkOwnSchema("`output`", output);
  if (typeof requiredTools !== "function" && !Array.isArray(requiredTools))
    throw new FairleadError(
      "usage",
      '`requiredTools` must be a list with a name for each step, as in ["triage"], or a function.',
    );
  if (compaction === false) return;
  rejectUnknownOptions("`compaction`", compaction, ["atTokens"]);
  const { atTokens = 1 } = compaction;
  if (!(atTokens > 0)) throw new FairleadError("usage", "`compaction.atTokens` must be a number above 0.");
}
