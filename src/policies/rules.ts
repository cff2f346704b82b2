import { FairleadError, rejectUnknownOptions } from "../core/errors.ts";
import { type Policy, type PolicyCall, strictest, type Terms, type Verdict } from "../core/policy.ts";
import { suggest } from "../core/text.ts";
import { checkClassifier, type ClassifierOptions } from "./classifier.ts";
import { commandParts, describeParts, writtenParts } from "./command/line.ts";
import { catches, covers } from "./command/match.ts";
import type { Part } from "./command/parts.ts";
import { destinationRater, type Destinations } from "./destinations.ts";
import { type Mode, MODES, PROPOSE_PLAN } from "./modes.ts";
import { checkTerms, type CompiledRule, compileRule, type RuleOptions } from "./rule.ts";
import { slipsIn } from "./slips.ts";

export type { RuleOptions } from "./rule.ts";

/** The terms at this level hold for every call that asks. */
export interface Rules<Rule = string | RuleOptions> extends Terms {
  allow?: readonly Rule[];
  ask?: readonly Rule[];
  deny?: readonly Rule[];
  /** Decides every call that no rule matches. Unset, reads run and writes ask. */
  default?: Verdict["action"];
  mode?: Mode;
  destinations?: Destinations;
  /** Scores the calls that no rule matches, ahead of `default`. */
  classifier?: ClassifierOptions;
}

const ACTIONS = ["allow", "ask", "deny"] as const;
const VERBS = { allow: "allows it", ask: "asks first", deny: "forbids it" };
const BY_EFFECT = {
  read: "reads run by default",
  local: "changes to the workspace run by default",
  write: "writes ask by default",
  none: "it runs by default. Each call that it makes is judged by itself",
};

/** Deny rules, then ask rules, then allow rules, then the default. Throws if a rule is malformed. */
export function rulesPolicy(rules: Rules): Policy {
  rejectUnknownOptions("`policy`", rules, [
    ...ACTIONS,
    "default",
    "mode",
    "destinations",
    "classifier",
    "approvers",
    "expiresInMs",
  ]);
  checkTerms("`policy`", rules);
  if (rules.classifier) checkClassifier(rules.classifier);
  if (rules.mode !== undefined && !MODES.includes(rules.mode))
    throw new FairleadError("usage", `\`policy.mode\` cannot be \`${rules.mode}\`.${suggest(rules.mode, MODES)}`);
  const fallback = rules.default;
  if (fallback !== undefined && !ACTIONS.includes(fallback)) {
    throw new FairleadError("usage", `\`policy.default\` cannot be \`${fallback}\`.${suggest(fallback, ACTIONS)}`);
  }
  const [allow, ask, deny] = [compileAll(rules, "allow"), compileAll(rules, "ask"), compileAll(rules, "deny")];
  const allowCall = allow.filter(({ command }) => !command);
  const allowCommand = allow.filter(({ command }) => command);
  return {
    forbid: async (call) => (await firstMatch(deny, "deny", call))?.reason,
    rate: destinationRater(rules.destinations ?? {}),
    async terms(call) {
      const all: Terms[] = [rules];
      for (const rule of ask) if (rule.terms && (await firstMatch([rule], "ask", call))) all.push(rule.terms);
      return strictest(all);
    },
    review: (tools, mayDelegate) => [...deny, ...ask, ...allow].flatMap((rule) => slipsIn(rule, tools, mayDelegate)),
    async judge(call) {
      const verdict = (await firstMatch(ask, "ask", call)) ?? (await firstMatch(allowCall, "allow", call));
      if (verdict) return verdict;
      const { used, unlisted } = await coverage(allowCommand, call);
      if (used.length > 0 && unlisted.length === 0) {
        const reason = used.map((rule) => explain(rule, VERBS.allow)).join(" ");
        return { action: "allow", reason };
      }
      const missing = unlisted.length > 0 ? `No rule allows ${describeParts(unlisted)}` : undefined;
      if (fallback) {
        const reason = `${missing ?? "No rule matches"}, and the policy's default is to ${fallback}.`;
        return { action: fallback, reason, byDefault: true };
      }
      return missing && call.effect === "write" ? { action: "ask", reason: `${missing}.`, byDefault: true } : undefined;
    },
  };
}

/** What the rules do to a tool before its arguments are known, why, and the rules that may then do otherwise. */
export function previewRules(
  rules: Rules,
  tool: Pick<PolicyCall, "tool" | "originalName" | "effect">,
): { action: Verdict["action"]; rule: string; exceptions: string[] } {
  const exceptions: string[] = [];
  const isChange = tool.effect === "write" || tool.effect === "local";
  if (isChange && rules.mode === "read-only")
    return { action: "deny", rule: "The mode `read-only` forbids every change.", exceptions };
  if (isChange && rules.mode === "plan-first") exceptions.push("deny until a plan is approved");
  if (tool.tool === PROPOSE_PLAN && rules.mode === "plan-first")
    return { action: "ask", rule: "The mode `plan-first` puts each plan to a person.", exceptions };
  for (const action of ACTIONS.toReversed()) {
    for (const rule of compileAll(rules, action).filter((each) => each.namesTool(tool))) {
      if (!rule.holds && !rule.command) return { action, rule: explain(rule, VERBS[action]), exceptions };
      exceptions.push(`${action} ${rule.text}`);
    }
  }
  const { effects = ["write"] } = rules.classifier ?? { effects: [] };
  if (effects.some((effect) => effect === tool.effect))
    return {
      action: "ask",
      rule: "No rule settles it, so the classifier scores each call.",
      exceptions: [...exceptions, "as the classifier scores it"],
    };
  const lead = exceptions.length > 0 ? "Where no exception applies," : "No rule names it, and";
  if (rules.default)
    return { action: rules.default, rule: `${lead} the policy's default is to ${rules.default}.`, exceptions };
  return { action: tool.effect === "write" ? "ask" : "allow", rule: `${lead} ${BY_EFFECT[tool.effect]}.`, exceptions };
}

/** A condition with no answer counts against the call: it matches a deny or ask rule, and no allow rule. */
async function firstMatch(
  rules: CompiledRule[],
  action: Verdict["action"],
  call: PolicyCall,
): Promise<Verdict | undefined> {
  let doubtful: Verdict | undefined;
  for (const rule of rules) {
    if (!rule.namesTool(call)) continue;
    const truth = rule.holds ? await rule.holds(call) : true;
    if (truth === false || (truth === undefined && action === "allow")) continue;
    const doubt = truth === undefined ? ", since its condition cannot be ruled out for these arguments" : "";
    const { command } = rule;
    if (!command) return { action, reason: explain(rule, VERBS[action] + doubt) };
    const caught = Map.groupBy(await commandParts(call.input), (part) => catches(command, part));
    const [sure, possible] = [caught.get(true), caught.get(undefined)];
    if (sure) return { action, reason: explain(rule, `${VERBS[action]}${doubt}: it matches ${describeParts(sure)}`) };
    if (possible) {
      doubtful ??= {
        action,
        reason: explain(rule, `${VERBS[action]}${doubt}: it could match ${describeParts(possible)}`),
      };
    }
  }
  return doubtful;
}

/** Shares a command's parts out among the allow rules. Both lists are empty if no such rule applies to the call. */
async function coverage(rules: CompiledRule[], call: PolicyCall): Promise<{ used: CompiledRule[]; unlisted: Part[] }> {
  const used: CompiledRule[] = [];
  let unlisted: Part[] | undefined;
  for (const rule of rules) {
    const { command } = rule;
    if (!command || !rule.namesTool(call) || (rule.holds && (await rule.holds(call)) !== true)) continue;
    const before = unlisted ?? (await writtenParts(call.input));
    unlisted = before.filter((part) => !covers(command, part));
    if (unlisted.length < before.length) used.push(rule);
  }
  return { used, unlisted: unlisted ?? [] };
}

function explain({ text, reason }: CompiledRule, finding: string): string {
  return `The rule \`${text}\` ${finding}.${reason ? ` ${reason}` : ""}`;
}

function compileAll(rules: Rules, action: Verdict["action"]): CompiledRule[] {
  const list = rules[action] ?? [];
  if (!Array.isArray(list)) throw new FairleadError("usage", `\`policy.${action}\` must be a list, as in ["refund"].`);
  return list.map((rule: string | RuleOptions) =>
    compileRule(typeof rule === "string" ? { tool: rule } : rule, action),
  );
}
