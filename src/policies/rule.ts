import { FairleadError, rejectUnknownOptions } from "../core/errors.ts";
import type { PolicyCall, Terms, Verdict } from "../core/policy.ts";
import { glob } from "../core/text.ts";
import { plainName } from "../core/tool-name.ts";
import { parsePattern, type Pattern } from "./command/pattern.ts";
import { compileConditions, type Conditions, describeConditions } from "./conditions.ts";
import { destinationMatcher } from "./destinations.ts";
import { every, not, some, type Truth } from "./truth.ts";

export interface RuleOptions<Name extends string = string, Input = unknown, Context = unknown> extends Terms {
  /** A tool's name. `*` stands for any run of characters. `shell(git status *)` is about the call's `command`. */
  tool: Name;
  when?:
    | Conditions
    | { method(input: Input, call: PolicyCall & { context: Context }): boolean | PromiseLike<boolean> }["method"];
  /** Patterns for where the call sends its input. An allow rule needs every destination to match, and the others any. */
  to?: readonly string[];
  notTo?: readonly string[];
  /** Patterns for the id of the principal. A run that has none matches no such rule. */
  for?: readonly string[];
  /** Shown to the approver, or to the model when the rule denies. */
  reason?: string;
}

export interface CompiledRule {
  name: string;
  /** The arguments that its conditions start from. */
  reads: string[];
  namesTool(call: Pick<PolicyCall, "tool" | "originalName">): boolean;
  holds?(call: PolicyCall): Truth | PromiseLike<Truth>;
  command?: Pattern;
  terms?: Terms;
  text: string;
  reason: string | undefined;
}

function isTruthy(value: unknown): boolean {
  return Boolean(value);
}

export function checkTerms(where: string, { approvers = [""], expiresInMs = 1 }: Terms): void {
  if (!Array.isArray(approvers) || approvers.length === 0 || approvers.some((name) => typeof name !== "string"))
    throw new FairleadError("usage", `${where} needs \`approvers\` to be a list of names, as in ["dana"].`);
  if (!(expiresInMs > 0 && expiresInMs < 1e13))
    throw new FairleadError("usage", `${where} needs \`expiresInMs\` to be a number above 0.`);
}

export function compileRule(rule: RuleOptions, action: Verdict["action"]): CompiledRule {
  const where = `A rule in \`policy.${action}\``;
  const termKeys = action === "ask" ? ["approvers", "expiresInMs"] : [];
  rejectUnknownOptions(where, rule, ["tool", "when", "to", "notTo", "for", "reason", ...termKeys]);
  checkTerms(where, rule);
  const { tool, reason, approvers, expiresInMs } = rule;
  if (typeof tool !== "string" || tool.trim() === "") {
    throw new FairleadError(
      "usage",
      `A rule in \`policy.${action}\` needs a \`tool\`: a name, or a pattern with \`*\`.`,
    );
  }
  const [, name = tool.trim(), source] = /^\s*([^()]+?)\s*\((.*)\)\s*$/s.exec(tool) ?? [];
  if (source === undefined && /^[^\s()]+\([^)]*$/.test(name)) {
    throw new FairleadError("usage", `The rule \`${tool}\` lacks its closing bracket.`);
  }
  // A server's name is made plain in the names of its tools.
  const spellings = [name, name.replace(/^.+?(?=__)/, (server) => server.split("*").map(plainName).join("*"))].map(
    glob,
  );
  const isNamed = (candidate: string) => spellings.some((matches) => matches(candidate));
  const namesTool: CompiledRule["namesTool"] = (call) =>
    [call.tool, call.originalName, plainName(call.originalName)].some(isNamed);
  const tests = testsOf(rule, action === "allow" ? "every" : "some", where);
  return {
    name,
    reads: typeof rule.when === "object" ? Object.keys(rule.when).map((path) => path.replace(/\..*/s, "")) : [],
    namesTool,
    reason,
    text: [tool, ...tests.map(({ text }) => text)].join(" "),
    ...(source !== undefined && { command: parsePattern(source, tool) }),
    ...((approvers ?? expiresInMs) && { terms: { approvers, expiresInMs } }),
    ...(tests.length > 0 && {
      holds: async (call) => every(await Promise.all(tests.map(async ({ test }) => test(call)))),
    }),
  };
}

interface Test {
  text: string;
  test: NonNullable<CompiledRule["holds"]>;
}

function testsOf({ when, to, notTo, for: principals }: RuleOptions, needs: "some" | "every", where: string): Test[] {
  const tests: Test[] = [];
  for (const [key, patterns] of Object.entries({ to, notTo })) {
    if (patterns === undefined) continue;
    const matches = destinationMatcher(`${where}: \`${key}\``, patterns);
    // A tool that does not say where it sends could be sending anywhere.
    const namesPlaces = patterns.some((pattern) => !pattern.startsWith("tool:"));
    const isAmong = (destination: string) =>
      some([matches(destination), namesPlaces && destination.startsWith("tool:") ? undefined : false]);
    const holds = (destination: string) => (key === "to" ? isAmong(destination) : not(isAmong(destination)));
    tests.push({
      text: `${key === "to" ? "to" : "not to"} ${patterns.join(", ")}`,
      test: ({ destinations }) => destinations.length > 0 && { some, every }[needs](destinations.map(holds)),
    });
  }
  if (principals !== undefined) {
    if (!Array.isArray(principals) || principals.some((pattern) => typeof pattern !== "string"))
      throw new FairleadError("usage", `${where} needs \`for\` to be a list of principals, as in ["ci-*"].`);
    const matchers = principals.map((pattern: string) => glob(pattern));
    tests.push({
      text: `for ${principals.join(", ")}`,
      test: ({ principal }) => principal !== undefined && matchers.some((matches) => matches(principal.id)),
    });
  }
  if (typeof when === "function") {
    tests.push({ text: "when its predicate holds", test: async (call) => isTruthy(await when(call.input, call)) });
  } else if (when !== undefined) {
    const test = compileConditions(when, needs);
    tests.push({ text: `when ${describeConditions(when)}`, test: ({ input }) => test(input) });
  }
  return tests;
}
