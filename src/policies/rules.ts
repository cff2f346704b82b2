import { FairleadError, rejectUnknownOptions } from "../core/errors.ts";
import { plainName } from "../core/gate/catalog.ts";
import type { Policy, PolicyCall, Verdict } from "../core/policy.ts";
import { glob, suggest } from "../core/text.ts";
import { compileConditions, type Conditions, describeConditions, type Truth } from "./conditions.ts";

export interface RuleOptions<Name extends string = string, Input = unknown, Context = unknown> {
  /** A tool's name. `*` stands for any run of characters. */
  tool: Name;
  when?:
    | Conditions
    | { method(input: Input, call: PolicyCall & { context: Context }): boolean | PromiseLike<boolean> }["method"];
  /** Shown to the approver, or to the model when the rule denies. */
  reason?: string;
}

export interface Rules<Rule = string | RuleOptions> {
  allow?: readonly Rule[];
  ask?: readonly Rule[];
  deny?: readonly Rule[];
  /** Decides every call that no rule matches. Unset, reads run and writes ask. */
  default?: Verdict["action"];
}

interface CompiledRule {
  namesTool(call: Pick<PolicyCall, "tool" | "originalName">): boolean;
  holds?(call: PolicyCall): Truth | PromiseLike<Truth>;
  text: string;
  reason: string | undefined;
}

const ACTIONS = ["allow", "ask", "deny"] as const;
const VERBS = { allow: "allows it", ask: "asks first", deny: "forbids it" };

/** Deny rules, then ask rules, then allow rules, then the default. Throws if a rule is malformed. */
export function rulesPolicy(rules: Rules): Policy {
  rejectUnknownOptions("`policy`", rules, [...ACTIONS, "default"]);
  const fallback = rules.default;
  if (fallback !== undefined && !ACTIONS.includes(fallback)) {
    throw new FairleadError("usage", `\`policy.default\` cannot be \`${fallback}\`.${suggest(fallback, ACTIONS)}`);
  }
  const [allow, ask, deny] = [compileAll(rules, "allow"), compileAll(rules, "ask"), compileAll(rules, "deny")];
  return {
    forbid: async (call) => (await firstMatch(deny, "deny", call))?.reason,
    judge: async (call) =>
      (await firstMatch(ask, "ask", call)) ??
      (await firstMatch(allow, "allow", call)) ??
      (fallback && {
        action: fallback,
        reason: `No rule matches, and the policy's default is to ${fallback}.`,
        byDefault: true,
      }),
  };
}

/** What the rules do to a tool before its arguments are known, and the rules that may then do otherwise. */
export function previewRules(
  rules: Rules,
  tool: Pick<PolicyCall, "tool" | "originalName" | "effect">,
): { action: Verdict["action"]; exceptions: string[] } {
  const exceptions: string[] = [];
  for (const action of ACTIONS.toReversed()) {
    for (const rule of compileAll(rules, action).filter((each) => each.namesTool(tool))) {
      if (!rule.holds) return { action, exceptions };
      exceptions.push(`${action} ${rule.text}`);
    }
  }
  return { action: rules.default ?? (tool.effect === "write" ? "ask" : "allow"), exceptions };
}

/** A condition with no answer counts against the call: it matches a deny or ask rule, and no allow rule. */
async function firstMatch(
  rules: CompiledRule[],
  action: Verdict["action"],
  call: PolicyCall,
): Promise<Verdict | undefined> {
  for (const rule of rules) {
    if (!rule.namesTool(call)) continue;
    const truth = rule.holds ? await rule.holds(call) : true;
    if (truth === false || (truth === undefined && action === "allow")) continue;
    const doubt = truth === undefined ? ", since its condition cannot be ruled out for these arguments" : "";
    return {
      action,
      reason: `The rule \`${rule.text}\` ${VERBS[action]}${doubt}.${rule.reason ? ` ${rule.reason}` : ""}`,
    };
  }
  return undefined;
}

function isTruthy(value: unknown): boolean {
  return Boolean(value);
}

function compileAll(rules: Rules, action: Verdict["action"]): CompiledRule[] {
  const list = rules[action] ?? [];
  if (!Array.isArray(list)) throw new FairleadError("usage", `\`policy.${action}\` must be a list, as in ["refund"].`);
  return list.map((rule: string | RuleOptions) => compile(typeof rule === "string" ? { tool: rule } : rule, action));
}

function compile(rule: RuleOptions, action: Verdict["action"]): CompiledRule {
  rejectUnknownOptions(`A rule in \`policy.${action}\``, rule, ["tool", "when", "reason"]);
  const { tool, when, reason } = rule;
  if (typeof tool !== "string" || tool.trim() === "") {
    throw new FairleadError(
      "usage",
      `A rule in \`policy.${action}\` needs a \`tool\`: a name, or a pattern with \`*\`.`,
    );
  }
  const [, name = tool.trim(), command] = /^\s*([^()]+)\((.*)\)\s*$/s.exec(tool) ?? [];
  const isNamed = glob(name);
  const namesTool: CompiledRule["namesTool"] = (call) =>
    [call.tool, call.originalName, plainName(call.originalName)].some(isNamed);
  // Only a real parse could tell what a command line runs, so `name(command)` has no answer for now.
  if (command !== undefined) return { namesTool, holds: () => undefined, text: tool, reason };
  if (when === undefined) return { namesTool, text: tool, reason };
  if (typeof when === "function") {
    return {
      namesTool,
      holds: async (call) => isTruthy(await when(call.input, call)),
      text: `${tool} when its predicate holds`,
      reason,
    };
  }
  const test = compileConditions(when, action === "allow" ? "every" : "some");
  return { namesTool, holds: ({ input }) => test(input), text: `${tool} when ${describeConditions(when)}`, reason };
}
